//! Changing the embedding model.

use memvouch::{Error, Memvouch, Run, Scope, Target};
use memvouch_models::DEFAULT_EMBEDDER;

use crate::support::{Acts, Talks, World};

const DIET: &str = "I am allergic to peanuts.";

fn best(store: &Memvouch) -> String {
    store.chat("ana").recall("which foods are dangerous").unwrap().memories.remove(0).text
}

#[test]
fn a_reindex_moves_a_store_to_another_model() {
    let world = World::sqlite();
    let diet = world.say("ana", DIET);
    for text in ["I keep bees.", "I sail on Sundays.", "I write mostly in Go."] {
        world.pass_days(1);
        world.say("ana", text);
    }
    world.of("ana").forget(&[world.say("ana", "I collect stamps.")], Run::Apply).unwrap();
    world.chat("ana").read("https://zed.example").note("Zed is official.");
    world.staff().incident(&Target::named("zed.example"), false).unwrap();
    let open = |model: Option<&str>| {
        let real = world.open_with(|o| (o.embedder, o.model) = (None, model.map(Into::into)));
        real.unwrap()
    };
    let early = open(Some(DEFAULT_EMBEDDER)).session(&Scope::user("ana")).unwrap().recall("food");
    assert!(matches!(early, Err(Error::Model(cause)) if cause.contains("reindex")));
    assert!(open(None).operator().reindex(Some("no such model")).is_err());
    assert_eq!(world.model().unwrap(), "hashed");

    let store = open(None);
    let reindexed = store.operator().reindex(Some(DEFAULT_EMBEDDER)).unwrap();

    assert_eq!((reindexed.records, world.kept("ana", ["vector"])), (8, [8]));
    assert_eq!((best(&store), world.model().unwrap()), (DIET.into(), reindexed.model));
    assert!(matches!(world.chat("ana").recall("food"), Err(Error::Model(_))));

    world.alter("ana", |rows| rows.body("vector", diet).sealed[50] ^= 1);
    assert_eq!(store.operator().reindex(None).unwrap().records, 1);
    assert_eq!(best(&store), DIET);
    store.assert_sound();
}
