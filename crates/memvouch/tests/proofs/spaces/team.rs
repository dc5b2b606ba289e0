//! Members, and the memories that they share.

use memvouch::{
    Channel, Class, Confirmation, DEFAULT, Error, Filter, Input, Member, Memvouch, Outcome,
    Proposal, Record, RecordId, Run, SpaceSettings, Status,
};

use super::{TEAM, join, open, team, texts};
use crate::support::{Acts, Talks, World, embedders};

const DEPLOY: &str = "We deploy on Thursdays.";

fn member(store: &Memvouch, user: &str) -> Member {
    store.of(user).space(TEAM).unwrap()
}

fn shared(store: &Memvouch, user: &str) -> Vec<Record> {
    join(store, user).recall("when do we deploy").unwrap().shared
}

/// Ana's own memory, and its copy once Ben has agreed.
fn approved(store: &Memvouch, text: &str) -> (RecordId, RecordId) {
    let own = store.of("ana").remember(text).unwrap().memory.id;
    let offer = member(store, "ana").share(own, None).unwrap().memory;
    let decision = member(store, "ben").confirm(&Confirmation::of(&offer)).unwrap();
    assert_eq!(decision.outcome, Outcome::Stored);
    (own, offer.id)
}

#[test]
fn to_others_a_space_looks_missing_and_a_removal_holds_on_every_server() {
    for world in World::each() {
        let before = open(&world, "dev").err().unwrap().to_string();
        let (space, elsewhere) = (team(&world), world.open());
        assert_eq!(open(&world, "dev").err().unwrap().to_string(), before);
        assert_eq!(member(&world, "dev").info().unwrap_err().to_string(), before);
        assert_eq!(world.of("dev").spaces().unwrap(), []);
        assert!(world.space("other tenant", TEAM).unwrap().info().is_err());

        approved(&world, DEPLOY);
        let session = join(&elsewhere, "cleo");
        assert_eq!(texts(&session.recall("deploy").unwrap().shared), [DEPLOY]);
        let backup = world.back_up();
        space.remove_member("cleo").unwrap();
        assert_eq!(session.recall("deploy").unwrap().shared, []);
        world.operator().restore(&backup, Run::Apply).unwrap();
        assert_eq!(space.info().unwrap().members, ["ana", "ben"]);
        assert_eq!(world.staff().users().unwrap(), ["ana", "cleo"]);
        world.assert_sound();
    }
}

