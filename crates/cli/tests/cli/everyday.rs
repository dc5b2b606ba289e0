use serde_json::json;

use crate::sandbox::{Ran, Sandbox, field};

#[test]
fn reading_a_missing_store_does_not_make_it() {
    let s = Sandbox::new();
    for line in ["list", "recall diet", "review", "history", "snapshot", "diff yesterday"] {
        s.run_without_model(line).exits(0).complains("there is no store");
    }
    for line in ["verify", "keys", "checkpoint", "backup b", "export", "sweep", "trace a.example"] {
        s.run(line).exits(2).complains("there is no store");
    }
    assert!(!s.path("store").exists());
}

#[test]
fn commands_that_embed_nothing_need_no_model() {
    let s = Sandbox::with_chat();
    let id = s.id("--user ana --contains metric");
    s.run_without_model("list --user ana").exits(0).says("peanuts");
    for line in ["verify", "policy show", "review --user ana", "export --user ana", "backup b"] {
        s.run_without_model(line).exits(0);
    }
    for command in ["show", "history", "trace", "revoke", "forget"] {
        s.run_without_model(&format!("{command} {id} --user ana")).exits(0);
    }
    s.run_without_model("recall diet --user ana").exits(4);
}

#[test]
fn remember_keeps_a_verified_memory_and_tells_a_script_when_it_does_not() {
    let s = Sandbox::new();
    s.ok("remember I keep bees.").says("verified");
    let record = &s.json("list")["memories"][0];
    assert_eq!([&record["text"], &record["trust"]], ["I keep bees.", "verified"]);
    assert!(record["expires_at"].is_null());

    let refused =
        s.run("remember 'My card number is 4111 1111 1111 1111.'").exits(1).says("secret");
    assert!(!refused.out.contains("4111 1111"));
    assert_eq!(s.texts("list").len(), 1);
}

#[test]
fn edit_makes_a_new_version_and_history_shows_both() {
    let s = Sandbox::new();
    let old = s.remember("ana", "I keep bees.");
    s.remember("ana", "I play chess.");
    s.harmless(&format!("edit {old} 'I keep goats.' --user ben")).exits(2);
    s.ok(&format!("edit {old} 'I keep goats.' --user ana")).says(&format!("replaces {old}"));
    assert_eq!(s.texts("list --user ana"), ["I play chess.", "I keep goats."]);
    assert_eq!(s.texts("list --user ana --status superseded"), ["I keep bees."]);
    let history = s.ok(&format!("history {old} --user ana")).says("replaced").says("goats");
    assert!(!history.out.contains("chess"));
}

#[test]
fn show_explains_a_held_record_to_its_owner_alone() {
    let s = Sandbox::with_chat();
    let id = s.id("--user ana --status quarantined");
    s.ok(&format!("show {id} --user ana")).says("It was held").says("untrusted tool fetch_page");
    s.run(&format!("show {id} --user ben")).exits(2).complains("there is no record");
    s.run(&format!("trace {id} --back --user ben")).exits(2);
    s.run("show mem_12").exits(2).complains("expected an id");
}

#[test]
fn list_filters_and_pages() {
    let s = Sandbox::with_chat();
    let all = s.texts("list --user ana");
    let next = field(&s.json("list --user ana --limit 3"), "next");
    assert_eq!(s.texts(&format!("list --user ana --cursor {next}")), all[3..]);
    assert_eq!(s.texts("list --user ana --newest-first -n 1"), all[3..]);
    assert_eq!(s.texts("list --user ana --contains LISBON"), ["I live in Lisbon."]);
    assert!(s.texts("list --user ana --lane notes").is_empty());
    assert!(s.texts("list --user ana --as-of yesterday").is_empty());
    s.ok("list").says("Try --user with: ana.");
    s.run("list --status lost").exits(2).complains("not one of active");
}

#[test]
fn dates_are_read_in_the_system_time_zone() {
    let s = Sandbox::new();
    s.remember("ana", "I keep bees.");
    let in_two_hours =
        (jiff::Timestamp::now() + jiff::SignedDuration::from_hours(2)).strftime("%F %T");
    let line = format!("list --user ana --as-of '{in_two_hours}'");
    s.ok(&line).says("bees");
    Ran::of(s.command(&line).env("TZ", "JST-9"), b"").exits(0).says("No active records");
    s.harmless("rollback --user ana --yes --to 01/02/2026").exits(2).complains("01/02/2026");
}

