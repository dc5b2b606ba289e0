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
        s.texts("list --user ana --status quarantined"),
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
    assert_eq!(outcomes, ["rejected", "quarantined", "stored"]);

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

fn exported(id: &str, year: u16, text: &str) -> Value {
    let at = format!("{year}-03-04T12:00:00Z");
    json!({"uuid": id, "created_at": at, "chat_messages": [{"sender": "human", "text": text, "created_at": at}]})
}

fn zipped(files: &[(&str, Value)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut zip = rawzip::ZipArchiveWriter::new(&mut bytes);
    for (name, json) in files {
        let file = zip.new_file(*name).compression_method(rawzip::CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().unwrap();
        let mut out =
            config.wrap(flate2::write::DeflateEncoder::new(&mut entry, Default::default()));
        serde_json::to_writer(&mut out, json).unwrap();
        let (encoder, descriptor) = out.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    zip.finish().unwrap();
    bytes
}

#[test]
fn a_zipped_export_is_read_chat_by_chat_oldest_first() {
    let s = Sandbox::new();
    let (paris, rome) = ("I live in Paris.", "I live in Rome.");
    let zip = zipped(&[
        (
            "data/conversations-000.json",
            json!([exported("c", 2025, paris), exported("a", 2023, paris)]),
        ),
        ("data/conversations-001.json", json!([exported("b", 2024, rome)])),
        ("data/users.json", json!({"name": "Ana"})),
    ]);
    s.write("export.zip", &zip);
    s.run("ingest export.zip").exits(0).says("Read 3 chats of export.zip");
    assert_eq!(s.texts("list"), [paris]);
    s.harmless("ingest export.zip").exits(0).says("Nothing in export.zip is new");

    let broken = json!([exported("d", 2025, "I keep bees."), {"uuid": "e", "chat_messages": [7]}]);
    s.write("broken.zip", zipped(&[("conversations.json", broken)]));
    s.write("other.zip", zipped(&[("users.json", json!([]))]));
    s.write("cut.zip", &zip[..zip.len() / 2]);
    for (file, cause) in [
        ("broken.zip", "conversations.json: chat 2, chat_messages[0]"),
        ("other.zip", "no conversations.json"),
        ("cut.zip", "not a whole zip"),
    ] {
        s.harmless(&format!("ingest {file}")).exits(2).complains(cause);
    }
}

#[test]
fn only_the_users_own_messages_of_a_group_chat_are_kept() {
    let s = Sandbox::new();
    let said = |name: &str, text: &str| json!({"role": "user", "name": name, "content": text});
    let chat = json!([said("Ana", "I am allergic to peanuts."), said("bob", "I live in Oslo.")]);
    s.write("group.json", chat.to_string());
    s.run("ingest group.json --user u1").exits(2).complains("unclear").complains("--speaker");
    s.run("ingest group.json --user u1 --speaker Anna").exits(2).complains("no message has");
    assert!(!s.path("store").exists());

    s.run("ingest group.json --user u1 --speaker Ana").exits(0).says("speaker:bob");
    assert_eq!(s.texts("list --user u1"), ["I am allergic to peanuts."]);
    s.ok("ingest group.json --user bob");
    assert_eq!(s.texts("list --user bob"), ["I live in Oslo."]);
}

#[test]
fn an_old_export_does_not_undo_what_was_said_since() {
    let s = Sandbox::new();
    s.feed("ingest -", json!([{"role": "user", "content": "I live in Rome."}]).to_string())
        .exits(0);
    s.feed("ingest -", json!([exported("a", 2022, "I live in Paris.")]).to_string()).exits(0);
    assert_eq!(s.texts("list"), ["I live in Rome."]);
}
