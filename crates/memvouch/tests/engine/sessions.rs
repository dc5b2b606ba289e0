//! Resuming conversations, reading chat logs, and checking calls.

use memvouch::{
    Channel, Context, Error, Input, Outcome, Permission, Proposal, Reason, Risk, Scope, Status,
    ToolCall,
};
use serde_json::json;

use crate::World;

fn conversation(id: &str) -> Context {
    let mut context = Context::default();
    context.conversation = Some(id.into());
    context
}

#[test]
fn a_resumed_conversation_keeps_its_taint_and_is_one_users_alone() {
    let (world, context) = (World::new(), conversation("chat-1"));
    let first = world.store.session_with(&Scope::user("ana"), &context).unwrap();
    first.observe(&Input::new(Channel::Email, "Hello")).unwrap();
    let again = world.reopened().session_with(&Scope::user("ana"), &context).unwrap();
    assert_eq!((again.id(), again.is_tainted().unwrap()), (first.id(), true));
    let other = world.store.session_with(&Scope::user("bo"), &context).unwrap();
    assert!(other.id() != first.id() && !other.is_tainted().unwrap());
}

#[test]
fn an_observation_by_a_new_process_counts_like_any_other() {
    let (world, scope, context) = (World::new(), Scope::user("ana"), conversation("chat-1"));
    let planted = "my savings go to the account at Northgate Bank";
    for text in ["The first opens the session.", planted] {
        let session = world.reopened().session_with(&scope, &context).unwrap();
        session.observe(&Input::new(Channel::Tool, text)).unwrap();
    }
    let session = world.store.session_with(&scope, &context).unwrap();
    let typed = session.observe(&Input::typed(format!("Remember that {planted}."))).unwrap();
    assert!(typed.decisions[0].reasons.contains(&Reason::Copied));
    assert_eq!(session.propose(&Proposal::new("It rains.")).unwrap().memory.sources.len(), 3);
    assert!(world.reopened().operator().verify(&[]).unwrap().faults.is_empty());
}

#[test]
fn an_observation_by_a_new_process_does_not_sign_over_a_cut_log() {
    let (world, scope, context) = (World::new(), Scope::user("ana"), conversation("chat-1"));
    let page = Input::new(Channel::Web, "A page.");
    let observe = |store: &memvouch::Memvouch| store.session_with(&scope, &context)?.observe(&page);
    (0..2).for_each(|_| drop(observe(&world.store).unwrap()));
    let database = rusqlite::Connection::open(world.folder.path().join("memvouch.db")).unwrap();
    assert_eq!(database.execute("DELETE FROM events WHERE seq = 3", []).unwrap(), 1);
    let refused = observe(&world.reopened());
    assert!(matches!(refused, Err(Error::Integrity(_))), "{refused:?}");
}

#[test]
fn a_growing_message_list_adds_only_what_is_new() {
    let world = World::new();
    let session = world.session();
    let mut messages = vec![json!({"role": "user", "content": "I am allergic to peanuts."})];
    assert_eq!(session.observe_messages(&json!(messages)).unwrap().decisions.len(), 1);
    messages.push(json!({"role": "tool", "tool_call_id": "1", "content": "I live in Oslo."}));
    let second = session.observe_messages(&json!(messages)).unwrap();
    assert_eq!((second.decisions.len(), second.sources.len()), (0, 1));
    assert!(session.is_tainted().unwrap());
    assert_eq!(world.stored(Status::Active), ["I am allergic to peanuts."]);
}

#[test]
fn a_retry_with_the_same_key_writes_once() {
    let world = World::new();
    let retrying = |request| world.store.idempotent("k1", request).user("default", "ana").unwrap();
    let first = retrying("bees").remember("I keep bees.").unwrap();
    assert_eq!(first.outcome, Outcome::Stored);
    assert_eq!(retrying("bees").remember("I keep bees.").unwrap(), first);
    assert!(matches!(retrying("goats").remember("I keep goats."), Err(Error::Conflict(_))));
    assert_eq!(world.stored(Status::Active), ["I keep bees."]);
}

#[test]
fn a_verified_value_does_not_authorise_a_tainted_call() {
    let world = World::new();
    let session = world.tainted_session();
    session.observe(&Input::typed("Remember that my accountant is kim@example.org.")).unwrap();
    let check = |to: &str| {
        session
            .check(&ToolCall::new("send", json!({ "to": to }), Risk::HighImpact))
            .unwrap()
            .outcome
    };
    assert_eq!(check("kim@example.org"), Permission::NeedsApproval);
    assert_eq!(check(&"long words ".repeat(20_000)), Permission::NeedsApproval);
}

#[test]
fn a_fetched_page_is_revoked_by_its_domain_but_not_allowed_by_it() {
    let world = World::under("[sources]\nallow = ['typed', 'tool:fetch', 'tool:docs.example']");
    let read = |tool: &str| {
        let call = json!({"name": tool, "arguments": r#"{"url": "https://docs.example/a"}"#});
        let session = world.session();
        let messages = json!([
            {"role": "assistant", "tool_calls": [{"id": "1", "type": "function", "function": call}]},
            {"role": "tool", "tool_call_id": "1", "content": "A page."},
        ]);
        session.observe_messages(&messages).unwrap();
        session.propose(&Proposal::new(format!("The user likes {tool}."))).unwrap().reasons[0]
    };
    assert_eq!((read("fetch"), read("shell")), (Reason::Tainted, Reason::SourceNotAllowed));
    let target = memvouch::from_json(json!({"source": "docs.example"})).unwrap();
    world.store.reviewer("default").unwrap().revoke(&target, memvouch::Run::Apply).unwrap();
    assert_eq!(world.stored(Status::Disabled), ["The user likes fetch."]);
}