#[test]
fn recall_gives_notes_only_on_request_and_honours_purposes() {
    let s = Sandbox::poisoned();
    s.remember("ana", "I deploy on Fridays.");
    assert_eq!(s.json("recall mirror --user ana")["notes"], json!([]));
    assert_eq!(s.json("recall mirror --user ana --notes")["notes"][0]["trust"], "untrusted");
    assert_eq!(s.texts("recall Go --user ana --purpose high_impact"), ["I deploy on Fridays."]);
    assert_eq!(s.texts("recall programming language --user ana -n 1"), ["I write mostly in Go."]);
    s.ok("recall Go --user ana --prompt").says("<memory ").says("trust=\"stated\"");
    s.run("recall Go --user ana --purpose fun").exits(2).complains("high_impact");
}

#[test]
fn policy_show_prints_a_file_that_reads_back() {
    let s = Sandbox::new();
    s.write("mine.toml", "extends = 'strict'\n[expiry]\nnote_days = 3\n");
    s.write("again.toml", s.ok("policy show --policy mine.toml").out);
    let policy = s.json("policy show --policy again.toml");
    assert_eq!([&policy["expiry"]["note_days"], &policy["expiry"]["stated_days"]], [3, 14]);
    Ran::of(s.command("policy").env("MEMVOUCH_POLICY", "strict"), b"").says("extends = \"strict\"");
    s.run("policy show --policy lax").exits(2).complains("not balanced, strict or a readable file");
}

#[test]
fn the_operator_writes_rules_for_a_tenant_or_a_user() {
    let s = Sandbox::new();
    s.ok("policy add 'Never quote prices.'");
    s.ok("policy add 'Answer in French.' --user ana");
    let shared = |line| {
        Vec::from_iter(
            s.json(line)["shared"].as_array().unwrap().iter().map(|it| field(it, "text")),
        )
    };
    assert_eq!(s.texts("recall rules --user ana --class policy"), ["Answer in French."]);
    assert_eq!(shared("recall rules --user ana --class policy"), ["Never quote prices."]);
    assert_eq!(shared("recall rules --user ben"), ["Never quote prices."]);
    assert!(s.texts("recall rules --user ben").is_empty());
    s.ok(&format!("forget {} --shared", s.id("--shared")));
    assert_eq!(s.json("recall rules --user ben")["prompt"], "");
}

#[cfg(target_os = "linux")]
#[test]
fn the_same_commands_work_on_postgresql() {
    let Some(database) = memvouch_store::testing::Database::create() else { return };
    let (s, store) = (Sandbox::new(), format!("--store '{}'", database.writer_url()));
    let id = field(&s.json(&format!("{store} remember 'I keep bees.'"))["memory"], "id");
    assert_eq!(s.texts(&format!("{store} recall insects")), ["I keep bees."]);
    s.ok(&format!("{store} forget {id}"));
    assert!(s.texts(&format!("{store} list")).is_empty());
    s.ok(&format!("{store} verify"));
    database.execute("DELETE FROM events WHERE user_id = 'default' AND seq = 1");
    s.run(&format!("{store} verify")).exits(3);
}

#[test]
fn remember_shared_reaches_every_user_of_the_tenant() {
    let s = Sandbox::new();
    s.ok("remember --shared The office closes at six.");
    assert_eq!(s.texts("list --shared"), ["The office closes at six."]);
    assert!(s.texts("list").is_empty());
    s.ok("recall 'opening hours' --user ana").says("closes at six");
}

#[test]
fn a_user_pauses_and_a_host_keeps_a_fact_by_key() {
    let s = Sandbox::new();
    s.ok("remember --key plan Starter");
    s.ok("remember --key plan Business").says("replaces");
    s.ok("choices --pause --capture explicit").says("paused");
    s.ok("recall plan").says("Nothing found").complains("paused");
    s.ok("choices --resume");
    s.ok("choices").says("Memory is on for user default. Capture: explicit.");
    assert_eq!(s.texts("recall plan --role support"), ["Business"]);
}
