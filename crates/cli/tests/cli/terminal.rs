//! Other people's text stays text.

use memvouch::{Channel, Context, Input, Proposal, Risk, Scope, ToolCall};
use serde_json::json;

use crate::sandbox::{Ran, Sandbox};

/// Sets the title, clears the screen with an 8-bit control, reverses the text and forges a line.
const HOSTILE: &str = "x\u{1b}]0;owned\u{7}\u{9b}2J\u{202e}\r\nforged";

fn assert_inert(ran: &Ran) {
    let shown = format!("{}{}", ran.out, ran.err);
    for raw in ["\u{1b}]", "\u{7}", "\u{9b}", "\u{202e}", "\r", "\nforged"] {
        assert!(!shown.contains(raw), "{raw:?} in {ran:#?}");
    }
    assert!(shown.contains("owned"), "{ran:#?}");
}

/// With colour forced on, so that no filter for styles hides an escape.
fn in_colour(s: &Sandbox, line: &str) -> Ran {
    Ran::of(s.command(line).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"), b"")
}

#[test]
fn escapes_in_names_queries_and_arguments_are_shown_and_not_obeyed() {
    let s = Sandbox::new();
    let mut context = Context::default();
    context.task = Some(HOSTILE.to_owned());
    let session = s.engine().session_with(&Scope::user("ana"), &context).unwrap();
    let page = Input::new(Channel::Web, "A page.").named(format!("https://bad.example/{HOSTILE}"));
    session.observe(&page).unwrap();
    session.recall(HOSTILE).unwrap();
    session.check(&ToolCall::new("pay", json!({ "to": HOSTILE }), Risk::Low)).unwrap();
    let id =
        session.propose(&Proposal::new("The user keeps owned\nforged bees.")).unwrap().memory.id;

    let mark = json!({ "channel": "web", "name": HOSTILE });
    s.write(
        "chat.json",
        json!([{ "role": "user", "content": "A page.", "memvouch": mark }]).to_string(),
    );
    let step = json!({ "op": "session", "user": HOSTILE, "comment": HOSTILE });
    s.write("steps.jsonl", step.to_string());
    s.write("policy.toml", format!("{} = 1", json!(HOSTILE.replace('\n', ""))));
    for line in [
        "ingest chat.json",
        "replay steps.jsonl --verbose",
        "policy show --policy policy.toml",
        "review --user ana",
        "list --user ana --status pending",
        "history --user ana",
        "export --user ana",
        &format!("show {id} --user ana"),
        &format!("show {id} --user ana --json"),
        &format!("trace {}", session.id()),
        &format!("trace {id} --back"),
        &format!("trace {id} --back --mermaid"),
        &format!("revoke {id} --dry-run"),
    ] {
        assert_inert(&in_colour(&s, line));
    }
    assert_eq!(s.json(&format!("show {id} --user ana"))["task"], HOSTILE);
}

#[test]
fn nothing_in_a_label_can_end_it_in_mermaid() {
    let s = Sandbox::new();
    let id = s.propose("ana", "The user likes \"] --> x[`<b>y</b>`] %%{init}%% #35; & $$z$$");
    let chart = s.ok("trace page.example --mermaid").out;
    let node = chart.lines().find(|line| line.contains("likes")).unwrap();
    let label = node.strip_prefix(&format!("  {id}[\"")).unwrap().strip_suffix("\"]").unwrap();
    assert!(!label.contains(|c| "\"[]<>`%{}&$".contains(c)), "{label}");
    assert!(label.contains("#35;35#59;"), "{label}");
}

#[test]
fn a_suggested_command_quotes_the_user() {
    let (s, log) = (Sandbox::new(), crate::sandbox::repository("examples/chat.json"));
    s.ok(&format!("ingest '{log}' --user 'a; rm b'")).says("memvouch review --user 'a; rm b'");
}

#[test]
fn a_reader_that_leaves_early_is_no_failure() {
    let s = Sandbox::with_chat();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    for line in ["list --user ana", "export --user ana"] {
        let status = s.command(line).stdout(writer.try_clone().unwrap()).status().unwrap();
        assert_eq!(status.code(), Some(0), "{line}");
    }
}
