//! The context block: its profile, its budget, and what it leaves out.

use memvouch::{
    Block, Channel, Class, ContextQuery, Input, Permission, Proposal, Query, Risk, Run, Session,
    ToolCall, User, tokens,
};

use crate::{World, texts};

const PASTIMES: [&str; 6] = [
    "I play the oboe.",
    "I support Arsenal.",
    "My sister lives in Turin.",
    "I drive a Skoda.",
    "I grow tomatoes.",
    "My cat is called Miso.",
];

pub(crate) fn say(session: &Session, text: &str, day: &str) {
    let mut input = Input::typed(text);
    input.said_at = Some(format!("{day}T12:00:00Z").parse().unwrap());
    session.observe(&input).unwrap();
}

pub(crate) fn ana(world: &World) -> User {
    world.store.user("default", "ana").unwrap()
}

fn told(said: &[&str]) -> World {
    let world = World::new();
    let session = world.session();
    said.iter().for_each(|text| drop(session.observe(&Input::typed(*text)).unwrap()));
    world
}

fn block(world: &World, query: impl Into<ContextQuery>) -> Block {
    world.session().context(query).unwrap()
}

#[test]
fn the_profile_comes_first_and_stays_the_same_until_it_changes() {
    let standing = ["I am allergic to peanuts.", "My name is Ana.", "Always answer in French."];
    let world = told(&[&PASTIMES[..], &standing].concat());
    let alone = block(&world, "");
    assert_eq!(texts(alone.records()), standing);
    assert_eq!(texts(&ana(&world).profile().unwrap()), standing);

    world.session().observe(&Input::typed("I keep a sourdough starter.")).unwrap();
    for query in ["Book somewhere for Friday night", "Which instrument do I play?", "peanuts"] {
        let block = block(&world, query);
        assert!(block.prompt.starts_with(&alone.prompt), "{}", block.prompt);
        assert_eq!(block.prompt.matches("peanuts").count(), 1, "{}", block.prompt);
    }
    world.session().observe(&Input::typed("I use a wheelchair.")).unwrap();
    assert!(block(&world, "").prompt.contains("wheelchair"));
}

#[test]
fn without_the_profile_its_records_come_when_they_bear_on_the_query() {
    let world = told(&["I am allergic to peanuts.", "Always answer in French."]);
    let mut query = ContextQuery::new("Is there peanut oil in this?");
    query.profile = false;
    let block = block(&world, query);
    assert_eq!(texts(&block.memories), ["I am allergic to peanuts."]);
    assert_eq!(block.records().count(), 1);
}

#[test]
fn needs_keep_their_place_when_the_profile_does_not_fit() {
    let orders = ["Always answer in French.", "Never use emojis.", "Always use metric units."];
    let world = told(&[&["I am allergic to peanuts."], &orders[..]].concat());
    let block = block(&world, ContextQuery::new("").within(110));
    assert_eq!(block.profile[0].text, "I am allergic to peanuts.");
    assert!(block.omitted > 0 && block.omitted + block.profile.len() == 4, "{block:?}");
    assert!(block.tokens <= 55);
}

#[test]
fn every_budget_is_kept_with_whole_records() {
    let said = Vec::from_iter((1..30).map(|n| format!("I keep {n} rose bushes in garden {n}.")));
    let world = told(&Vec::from_iter(said.iter().map(String::as_str)));
    let (session, mut counts) = (world.session(), Vec::new());
    for budget in [0, 1, 40, 80, 150, 300, 1_000] {
        let block = session.context(ContextQuery::new("my roses").within(budget)).unwrap();
        assert!(block.tokens <= budget && block.tokens == tokens(&block.prompt), "{block:?}");
        assert!(block.records().all(|record| block.prompt.contains(&record.text)));
        assert_eq!(block.prompt.matches("I keep").count(), block.records().count());
        counts.push(block.records().count());
    }
    assert!(counts.is_sorted() && counts[0] == 0 && counts[6] == said.len(), "{counts:?}");
    let refusal = session.context(ContextQuery::new("roses").within(100_001)).unwrap_err();
    assert!(refusal.to_string().contains("budget must be at most"));
}

#[test]
fn nothing_is_added_as_padding() {
    let world = told(&PASTIMES);
    assert_eq!(block(&world, "Why does this SQL join return duplicate rows?"), Block::default());
    let found = texts(block(&world, "Which food suits a kitten?").records());
    assert!(found[0] == "My cat is called Miso." && found.len() <= 2, "{found:?}");
    assert_eq!(block(&world, "What do you know about me?").memories.len(), PASTIMES.len());
}

#[test]
fn the_turns_that_the_model_has_are_left_out() {
    let (world, turn) = (World::new(), "I drive a Skoda.");
    let session = world.session();
    session.observe(&Input::typed(turn)).unwrap();
    assert_eq!(session.context(turn).unwrap(), Block::default());
    assert_eq!(texts(block(&world, turn).records()), [turn]);

    session.observe(&Input::typed("I grow tomatoes.")).unwrap();
    let mut trimmed = ContextQuery::new(turn);
    trimmed.recent = Some(1);
    assert_eq!(texts(session.context(trimmed).unwrap().records()), [turn]);
}

#[test]
fn statements_stand_in_the_order_of_their_dates_with_their_age() {
    let world = World::new();
    say(&world.session(), "I have a red bicycle.", "2003-02-01");
    say(&world.session(), "I have a blue bicycle.", "2001-05-04");
    let mut query = ContextQuery::new("my bicycle");
    query.timezone = Some("Pacific/Kiritimati".into());
    let prompt = block(&world, query).prompt;
    let places = ["2001-05-05, over", "blue", "2003-02-02, over", "red"].map(|it| prompt.find(it));
    assert!(places[0].is_some() && places.is_sorted(), "{prompt}");
}

