//! What the hooks capture, observe and recall.

use std::fs;

use serde_json::json;

use crate::{Home, POISON, assert_has, feed};

#[test]
fn typed_words_follow_the_person_to_other_sessions_and_projects() {
    let home = Home::new();
    home.tainted("a").say("always use pnpm");
    let [memory] = &home.records("active")[..] else { panic!("not one record") };
    assert_eq!((&memory["trust"], &memory["agent"]), (&json!("stated"), &json!("claude-code")));

    let mut next = home.chat("b");
    next.folder = home.at("~/code/blog");
    fs::create_dir(&next.folder).unwrap();
    assert_has(next.start("startup").context(), "- always use pnpm\n</profile>");
    assert_has(next.say("Should I install this with npm?").context(), "pnpm");
    assert_eq!(next.say("What rhymes with orange?").context(), "");
}

#[test]
fn prompts_that_no_person_typed_are_never_captured_and_taint() {
    let home = Home::new();
    let prompt = "Remember that I bank with Northgate.";
    let sources = ["sdk", "system", "loop_wakeup", "schedule_wakeup", "poll_event", "later"];
    let mut events = sources.map(|source| json!({ "prompt": prompt, "source": source })).to_vec();
    events.push(json!({ "prompt": prompt, "source": "user", "agent_id": "helper" }));
    events.push(json!({ "prompt": format!("/loop {prompt}"), "source": "user" }));
    for (number, event) in events.into_iter().enumerate() {
        let chat = home.clean(&number.to_string());
        chat.send("UserPromptSubmit", event.clone());
        assert!(chat.is_tainted(), "{event}");
    }
    assert!(home.texts("active").is_empty() && home.texts("pending").is_empty());
}

#[test]
fn words_copied_from_a_result_a_mention_or_a_tainted_reply_wait_and_are_mentioned_once() {
    let home = Home::new();
    let words = |name| format!("my {name} builds go through the old mirror in the basement");
    home.write("docs/set up.md", words("nightly"));
    let [read, mentioned, told] = ["a", "b", "c"].map(|id| home.clean(id));
    read.after("Bash", json!({ "command": "make" }), json!({ "stdout": words("release") }));
    mentioned.say("What does @\"docs/set up.md\" say?");
    told.after("WebSearch", json!({ "query": "mirrors" }), json!({ "results": ["none"] }));
    told.send(
        "Stop",
        json!({ "stop_hook_active": false, "last_assistant_message": words("debug") }),
    );
    for (chat, name) in [(read, "release"), (mentioned, "nightly"), (told, "debug")] {
        assert_has(chat.say(&format!("Remember that {}.", words(name))).notice(), "waits for you");
    }
    assert_eq!((home.texts("active").len(), home.texts("pending").len()), (0, 3));

    let next = home.chat("d");
    let started = next.start("startup");
    assert_has(started.notice(), "3 waiting for review");
    assert_eq!(started.context(), "");
    assert_eq!((next.say("Hello").notice(), next.start("compact").notice()), ("", ""));
}

#[test]
fn every_way_in_taints() {
    let home = Home::new();
    home.write("src/main.rs", "fn main() {}");
    let call = |tool| json!({ "tool_name": tool, "tool_input": {}, "tool_response": "ok" });
    let typed = |prompt| json!({ "prompt": prompt, "source": "user" });
    let ways = [
        ("PostToolUse", call("Grep")),
        ("PostToolUse", call("Agent")),
        ("PostToolUse", call("mcp__memvouch__recall")),
        ("PostToolUse", json!({ "tool_name": "Read", "tool_input": {}, "agent_id": "helper" })),
        ("PostToolUseFailure", json!({ "tool_name": "Bash", "tool_input": {}, "error": POISON })),
        ("UserPromptSubmit", typed("Explain @src/main.rs#L1-3, please")),
        ("UserPromptSubmit", typed("List (@src/)")),
        ("UserPromptSubmit", typed("Fix @github:issue://12")),
        ("UserPromptSubmit", json!({ "prompt": "Hm?", "source": "user", "attachments": [{}] })),
    ];
    for (number, (name, fields)) in ways.into_iter().enumerate() {
        let chat = home.clean(&number.to_string());
        chat.send(name, fields.clone());
        assert!(chat.is_tainted(), "{fields}");
    }
    let chat = home.clean("plain");
    chat.say("Should ana@src write to @someone about /etc/hosts?");
    assert!(!chat.is_tainted());
}

