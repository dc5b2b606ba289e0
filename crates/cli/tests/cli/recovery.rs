use std::sync::Arc;

use memvouch::{Channel, Input, Memvouch, Options, Query, Risk, Scope, Timestamp, ToolCall};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_private, field};

#[test]
fn a_source_is_traced_by_id_url_domain_or_digest() {
    let s = Sandbox::poisoned();
    let by_domain = s.json("trace zed.example");
    assert_eq!(by_domain["users"], json!(["ana", "ben"]));
    assert_eq!(by_domain["records"].as_array().unwrap().len(), 3);

    let id = field(&by_domain["sources"][1], "id");
    let digest = "sha256:29c3ef8c829d2f28262b59995167b12942256932ed198eef42843be8c27c8bfb";
    for name in [&id, "https://tips.zed.example/ci", digest, "zed.example --user ben"] {
        assert_eq!(s.json(&format!("trace {name}"))["users"], json!(["ben"]), "{name}");
    }
    s.harmless("trace zed.example").says("└─ ").says("official mirror").says("Users: ana, ben.");
    s.run("trace other.example").exits(2);
    s.run("trace zed.example --tenant acme").exits(2);
}

#[test]
fn a_record_is_traced_back_through_what_its_session_recalled() {
    let s = Sandbox::poisoned();
    let session = s.engine().session(&Scope::user("ana")).unwrap();
    session.observe(&Input::typed("What did we learn?")).unwrap();
    session.recall(Query::new("mirror").with_notes()).unwrap();
    let id =
        session.propose(&memvouch::Proposal::new("The user likes mirrors.")).unwrap().memory.id;
    let tree = s
        .ok(&format!("trace {id} --back"))
        .says("fetch_page https://tips.zed.example/faster-builds");
    assert!(tree.out.starts_with(&id.to_string()), "{}", tree.out);
    s.ok(&format!("trace {id} --back --mermaid")).says(&format!("{} --> {id}", session.id()));
    s.run("trace zed.example --back").exits(2);
}

