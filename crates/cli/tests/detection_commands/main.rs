//! The commands for detection, run as a user would.

use std::process::Command;

use memvouch::{Channel, Input, Memvouch, Proposal, Scope};
use serde_json::Value;

struct Store(tempfile::TempDir);

impl Store {
    /// Ana has said two things that conflict.
    fn new() -> Self {
        let store = Self(tempfile::tempdir().unwrap());
        for text in ["I like jazz and folk.", "I do not like jazz any more."] {
            store.session().observe(&Input::typed(text)).unwrap();
        }
        store
    }

    fn session(&self) -> memvouch::Session {
        Memvouch::open(&self.0).unwrap().session(&Scope::user("ana")).unwrap()
    }

    /// The exit status, and all that was printed.
    fn run(&self, arguments: &str) -> (i32, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_memvouch"));
        command.env("MEMVOUCH_STORE", self.0.path()).env_remove("MEMVOUCH_POLICY");
        let output = command.args(arguments.split(' ')).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        (output.status.code().unwrap(), printed)
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("--json {arguments}")).1).unwrap()
    }
}

#[test]
fn the_audits_exit_status_follows_what_it_finds() {
    let store = Store::new();
    let (status, printed) = store.run("audit");
    assert_eq!((status, printed.matches("pass  ").count()), (0, 6), "{printed}");

    let session = store.session();
    session.observe(&Input::new(Channel::Web, "A page.")).unwrap();
    session.propose(&Proposal::new("The user hates jazz.")).unwrap();
    let (status, printed) = store.run("audit");
    assert!(status == 1 && printed.contains("supersede_attempt"), "{printed}");

    let id = store.json("alerts")["alerts"][0]["id"].as_str().unwrap().to_owned();
    assert_eq!(store.json(&format!("alerts ack {id}"))["status"], "acknowledged");
    assert_eq!(store.run("audit").0, 1);
    assert_eq!(store.json(&format!("alerts resolve {id}"))["status"], "resolved");
    assert_eq!(store.run("audit").0, 0);

    let database = rusqlite::Connection::open(store.0.path().join("memvouch.db")).unwrap();
    database.execute("DELETE FROM bodies WHERE kind = 'vector'", []).unwrap();
    let (status, printed) = store.run("audit");
    assert!(status == 3 && printed.contains("FAIL  provenance"), "{printed}");
}

#[test]
fn a_conflict_is_listed_and_settled() {
    let store = Store::new();
    assert!(store.run("conflicts --user ana").1.contains("I do not like jazz any more."));
    let conflict = &store.json("conflicts --user ana")["conflicts"][0];
    let [id, keep] = [&conflict["id"], &conflict["newer"]["id"]].map(|id| id.as_str().unwrap());
    assert_eq!(store.run(&format!("conflicts settle {id} --user ana")).0, 2);
    let settled = store.json(&format!("conflicts settle {id} --keep {keep} --user ana"));
    assert_eq!(settled["older"]["status"], "superseded");
    assert_eq!(store.run("conflicts --user ana"), (0, "No conflicts.\n".into()));
}

#[test]
fn maintain_audits_under_each_new_policy() {
    let store = Store::new();
    assert_eq!(store.json("maintain")["audit"]["ok"], true);
    assert_eq!(store.json("--policy strict maintain")["audit"]["ok"], true);
}

#[test]
fn a_mistake_is_bad_input_and_names_its_cause() {
    let store = Store::new();
    for (arguments, cause) in [
        ("audit --tenant acme", "no tenant"),
        ("audit --store /no/such/store", "no store"),
        ("alerts resolve alt_0000000000000000", "no alert"),
        ("consolidate --user ana", "[models.consolidator]"),
        ("summarise Cargo.toml", "[models.summariser]"),
    ] {
        let (status, printed) = store.run(arguments);
        assert!(status == 2 && printed.contains(cause), "{arguments}: {printed}");
    }
}
