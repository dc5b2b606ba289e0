//! Backups, exports, keys and the embedding model.

use crate::sandbox::{Ran, Sandbox, assert_private, field};

#[test]
fn a_restore_does_not_bring_back_what_was_forgotten() {
    let s = Sandbox::new();
    let bees = s.remember("ana", "I keep bees.");
    s.remember("ana", "I play chess.");
    s.ok("backup saved");
    assert_private(&s.path("saved"));
    s.run("backup saved").exits(2).complains("there already");
    s.ok(&format!("forget {bees} --user ana"));
    s.remember("ana", "I ski.");

    let done = s.json("restore saved --yes");
    assert_eq!([&done["dropped"], &done["reapplied"]], [1, 1]);
    assert_eq!(s.texts("list --user ana"), ["I play chess."]);
    s.ok("verify");
}

#[test]
fn a_store_that_is_lost_but_for_its_keyring_comes_back_with_a_warning() {
    let (s, new) = (Sandbox::with_chat(), Sandbox::new());
    s.ok(&format!("backup '{}'", new.path("saved").display()));
    std::fs::create_dir(new.path("store")).unwrap();
    std::fs::copy(s.path("store/keyring.json"), new.path("store/keyring.json")).unwrap();
    new.ok("restore saved --yes").says("cannot be known").says("ana in tenant default");
    assert_eq!(new.texts("list --user ana"), s.texts("list --user ana"));
}

#[test]
fn a_backup_holds_no_text_and_another_keyring_cannot_read_it() {
    let (s, other) = (Sandbox::with_chat(), Sandbox::new());
    s.ok(&format!("backup '{}'", other.path("saved").display()));
    assert!(!other.read("saved").contains("peanuts"));
    other.run("restore saved --yes").exits(2).complains("not in this keyring");
    assert!(other.texts("list --user ana").is_empty());
}

#[test]
fn a_damaged_backup_changes_nothing() {
    let (s, fresh) = (Sandbox::with_chat(), Sandbox::new());
    s.ok("backup saved");
    s.write("altered", s.read("saved").replace("\"ana\"", "\"eve\""));
    s.harmless("restore altered --yes").exits(3).complains("altered");
    fresh.write("notes.txt", "hello");
    fresh.run("restore notes.txt --yes").exits(2).complains("not a Memvouch backup");
    assert!(!fresh.path("store").exists());
}

#[test]
fn export_gives_one_user_every_record_of_theirs() {
    let s = Sandbox::poisoned();
    let printed = s.harmless("export --user ana").exits(0);
    let mut lines = printed.lines();
    assert!(lines.pop().unwrap()["activity"].to_string().contains("zed.example"));
    let turns = Vec::from_iter(lines.extract_if(.., |line| line["lane"] == "history"));
    assert_eq!(turns.len(), 2);
    let statuses: Vec<String> = lines.iter().map(|line| field(line, "status")).collect();
    assert_eq!(statuses, ["active", "active", "pending"]);
    s.ok("export --user ana --out ana.jsonl");
    s.run("export --user ben --out ana.jsonl").exits(2);
    assert_eq!(s.read("ana.jsonl"), printed.out);
    assert_private(&s.path("ana.jsonl"));
}

#[test]
fn a_compromised_key_takes_what_it_signed_with_it() {
    let s = Sandbox::new();
    s.remember("ana", "I keep bees.");
    let leaked = field(&s.json("keys rotate")["keys"][1], "id");
    s.remember("ana", "I play chess.");
    s.ok("verify");
    s.harmless("keys compromised nokey --from yesterday --yes").exits(2);

    s.ok(&format!("keys compromised {leaked} --from yesterday --yes"));
    assert_eq!(s.texts("list --user ana"), ["I keep bees."]);
    assert_eq!(s.texts("list --user ana --status quarantined"), ["I play chess."]);
    s.ok("keys list").says("only verifies").says("compromised from").says("signs");
    s.ok("verify");
}

#[test]
fn a_keyring_from_the_environment_is_rotated_into_a_file() {
    let s = Sandbox::with_chat();
    let keyring = s.read("store/keyring.json");
    let run =
        |line: &str, keyring: &str| Ran::of(s.command(line).env("MEMVOUCH_KEYRING", keyring), b"");
    run("keys rotate", &keyring).exits(2).complains("--out");
    run("keys rotate --out next.json", &keyring).exits(0).complains("install it");
    assert_eq!(s.read("store/keyring.json"), keyring);
    assert_eq!(run("keys", &s.read("next.json")).exits(0).out.lines().count(), 2);
    run("verify", &s.read("next.json")).exits(0);
}

#[test]
fn reindex_replaces_damaged_vectors_and_refuses_an_unknown_model() {
    let s = Sandbox::with_chat();
    s.harmless("reindex no-such-model").exits(4);
    s.database().execute("UPDATE bodies SET sealed = x'00' WHERE kind = 'vector'", []).unwrap();
    s.run("verify").exits(3);
    assert!(s.json("reindex")["records"].as_u64().unwrap() >= 4);
    s.ok("verify");
    assert!(s.texts("recall allergies --user ana")[0].contains("peanuts"));
}

#[test]
fn a_restore_keeps_what_the_user_has_chosen_since() {
    let s = Sandbox::new();
    s.ok("choices --capture explicit");
    s.ok("backup saved");
    s.ok("choices --pause --capture all");
    for _ in 0..2 {
        s.ok("restore saved --yes");
        s.ok("choices").says("paused for user default. Capture: all.");
    }
}
