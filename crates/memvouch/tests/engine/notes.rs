//! Keyed notes, and notes that stay with their project.

use memvouch::{
    Class, Context, Input, NoteQuery, Outcome, Proposal, Query, Scope, Session, Status,
};

use crate::{World, texts};

fn put(session: &Session, key: &str, text: &str) -> memvouch::Decision {
    let mut proposal = Proposal::new(text).class(Class::TaskState);
    proposal.key = Some(key.into());
    session.propose(&proposal).unwrap()
}

fn read(session: &Session, set: impl FnOnce(&mut NoteQuery)) -> Vec<String> {
    let mut query = NoteQuery::default();
    set(&mut query);
    texts(&session.read_notes(&query).unwrap())
}

#[test]
fn a_keyed_note_replaces_the_last_and_can_be_dropped() {
    let world = World::new();
    let session = world.session();
    put(&session, "plan/a", "Step one is done.");
    put(&session, "plan/b", "The tomatoes need water.");
    put(&session, "other", "The invoice is late.");
    put(&session, "plan/a", "Step two is done.");
    assert_eq!(world.stored(Status::Superseded), ["Step one is done."]);
    assert_eq!(read(&session, |q| q.key = Some("plan/a".into())), ["Step two is done."]);
    assert_eq!(read(&session, |q| q.prefix = Some("plan/".into())).len(), 2);
    let best = read(&session, |q| (q.query, q.limit) = (Some("unpaid bill".into()), Some(1)));
    assert_eq!(best, ["The invoice is late."]);

    assert!(session.drop_note("plan/a").unwrap());
    assert!(!session.drop_note("plan/a").unwrap());
    assert_eq!(world.stored(Status::Active), ["The tomatoes need water.", "The invoice is late."]);
}

#[test]
fn reading_a_note_taints_and_finding_none_does_not() {
    let world = World::new();
    put(&world.session(), "plan", "Step one is done.");
    let reader = world.session();
    assert!(read(&reader, |q| q.key = Some("missing".into())).is_empty());
    assert!(!reader.is_tainted().unwrap());
    assert_eq!(read(&reader, |_| ()).len(), 1);
    assert!(reader.is_tainted().unwrap());
}

#[test]
fn a_held_put_leaves_the_old_note_until_it_is_released() {
    let world = World::new();
    let session = world.session();
    put(&session, "plan", "Step one is done.");
    let mut long = Proposal::new("Step two is done.").class(Class::TaskState);
    (long.key, long.ttl_days) = (Some("plan".into()), Some(200));
    let held = session.propose(&long).unwrap();
    assert_eq!(held.outcome, Outcome::Quarantined);
    assert_eq!(world.stored(Status::Active), ["Step one is done."]);
    world.store.reviewer("default").unwrap().release(held.memory.id).unwrap();
    assert_eq!(world.stored(Status::Active), ["Step two is done."]);
}

#[test]
fn a_key_never_reaches_a_memory() {
    let world = World::new();
    let session = world.session();
    session.observe(&Input::typed("I keep bees.")).unwrap();
    assert_eq!(put(&session, "hobby", "I keep bees.").memory.key.as_deref(), Some("hobby"));
    assert!(session.drop_note("hobby").unwrap());
    assert_eq!(world.stored(Status::Active), ["I keep bees."]);
}

#[test]
fn notes_stay_with_their_project_and_memories_do_not() {
    let world = World::new();
    let open = |project: &str| {
        let mut context = Context::default();
        context.project = Some(project.into());
        world.store.session_with(&Scope::user("ana"), &context).unwrap()
    };
    let writer = open("/src/shop");
    writer.observe(&Input::typed("I prefer tabs.")).unwrap();
    put(&writer, "build", "The build needs Node 20.");
    for (project, notes) in [("/src/shop", 1), ("/src/blog", 0)] {
        let found = open(project).recall(Query::new("build").with_notes()).unwrap();
        assert_eq!((found.memories.len(), found.notes.len()), (1, notes));
        assert_eq!(read(&open(project), |_| ()).len(), notes);
    }
}