#[test]
fn an_offer_needs_the_exact_text_from_enough_present_members() {
    let world = World::sqlite();
    let (space, mut settings) = (team(&world), SpaceSettings::default());
    settings.approvals = Some(3);
    space.configure(&settings).unwrap();
    let own = world.of("ana").remember(DEPLOY).unwrap().memory.id;
    let offer = member(&world, "ana").share(own, None).unwrap().memory;
    let confirm = |user, text| member(&world, user).confirm(&Confirmation::new(offer.id, text));

    assert_eq!(member(&world, "ana").waiting().unwrap(), []);
    assert_eq!(texts(&member(&world, "ben").waiting().unwrap()), [DEPLOY]);
    assert_eq!(confirm("ana", DEPLOY).unwrap().outcome, Outcome::Pending);
    assert!(matches!(confirm("dev", DEPLOY), Err(Error::NotFound(_))));
    assert!(matches!(confirm("ben", "We deploy on Fridays."), Err(Error::Conflict(_))));
    assert_eq!(confirm("ben", DEPLOY).unwrap().outcome, Outcome::Pending);
    space.remove_member("ben").unwrap();
    assert_eq!(confirm("cleo", DEPLOY).unwrap().outcome, Outcome::Pending);
    assert_eq!(shared(&world, "cleo"), []);

    assert_eq!(world.staff().release(offer.id).unwrap().outcome, Outcome::Stored);
    let session = join(&world, "cleo");
    assert!(session.recall("deploy").unwrap().prompt.contains(r#"space="team""#));
    assert!(!session.is_tainted().unwrap());
    assert_eq!(world.chat("cleo").recall("deploy").unwrap().prompt, "");
}

#[test]
fn changing_the_original_casts_doubt_and_replacing_the_copy_needs_approval() {
    let world = World::sqlite();
    team(&world);
    let (own, old) = approved(&world, DEPLOY);
    let own = world.of("ana").edit(own, "We deploy on Mondays.").unwrap().memory.id;
    assert!(shared(&world, "cleo")[0].possibly_outdated);

    let offer = member(&world, "ana").share(own, None).unwrap().memory;
    assert_eq!(offer.replaces, [old]);
    assert_eq!(texts(&shared(&world, "cleo")), [DEPLOY]);
    member(&world, "cleo").confirm(&Confirmation::of(&offer)).unwrap();
    assert_eq!(texts(&shared(&world, "cleo")), ["We deploy on Mondays."]);
}

#[test]
fn a_conflict_with_ones_own_memory_is_shown_and_changes_neither() {
    let world = World::with(None, |options| options.embedder = Some(embedders::real()));
    team(&world);
    let own = world.of("cleo").remember("We do not deploy on Thursdays.").unwrap().memory;
    let (_, copy) = approved(&world, DEPLOY);

    let found = join(&world, "cleo").recall("when do we deploy").unwrap();
    assert!(!found.memories[0].possibly_outdated);
    assert_eq!(found.shared[0].sharing.as_ref().unwrap().differs_from, [own.id]);
    let block = join(&world, "cleo").context("when do we deploy").unwrap();
    assert!(block.prompt.contains("[space team; the user has said otherwise]"), "{}", block.prompt);
    let conflict = world.of("cleo").conflicts().unwrap().remove(0);
    assert!(world.of("cleo").settle_conflict(conflict.id, Some(own.id)).is_err());
    assert_eq!(world.status(copy), Status::Active);
}

#[test]
fn withdrawing_forgetting_and_erasing_the_user_each_take_the_copy_and_its_echoes() {
    for way in ["withdraw", "forget", "erase"] {
        let world = World::sqlite();
        let space = team(&world);
        let (own, copy) = approved(&world, DEPLOY);
        let reader = join(&world, "cleo");
        reader.recall("deploy").unwrap();
        let echo = reader.read("https://ci.example").note("The deploy was on Thursday.");
        let refused = member(&world, "ben").withdraw(copy, Run::Apply);
        assert!(matches!(refused, Err(Error::Forbidden(_))));

        space.remove_member("ana").unwrap();
        let report = match way {
            "withdraw" => member(&world, "ana").withdraw(copy, Run::Apply),
            "forget" => world.of("ana").forget(&[own], Run::Apply),
            _ => world.of("ana").forget_all(Run::Apply),
        };
        let report = report.unwrap();
        assert!(!format!("{report:?}").contains(&echo.to_string()), "{way} shows cleo's note");
        let gone = report.changes.into_iter().find(|it| it.memory == copy).unwrap();
        assert_eq!((gone.space.as_deref(), gone.to), (Some(TEAM), Status::Erased), "{way}");
        assert_eq!(world.staff().show(copy).unwrap().record.text, "");
        assert_eq!(world.status(echo), Status::Erased, "{way}");
        assert_eq!(world.status(own) == Status::Active, way == "withdraw");
        world.assert_sound();
    }
}

#[test]
fn asking_in_a_chat_to_forget_the_original_withdraws_the_copy() {
    let world = World::with(None, |options| options.embedder = Some(embedders::real()));
    team(&world);
    let (_, copy) = approved(&world, DEPLOY);
    world.chat("ana").observe(&Input::typed("Forget that we deploy on Thursdays.")).unwrap();
    assert_eq!(world.status(copy), Status::Disabled);
    // Ana never comes back, and another's write sweeps her log.
    world.pass_days(8);
    world.say("ben", "I like tea.");
    assert_eq!(world.status(copy), Status::Erased);
}

#[test]
fn a_withdrawal_leaves_a_readers_verified_fact() {
    let world = World::with(None, |it| it.policy.sources.authoritative_tools = vec!["ci".into()]);
    team(&world);
    let (_, copy) = approved(&world, DEPLOY);
    let (reader, said) = (join(&world, "cleo"), "The next deploy is on Thursday.");
    reader.recall("deploy").unwrap();
    reader.observe(&Input::new(Channel::Tool, said).named("ci")).unwrap();
    let fact = reader.propose(&Proposal::new(said).class(Class::VerifiedFact)).unwrap().memory;
    member(&world, "ana").withdraw(copy, Run::Apply).unwrap();
    assert_eq!(world.status(fact.id), Status::Active);
}

#[test]
fn a_deleted_space_comes_back_empty() {
    let world = World::sqlite();
    let space = team(&world);
    approved(&world, DEPLOY);
    super::index(&space, "a.md", "docs", "Refunds are paid within 14 days.");
    let preview = space.delete(Run::Preview).unwrap();
    assert!(preview.changes.iter().all(|touched| touched.text.is_some()));
    assert_eq!(space.delete(Run::Apply).unwrap().changes.len(), 2);
    assert_eq!(world.reviewer(DEFAULT).unwrap().spaces().unwrap(), []);

    assert_eq!(space.configure(&SpaceSettings::default()).unwrap().members, [""; 0]);
    assert_eq!(space.list(&Filter::default()).unwrap().memories, []);
    assert_eq!(space.documents().unwrap(), []);
    for _ in 0..2 {
        world.pass_days(31);
        world.operator().sweep(Run::Apply).unwrap();
    }
    assert_eq!(space.list(&Filter::status(Status::Erased)).unwrap().memories, []);
    world.assert_sound();
}

#[test]
fn tenant_wide_memory_is_shared_with_everyone_and_moves_none_of_their_own() {
    for world in World::each() {
        let ana = world.store.user("default", "ana").unwrap();
        for text in ["I take green tea.", "I take the early train.", "I collect tea cups."] {
            ana.remember(text).unwrap();
        }
        let mut query = memvouch::Query::new("which tea do I take");
        query.limit = Some(2);
        let recall = |user| world.chat(user).recall(query.clone()).unwrap();
        let before = recall("ana");

        for floor in 0..5 {
            world.staff().remember("default", &format!("Take tea on floor {floor}.")).unwrap();
        }

        let after = recall("ana");
        assert_eq!(after.memories, before.memories);
        assert!(after.shared.iter().all(|it| it.lane == memvouch::Lane::Shared));
        assert!(after.prompt.contains("Take tea on floor"));
        assert_eq!((after.shared.len(), &after.shared), (2, &recall("stranger").shared));
        let told = world.staff().shared().context("tea").unwrap();
        assert!(told.prompt.contains("Take tea on floor"));
    }
}
