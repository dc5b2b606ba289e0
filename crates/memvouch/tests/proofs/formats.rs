//! Stores and backups written in every released format must always open.

use std::{
    fs,
    path::{Path, PathBuf},
};

use memvouch::{
    Actor, DEFAULT, KeySource, Memvouch, Options, Proposal, Reason, Receipt, Run, Status, Target,
    TokenRequest,
};

use crate::support::{
    Acts, Talks, World,
    poisoned::{CLEAN_NOTE, GO, OSLO, Poisoned, URL},
};

const STAMPS: &str = "I collect stamps.";

fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/proofs/formats")
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match to.join(entry.file_name()) {
            below if entry.path().is_dir() => copy_folder(&entry.path(), &below),
            file => drop(fs::copy(entry.path(), file).unwrap()),
        }
    }
}

/// All that is derived from a key must still come out the same: signatures, tags and tombstones.
fn assert_intact(store: &Memvouch, sample: &Path) {
    store.assert_sound();
    assert_eq!(store.active("ana"), [OSLO, GO, CLEAN_NOTE]);
    assert_eq!(store.texts("bob", Status::Disabled), ["The user banks with Zed."]);
    assert_eq!(store.chat("ana").recall("Oslo").unwrap().memories.len(), 2);
    let incident = store.staff().incidents().unwrap().remove(0);
    assert_eq!(store.staff().resume_incident(incident.id).unwrap().tools, ["log_in", "pay"]);
    let refused = store.chat("ana").read(URL).propose(&Proposal::new(STAMPS)).unwrap();
    assert_eq!(refused.reasons[..2], [Reason::SourceNotAllowed, Reason::Forgotten]);

    let read = |name| fs::read_to_string(sample.join(name)).unwrap();
    assert!(store.issued(&serde_json::from_str::<Receipt>(&read("receipt.json")).unwrap()));
    assert_eq!(store.authenticate(read("token.txt").trim()).unwrap().actor(), Actor::Host);
    store.say("ana", "I keep bees.");
    store.assert_sound();
}

#[test]
fn every_sample_opens_and_restores() {
    let found = Vec::from_iter(fs::read_dir(samples()).unwrap().map(|e| e.unwrap().path()));
    assert!(!found.is_empty());
    for sample in found {
        let copy = tempfile::tempdir().unwrap();
        copy_folder(&sample.join("store"), copy.path());
        let keyring = Some(KeySource::File(copy.path().join("keyring.json")));
        let restored = World::with(None, |options| options.keyring.clone_from(&keyring));
        restored.pass_days(4);
        restored.operator().restore(&sample.join("backup.jsonl"), Run::Apply).unwrap();
        assert_intact(&restored, &sample);

        let mut options: Options = restored.options.clone();
        options.checkpoints = None;
        assert_intact(&Memvouch::open_with(copy.path(), options).unwrap(), &sample);
    }
}

#[test]
#[ignore = "adds a sample; run it once for each release that changes a stored format"]
fn write_a_sample() {
    let sample = samples().join(env!("CARGO_PKG_VERSION"));
    assert!(!sample.exists(), "a released sample must never change");
    let world = World::sqlite();
    Poisoned::new(&world);
    world.operator().rotate_key(None).unwrap();
    world.staff().snapshot("before the incident").unwrap();
    world.staff().incident(&Target::named(URL), false).unwrap();
    let token = world.operator().create_token(&TokenRequest::new(Actor::Host, DEFAULT)).unwrap();
    // Last, since a forget moves the WAL into the database.
    let forgotten = world.of("ana").forget(&[world.say("ana", STAMPS)], Run::Apply).unwrap();

    copy_folder(&world.home(), &sample.join("store"));
    for log in ["memvouch.db-wal", "memvouch.db-shm"] {
        fs::remove_file(sample.join("store").join(log)).unwrap();
    }
    world.operator().backup(&sample.join("backup.jsonl")).unwrap();
    let receipt = serde_json::to_string(&forgotten.receipt).unwrap();
    fs::write(sample.join("receipt.json"), receipt + "\n").unwrap();
    fs::write(sample.join("token.txt"), token.token + "\n").unwrap();
}
