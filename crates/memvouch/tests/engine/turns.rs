//! Past turns: finding them again, seeing them, and erasing them.

use jiff::{SignedDuration, Timestamp};
use memvouch::{
    Context, ContextQuery, Input, Lane, Permission, Query, Risk, Run, Scope, Session, Status,
    ToolCall, TurnFilter, TurnQuery, tokens,
};
use serde_json::json;

use crate::{World, context::ana, texts};

const OIL: &str = "Which oil should go in a Skoda Octavia?";
const KETTLE: &str = "How do I descale a kettle?";
const RADIATOR: &str = "How do I bleed a radiator?";

fn ago(days: i64) -> Timestamp {
    Timestamp::now() - SignedDuration::from_hours(24 * days)
}

fn chat(world: &World, name: &str, days_ago: i64, turns: &[&str]) -> Session {
    let mut context = Context::default();
    context.conversation = Some(name.into());
    let session = world.store.session_with(&Scope::user("ana"), &context).unwrap();
    for turn in turns {
        let mut input = Input::typed(*turn).said_at(ago(days_ago));
        input.tags = vec![name.into()];
        session.observe(&input).unwrap();
    }
    session
}

fn three_chats() -> World {
    let world = World::new();
    chat(&world, "car", 30, &[OIL]);
    chat(&world, "kitchen", 1, &[KETTLE]);
    chat(&world, "heating", 100, &[RADIATOR]);
    world
}

fn filter(fields: serde_json::Value) -> TurnFilter {
    memvouch::from_json(fields).unwrap()
}

/// Read afresh from disk.
fn listed(world: &World, fields: serde_json::Value) -> Vec<String> {
    let mut wanted = TurnQuery::default();
    wanted.filter = filter(fields);
    texts(&world.reopened().user("default", "ana").unwrap().turns(&wanted).unwrap().turns)
}

#[test]
fn turns_are_listed_newest_first_by_chat_period_and_tag() {
    let world = three_chats();
    assert_eq!(listed(&world, json!({})), [KETTLE, OIL, RADIATOR]);
    assert_eq!(listed(&world, json!({"chat": "car"})), [OIL]);
    assert_eq!(listed(&world, json!({"chat": chat(&world, "car", 0, &[]).id()})), [OIL]);
    assert_eq!(listed(&world, json!({"since": ago(50), "until": ago(2)})), [OIL]);
    assert_eq!(listed(&world, json!({"tags": ["heating"]})), [RADIATOR]);

    let mut wanted = TurnQuery::default();
    wanted.query = Some("engine oil".into());
    assert_eq!(texts(&ana(&world).turns(&wanted).unwrap().turns), [OIL]);
    let exported = ana(&world).export().unwrap();
    assert_eq!(exported.iter().filter(|it| it.record.lane == Lane::History).count(), 3);
}

#[test]
fn a_cursor_outlives_the_erasure_of_its_page() {
    let (world, mut wanted) = (three_chats(), TurnQuery::default());
    wanted.limit = Some(2);
    let page = ana(&world).turns(&wanted).unwrap();
    ana(&world).forget(&Vec::from_iter(page.turns.iter().map(|it| it.id)), Run::Apply).unwrap();
    wanted.cursor = page.next;
    let rest = ana(&world).turns(&wanted).unwrap();
    assert_eq!((texts(&rest.turns), rest.next), (vec![RADIATOR.to_owned()], None));
}

#[test]
fn erasing_a_chat_or_a_period_leaves_the_others() {
    let (world, car) = (three_chats(), filter(json!({"chat": "car"})));
    chat(&world, "garage", 20, &[OIL]);
    assert_eq!(ana(&world).forget_turns(&car, Run::Preview).unwrap().changes.len(), 1);
    assert_eq!(listed(&world, json!({})).len(), 4);
    assert!(ana(&world).forget_turns(&car, Run::Apply).unwrap().receipt.is_some());
    assert_eq!(listed(&world, json!({"chat": "garage"})), [OIL]);
    assert!(ana(&world).forget_turns(&car, Run::Apply).is_err());

    ana(&world).forget_turns(&filter(json!({"until": ago(10)})), Run::Apply).unwrap();
    assert_eq!(listed(&world, json!({})), [KETTLE]);
    assert_eq!(world.session().context("Skoda oil").unwrap().prompt, "");
}

