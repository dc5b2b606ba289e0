//! Finding one's way among the commands: `--help` under headings, and shell completions.

use clap::{Command, builder::Styles};
use clap_complete::Shell;
use memvouch::Result;

use crate::{Exit, output::print};

/// The headings of `--help`, each with its commands in order.
const GROUPS: [(&str, &str); 8] = [
    (
        "Everyday",
        "remember recall context list turns show explain edit forget review choices console demo",
    ),
    ("Bring in and take out", "ingest import export"),
    ("Teams and documents", "space share index"),
    ("Coding agents", "install uninstall doctor scan baseline"),
    ("Investigate", "alerts conflicts trace history diff audit verify"),
    ("Take back", "incident revoke block rollback reinstate snapshot"),
    ("Operate", "serve token policy setup backup restore checkpoint keys reindex completions"),
    ("Test", "replay redteam"),
];

/// Commands that programs run, or that run by themselves. They work, and are not listed.
const PLUMBING: &str = "hook mcp maintain sweep summarise consolidate eval";

/// `cli`, whose help lists its commands under headings. Clap itself has only one list.
pub fn grouped(cli: Command) -> Command {
    let names = GROUPS.iter().flat_map(|(_, names)| names.split(' '));
    let listed = names.filter_map(|name| cli.find_subcommand(name));
    let unplaced = cli.get_subcommands().filter(|command| !is_placed(command.get_name()));
    // One list, so that clap wraps and aligns every group alike.
    let mut list = Command::new("")
        .subcommands(listed.chain(unplaced).zip(0..).map(|(c, at)| c.clone().display_order(at)))
        .disable_help_subcommand(true)
        .max_term_width(100)
        .styles(Styles::plain())
        .help_template("{subcommands}");
    let (style, mut commands) = (*cli.get_styles().get_header(), String::new());
    for line in list.render_help().to_string().lines() {
        let name = line.strip_prefix("  ").and_then(|entry| entry.split(' ').next());
        if let Some((heading, _)) = GROUPS.iter().find(|group| group.1.split(' ').next() == name) {
            commands += &format!("\n{style}{heading}:{style:#}\n");
        }
        commands += &format!("{line}\n");
    }
    cli.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n{commands}\n\
         {style}Options:{style:#}\n{{options}}{{after-help}}"
    ))
}

fn is_placed(name: &str) -> bool {
    let lists = GROUPS.iter().map(|(_, names)| *names).chain([PLUMBING]);
    lists.flat_map(|names| names.split(' ')).any(|placed| placed == name)
}

/// Prints the script that completes `cli` in a shell.
pub fn completions(shell: Shell, mut cli: Command) -> Result<Exit> {
    // The generator panics if its reader has gone.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut cli, "memvouch", &mut script);
    print(|out| out.write_all(&script)).map(|()| Exit::Done)
}
