//! `--help` and completions.

use crate::sandbox::{Ran, Sandbox};

/// Every command of release 0.1.
const RELEASED: &str = "ingest recall list show remember edit review verify policy replay demo \
    trace history snapshot diff rollback forget revoke block sweep incident backup restore export \
    keys checkpoint reindex audit alerts conflicts maintain summarise consolidate serve token \
    setup console install uninstall scan import baseline mcp hook redteam eval";

/// The commands that `--help` lists under a heading.
fn under<'a>(help: &'a str, heading: &str) -> Vec<&'a str> {
    let lines = help.split_once(&format!("\n{heading}:\n")).unwrap().1.lines();
    let names = lines.take_while(|line| !line.is_empty()).filter_map(|l| l[2..].split(' ').next());
    names.filter(|name| !name.is_empty()).collect()
}

#[test]
fn help_puts_everyday_commands_first_and_leaves_out_the_plumbing() {
    let s = Sandbox::new();
    let help = s.ok("--help").out;

    assert_eq!(help.lines().find(|line| line.ends_with(':')), Some("Everyday:"));
    assert_eq!(under(&help, "Everyday")[0], "remember");
    // A command that has no heading yet lands here.
    assert_eq!(under(&help, "Test"), ["replay", "redteam"]);
    assert!(!help.contains("\n  hook ") && help.contains("--store"), "{help}");
    s.run("").exits(2).complains("Everyday:");
    s.ok("help").says("Everyday:");
    s.run("rememberr").exits(2).complains("'remember'");
}

#[test]
fn every_released_command_keeps_its_name_and_its_help() {
    let s = Sandbox::new();
    for command in RELEASED.split(' ') {
        s.ok(&format!("{command} --help")).says(&format!("Usage: memvouch {command}"));
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_and_their_flags() {
    let s = Sandbox::new();
    let script = r#"eval "$(memvouch completions bash)"
        complete_last() {
            COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            _memvouch memvouch "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
            echo "${COMPREPLY[@]}"
        }
        complete_last memvouch rememb
        complete_last memvouch forget --dry"#;

    let ran = Ran::of(s.program("bash").args(["-c", script]), b"").exits(0);

    assert_eq!(ran.out, "remember\n--dry-run\n");
    s.ok("completions zsh").says("#compdef memvouch");
    s.run("completions csh").exits(2).complains("fish");
}
