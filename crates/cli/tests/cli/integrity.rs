//! What the commands say when the database was edited behind the engine's back.

use crate::sandbox::Sandbox;

#[test]
fn an_altered_text_is_withheld_and_named() {
    let s = Sandbox::new();
    let bees = s.remember("ana", "I keep bees.");
    let sql = "UPDATE bodies SET sealed = CAST('I keep wasps.' AS BLOB) WHERE kind = 'text'";
    s.database().execute(sql, []).unwrap();
    s.remember("ben", "I play chess.");

    for line in ["list --user ana", "recall insects --user ana"] {
        let ran = s.run(line).exits(3).complains("memvouch verify");
        assert!(!ran.out.contains("I keep"), "{ran:?}");
    }
    s.run("verify")
        .exits(3)
        .says(&format!("altered     user ana in tenant default: the text of {bees}"));
    let found = &s.run("verify --json").exits(3).lines()[0];
    assert_eq!([&found["faults"][0]["kind"], &found["faults"][0]["memory"]], ["altered", &bees]);
    s.run("backup saved").exits(3);
    s.ok("verify --tenant acme");
    assert_eq!(s.texts("recall games --user ben"), ["I play chess."]);
}

#[test]
fn a_damaged_log_is_passed_over_and_the_rest_are_cleaned() {
    let s = Sandbox::poisoned();
    s.database()
        .execute("UPDATE events SET payload = payload || ' ' WHERE user_id = 'ana'", [])
        .unwrap();
    s.run("list --user ana").exits(3);
    s.run("review --all-users").exits(3);
    s.run("revoke zed.example --yes").exits(3).complains("user ana");
    assert_eq!(s.texts("list --user ben"), ["I run the release pipeline."]);
}

#[test]
fn a_checkpoint_kept_elsewhere_exposes_a_store_that_was_put_back_whole() {
    let s = Sandbox::new();
    let id = s.remember("ana", "I keep bees.");
    s.database().execute("VACUUM INTO ?1", [s.path("old.db").to_str()]).unwrap();
    s.write("receipt.json", s.json(&format!("forget {id} --user ana")).to_string());
    s.ok("checkpoint --out kept.jsonl");
    s.ok("verify --checkpoint kept.jsonl");

    std::fs::rename(s.path("store"), s.path("gone")).unwrap();
    std::fs::create_dir(s.path("store")).unwrap();
    std::fs::copy(s.path("old.db"), s.path("store/memvouch.db")).unwrap();
    std::fs::copy(s.path("gone/keyring.json"), s.path("store/keyring.json")).unwrap();
    s.ok("verify").says("a cut would go unseen");
    s.run("verify --checkpoint kept.jsonl").exits(3).says("user ana");
    s.run("verify --receipt receipt.json").exits(3).says(&format!("{id} is active again"));

    s.write("empty", "");
    s.run("verify --checkpoint empty").exits(2);
    s.run("verify --checkpoint receipt.json").exits(2).complains("not a file of checkpoints");
}

#[test]
fn each_repair_in_the_manual_works() {
    let s = Sandbox::new();
    let id = s.remember("ana", "I keep bees.");
    s.ok("backup saved");
    let stray = "INSERT INTO bodies SELECT tenant, user_id, kind, 7, role, sealed FROM bodies WHERE kind = 'vector'";
    for (damage, fault, repair) in [
        (stray, "zombie", "sweep --yes"),
        (
            "DELETE FROM tags WHERE number IN (SELECT number FROM tag_groups WHERE user_id = 'ana')",
            "missing",
            "sweep --yes",
        ),
        ("DELETE FROM bodies WHERE kind = 'vector'", "missing", "reindex"),
        (
            "UPDATE events SET payload = payload || ' ' WHERE user_id = 'ana' AND seq = 1",
            "log",
            "restore saved --yes",
        ),
        (
            "UPDATE bodies SET sealed = x'00' WHERE kind = 'text'",
            "altered",
            &format!("forget {id} --user ana"),
        ),
    ] {
        s.database().execute(damage, []).unwrap();
        assert_eq!(
            s.run("verify --json").exits(3).lines()[0]["faults"][0]["kind"],
            fault,
            "{damage}"
        );
        s.ok(repair);
        s.ok("verify");
    }
}
