//! The `memvouch` binary.

fn main() -> std::process::ExitCode {
    memvouch_cli::run(std::env::args_os()).into()
}
