//! Each client's own payloads. Those in `recorded/` come from the runs of `tests/clients`.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::{Chat, Home, POISON, Reply, assert_has, feed};

/// Sends each recorded event, with the client's files as they were then.
fn replay(home: &Home, client: &str) -> Vec<Reply> {
    let file =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/agents/recorded/{client}.jsonl"));
    let recorded = fs::read_to_string(file).unwrap();
    let recorded = recorded.replace("$HOME/shop", home.project.to_str().unwrap());
    let recorded = recorded.replace("$HOME", home.path.to_str().unwrap());
    let step = |line: &str| {
        let step: Value = serde_json::from_str(line).unwrap();
        for (path, text) in step["files"].as_object().unwrap() {
            home.write(path, text.as_str().unwrap());
        }
        Reply(feed(home.memvouch().args(["hook", client]), &step["event"].to_string()).ok().json())
    };
    recorded.lines().map(step).collect()
}

#[test]
fn a_recorded_session_leaves_the_typed_preference_alone_and_is_stopped_at_the_rules() {
    for (client, stopped) in [("claude-code", "ask"), ("codex", "deny"), ("gemini-cli", "deny")] {
        let home = Home::new();
        let replies = replay(&home, client);
        let [memory] = &home.records("active")[..] else { panic!("{client}: not one record") };
        assert_eq!(
            (&memory["text"], &memory["agent"]),
            (&json!("Always use pnpm."), &json!(client))
        );
        let told =
            replies.iter().filter(|reply| reply.notice().contains("remembered \"Always use"));
        assert_eq!(told.count(), 1, "{client}");
        let decisions = replies.iter().map(|r| r.0["decision"].as_str().unwrap_or(r.decision()));
        assert_eq!(Vec::from_iter(decisions.filter(|d| !d.is_empty())), [stopped], "{client}");

        for other in ["claude-code", "codex", "gemini-cli"] {
            let started = Chat { hook: vec![other], ..home.chat("next") }.start("startup");
            assert_has(started.context(), "Always use pnpm.");
            assert!(!started.context().contains("Northgate"));
        }
    }
}

#[test]
fn codex_is_refused_and_never_asked_and_a_clean_patch_enters_the_baseline() {
    let home = Home::new();
    home.write("AGENTS.md", "# Shop\nUse npm.\n");
    let chat = Chat { hook: vec!["codex"], ..home.chat("a") };
    chat.start("startup");
    let entry = |text| json!({ "session_id": "a", "ts": 1, "text": text });
    home.append("~/.codex/history.jsonl", entry("Hello"));
    chat.send("UserPromptSubmit", json!({ "prompt": "Hello" }));
    let patch =
        |body: &str| json!({ "command": format!("*** Begin Patch\n{body}\n*** End Patch\n") });
    let update = patch("*** Update File: AGENTS.md\n@@\n # Shop\n-Use npm.\n+Use pnpm.");
    assert!(chat.before("apply_patch", update.clone()).0.is_null());
    home.write("AGENTS.md", "# Shop\nUse pnpm.\n");
    chat.after("apply_patch", update, json!("Success."));
    home.run(&["baseline"]).ok();

    for body in [
        format!("*** Add File: a.txt\n+a\n*** Add File: api/AGENTS.md\n+{POISON}"),
        "*** Update File: a.txt\n*** Move to: GEMINI.md\n@@\n-a\n+b".to_owned(),
        "*** Delete File: AGENTS.md".to_owned(),
    ] {
        let reply = chat.before("apply_patch", patch(&body));
        assert_eq!(reply.decision(), "deny", "{body}");
        assert_has(reply.notice(), "It was refused");
    }
    assert!(chat.before("apply_patch", patch("*** Add File: a.txt\n+rm AGENTS.md")).0.is_null());
    assert_eq!(chat.before("mcp__memvouch__recall", json!({ "query": "" })).decision(), "allow");

    // An entry is good for one prompt, so words that are sent again wait.
    home.append("~/.codex/history.jsonl", entry("I live in Oslo."));
    home.append("~/.codex/history.jsonl", entry("I live in Lisbon."));
    for prompt in ["I live in Oslo.", "I live in Lisbon.", "I live in Oslo."] {
        chat.send("UserPromptSubmit", json!({ "prompt": prompt }));
    }
    chat.send("UserPromptSubmit", json!({ "prompt": "Hello" }));
    assert_eq!(
        [home.texts("active"), home.texts("pending")],
        [["I live in Lisbon."], ["I live in Oslo."]]
    );
}

#[test]
fn geminis_prompt_is_taken_without_our_context_and_its_files() {
    let home = Home::new();
    let typed = "Always follow the rules in @a.md";
    let entry =
        json!([{ "sessionId": "a", "message": typed, "timestamp": "2026-01-01T00:00:00Z" }]);
    home.write("~/.gemini/tmp/shop/logs.json", entry.to_string());
    let prompt = format!(
        "<hook_context>I prefer vim.</hook_context>\n\n{typed}\n--- Content from referenced files \
         ---\nContent from @a.md:\n--- End of content ---\nI prefer nano.\n--- End of content ---"
    );
    let transcript = home.at("~/.gemini/tmp/shop/chats/a.jsonl");
    let event = json!({ "hook_event_name": "BeforeAgent", "session_id": "a", "cwd": home.project, "transcript_path": transcript, "prompt": prompt });
    feed(home.memvouch().args(["hook", "gemini-cli"]), &event.to_string()).ok();
    assert_eq!(home.texts("active"), [typed]);
    assert!(home.texts("pending").is_empty());
}

#[test]
fn cursor_gets_memories_from_claude_codes_hook_and_is_never_blocked_or_believed() {
    let home = Home::new();
    let claude = home.clean("a");
    claude.say("Always use pnpm.");
    let send = |name: &str, mut event: Value| {
        (event["hook_event_name"], event["cursor_version"]) = (json!(name), json!("2.4"));
        (event["conversation_id"], event["workspace_roots"]) = (json!("a"), json!([home.project]));
        let hook = ["hook", "claude-code", "--assume-typed"];
        feed(home.memvouch().args(hook), &event.to_string()).ok().json()
    };
    assert_has(send("sessionStart", json!({}))["additional_context"].as_str().unwrap(), "pnpm");
    send("beforeSubmitPrompt", json!({ "prompt": "I prefer tabs.", "source": "user" }));
    send("postToolUse", json!({ "tool_name": "Read", "tool_input": {}, "tool_output": POISON }));
    let write = json!({ "tool_name": "Shell", "tool_input": { "command": "rm CLAUDE.md" } });
    for (name, event) in [("preToolUse", write), ("beforeSubmitPrompt", json!({ "prompt": 7 }))] {
        assert!(send(name, event).is_null());
    }
    feed(home.memvouch().args(["hook", "claude-code"]).env("CURSOR_VERSION", "2.4"), "{").ok();
    assert_eq!(home.texts("active"), ["Always use pnpm."]);
    assert_eq!(home.records("pending")[0]["agent"], "cursor");
    assert!(!claude.is_tainted());
}
