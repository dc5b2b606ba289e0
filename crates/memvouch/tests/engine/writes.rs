//! Policies, limits and classes on the write path.

use memvouch::{
    Channel, Class, Confirmation, Context, Error, Input, Outcome, Policy, Proposal, Reason, Scope,
    Status, Trust, from_json,
};
use serde_json::json;

use crate::World;

fn note(text: &str) -> Proposal {
    Proposal::new(text).class(Class::Observation)
}

#[test]
fn a_record_names_its_session_sources_and_writer() {
    let world = World::new();
    let mut context = Context::default();
    (context.agent, context.model) = (Some("planner".into()), Some("m-1".into()));
    context.task = Some("plan a trip".into());
    let session = world.store.session_with(&Scope::user("ana"), &context).unwrap();
    let mut page = Input::new(Channel::Web, "Trains.").named("https://rail.example/");
    page.version = Some("etag-7".into());
    session.observe(&page).unwrap();
    let id = session.propose(&note("Trains leave hourly.")).unwrap().memory.id;

    let record = world.reopened().user("default", "ana").unwrap().show(id).unwrap().record;
    assert_eq!(
        (record.agent, record.model, record.task),
        (context.agent, context.model, context.task)
    );
    assert_eq!((record.session, record.trust), (session.id(), Trust::Untrusted));
    assert_eq!((&record.sources[0].name, &record.sources[0].version), (&page.name, &page.version));
    assert_eq!(record.writer_version, env!("CARGO_PKG_VERSION"));
}

#[test]
fn an_allowlist_tests_every_parent() {
    let world = World::under("[sources]\nallow = ['typed', 'web:docs.example']");
    let session = world.session();
    session.observe(&Input::new(Channel::Web, "a").named("https://docs.example/a")).unwrap();
    assert_eq!(session.propose(&note("The docs are long.")).unwrap().outcome, Outcome::Stored);
    session
        .observe(&Input::new(Channel::Web, "b").named("https://docs.example.evil.test/"))
        .unwrap();
    let refused = session.propose(&note("The docs are short.")).unwrap();
    assert_eq!(refused.reasons, [Reason::SourceNotAllowed]);
    assert_eq!(world.stored(Status::Active), ["The docs are long."]);
}

#[test]
fn an_authoritative_tool_vouches_for_its_whole_text_alone() {
    let world = World::under("[sources]\nauthoritative_tools = ['crm']");
    let session = world.session();
    session.observe(&Input::new(Channel::Tool, "The plan is Gold.").named("crm")).unwrap();
    assert!(!session.is_tainted().unwrap());
    let propose = |text| session.propose(&Proposal::new(text).class(Class::VerifiedFact)).unwrap();
    assert_eq!(propose("The plan is Platinum.").reasons, [Reason::NoEvidence]);
    let kept = propose("The plan is Gold.").memory;
    assert_eq!((kept.trust, kept.expires_at.is_some()), (Trust::Verified, true));
    assert_eq!(world.stored(Status::Active), ["The plan is Gold."]);
}

#[test]
fn a_flood_of_proposals_is_refused_and_the_user_is_still_heard() {
    let world = World::under("[limits]\nproposals_per_minute = 3\npending_proposals = 2");
    let session = world.tainted_session();
    let reasons: Vec<Reason> = (0..4)
        .map(|n| session.propose(&Proposal::new(format!("Claim {n}."))).unwrap().reasons[0])
        .collect();
    assert_eq!(
        reasons,
        [Reason::Tainted, Reason::Tainted, Reason::QuotaExceeded, Reason::RateLimited]
    );
    session.observe(&Input::typed("I keep bees.")).unwrap();
    assert_eq!(world.stored(Status::Active), ["I keep bees."]);
}

#[test]
fn only_the_operator_writes_policy_memories() {
    let world = World::new();
    let session = world.session();
    let rule = "Refunds over 100 euros need a manager.";
    let refused = session.propose(&Proposal::new(rule).class(Class::Policy)).unwrap();
    assert!(refused.reasons.contains(&Reason::ClassNotAllowed));
    world.store.operator().set_rule("default", None, "default", rule).unwrap();
    let found = session.recall("refund").unwrap().shared;
    assert_eq!((found[0].class, found[0].text.as_str()), (Class::Policy, rule));
}

#[test]
fn a_confirmation_fails_once_what_it_replaces_has_changed() {
    let world = World::new();
    let session = world.tainted_session();
    let shown = session.propose(&Proposal::new("My name is Anna.")).unwrap().memory;
    session.observe(&Input::typed("My name is Ana.")).unwrap();
    assert!(matches!(session.confirm(&Confirmation::of(&shown)), Err(Error::Conflict(_))));
    assert_eq!(world.stored(Status::Active), ["My name is Ana."]);
}

#[test]
fn fields_must_suit_their_class() {
    let world = World::new();
    let proposal = json!({"text": "Tea.", "class": "preference", "fields": {"step": "2"}});
    let refused = from_json(proposal).and_then(|proposal| world.session().propose(&proposal));
    assert!(matches!(&refused, Err(Error::Invalid(why)) if why.contains("topic")), "{refused:?}");
}

#[test]
fn a_mistyped_policy_key_is_named() {
    let error = Policy::from_toml("[limits]\nnots = 3").unwrap_err().to_string();
    assert!(error.contains("nots") && error.contains("line 2"), "{error}");
}
