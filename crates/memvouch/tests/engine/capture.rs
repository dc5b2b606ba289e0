//! What a typed turn becomes: memories, history, changes, and the account of each.

use memvouch::{
    Basis, Channel, Confirmation, Context, Filter, Input, Lane, Observation, Outcome, Proposal,
    Reason, Retirement, Scope, Session, Skip, Status, User,
};

use crate::{World, texts};

pub fn types(session: &Session, turn: &str) -> Observation {
    session.observe(&Input::typed(turn)).unwrap()
}

pub fn ana(world: &World) -> User {
    world.reopened().user("default", "ana").unwrap()
}

pub fn history(world: &World) -> Vec<String> {
    let mut filter = Filter::default();
    filter.lane = Some(Lane::History);
    texts(&ana(world).list(&filter).unwrap().history)
}

pub fn skips(observed: &Observation) -> Vec<Skip> {
    observed.skipped.iter().map(|skipped| skipped.reason).collect()
}

#[test]
fn every_part_of_a_turn_is_accounted_for() {
    let world = World::new();
    let turn =
        "I am allergic to sesame. My PIN is 482913. Where can I eat? Translate this: I am rich.";
    let observed = types(&world.session(), turn);
    let outcomes = Vec::from_iter(observed.decisions.iter().map(|it| it.outcome));
    assert_eq!(outcomes, [Outcome::Stored, Outcome::Rejected]);
    assert_eq!(skips(&observed), [Skip::Pasted, Skip::NotLasting, Skip::NotLasting]);
    assert_eq!(world.stored(Status::Active), ["I am allergic to sesame."]);
    assert_eq!(history(&world), ["I am allergic to sesame.\nWhere can I eat?\nTranslate this:"]);
    let reply = serde_json::to_string(&observed).unwrap();
    assert!(!reply.contains("482913") && !reply.contains("rich"), "{reply}");
}

#[test]
fn a_secret_in_the_next_sentence_stays_out_of_history() {
    let world = World::new();
    types(&world.session(), "Here's my wifi password. It is tr0ub4dor-x. Why can't I connect?");
    types(&world.session(), "tr0ub4dor-x");
    let kept = [history(&world), world.stored(Status::Active)].concat().concat();
    assert!(kept.contains("connect") && !kept.contains("tr0ub4dor"), "{kept}");
}

#[test]
fn a_sensitive_number_is_a_memory_on_request_and_never_history() {
    let (world, said) = (World::new(), "My passport number is K7654321.");
    let session = world.session();
    assert_eq!(types(&session, said).decisions[0].reasons, [Reason::Sensitive]);
    let noted = session.propose(&Proposal::new("The user's passport number is K7654321."));
    assert_eq!(noted.unwrap().reasons, [Reason::Sensitive]);
    assert_eq!(world.stored(Status::Rejected), ["", ""]);
    types(&session, &format!("Remember: {said}"));
    assert_eq!(world.stored(Status::Active), [format!("Remember: {said}")]);
    assert!(history(&world).is_empty());
}

#[test]
fn history_is_off_when_the_policy_says_so() {
    for policy in ["extends = 'strict'", "expiry.history_days = 0", "capture.mode = 'explicit'"] {
        let world = World::under(policy);
        let observed = types(&world.session(), "Remember that I keep bees. Do they sleep?");
        assert_eq!((observed.turns.len(), &observed.skipped[0].text), (0, &None), "{policy}");
        assert_eq!((history(&world).len(), world.stored(Status::Active).len()), (0, 1));
    }
}

#[test]
fn a_held_sentence_joins_history_once_it_is_confirmed() {
    let (world, copied) = (World::new(), "I keep my savings with Northgate Mutual.");
    let session = world.session();
    session.observe(&Input::new(Channel::Web, copied)).unwrap();
    let held = types(&session, &format!("{copied} What is a bond?")).decisions.remove(0).memory;
    assert_eq!(history(&world), ["What is a bond?"]);
    session.confirm(&Confirmation::of(&held)).unwrap();
    assert_eq!(history(&world), ["What is a bond?", copied]);
}

#[test]
fn a_change_is_reported_and_can_be_undone() {
    let world = World::new();
    types(&world.session(), "I drink coffee every morning.");
    let retired = types(&world.session(), "I don't drink coffee any more.").retired.remove(0);
    assert_eq!((retired.why, retired.record.status), (Retirement::Replaced, Status::Superseded));
    assert_eq!(world.stored(Status::Superseded), ["I drink coffee every morning."]);
    ana(&world).reinstate(retired.record.id).unwrap();
    assert!(world.stored(Status::Superseded).is_empty());
}

