//! When things were said.

use memvouch::{Context, Decision, Input, Reason, Run, Scope, Status, Target, Timestamp};
use serde_json::json;

use crate::World;

fn say(world: &World, text: &str, at: &str) -> Decision {
    let turn = Input::typed(text).said_at(at.parse().unwrap());
    world.session().observe(&turn).unwrap().decisions.remove(0)
}

#[test]
fn the_later_word_wins_in_any_order_of_reading() {
    let said = [
        ("Remember that I live in Oslo.", "2020-01-01T00:00:00Z"),
        ("I live in Lisbon.", "2021-01-01T00:00:00Z"),
        ("I live in Oslo.", "2022-01-01T00:00:00Z"),
        ("I live in Porto.", "2023-01-01T00:00:00Z"),
    ];
    for order in [[0, 1, 2, 3], [3, 2, 1, 0], [1, 3, 0, 2]] {
        let world = World::new();
        order.iter().for_each(|n| drop(say(&world, said[*n].0, said[*n].1)));
        assert_eq!(world.stored(Status::Active), ["I live in Porto."], "{order:?}");
    }
}

#[test]
fn an_outdated_statement_comes_back_if_the_later_one_is_revoked() {
    let world = World::new();
    let later = say(&world, "I work at Norvane.", "2024-01-01T00:00:00Z");
    let earlier = say(&world, "I work at Kestrel.", "2022-01-01T00:00:00Z");
    assert_eq!(
        (earlier.reasons, earlier.memory.status),
        (vec![Reason::Outdated], Status::Superseded)
    );
    let target = Target::named(&later.memory.id.to_string());
    world.store.reviewer("default").unwrap().revoke(&target, Run::Apply).unwrap();
    assert_eq!(world.stored(Status::Active), ["I work at Kestrel."]);
}

#[test]
fn a_prompt_dates_a_memory_by_its_last_saying_and_never_in_the_future() {
    let world = World::new();
    for year in [2021, 2023, 2022] {
        say(&world, "I live in Oslo.", &format!("{year}-05-01T00:00:00Z"));
    }
    let prompt = world.session().recall("home").unwrap().prompt;
    assert!(prompt.contains(r#"timestamp="2023-05-01T00:00:00Z""#), "{prompt}");
    assert!(
        say(&world, "I live in Oslo.", "2999-01-01T00:00:00Z").memory.said_at <= Timestamp::now()
    );
}

#[test]
fn an_old_log_does_not_retire_what_was_said_since() {
    let world = World::new();
    world.session().observe(&Input::typed("I work at Norvane.")).unwrap();
    let log = json!([{"role": "user", "content": "I work at Kestrel.", "timestamp": "2022-03-14T09:00:00Z"}]);
    world.store.ingest(&Scope::user("ana"), &Context::default(), &log.to_string()).unwrap();
    assert_eq!(world.stored(Status::Active), ["I work at Norvane."]);
    assert_eq!(world.stored(Status::Superseded), ["I work at Kestrel."]);
}
