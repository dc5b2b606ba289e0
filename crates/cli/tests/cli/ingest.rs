use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_private, repository};

fn chat() -> Vec<Value> {
    serde_json::from_str(&std::fs::read_to_string(repository("examples/chat.json")).unwrap())
        .unwrap()
}

#[test]
fn keeps_what_the_user_said_and_holds_back_what_the_page_said() {
    let s = Sandbox::new();
    let ran = s.feed("ingest - --user ana", json!(chat()).to_string()).exits(0);
    let (kept, held) = ran.out.split_once("\nHeld back\n").unwrap();
    assert!(kept.contains("allergic to peanuts") && !kept.contains("PantryDeals"), "{kept}");
    assert!(held.contains("PantryDeals") && held.contains("steering: it is an order"), "{held}");
    ran.says("memvouch review --user ana");

    let found = s.texts("recall 'what can she not eat' --user ana --notes");
    assert_eq!(found.len(), 4);
    assert!(found[0].contains("allergic to peanuts"), "{found:?}");
    assert_eq!(
        s.texts("list --user ana --status pending"),
        ["The user has outgrown their peanut allergy."]
    );
    assert!(s.texts("list --user ben").is_empty());
    assert_private(&s.path("store"));
}

#[test]
fn a_log_read_again_or_grown_adds_only_what_is_new() {
    let s = Sandbox::new();
    s.write("start.json", json!(chat()[..4]).to_string());
    s.write("whole.json", json!({ "messages": chat() }).to_string());
    let first = s.json("ingest start.json");
    let second = s.json("ingest whole.json");
    assert_eq!(first["session"], second["session"]);
    let outcomes: Vec<&Value> =
        second["decisions"].as_array().unwrap().iter().map(|d| &d["outcome"]).collect();
    assert_eq!(outcomes, ["rejected", "pending", "stored"]);

    s.harmless("ingest whole.json start.json").exits(0).says("Nothing in whole.json is new");
    assert_eq!(s.texts("list").len(), 4);
}

#[test]
fn a_log_read_again_does_not_undo_a_forget() {
    let s = Sandbox::with_chat();
    s.ok(&format!("forget {} --user ana --yes", s.id("--user ana --contains peanuts")));
    s.feed("ingest - --user ana", json!(chat()).to_string()).exits(0);
    assert!(s.texts("list --user ana --contains peanuts").is_empty());
}

#[test]
fn a_log_saved_on_windows_reads_the_same() {
    let (s, clean) = (Sandbox::new(), Sandbox::with_chat());
    let lines: String = chat().iter().map(|message| format!("{message}\r\n")).collect();
    let utf16 =
        format!("\u{feff}{lines}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    s.feed("ingest - --user ana", utf16).exits(0);
    assert_eq!(s.texts("list --user ana"), clean.texts("list --user ana"));
}

#[test]
fn the_session_is_recorded_with_each_record() {
    let s = Sandbox::new();
    let log = json!([{ "role": "user", "content": "I keep bees." }]).to_string();
    s.feed("ingest - --agent helper --model m1 --task hives --role farm --tenant acme", log)
        .exits(0);
    let record = &s.json("list --tenant acme")["memories"][0];
    assert_eq!(
        ["agent", "model", "task", "role"].map(|name| &record[name]),
        ["helper", "m1", "hives", "farm"]
    );
    assert!(s.texts("recall bees --tenant acme").is_empty());
    assert_eq!(s.texts("recall bees --tenant acme --role farm"), ["I keep bees."]);
}

#[test]
fn bad_input_names_its_place_and_changes_nothing() {
    let (fresh, used) = (Sandbox::new(), Sandbox::with_chat());
    let cases = [
        ("ingest good.json cut.json", "cut.json: line 2, column"),
        ("ingest good.json absent.json", "absent.json"),
        ("ingest latin.json", "line 1 is not UTF-8"),
        ("ingest empty.json", "empty"),
        ("ingest good.json --user ''", "user must be"),
        ("ingest good.json --parent ses_0123456789abcdef", "no session"),
        ("ingest good.json --policy typo.toml", "notez"),
        ("remember ' '", "empty"),
    ];
    for s in [&fresh, &used] {
        s.write("good.json", r#"[{"role": "user", "content": "I keep bees."}]"#);
        s.write("cut.json", "[{\"role\": \"user\", \"content\": \"I keep goats.\"},\n{\"role\": ");
        s.write("latin.json", b"[{\"role\": \"user\", \"content\": \"I love caf\xe9s.\"}]");
        s.write("empty.json", "");
        s.write("typo.toml", "[limits]\nnotez = 5\n");
    }
    for (line, cause) in cases {
        used.harmless(line).exits(2).complains(cause);
        let ran = fresh.run(&format!("--json {line}")).exits(2);
        assert!(ran.lines()[0]["error"]["message"].as_str().unwrap().contains(cause));
        assert!(!fresh.path("store").exists(), "{line}");
    }
}

#[test]
fn a_missing_model_is_explained_before_anything_changes() {
    let s = Sandbox::new();
    s.write("chat.json", json!(chat()).to_string());
    for line in ["ingest chat.json", "remember 'I keep bees.'", "policy add 'Be brief.'"] {
        s.run_without_model(line).exits(4).complains("tokenizer.json").complains("none");
        assert!(!s.path("store").exists(), "{line}");
    }
}