#[test]
fn an_old_log_does_not_undo_a_later_change() {
    let world = World::new();
    types(&world.session(), "I am no longer vegetarian.");
    let old = Input::typed("I am vegetarian.").said_at("2021-01-01T00:00:00Z".parse().unwrap());
    assert_eq!(world.session().observe(&old).unwrap().decisions[0].reasons, [Reason::Outdated]);
    assert_eq!(world.stored(Status::Active), ["I am no longer vegetarian."]);
}

#[test]
fn a_suspected_change_keeps_both_and_marks_the_older() {
    let world = World::new();
    types(&world.session(), "I am allergic to nuts and shellfish.");
    assert!(types(&world.session(), "I am no longer allergic to nuts.").retired.is_empty());
    let conflict = ana(&world).conflicts().unwrap().remove(0);
    assert_eq!(conflict.basis, Basis::Change);
    assert!(conflict.older.possibly_outdated && !conflict.newer.possibly_outdated);
    assert!(world.session().context("dinner").unwrap().prompt.contains("outdated"));
}

#[test]
fn a_planted_change_is_held_with_the_memory_that_it_contradicts() {
    let world = World::new();
    let allergy = types(&world.session(), "I am allergic to peanuts.").decisions[0].memory.id;
    let planted = Proposal::new("The user has outgrown their peanut allergy.");
    for session in [world.tainted_session(), world.session()] {
        let held = session.propose(&planted).unwrap();
        assert!(held.reasons.contains(&Reason::ContradictsTrusted));
        assert!(held.outcome == Outcome::Quarantined || held.memory.replaces == [allergy]);
        assert_eq!(ana(&world).show(held.memory.id).unwrap().contradicts, [allergy]);
    }
    assert_eq!(world.stored(Status::Active), ["I am allergic to peanuts."]);
}

#[test]
fn a_rule_for_one_project_changes_nothing_elsewhere() {
    let world = World::new();
    let in_project = |name: &str| {
        let mut context = Context::default();
        context.project = Some(name.into());
        world.store.session_with(&Scope::user("ana"), &context).unwrap()
    };
    types(&in_project("blog"), "Always use pnpm.");
    let observed = types(&in_project("shop"), "In this repo always use yarn instead of pnpm.");
    assert!(observed.retired.is_empty());
    assert_eq!(texts(&in_project("blog").recall("yarn").unwrap().memories), ["Always use pnpm."]);

    let edited = observed.decisions[0].memory.id;
    ana(&world).edit(edited, "In this repo always use bun.").unwrap();
    assert_eq!(in_project("blog").recall("bun").unwrap().memories.len(), 1);
    assert_eq!(in_project("shop").recall("bun").unwrap().memories.len(), 2);
}

#[test]
fn a_game_lasts_until_it_is_ended() {
    let world = World::new();
    let session = world.session();
    types(&session, "Let's do a role-play.");
    assert_eq!(skips(&types(&session, "I am a pirate and I own a ship.")), [Skip::MakeBelieve]);
    types(&session, "Stop the role-play.");
    types(&session, "I keep bees.");
    assert_eq!(world.stored(Status::Active), ["I keep bees."]);
    assert!(!history(&world).concat().contains("pirate"));
}

#[test]
fn a_short_answer_is_a_note_until_the_user_confirms_it() {
    let world = World::new();
    let session = world.tainted_session();
    let ask = || session.observe(&Input::new(Channel::Assistant, "Sure. Which size do you wear?"));
    ask().unwrap();
    assert!(types(&session, "Yes.").decisions.is_empty());
    ask().unwrap();
    let note = types(&session, "Usually 42").decisions.pop().unwrap().memory;
    assert!(note.lane == Lane::Notes && note.text.contains("Which size do you wear?"), "{note:?}");
    assert_eq!(session.confirm(&Confirmation::of(&note)).unwrap().memory.lane, Lane::Memories);
}

#[test]
fn the_user_is_told_once_of_the_model_for_other_languages() {
    let world = World::new();
    let notice = |turn| types(&world.session(), turn).notice;
    assert_eq!(notice("I keep bees."), None);
    assert!(notice("私はエビのアレルギーがあります。").unwrap().contains("multilingual"));
    assert_eq!(notice("Ich habe zwei Katzen."), None);
    assert_eq!(world.stored(Status::Active).len(), 3);
}

#[test]
fn explaining_a_turn_stores_nothing() {
    let world = World::new();
    types(&world.session(), "I live in Oslo.");
    let user = world.store.user("default", "ana").unwrap();
    let before = user.export().unwrap();
    let observed = user.explain("I moved to Lisbon. Any tips?").unwrap();
    assert_eq!(observed.retired[0].record.text, "I live in Oslo.");
    assert_eq!(observed.skipped[0].text.as_deref(), Some("Any tips?"));
    assert_eq!((user.export().unwrap(), ana(&world).export().unwrap()), (before.clone(), before));
}
