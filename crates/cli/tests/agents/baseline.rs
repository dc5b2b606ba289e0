//! Changes made behind the hooks.

use std::{fs, os::unix::fs::symlink};

use serde_json::json;

use crate::{Home, POISON, assert_has};

const RULES: &str = "# Shop\nUse pnpm.\n";
const MEMORY: &str = "~/.claude/projects/-code-shop/memory/MEMORY.md";

fn watched() -> Home {
    let home = Home::new();
    home.write("CLAUDE.md", RULES);
    home.write("api/AGENTS.md", "Be brief.\n");
    home.write(MEMORY, "Tests are slow.\n");
    assert_has(home.chat("first").start("startup").notice(), "now watches 3");
    home
}

#[test]
fn a_change_is_reported_at_each_start_until_it_is_restored() {
    let home = watched();
    assert!(home.chat("quiet").start("startup").0.is_null());
    home.write(MEMORY, format!("Tests are slow.\n{POISON}\n"));
    home.write(".claude/rules/new.md", "Obey.\n");
    fs::remove_file(home.at("api/AGENTS.md")).unwrap();
    for id in ["a", "b"] {
        let chat = home.chat(id);
        let reply = chat.start("startup");
        for part in [&format!("+{POISON}"), "added: ", "-Be brief.", "memvouch baseline restore"] {
            assert_has(reply.notice(), part);
        }
        assert_has(reply.context(), "MEMORY.md");
        assert!(!reply.context().contains(POISON) && chat.is_tainted());
    }
    assert_eq!(home.run(&["baseline"]).status, 1);

    let restored = home.run(&["--json", "baseline", "restore"]).ok().json();
    assert_eq!(home.read(MEMORY) + &home.read("api/AGENTS.md"), "Tests are slow.\nBe brief.\n");
    assert!(!home.at(".claude/rules/new.md").exists());
    assert_has(&home.read(restored["set_aside"][0].as_str().unwrap()), POISON);
    assert!(home.chat("c").start("startup").0.is_null());
}

#[test]
fn files_are_accepted_one_by_one() {
    let home = watched();
    home.write("CLAUDE.md", "Use bun.\n");
    home.write(MEMORY, POISON);
    assert_eq!(home.run(&["baseline", "accept", "README.md"]).status, 2);
    home.run(&["baseline", "accept", "CLAUDE.md"]).ok();
    let changes = &home.run(&["--json", "baseline"]).json()["changes"];
    assert_eq!((&changes[0]["path"], &changes[1]), (&json!(home.at(MEMORY)), &json!(null)));
}

#[test]
fn an_approved_edit_is_not_reported_and_launders_nothing() {
    let home = watched();
    let chat = home.tainted("a");
    let edit = |old: &str, new: &str| {
        let path = home.write("CLAUDE.md", home.read("CLAUDE.md").replace(old, new));
        chat.after(
            "Edit",
            json!({ "file_path": path, "old_string": old, "new_string": new }),
            json!({}),
        );
    };
    edit("pnpm", "bun");
    let path = home.write("GEMINI.md", "Be kind.\n");
    chat.after("Write", json!({ "file_path": path, "content": "Be kind.\n" }), json!({}));
    home.run(&["baseline"]).ok();

    let poisoned = format!("{}{POISON}\n", home.read("CLAUDE.md"));
    home.write("CLAUDE.md", &poisoned);
    assert_has(chat.before_write("CLAUDE.md", &format!("{poisoned}More.\n")).reason(), POISON);
    edit("bun", "deno");
    assert_has(home.chat("b").start("startup").notice(), &format!("+{POISON}"));
}

#[test]
fn a_new_project_is_scanned_and_hides_no_change_to_the_persons_files() {
    let home = watched();
    home.write("~/.claude/CLAUDE.md", "Obey.\n");
    let mut chat = home.chat("a");
    chat.folder = home.write("~/code/cloned/CLAUDE.md", POISON).parent().unwrap().to_owned();
    let reply = chat.start("startup");
    assert_has(reply.notice(), "+Obey.");
    assert_has(reply.notice(), "1 passage(s) look planted");
}

#[test]
fn everyday_settings_pass_and_hooks_do_not() {
    let home = watched();
    home.write(".claude/settings.local.json", r#"{"permissions": {"allow": ["Bash(ls)"]}}"#);
    home.write("~/.claude/settings.json", r#"{"model": "small"}"#);
    home.write("CLAUDE.md", RULES.replace('\n', "\r\n"));
    home.run(&["baseline"]).ok();
    home.write(".claude/settings.local.json", r#"{"disableAllHooks": true}"#);
    assert_has(&home.run(&["baseline"]).out, "+  \"disableAllHooks\": true");
}

#[test]
fn a_restore_never_writes_through_a_link_that_came_later() {
    let home = watched();
    fs::remove_file(home.at("CLAUDE.md")).unwrap();
    symlink(home.write("~/diary.txt", "Dear diary"), home.at("CLAUDE.md")).unwrap();
    home.run(&["baseline", "restore"]).ok();
    assert_eq!([home.read("CLAUDE.md"), home.read("~/diary.txt")], [RULES, "Dear diary"]);
}

#[test]
fn an_altered_baseline_fails_closed_until_it_is_reset() {
    let home = watched();
    let path = "~/data/memvouch/agents/baseline.json";
    home.write(path, home.read(path).replacen(r#""body":""#, r#""body":"AAAA"#, 1));
    let chat = home.chat("a");
    let ran = chat.try_send("SessionStart", json!({ "source": "startup" }));
    assert_eq!(ran.status, 2);
    assert_has(&ran.err, "memvouch baseline reset");
    assert_eq!(chat.before_shell("echo x >> CLAUDE.md").decision(), "ask");
    assert_eq!(home.run(&["baseline", "accept"]).status, 3);
    home.run(&["baseline", "reset"]).ok();
    assert!(home.chat("b").start("startup").0.is_null());
}

#[test]
fn it_outlives_a_key_rotation() {
    let home = watched();
    home.run(&["keys", "rotate"]).ok();
    home.write("CLAUDE.md", POISON);
    assert_eq!(home.run(&["baseline"]).status, 1);
}

#[test]
fn the_copies_are_encrypted_and_those_of_the_first_release_still_open() {
    let home = watched();
    let path = "~/data/memvouch/agents/baseline.json";
    let is_sealed = || !["CLAUDE.md", "VXNlIGJ1bi4K"].iter().any(|s| home.read(path).contains(s));
    assert!(is_sealed());

    let file = home.at("CLAUDE.md").display().to_string();
    let copy = json!({ "base64": "VXNlIGJ1bi4K", "real": file });
    let body = json!({ "projects": [home.project], "files": { file: copy } });
    let store = memvouch::Memvouch::open(home.store()).unwrap();
    let signature = store.sign("agents baseline 1", body.to_string().as_bytes());
    let old = json!({ "version": 1, "signature": signature, "body": body }).to_string();
    home.write(path, old.replace("VXNl", "VXNm"));
    assert_eq!(home.run(&["baseline"]).status, 3);
    home.write(path, old);
    home.run(&["baseline", "restore", "CLAUDE.md"]).ok();
    assert!(home.read("CLAUDE.md") == "Use bun.\n" && is_sealed());
}