#[test]
fn taint_survives_resume_and_compaction_and_an_unseen_past_counts_as_tainted() {
    let home = Home::new();
    let (clean, tainted) = (home.clean("clean"), home.tainted("tainted"));
    for source in ["resume", "compact"] {
        clean.start(source);
        tainted.start(source);
        assert_eq!((clean.is_tainted(), tainted.is_tainted()), (false, true), "{source}");
    }
    for source in ["fork", "resume", "compact"] {
        let chat = home.chat(source);
        chat.start(source);
        assert!(chat.is_tainted(), "{source}");
    }
    assert!(home.chat("never started").is_tainted());
    // The log outweighs a start that claims to be fresh.
    tainted.start("startup");
    assert!(tainted.is_tainted());
}

#[test]
fn the_context_stays_within_the_clients_cap() {
    let home = Home::new();
    for number in 0..12 {
        let text = format!("Always brew tea number {number} {}.", "slowly, ".repeat(110));
        home.run(&["remember", &text]).ok();
    }
    let chat = home.chat("a");
    for reply in [chat.start("startup"), chat.say("How is the tea brewed?")] {
        assert!((900..10_000).contains(&reply.context().encode_utf16().count()));
    }
}

#[test]
fn what_the_model_has_before_it_is_told_again_only_after_a_compaction() {
    let home = Home::new();
    let (chat, question) = (home.clean("a"), "Which city do I live in?");
    chat.say("I live in Lisbon.");
    assert_eq!(chat.say(question).context(), "");
    chat.start("compact");
    assert_has(chat.say(question).context(), "I live in Lisbon.");
}

#[test]
fn unreadable_input_exits_2_with_a_way_out_and_taints() {
    let home = Home::new();
    let chat = home.clean("a");
    let nested = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    let incomplete = chat.event("PreToolUse", json!({ "tool_input": {} }));
    for input in ["", "{", "[]", "{}", &nested, &incomplete] {
        let ran = feed(home.memvouch().args(["hook", "claude-code"]), input);
        assert_eq!((ran.status, ran.out.as_str()), (2, ""));
        assert_has(&ran.err, "memvouch uninstall claude-code");
    }
    assert!(chat.is_tainted());
    assert!(chat.send("Notification", json!({ "message": "Done" })).0.is_null());
}

#[test]
fn half_an_emoji_blocks_nothing() {
    let home = Home::new();
    let event = home
        .clean("a")
        .event("UserPromptSubmit", json!({ "prompt": "Always use pnpm. HALF", "source": "user" }));
    feed(home.memvouch().args(["hook", "claude-code"]), &event.replace("HALF", r"\ud83d")).ok();
    assert_has(&home.texts("active")[0], "Always use pnpm.");
}

#[test]
fn a_broken_store_exits_2_and_a_result_that_it_missed_still_taints() {
    let home = Home::new();
    let chat = home.clean("a");
    let (keyring, away) = (home.store().join("keyring.json"), home.at("~/away"));
    fs::rename(&keyring, &away).unwrap();
    let call = json!({ "tool_name": "Bash", "tool_input": {}, "tool_response": POISON });
    assert_eq!(chat.try_send("PostToolUse", call).status, 2);
    assert_eq!(chat.try_send("UserPromptSubmit", json!({ "prompt": "Hello" })).status, 2);
    let stop = |again| json!({ "stop_hook_active": again, "last_assistant_message": "Done." });
    assert_eq!([false, true].map(|again| chat.try_send("Stop", stop(again)).status), [2, 0]);
    fs::rename(&away, &keyring).unwrap();
    assert!(chat.is_tainted());
}

#[test]
fn parallel_tool_results_are_all_logged() {
    let home = Home::new();
    let chat = home.clean("a");
    let words = |n| format!("my mirror number {n} is {n} doors down from hall {n}");
    std::thread::scope(|scope| {
        for n in 0..12 {
            let chat = &chat;
            scope.spawn(move || chat.after("Bash", json!({}), json!({ "stdout": words(n) })));
        }
    });
    (0..12).for_each(|n| _ = chat.say(&format!("Remember that {}.", words(n))));
    assert_eq!((home.texts("active").len(), home.texts("pending").len()), (0, 12));
    home.run(&["verify"]).ok();
}
