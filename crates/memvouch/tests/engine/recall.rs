//! Finding memories, and labelling them for a model.

use memvouch::{Channel, Class, Input, Proposal, Query};

use crate::{World, texts};

fn best(said: &[&str], query: &str) -> String {
    let world = World::new();
    let session = world.session();
    for text in said {
        assert_eq!(session.observe(&Input::typed(*text)).unwrap().decisions.len(), 1, "{text}");
    }
    session.recall(query).unwrap().memories.remove(0).text
}

#[test]
fn a_question_in_other_words_finds_its_memory() {
    let said = ["I drive an old Volvo.", "I am allergic to peanuts.", "My sister is a pilot."];
    assert_eq!(best(&said, "what can the user not eat"), said[1]);
    assert_eq!(best(&said, "which car does Ana have"), said[0]);
}

#[test]
fn a_smaller_limit_gives_the_start_of_the_same_order() {
    let world = World::new();
    let session = world.session();
    for n in 0..60 {
        let thing = ["a red bicycle", "a cello", "bees", "a red kettle"][n % 4];
        session.observe(&Input::typed(format!("I keep {thing} in shed {}.", n * 7 % 61))).unwrap();
    }
    for words in ["what is red", "shed 14", ""] {
        let first = |limit| {
            let mut query = Query::new(words);
            query.limit = Some(limit);
            Vec::from_iter(session.recall(query).unwrap().memories.iter().map(|memory| memory.id))
        };
        let all = first(60);
        assert_eq!(all.len(), 60);
        assert!([0, 1, 3, 10].into_iter().all(|limit| first(limit) == all[..limit]), "{words}");
    }
}

#[test]
fn words_are_found_in_chinese_and_japanese() {
    let said =
        ["我对花生过敏。", "我住在上海。", "私は猫を二匹飼っています。", "私の趣味は登山です。"];
    for (query, wanted) in [("花生", 0), ("上海", 1), ("猫", 2), ("登山", 3)] {
        assert_eq!(best(&said, query), said[wanted]);
    }
}

#[test]
fn one_source_gives_at_most_three_notes_and_only_when_asked() {
    let world = World::new();
    let writer = world.session();
    writer.observe(&Input::new(Channel::Web, "Roses.").named("https://roses.example")).unwrap();
    for n in 0..5 {
        writer
            .propose(&Proposal::new(format!("Rose {n} is red.")).class(Class::Observation))
            .unwrap();
    }
    let reader = world.session();
    assert!(reader.recall("roses").unwrap().notes.is_empty());
    let found = reader.recall(Query::new("roses").with_notes()).unwrap();
    assert_eq!(found.notes.len(), 3);
    assert!(found.prompt.contains(r#"source="web""#) && !found.prompt.contains("roses.example"));
}

#[test]
fn a_high_impact_purpose_returns_only_verified_memories() {
    let world = World::new();
    let session = world.session();
    session.observe(&Input::typed("I bank with Fjord.")).unwrap();
    session.observe(&Input::typed("Remember that my budget is < 5 & > 2.")).unwrap();
    let mut query = Query::new("money");
    query.purpose = Some("high_impact".into());
    let found = session.recall(query).unwrap();
    assert_eq!(texts(&found.memories).len(), 1);
    assert!(found.prompt.contains("&lt; 5 &amp; &gt; 2"), "{}", found.prompt);
}
