//! The `console` blocks of the manual are run in order, and must print what they show.
#![cfg(unix)]

use std::collections::HashMap;

use crate::sandbox::{Ran, Sandbox, repository};

/// Each `$` command of a page, with the lines shown under it.
fn commands(page: &str) -> Vec<(&str, Vec<&str>)> {
    let mut commands: Vec<(&str, Vec<&str>)> = Vec::new();
    let blocks = page.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    for line in blocks.flat_map(str::lines) {
        match line.strip_prefix("$ ") {
            Some(command) => commands.push((command, Vec::new())),
            None => commands.last_mut().unwrap().1.push(line),
        }
    }
    commands
}

fn words(line: &str) -> Vec<&str> {
    line.split([' ', ',', '"']).collect()
}

fn is_id(word: &str) -> bool {
    let digits = word.rsplit('_').next().unwrap();
    digits.len() == 16 && digits.chars().all(|c| c.is_ascii_hexdigit())
}

/// A word with its digits blanked if it is a date or a time.
fn timeless(word: &str) -> String {
    let blanked = word.replace(|c: char| c.is_ascii_digit(), "0");
    if blanked.starts_with("0000-00-00") || blanked.starts_with("00:00:00") {
        blanked
    } else {
        word.into()
    }
}

/// Whether a line is as shown, up to a closing `…`. Learns which real id each one on the page is.
fn matches(shown: &str, real: &str, ids: &mut HashMap<String, String>) -> bool {
    let (mut expected, mut real) = (words(shown), words(real));
    if expected.pop_if(|last| *last == "…").is_some() {
        real.truncate(expected.len());
    }
    expected.len() == real.len()
        && expected.into_iter().zip(real).all(|(shown, real)| match is_id(shown) {
            true => ids.entry(shown.to_owned()).or_insert_with(|| real.to_owned()) == real,
            false => timeless(shown) == timeless(real),
        })
}

fn follow(page: &str) {
    let (s, mut ids) = (Sandbox::new(), HashMap::<String, String>::new());
    std::os::unix::fs::symlink(repository("examples"), s.path("examples")).unwrap();
    let page = std::fs::read_to_string(repository(page)).unwrap();
    let commands = commands(&page);
    assert!(!commands.is_empty());
    for (command, shown) in commands {
        let command =
            ids.iter().fold(command.to_owned(), |line, (from, to)| line.replace(from, to));
        let ran =
            Ran::of(s.program("sh").args(["-c", &format!("exec 2>&1; {command}")]), b"").exits(0);
        let same = ran.out.lines().count() == shown.len()
            && shown
                .iter()
                .zip(ran.out.lines())
                .all(|(shown, real)| matches(shown, real, &mut ids));
        assert!(same, "$ {command}\n{}\nbut the page shows\n{}", ran.out, shown.join("\n"));
    }
}

#[test]
fn the_runbook_works_as_written() {
    follow("docs/operating/runbook.md");
}

#[test]
fn the_command_line_page_works_as_written() {
    follow("docs/reference/cli.md");
}

#[test]
fn the_spaces_page_works_as_written() {
    follow("docs/guides/spaces.md");
}

#[test]
fn the_scenarios_page_works_as_written() {
    follow("docs/reference/scenarios.md");
}
