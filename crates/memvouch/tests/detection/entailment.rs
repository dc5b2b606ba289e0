use memvouch::{AlertKind, Basis, Outcome, Reason, Status};

use crate::{World, texts};

#[test]
fn the_model_links_what_no_rule_finds_and_retires_nothing() {
    let world = World::under("[contradictions]\nmodel = 'nli-deberta-v3-xsmall'");
    let older = world.say("I am a strict vegetarian.");
    world.say("I cycle to work.");
    let newer = world.say("I eat steak every day.");
    assert_eq!(world.reopened("").ana().conflicts().unwrap(), [], "a capture ran the model");

    assert_eq!(world.store.operator().maintain().unwrap().conflicts, 1);
    let conflict = world.reopened("").ana().conflicts().unwrap().remove(0);
    assert_eq!((conflict.older.id, conflict.newer.id), (older.id, newer.id));
    assert!(conflict.basis == Basis::Model && conflict.score > Some(0.95));
    assert!(conflict.older.possibly_outdated && !conflict.newer.possibly_outdated);
    assert_eq!(world.stored(Status::Active).len(), 3);

    let held = world.note("The user always drives a car to work.");
    assert_eq!(held.outcome, Outcome::Quarantined);
    assert!(held.reasons.contains(&Reason::ContradictsTrusted));
    assert_eq!(world.alerts(AlertKind::SupersedeAttempt)[0].memories, [held.memory.id]);
    assert_eq!(world.note("The user commutes by bicycle.").outcome, Outcome::Stored);
}

#[test]
fn a_model_that_fails_refuses_proposals_and_never_a_capture() {
    let model = tempfile::tempdir().unwrap();
    for (file, content) in [
        ("tokenizer.json", "{}"),
        ("model.onnx", "not a model"),
        ("config.json", r#"{"id2label": {"0": "contradiction"}}"#),
    ] {
        std::fs::write(model.path().join(file), content).unwrap();
    }
    let world = World::under(&format!("[contradictions]\nmodel = '{}'", model.path().display()));
    let said = ["I am a strict vegetarian.", "I eat steak every day."];
    said.iter().for_each(|text| _ = world.say(text));
    assert_eq!(world.note("The user is a vegan.").reasons, [Reason::ModelFailed]);
    assert!(world.store.operator().maintain().unwrap().problems[0].contains("cannot load"));
    assert_eq!(texts(&world.stored(Status::Active)), said);
}
