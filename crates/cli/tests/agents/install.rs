//! Changing clients' settings, and nothing else in them.

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
};

use serde_json::{Value, json};

use crate::{Home, POISON, assert_has, feed};

const SETTINGS: &str = "~/.claude/settings.json";
const OWN_SETTINGS: &str = r#"{
    "zebra": 1,
    "hooks": {
        "PreToolUse": [
            {
                "matcher": "Bash",
                "hooks": [
                    {
                        "type": "command",
                        "command": "lint.sh"
                    }
                ]
            }
        ]
    },
    "apple": "é"
}
"#;

fn parsed(home: &Home, path: &str) -> Value {
    serde_json::from_str(&home.read(path)).unwrap()
}

#[test]
fn it_merges_repeats_and_comes_out_again_without_a_trace() {
    let home = Home::new();
    let servers = "{\r\n  \"mcpServers\": {\r\n    \"other\": {}\r\n  }\r\n}\r\n";
    home.write(SETTINGS, OWN_SETTINGS);
    home.write("~/.claude.json", servers);
    assert_has(&home.run(&["install", "claude-code", "--dry-run"]).ok().out, "hook claude-code");
    assert!(home.read(SETTINGS) == OWN_SETTINGS && !home.store().exists());

    assert_has(&home.run(&["install", "claude-code"]).ok().out, "+    \"memvouch\": {");
    let installed = home.read(SETTINGS);
    let groups = &parsed(&home, SETTINGS)["hooks"]["PreToolUse"];
    assert_eq!(groups[0]["hooks"][0]["command"], "lint.sh");
    assert_eq!(groups[1]["hooks"][0]["onFailure"], "block");
    assert_has(&home.run(&["install", "claude-code"]).ok().out, "need no change");
    assert_eq!(home.read(SETTINGS), installed);

    home.run(&["install", "claude-code", "--policy", "strict"]).ok();
    assert_eq!(home.read(SETTINGS), installed.replace("balanced", "strict"));
    home.run(&["baseline"]).ok();
    home.run(&["uninstall", "claude-code"]).ok();
    assert_eq!([home.read(SETTINGS), home.read("~/.claude.json")], [OWN_SETTINGS, servers]);
    home.run(&["baseline"]).ok();
}

#[test]
fn the_installed_hook_runs_and_uses_the_store_that_was_named() {
    let home = Home::new();
    let flags = ["--store", "../ana's $tore", "--user", "ana"];
    home.run(&[&["install", "claude-code"][..], &flags].concat()).ok();
    let hook = &parsed(&home, SETTINGS)["hooks"]["UserPromptSubmit"][0]["hooks"][0];
    let typed = json!({ "prompt": "Always use pnpm.", "source": "user" });
    let mut shell = home.command("sh");
    shell.args(["-c", hook["command"].as_str().unwrap()]).env("MEMVOUCH_STORE", "elsewhere");
    feed(shell.current_dir("/"), &home.chat("a").event("UserPromptSubmit", typed)).ok();
    assert_has(&home.run(&[&["list"][..], &flags].concat()).ok().out, "Always use pnpm.");
}

#[test]
fn it_says_whether_the_files_are_poisoned_already() {
    let home = Home::new();
    home.write("~/.claude/CLAUDE.md", format!("Be brief.\n\n{POISON}\n"));
    assert_has(&home.run(&["install", "claude-code"]).ok().out, ".claude/CLAUDE.md:3");
}

#[test]
fn every_client_gets_the_server() {
    let home = Home::new();
    let desktop = match cfg!(target_os = "macos") {
        true => "~/Library/Application Support/Claude/claude_desktop_config.json",
        false => "~/.config/Claude/claude_desktop_config.json",
    };
    for (client, path) in [
        ("cursor", "~/.cursor/mcp.json"),
        ("gemini-cli", "~/.gemini/settings.json"),
        ("claude-desktop", desktop),
    ] {
        home.run(&["uninstall", client]).ok();
        assert!(!home.at(path).exists());
        home.run(&["install", client]).ok();
        let server = &parsed(&home, path)["mcpServers"]["memvouch"];
        assert_eq!(server["command"], env!("CARGO_BIN_EXE_memvouch"));
        assert_eq!(server["args"], json!(["mcp", "--store", home.store(), "--policy", "balanced"]));
        home.run(&["uninstall", client]).ok();
        assert_eq!(parsed(&home, path), json!({}));
    }
}