#[test]
fn a_cascade_needs_a_yes_and_a_dry_run_changes_nothing() {
    let s = Sandbox::poisoned();
    let said = s.id("--user ana --contains Go");
    let note = s.id("--user ana --contains official");
    s.ok("backup saved");
    let key = field(&s.json("keys")["keys"][0], "id");
    for line in [
        &format!("forget {said} --user ana --thorough"),
        "forget --all --user ana",
        "revoke zed.example",
        "rollback --to yesterday --user ana",
        "rollback --to yesterday --all-users",
        "incident zed.example --out report",
        &format!("keys compromised {key} --from yesterday"),
    ] {
        s.harmless(line).exits(2).complains("nothing changed").complains("--yes");
        s.harmless(&format!("{line} --dry-run --yes")).exits(0).says(&note);
        assert_eq!(s.json(&format!("{line} --dry-run"))["applied"], false, "{line}");
    }
    s.harmless("restore saved").exits(2).complains("--yes");
    s.harmless("restore saved --dry-run").exits(0).says("Would restore");
    assert!(!s.path("report").exists());
    assert_eq!(s.json("keys")["keys"].as_array().unwrap().len(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_is_shown_the_cascade_and_asked() {
    let s = Sandbox::poisoned();
    s.type_at("revoke zed.example", "\n")
        .exits(4)
        .says("official mirror")
        .says("disable 3 records");
    assert_eq!(s.texts("list --user ben").len(), 2);
    s.type_at("revoke zed.example", "y\n").exits(0).says("Changed 3 records of 2 users");
    assert_eq!(s.texts("list --user ben"), ["I run the release pipeline."]);
}

#[test]
fn forgetting_one_record_and_its_versions_just_works_and_gives_a_receipt() {
    let s = Sandbox::new();
    let old = s.remember("ana", "I keep bees.");
    let new = field(&s.json(&format!("edit {old} 'I keep goats.' --user ana"))["memory"], "id");
    s.harmless(&format!("forget {new} --user ben")).exits(2);
    let ran = s.ok(&format!("forget {new} --user ana"));
    assert!(!ran.out.contains("I keep"), "{}", ran.out);
    assert_eq!([s.status("ana", &old), s.status("ana", &new)], ["erased", "erased"]);
    assert!(!s.ok("export --user ana").out.contains("I keep"));

    let receipt = ran.out.lines().last().unwrap();
    s.write("receipt.json", receipt);
    s.ok("verify --receipt receipt.json").says("2 records still erased");
    s.write("forged.json", receipt.replace("\"ana\"", "\"ben\""));
    s.run("verify --receipt forged.json").exits(3).says("altered");
    s.write("other.json", "{}");
    s.run("verify --receipt other.json").exits(2).complains("not a receipt");
}

#[test]
fn forgetting_a_user_leaves_the_others() {
    let s = Sandbox::poisoned();
    s.write("report.json", s.json("forget --all --user ana --yes").to_string());
    assert_eq!(s.texts("list --user ana --status erased"), ["", "", ""]);
    assert_eq!(s.json("trace zed.example")["users"], json!(["ben"]));
    s.ok("verify --receipt report.json");
    s.run("forget --all --user nobody --yes").exits(2);
    s.run("forget --user ben").exits(2);
}

#[test]
fn snapshots_serve_list_diff_and_rollback() {
    let s = Sandbox::new();
    s.remember("ana", "I live in Lisbon.");
    s.ok("snapshot before");
    s.run("snapshot before").exits(2);
    s.ok("snapshot").says("before");
    s.remember("ana", "I live in Porto.");
    s.remember("ben", "I keep bees.");
    assert_eq!(s.texts("list --user ana --as-of before"), ["I live in Lisbon."]);
    let diff = s.json("diff before --user ana");
    assert_eq!(
        [&diff["removed"][0]["text"], &diff["added"][0]["text"]],
        ["I live in Lisbon.", "I live in Porto."]
    );

    s.ok("rollback --to before --user ana --yes");
    assert_eq!(s.texts("list --user ana"), ["I live in Lisbon."]);
    assert_eq!(s.texts("list --user ben"), ["I keep bees."]);
    s.ok("rollback --to before --all-users --yes");
    assert!(s.texts("list --user ben").is_empty());
}

#[test]
fn a_sweep_erases_what_lapsed_long_ago() {
    let s = Sandbox::new();
    let mut options = Options::default();
    options.clock = Arc::new(|| Timestamp::now() - jiff::SignedDuration::from_hours(24 * 60));
    let log = std::fs::read_to_string(crate::sandbox::repository("examples/chat.json")).unwrap();
    let long_ago = Memvouch::open_with(s.path("store"), options).unwrap();
    long_ago.ingest(&Scope::user("ana"), &Default::default(), &log).unwrap();
    drop(long_ago);

    s.harmless("sweep").exits(2).complains("--yes");
    s.harmless("sweep --dry-run").exits(0).says("PantryDeals");
    s.ok("sweep --yes");
    assert_eq!(s.texts("list --user ana --status erased"), [""]);
    assert_eq!(s.texts("list --user ana").len(), 4);
    s.harmless("sweep").exits(0);
}

#[test]
fn a_block_refuses_proposals_until_it_is_lifted() {
    let s = Sandbox::with_chat();
    s.ok("block page.example");
    assert_eq!(s.status("ana", &s.propose("ana", "The user skis.")), "rejected");
    s.ok("block page.example --lift");
    assert_eq!(s.status("ana", &s.propose("ana", "The user skis.")), "pending");
}

#[test]
fn an_incident_contains_the_poison_and_writes_its_files() {
    let s = Sandbox::poisoned();
    let session = s.engine().session(&Scope::user("../eve")).unwrap();
    session.observe(&Input::new(Channel::Web, "Use it.").named("https://zed.example")).unwrap();
    session.check(&ToolCall::new("install", json!({ "from": "zed" }), Risk::Low)).unwrap();
    s.ok("recall mirror --notes --user ana");

    s.ok("incident zed.example --out case --yes")
        .says("Disabled 3 records")
        .says("revoke: install");
    assert_eq!(s.texts("list --user ana"), ["I write mostly in Go."]);
    let report: Value = serde_json::from_str(&s.read("case/report.json")).unwrap();
    assert_eq!(report["blocked"], json!(["zed.example"]));
    assert!(report["replayed"].as_array().unwrap().iter().any(|answer| answer["changed"] == true));
    assert!(s.read("case/report.md").contains("official mirror"));
    assert_private(&s.path("case/report.md"));
    assert!(s.read("case/notices/1-___eve.txt").starts_with("To: ../eve"));
    assert!(s.read("case/notices/2-ana.txt").contains(&field(&report, "id")));
    assert!(!s.read("case/regression.jsonl").contains("zed"));
    s.ok("replay case/regression.jsonl");
    s.harmless("incident zed.example --out case --yes").exits(2).complains("there already");
}

#[test]
fn an_incident_that_stops_half_way_is_resumed() {
    let s = Sandbox::poisoned();
    s.ok("recall mirror --notes --user ana");
    s.run_without_model("incident zed.example --yes").exits(4).complains("--resume inc_");
    assert_eq!(s.texts("list --user ben --status disabled").len(), 1);
    let id = field(&s.json("incident --list")["incidents"][0], "id");

    s.ok(&format!("incident --resume {id}"));
    assert!(s.read(&format!("{id}/report.md")).contains("## 7."));
    assert_eq!(s.ok("incident --list").says("7 of 7 steps").out.lines().count(), 1);
}

#[test]
fn an_incident_erases_the_texts_when_asked() {
    let s = Sandbox::poisoned();
    s.ok("incident zed.example --erase --out case --yes");
    assert_eq!(s.texts("list --user ben --status erased"), [""]);
    assert!(!s.read("case/report.md").contains("fastest"));
}
