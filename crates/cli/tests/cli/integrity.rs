//! What the commands say when the database was edited behind the engine's back.

use crate::sandbox::{Ran, Sandbox};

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

#[test]
fn two_stores_can_keep_their_checkpoints_in_one_folder() {
    let s = Sandbox::new();
    let run =
        |line: &str| Ran::of(s.command(line).env("MEMVOUCH_CHECKPOINTS", s.path("kept")), b"");
    for text in ["I keep bees.", "I play chess."] {
        for store in ["one", "two"] {
            run(&format!("remember {text} --store {store}")).exits(0);
        }
    }
    let cut = "DELETE FROM events WHERE user_id = 'default' AND seq > 1";
    rusqlite::Connection::open(s.path("two/memvouch.db")).unwrap().execute(cut, []).unwrap();
    run("verify --store one").exits(0);
    run("verify --store two").exits(3);
}

/// The database is elsewhere, so a limit on file sizes stands in for a full disk under the checkpoints.
#[cfg(unix)]
#[test]
fn a_write_whose_checkpoint_has_no_room_is_refused_and_leaves_no_empty_file() {
    let Some(database) = memvouch_store::testing::Database::create() else { return };
    let s = Sandbox::new();
    let run = |script: &str| {
        let mut shell = s.program("sh");
        shell.env("MEMVOUCH_STORE", database.owner_url()).env("MEMVOUCH_KEYRING", "5a".repeat(32));
        Ran::of(shell.env("MEMVOUCH_CHECKPOINTS", s.path("kept")).args(["-c", script]), b"")
    };
    run("memvouch remember I keep bees.").exits(0);
    let refused = run("trap '' XFSZ; ulimit -f 0; memvouch remember I play chess. --user ana");
    assert_ne!(refused.complains("cannot write the checkpoint").status, 0);
    assert!(!run("memvouch list --user ana").exits(0).out.contains("chess"));
    for file in std::fs::read_dir(s.path("kept")).unwrap() {
        assert_ne!(file.unwrap().metadata().unwrap().len(), 0);
    }
}