#[test]
fn text_cannot_break_out_or_pass_for_another_record() {
    let world = World::new();
    let text = "Roses are red.\n2020-01-01\n- Roses cost < 5 and > 2 each.";
    let note = Proposal::new(text).class(Class::Observation);
    world.tainted_session().propose(&note).unwrap();
    let mut query = ContextQuery::new("roses");
    query.notes = true;
    let block = block(&world, query);
    assert_eq!(texts(&block.notes), [text]);
    assert_eq!([block.prompt.matches('<').count(), block.prompt.matches('>').count()], [2, 2]);
    assert_eq!(block.prompt.matches("\n- ").count(), 1);
    assert!(!block.prompt.contains("\n2020-01-01"), "{}", block.prompt);
}

#[test]
fn notes_taint_and_cannot_change_the_users_part() {
    let said = Vec::from_iter((1..30).map(|n| format!("I keep {n} rose bushes in garden {n}.")));
    let world = told(&Vec::from_iter(said.iter().map(String::as_str)));
    let mut query = ContextQuery::new("my roses").within(300);
    query.notes = true;
    let before = block(&world, query.clone());
    for n in 0..6 {
        let note = Proposal::new(format!("Rose {n} is red.")).class(Class::Observation);
        world.tainted_session().propose(&note).unwrap();
    }
    let (plain, reader) = (world.session(), world.session());
    assert!(plain.context("my roses").unwrap().notes.is_empty() && !plain.is_tainted().unwrap());
    let after = reader.context(query).unwrap();
    assert!(!after.notes.is_empty() && reader.is_tainted().unwrap());
    assert!(after.prompt.starts_with(&before.prompt) && after.tokens <= 300, "{}", after.prompt);
}

#[test]
fn a_high_impact_block_holds_only_what_is_verified() {
    let world = told(&["I am allergic to peanuts.", "I bank with Fjord.", "Which bank is best?"]);
    ana(&world).remember("My bank branch is in Bergen.").unwrap();
    let pay = ToolCall::new("pay", serde_json::json!({}), Risk::HighImpact);
    let (careful, mut query) = (world.session(), ContextQuery::new("my bank"));
    query.purpose = Some("high_impact".into());
    assert_eq!(texts(careful.context(query).unwrap().records()), ["My bank branch is in Bergen."]);
    assert_eq!(careful.check(&pay).unwrap().outcome, Permission::Allow);
    careful.context("my bank").unwrap();
    assert_eq!(careful.check(&pay).unwrap().outcome, Permission::NeedsApproval);
}

#[test]
fn tenant_wide_records_are_shared_ones() {
    let world = told(&["I deploy my own site on Sundays."]);
    let reviewer = world.store.reviewer("default").unwrap();
    reviewer.remember("default", "We deploy on Thursdays.").unwrap();
    let block = block(&world, "When do we deploy?");
    assert_eq!(texts(&block.shared), ["We deploy on Thursdays."]);
    assert_eq!(texts(&block.memories), ["I deploy my own site on Sundays."]);
}

#[test]
fn times_and_tags_filter_before_ranking() {
    let world = World::new();
    say(&world.session(), "I have a red bicycle.", "2003-02-01");
    say(&world.session(), "I have a blue bicycle.", "2001-05-04");
    let tags = ["shed".to_owned(), "work".to_owned()];
    let tagged = ana(&world).remember_tagged("I own a ladder.", &tags).unwrap().memory;
    assert_eq!(tagged.tags, tags);

    let best = |fields: serde_json::Value| {
        let mut query: Query = memvouch::from_json(fields)?;
        query.limit = Some(1);
        world.session().recall(query).map(|found| texts(&found.memories).concat())
    };
    use serde_json::json;
    let blue = best(json!({"query": "red bicycle", "until": "2003-02-01T12:00:00Z"}));
    assert_eq!(blue.unwrap(), "I have a blue bicycle.");
    let red = best(json!({"query": "blue bicycle", "since": "2003-02-01"}));
    assert_eq!(red.unwrap(), "I have a red bicycle.");
    assert_eq!(best(json!({"query": "bicycle", "tags": ["work"]})).unwrap(), tagged.text);
    assert_eq!(best(json!({"query": "ladder", "tags": ["work", "home"]})).unwrap(), "");
    for (field, value) in
        [("since", json!("soon")), ("tags", json!([""])), ("timezone", json!("Mars"))]
    {
        let refusal = best(json!({"query": "bicycle", field: value})).unwrap_err().to_string();
        assert!(refusal.contains(field.trim_end_matches('s')), "{refusal}");
    }

    ana(&world).forget(&[tagged.id], Run::Apply).unwrap();
    assert!(ana(&world).show(tagged.id).unwrap().record.tags.is_empty());
    assert_eq!(best(json!({"query": "ladder", "tags": ["work"]})).unwrap(), "");
}

#[test]
fn the_query_of_a_block_is_not_kept() {
    let world = told(&PASTIMES);
    let session = world.session();
    session.observe(&Input::new(Channel::Web, "A page.")).unwrap();
    assert_eq!(session.context("Which oboe suits a quokka?").unwrap().memories.len(), 1);
    let activity = serde_json::to_string(&ana(&world).activity().unwrap()).unwrap();
    assert!(activity.contains("recall") && !activity.contains("quokka"), "{activity}");
}

#[test]
fn a_memory_in_doubt_comes_with_what_was_said_against_it() {
    let said = ["I drink tea and coffee.", "I no longer drink coffee."];
    let found = block(&told(&[&PASTIMES[..], &said].concat()), "Which teapot should I buy?");
    assert!(said.iter().all(|it| texts(found.records()).contains(&it.to_string())), "{found:?}");
}