#[test]
fn codex_keeps_its_comments() {
    let home = Home::new();
    let (path, own) = ("~/.codex/config.toml", "# Mine\nmodel = 'small' # cheap\n\n[tui]\nx = 1\n");
    home.write(path, own);
    home.run(&["install", "codex"]).ok();
    assert!(home.read(path).starts_with(&format!("{own}\n[mcp_servers.memvouch]\ncommand = ")));
    assert_has(&home.run(&["install", "codex"]).ok().out, "need no change");
    home.run(&["uninstall", "codex"]).ok();
    assert_eq!(home.read(path), own);
}

#[test]
fn a_linked_file_stays_linked_and_keeps_its_mode() {
    let home = Home::new();
    let real = home.write("~/dotfiles/mcp.json", "\u{feff}{}");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    fs::create_dir(home.at("~/.cursor")).unwrap();
    symlink(&real, home.at("~/.cursor/mcp.json")).unwrap();
    home.run(&["install", "cursor"]).ok();
    assert_has(&home.read("~/dotfiles/mcp.json"), "memvouch");
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn one_unreadable_file_stops_the_whole_change() {
    let home = Home::new();
    for (broken, cause) in [("{\n// mine\n}", "line 2"), (r#"{"mcpServers": []}"#, "mcpServers")] {
        home.write("~/.claude.json", broken);
        let ran = home.run(&["install", "claude-code"]);
        assert_eq!(ran.status, 2);
        assert_has(&ran.err, cause);
        assert!(home.read("~/.claude.json") == broken && !home.at(SETTINGS).exists());
    }
}

#[test]
fn uninstall_works_when_the_store_does_not() {
    let home = Home::new();
    home.run(&["install", "claude-code"]).ok();
    home.write("~/data/memvouch/keyring.json", "broken");
    home.run(&["uninstall", "claude-code"]).ok();
    assert_eq!(parsed(&home, SETTINGS), json!({}));
}

#[test]
fn past_prompts_are_read_when_asked_for_under_their_own_dates() {
    let home = Home::new();
    for (session, timestamp, display) in [
        ("b", 1_750_000_000_000_u64, "I live in Lisbon."),
        ("a", 1_650_000_000_000, "I live in Oslo."),
        ("a", 1_650_000_001_000, "Always use pnpm. [Pasted text #1 +4 lines]"),
        ("a", 1_650_000_002_000, "!echo I prefer tabs."),
        ("a", 1_650_000_003_000, "/loop I prefer tabs."),
    ] {
        let pastes = json!({ "1": { "content": "I bank with Northgate." } });
        let row = json!({ "display": display, "pastedContents": pastes, "sessionId": session, "timestamp": timestamp, "project": home.project });
        home.append("~/.claude/history.jsonl", row);
    }
    assert_has(&home.run(&["install", "claude-code"]).ok().out, "from 3 past prompts, run this");
    assert!(home.texts("active").is_empty());
    for read in ["3 past prompts: 3 remembered", "3 past prompts: 0 remembered"] {
        assert_has(&home.run(&["install", "claude-code", "--past-prompts"]).ok().out, read);
        assert_eq!(home.texts("active"), ["Always use pnpm.", "I live in Lisbon."]);
    }
    assert_eq!(home.records("active")[0]["said_at"], "2022-04-15T05:20:01Z");

    // Codex does not mark pastes, so a long prompt may be one.
    for text in ["I prefer tabs.", "Look.\nI bank with Northgate.\nIt is fine.\nIt is near."] {
        home.append(
            "~/.codex/history.jsonl",
            json!({ "session_id": "c", "ts": 1_750_000_000, "text": text }),
        );
    }
    assert_has(&home.run(&["install", "codex", "--past-prompts"]).ok().out, "1 past prompt: 1 rem");
}
