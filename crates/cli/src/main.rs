//! The `memvouch` binary.

/// Most commands live for a moment, and spend much of it on page faults. This takes huge pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    memvouch_cli::run(std::env::args_os()).into()
}
