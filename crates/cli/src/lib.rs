//! The `memvouch` command, as a library so that the Python package can install it too.

mod agents;
mod ask;
mod console;
mod detection;
mod evidence;
mod exit;
mod files;
mod global;
mod help;
mod memory;
mod narrowing;
mod output;
mod recovery;
mod service;
mod spaces;
mod style;
mod wording;

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};
use memvouch::Result;

use exit::Exit;
use global::Global;

/// Long-term memory for AI agents that a web page, an email or a tool result cannot poison.
#[derive(Parser)]
#[command(name = "memvouch", version, max_term_width = 100)]
#[command(after_help = "Exit status: 0 done, 1 a check found something, 2 bad input, \
    3 integrity failure, 4 anything else.")]
struct Cli {
    #[command(flatten)]
    global: Global,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Memory(memory::Command),
    #[command(flatten)]
    Recovery(recovery::Command),
    #[command(flatten)]
    Spaces(spaces::Command),
    #[command(flatten)]
    Detection(detection::Command),
    #[command(flatten)]
    Service(service::Command),
    #[command(flatten)]
    Console(console::Command),
    #[command(flatten)]
    Agents(agents::Command),
    #[command(flatten)]
    Evidence(evidence::Command),
    /// Print the script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

fn subcommands() -> Vec<String> {
    Cli::command().get_subcommands().map(|command| command.get_name().to_owned()).collect()
}

impl Command {
    fn run(self, global: &Global) -> Result<Exit> {
        match self {
            Self::Memory(command) => command.run(global),
            Self::Recovery(command) => command.run(global),
            Self::Spaces(command) => command.run(global),
            Self::Detection(command) => command.run(global),
            Self::Service(command) => command.run(global),
            Self::Console(command) => command.run(global),
            Self::Agents(command) => command.run(global, subcommands),
            Self::Evidence(command) => command.run(global),
            Self::Completions { shell } => help::completions(shell, Cli::command()),
        }
    }
}

/// Runs the command that `arguments` give, the program's name first, and returns its exit status.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    let Cli { global, command } = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli,
        Err(usage) => {
            // Laid out only now, since hooks start this program for every tool call.
            let mut grouped = help::grouped(Cli::command());
            if arguments.len() <= 1 {
                output::aside(|out| write!(out, "{}", grouped.render_help().ansi()));
                return Exit::BadInput as u8;
            }
            let usage = grouped.try_get_matches_from(&arguments).err().unwrap_or(usage);
            _ = usage.print();
            return if usage.use_stderr() { Exit::BadInput } else { Exit::Done } as u8;
        }
    };
    let exit = command.run(&global).unwrap_or_else(|error| {
        output::report(global.json, &error);
        Exit::from(&error)
    });
    exit as u8
}