#[test]
fn a_memory_goes_with_the_last_turn_that_said_it_unless_it_is_to_be_kept() {
    let (world, oboe, cat) = (World::new(), "I play the oboe.", "My cat is called Miso.");
    chat(&world, "one", 3, &[&format!("{oboe} Which reeds are best?")]);
    chat(&world, "two", 2, &[oboe]);
    chat(&world, "three", 1, &[cat]);
    let of = |name: &str| filter(json!({"chat": name}));
    ana(&world).forget_turns(&of("two"), Run::Apply).unwrap();
    ana(&world).forget_turns_alone(&of("three"), Run::Apply).unwrap();
    assert_eq!(world.stored(Status::Active), [oboe, cat]);

    let last = ana(&world).turns(&TurnQuery::default()).unwrap().turns.remove(0);
    ana(&world).forget(&[last.id], Run::Apply).unwrap();
    assert_eq!(world.stored(Status::Active), [cat]);
    assert!(listed(&world, json!({})).is_empty());
}

#[test]
fn a_query_that_names_only_a_time_gets_the_turns_of_that_time() {
    let world = three_chats();
    let block = world.session().context("What did we talk about yesterday?").unwrap();
    assert_eq!(texts(block.records()), [KETTLE]);
}

#[test]
fn a_turn_is_quoted_marked_once_it_is_outdated_and_unverified_for_check() {
    let world = World::new();
    chat(&world, "tram", 30, &["I live in Lisbon. Which tram goes to the castle?"]);
    chat(&world, "move", 2, &["I live in Porto."]);
    let prompt = world.session().context("Which tram do I take where I live?").unwrap().prompt;
    let said = ["> (since changed) I live in Lisbon. Which tram", "- I live in Porto."];
    let places = said.map(|line| prompt.find(line));
    assert!(places[0].is_some() && places.is_sorted(), "{prompt}");

    let (world, pay) = (three_chats(), ToolCall::new("pay", json!({}), Risk::HighImpact));
    let session = world.session();
    assert_eq!(texts(session.context("Skoda oil").unwrap().records()), [OIL]);
    assert!(!session.is_tainted().unwrap());
    assert_eq!(session.check(&pay).unwrap().outcome, Permission::NeedsApproval);
}

#[test]
fn a_turn_stays_in_its_role_and_project() {
    let world = World::new();
    let open = |scope: Scope, project: Option<&str>| {
        let mut context = Context::default();
        context.project = project.map(Into::into);
        world.store.session_with(&scope, &context).unwrap()
    };
    let found = |session: Session| session.recall(Query::new("").with_history()).unwrap().history;
    open(Scope::user("ana"), Some("shop")).observe(&Input::typed(OIL)).unwrap();
    assert_eq!(texts(&found(open(Scope::user("ana"), Some("shop")))), [OIL]);
    assert!(found(open(Scope::user("ana"), Some("blog"))).is_empty());
    assert!(found(open(Scope::user("ana"), None)).is_empty());
    assert!(found(open(Scope::user("ana").role("work"), Some("shop"))).is_empty());
    assert!(found(open(Scope::user("bo"), Some("shop"))).is_empty());
}

#[test]
fn a_turn_too_long_for_the_budget_makes_way_for_others() {
    let world = World::new();
    chat(&world, "long", 2, &[&format!("How do I descale a {}kettle?", "big old ".repeat(60))]);
    chat(&world, "short", 1, &[KETTLE]);
    let block = world.session().context(ContextQuery::new("big old kettle").within(120)).unwrap();
    assert_eq!(texts(block.records()), [KETTLE]);
    assert_eq!(block.tokens, tokens(&block.prompt));
}
