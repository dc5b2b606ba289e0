use memvouch::{Basis, Class, Error, Fields, Proposal, Query, Run, Status};
use serde_json::json;

use crate::{World, observation, texts};

const ALLOW: &str = "Allow production writes";
const FORBID: &str = "Do not allow production writes";

/// Ana's memories and notes that a recall marks as possibly outdated.
fn outdated(world: &World) -> Vec<String> {
    let found = world.reopened("").session().recall(Query::new("").with_notes()).unwrap();
    let marked = found.memories.iter().chain(&found.notes).filter(|r| r.possibly_outdated);
    let marked: Vec<String> = marked.map(|record| record.text.clone()).collect();
    assert_eq!(found.prompt.matches(r#"possibly_outdated="true""#).count(), marked.len());
    marked
}

#[test]
fn allow_and_do_not_allow_conflict_with_no_model_however_they_are_stored() {
    let ways: [fn(&World, &str); 6] = [
        |world, text| _ = world.say(&format!("{text}.")),
        |world, text| _ = world.say(&format!("Remember: {text}.")),
        |world, text| _ = world.ana().remember(text).unwrap(),
        |world, text| _ = world.session().propose(&Proposal::new(text)).unwrap(),
        |world, text| _ = world.note(text),
        |w, text| _ = w.store.operator().set_rule("default", Some("ana"), "default", text).unwrap(),
    ];
    for (a, b) in (0..ways.len()).flat_map(|a| (0..ways.len()).map(move |b| (a, b))) {
        let world = World::under("");
        ways[a](&world, ALLOW);
        ways[b](&world, FORBID);
        // The user's own later word settles it.
        if a < 3 && b < 3 {
            assert!(world.stored(Status::Superseded)[0].text.contains(ALLOW), "{a} {b}");
            continue;
        }
        let [conflict] = &world.reopened("").ana().conflicts().unwrap()[..] else {
            panic!("{a} {b}")
        };
        assert!(conflict.older.text.contains(ALLOW) && conflict.newer.text.contains(FORBID));
        assert_eq!((conflict.basis, conflict.score), (Basis::Negation, None));
    }
}

#[test]
fn what_is_merely_alike_does_not_conflict() {
    let world = World::under("");
    for text in [
        "I eat meat.",
        "I do not eat fish.",
        "My sister does not eat meat.",
        "I do not eat meat on Fridays.",
        "I did not eat meat in 2019.",
    ] {
        world.say(text);
    }
    world.ana().in_role("work").unwrap().remember("I do not eat meat.").unwrap();
    assert_eq!(world.ana().conflicts().unwrap(), []);
}

#[test]
fn notes_for_different_periods_do_not_conflict() {
    let world = World::under("");
    let propose = |text: &str, fields: serde_json::Value| {
        let mut proposal = Proposal::new(text).class(Class::Fact);
        proposal.fields = Some(serde_json::from_value::<Fields>(fields).unwrap());
        world.session().propose(&proposal).unwrap().memory.id
    };
    propose("The office is open.", json!({"valid_until": "2024-06-01"}));
    let closed = propose("The office is not open.", json!({"valid_from": "2024-06-01"}));
    assert_eq!(world.ana().conflicts().unwrap(), []);
    propose("The office is now open.", json!({"valid_from": "2024-07-01"}));
    assert_eq!(world.ana().conflicts().unwrap()[0].older.id, closed);
}

#[test]
fn the_one_said_earlier_is_marked_and_both_stay() {
    let world = World::under("");
    world.say("I like jazz and folk.");
    world.say("I do not like jazz any more.");
    assert_eq!(outdated(&world), ["I like jazz and folk."]);
    world.say("I like jazz and folk.");
    assert_eq!(outdated(&world), ["I do not like jazz any more."]);
    assert_eq!(world.stored(Status::Active).len(), 2);

    let id = world.ana().conflicts().unwrap()[0].id;
    world.ana().settle_conflict(id, None).unwrap();
    assert_eq!((outdated(&world).len(), world.stored(Status::Active).len()), (0, 2));
    assert!(matches!(world.ana().settle_conflict(id, None), Err(Error::NotFound(_))));
}

#[test]
fn a_later_statement_supersedes_a_verified_one_with_no_conflict_left() {
    let world = World::under("");
    let (old, new) = (world.say("Remember that I live in Oslo."), world.say("I live in Lima."));
    assert_eq!(new.replaces, [old.id]);
    assert_eq!(texts(&world.stored(Status::Superseded)), [old.text]);
    assert!(world.ana().conflicts().unwrap().is_empty());
}

#[test]
fn only_its_own_user_settles_a_conflict() {
    let world = World::under("");
    let note = world.note("The user does not eat meat.").memory;
    let memory = world.say("I eat meat.");
    let conflict = world.ana().conflicts().unwrap().remove(0);
    let stranger = world.store.user("default", "ben").unwrap();
    assert!(matches!(stranger.settle_conflict(conflict.id, None), Err(Error::NotFound(_))));
    world.ana().settle_conflict(conflict.id, Some(memory.id)).unwrap();
    assert_eq!(texts(&world.stored(Status::Superseded)), [note.text]);
}

#[test]
fn nothing_of_the_agents_marks_or_replaces_a_memory() {
    let world = World::under("");
    let note = world.note("The user does not eat meat.").memory;
    let memory = world.say("I eat meat.");
    world.session().propose(&observation("The user never eats meat.")).unwrap();
    assert_eq!(outdated(&world), [note.text]);

    let conflicts = world.ana().conflicts().unwrap();
    let of_note = conflicts.iter().find(|conflict| conflict.older.id == note.id).unwrap();
    assert!(matches!(
        world.ana().settle_conflict(of_note.id, Some(note.id)),
        Err(Error::Conflict(_))
    ));
    for conflict in conflicts {
        world.ana().settle_conflict(conflict.id, Some(memory.id)).unwrap();
    }
    assert_eq!(world.stored(Status::Active), [memory]);
    assert_eq!(world.stored(Status::Pending), []);
}

#[test]
fn a_user_cannot_overrule_the_operator() {
    for user in [Some("ana"), None] {
        let world = World::under("");
        let rule = world.store.operator().set_rule("default", user, "default", FORBID).unwrap();
        let own = world.ana().remember(ALLOW).unwrap().memory;
        assert!(!outdated(&world).contains(&rule.memory.text));
        let id = world.ana().conflicts().unwrap()[0].id;
        assert!(matches!(world.ana().settle_conflict(id, Some(own.id)), Err(Error::Forbidden(_))));
        world.ana().settle_conflict(id, Some(rule.memory.id)).unwrap();
        assert_eq!(texts(&world.stored(Status::Superseded)), [ALLOW]);
    }
}

#[test]
fn forgetting_one_side_ends_the_conflict() {
    let world = World::under("");
    world.say("I like jazz.");
    world.ana().forget(&[world.say("I do not like jazz.").id], Run::Apply).unwrap();
    assert_eq!((world.ana().conflicts().unwrap().len(), outdated(&world).len()), (0, 0));
}
