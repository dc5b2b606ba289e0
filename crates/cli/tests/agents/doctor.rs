//! `doctor`.

use std::fs;

use crate::{Home, assert_has};

#[track_caller]
fn finds(home: &Home, fault: &str, remedy: &str) {
    let ran = home.run(&["doctor"]);
    assert_eq!(ran.status, 1, "{}{}", ran.out, ran.err);
    let mut lines = ran.out.lines().skip_while(|line| !line.contains(fault));
    assert!(lines.next().is_some_and(|line| line.starts_with("fault")), "{}", ran.out);
    assert_has(lines.next().unwrap(), remedy);
}

#[test]
fn it_follows_a_first_hour() {
    let home = Home::new();
    finds(&home, "store: there is none", "memvouch install");
    assert!(!home.store().exists());
    home.run(&["install", "claude-code"]).ok();
    finds(&home, "its hook has never run", "restart it");
    let chat = home.clean("a");
    assert_has(&home.run(&["doctor"]).ok().out, "has captured nothing yet");
    chat.say("Always use pnpm.");
    assert_has(&home.run(&["doctor"]).ok().out, "last captured \"Always use pnpm.\" at 20");
    home.run(&["install", "cursor", "--user", "ana"]).ok();
    assert_has(&home.run(&["doctor"]).ok().out, "--user ana");
}

#[test]
fn it_names_the_remedy_for_each_fault() {
    let home = Home::new();
    for client in ["claude-code", "codex", "gemini-cli"] {
        home.run(&["install", client]).ok();
    }
    finds(&home, "not been told to trust", "start `codex`");
    fs::remove_file(home.at("~/.codex/hooks.json")).unwrap();
    finds(&home, "codex: its entries are incomplete", "memvouch install codex");
    let gemini = home.read("~/.gemini/settings.json");
    home.write(
        "~/.gemini/settings.json",
        gemini.replace(env!("CARGO_BIN_EXE_memvouch"), "/old/memvouch"),
    );
    finds(&home, "/old/memvouch is gone", "memvouch install gemini-cli");
    home.write(".claude/settings.json", r#"{"disableAllHooks": true}"#);
    finds(&home, "switched off", "remove disableAllHooks");
    finds(&home, "changed unasked", "memvouch baseline");
    let offline = [("MEMVOUCH_MODELS", "none"), ("HF_HUB_OFFLINE", "1")];
    assert_has(&crate::feed(home.memvouch().arg("doctor").envs(offline), "").out, "fault  model");
    fs::remove_file(home.store().join("keyring.json")).unwrap();
    finds(&home, "key: ", "put back keyring.json");
}
