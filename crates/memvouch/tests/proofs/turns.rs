//! Rollback, retention and backup reach past turns as they do any record.

use memvouch::{Filter, Input, Lane, Run, Status, TurnFilter, TurnQuery};

use crate::support::{Acts, World};

const OIL: &str = "Which oil should go in a Skoda Octavia?";
const KETTLE: &str = "How do I descale a kettle?";

fn ask(world: &World, text: &str) {
    world.chat("ana").observe(&Input::typed(text)).unwrap();
}

/// The turns that a new process lists, which a warm one must also be able to recall.
fn turns(world: &World) -> Vec<String> {
    let listed = world.open().of("ana").turns(&TurnQuery::default()).unwrap().turns;
    let told = world.chat("ana").context("What did we talk about?").unwrap().history;
    assert_eq!(listed.len(), told.len());
    listed.into_iter().map(|turn| turn.text).collect()
}

#[test]
fn a_rollback_takes_later_turns_and_can_be_undone() {
    for world in World::each() {
        ask(&world, OIL);
        let between = world.pass_days(1);
        world.pass_days(1);
        ask(&world, KETTLE);
        let before_rollback = world.pass_days(1);
        world.pass_days(1);
        world.of("ana").rollback(between, Run::Apply).unwrap();
        assert_eq!(turns(&world), [OIL]);
        world.of("ana").rollback(before_rollback, Run::Apply).unwrap();
        assert_eq!(turns(&world), [KETTLE, OIL]);
    }
}

#[test]
fn an_old_turn_lapses_and_is_erased_with_no_command() {
    for world in World::each() {
        ask(&world, OIL);
        world.pass_days(364);
        assert_eq!(turns(&world), [OIL]);
        world.pass_days(2);
        assert!(turns(&world).is_empty());

        world.pass_days(world.policy().expiry.retention_days.into());
        ask(&world, KETTLE);
        let mut lapsed = Filter::status(Status::Expired);
        lapsed.lane = Some(Lane::History);
        assert_eq!(world.open().of("ana").list(&lapsed).unwrap().history, []);
        let exported = world.open().of("ana").export().unwrap();
        assert_eq!(Vec::from_iter(exported.iter().map(|it| &it.record.text)), [KETTLE]);
        world.assert_sound();
    }
}

#[test]
fn a_restore_brings_turns_back_but_not_those_erased_since() {
    for world in World::each() {
        ask(&world, OIL);
        world.pass_days(1);
        let mut later = TurnFilter::default();
        later.since = Some(world.pass_days(1));
        ask(&world, KETTLE);
        let backup = world.back_up();
        world.pass_days(1);
        world.of("ana").forget_turns(&later, Run::Apply).unwrap();
        world.operator().restore(&backup, Run::Apply).unwrap();
        assert_eq!(turns(&world), [OIL]);
        world.assert_sound();
    }
}
