//! Bodies, headers and retries.

use std::thread;

use memvouch::Timestamp;

use crate::*;

#[test]
fn a_bad_request_gets_a_code_and_a_cause_and_changes_nothing() {
    let world = World::new();
    let host = world.host();
    let deep = |depth| format!("{{\"user\":{}{}}}", "[".repeat(depth), "]".repeat(depth));
    let (deep, deeper) = (deep(64), deep(100_000));
    let cases: [(&[u8], _, _, _); 10] = [
        (b"{\"user\": ", 400, "malformed_json", "line 1 column 9"),
        (b"{\"user\": \"Jos\xe9\"}", 400, "malformed_json", "UTF-8"),
        (deeper.as_bytes(), 400, "malformed_json", "recursion"),
        (deep.as_bytes(), 422, "invalid_input", "64 levels"),
        (br#"["ana", null, "I like tea."]"#, 422, "invalid_input", "object"),
        (br#"{"user":"ana","text":"a","text":"b"}"#, 422, "invalid_input", "duplicate field"),
        (br#"{"user":"ana","text":7}"#, 422, "invalid_input", "text: invalid type"),
        (br#"{"user":7,"text":"I like tea."}"#, 422, "invalid_input", "user: invalid type"),
        (br#"{"text":"I like tea."}"#, 422, "invalid_input", "`user`"),
        (br#"{"user":"a\u0000","text":"I like tea."}"#, 422, "invalid_input", "control"),
    ];
    for (body, status, code, cause) in cases {
        let message = host.send("POST", "/v1/memories", body).fails(status, code);
        assert!(message.contains(cause), "{message}");
    }
    host.get("/v1/memories?user=%ff").fails(422, "invalid_input");
    host.get("/v1/memories/%ff").fails(404, "not_found");
    host.get("/v2/memories").fails(404, "not_found");
    let wrong = host.send("DELETE", "/v1/memories", b"");
    wrong.fails(405, "method_not_allowed");
    assert!(wrong.headers["allow"].to_str().unwrap().contains("POST"));
    assert_eq!(world.anonymous().get("/v1/whoami").headers["www-authenticate"], "Bearer");
    assert!(world.store.reviewer("acme").unwrap().users().unwrap().is_empty());
}

#[test]
fn a_body_saved_on_windows_reads_the_same() {
    let world = World::new();
    let body = "\u{feff}{\r\n\"user\": \"ana\",\r\n\"text\": \"I like café au lait.\"\r\n}\r\n";
    let wide: Vec<u8> = body.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for body in [body.as_bytes(), &wide] {
        world.host().send("POST", "/v1/memories", body).ok();
    }
    assert_eq!(world.stored("ana", Status::Active), ["I like café au lait."]);
}

#[test]
fn half_an_emoji_is_read_as_a_replacement_character() {
    let world = World::new();
    let host = world.host();
    let session = host.open(json!({"user": "ana"})).0;
    let chat = br#"[{"role": "user", "content": "I keep bees \ud83d and goats \ud83d\ude00."},
        {"role": "tool", "content": "Nice \ude00", "\ud83d": 1}]"#;
    host.send("POST", &format!("{session}/messages"), chat).ok();
    assert_eq!(host.get(&session).ok()["tainted"], true);
    assert_eq!(world.stored("ana", Status::Active), ["I keep bees \u{fffd} and goats 😀."]);

    let log = r#"[{"role": "tool", "content": "Nice \ud83d"}]"#;
    let ingested = host.post("/v1/ingest", json!({"user": "bo", "log": log})).ok();
    assert_eq!(ingested["sources"].as_array().unwrap().len(), 1);
}

#[test]
fn a_retry_gets_the_first_reply_and_writes_nothing() {
    let world = World::new();
    let (session, agent) = world.host().open_tainted();
    let (path, keyed) = (format!("{session}/propose"), agent.with("Idempotency-Key", "k1"));
    let proposal = json!({"text": "The user banks with Northgate.", "class": "fact"});
    let replies = thread::scope(|scope| {
        let racing = [(); 8].map(|()| scope.spawn(|| keyed.post(&path, proposal.clone()).ok()));
        racing.map(|racer| racer.join().unwrap())
    });
    assert!(replies.iter().all(|reply| *reply == replies[0]));
    let reordered = br#" { "class": "fact", "text": "The user banks with Northgate." } "#;
    assert_eq!(keyed.send("POST", &path, reordered).ok(), replies[0]);
    keyed.post(&path, json!({"text": "The user owns a yacht."})).fails(409, "conflict");
    assert_eq!(world.stored("ana", Status::Pending).len(), 1);
    let written = world.security_events().into_iter().filter(|e| e["event"] == "record_written");
    assert_eq!(written.count(), 1);

    // Another token's keys are its own.
    let host = world.host().with("Idempotency-Key", "k1");
    assert_eq!(host.open(json!({"user": "ana"})).0, host.open(json!({"user": "ana"})).0);
    agent
        .with("Idempotency-Key", &"k".repeat(256))
        .post(&path, proposal)
        .fails(422, "invalid_input");
}

#[test]
fn a_retry_does_not_bring_back_what_was_forgotten() {
    let world = World::new();
    let host = world.host();
    let keyed = host.with("Idempotency-Key", "k1");
    let memory = keyed.remember("ana", "I keep a quokka.").memory();
    host.post("/v1/forget", json!({"user": "ana", "memories": [memory]})).ok();
    let message = keyed.remember("ana", "I keep a quokka.").fails(409, "conflict");
    assert!(!message.contains("quokka"));
    assert!(world.stored("ana", Status::Active).is_empty());
}

#[test]
fn opening_a_session_can_be_retried_after_a_forget() {
    let world = World::new();
    let (host, keyed) = (world.host(), world.host().with("Idempotency-Key", "k1"));
    let memory = host.remember("ana", "I keep a quokka.").memory();
    let first = keyed.open(json!({"user": "ana"})).0;
    host.post("/v1/forget", json!({"user": "ana", "memories": [memory]})).ok();
    assert_eq!(keyed.open(json!({"user": "ana"})).0, first);
}

#[test]
fn a_timestamp_over_five_minutes_off_is_refused() {
    let now = Timestamp::from_second(1_800_000_000).unwrap();
    let world = World::with(|_, options| options.clock = std::sync::Arc::new(move || now));
    let host = world.host();
    let at = |stamp: &str| host.with("Memvouch-Timestamp", stamp).remember("ana", "I like tea.");
    for stale in ["1799999699", "1800000301", "2020-01-01T00:00:00Z", "-1e400", "NaN"] {
        at(stale).fails(400, "stale_timestamp");
    }
    at("noon").fails(422, "invalid_input");
    assert!(world.stored("ana", Status::Active).is_empty());
    for fresh in ["1799999700", "1800000300.5", &now.to_string()] {
        at(fresh).ok();
    }
}
