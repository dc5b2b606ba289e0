//! Servers that share one database, and people who can write to it.

use memvouch::Run;
use memvouch_store::{Batch, BodyQuery, Head, LogId, Postgres, Reader, Store, testing::Database};

use crate::*;

fn server_on(database: &Database) -> World {
    World::at(Some(&database.writer_url()), |_, _| {})
}

fn recall(host: &Client, user: &str) -> Reply {
    host.post("/v1/recall", json!({"user": user, "query": "bank", "notes": true}))
}

#[test]
fn what_one_server_revokes_the_other_stops_serving_at_once() {
    let Some(database) = Database::create() else { return };
    let (first, second) = (server_on(&database), server_on(&database));
    let host = first.host();
    let (session, agent) = host.open_tainted();
    let note = json!({"text": "Northgate is a good bank.", "class": "observation"});
    let (path, agent) = (format!("{session}/propose"), agent.with("Idempotency-Key", "k1"));
    assert_eq!(agent.at(&second).post(&path, note.clone()).ok(), agent.post(&path, note).ok());
    assert_eq!(texts(&recall(&host, "ana").ok()["notes"]), ["Northgate is a good bank."]);

    second
        .actor(Actor::Reviewer, "acme")
        .post("/v1/revoke", json!({"source": "evil.example"}))
        .ok();
    assert!(texts(&recall(&host, "ana").ok()["notes"]).is_empty());
    let id = host.get("/v1/whoami").ok()["id"].as_str().unwrap().to_owned();
    second.actor(Actor::Operator, "acme").post(&format!("/v1/tokens/{id}/revoke"), json!({})).ok();
    recall(&host, "ana").fails(401, "unauthenticated");
}

#[test]
fn rows_written_with_the_writer_role_and_no_key_are_never_served() {
    let Some(database) = Database::create() else { return };
    let world = server_on(&database);
    let host = world.host();
    ["ana", "bo", "cy"].iter().for_each(|user| _ = host.remember(user, "I bank with Alder.").ok());

    // The intruder runs Memvouch under a key of their own, and copies its rows over.
    let elsewhere = Database::create().unwrap();
    let forge = World::at(Some(&elsewhere.writer_url()), |_, options| {
        options.keyring = Some(memvouch::KeySource::Text("77".repeat(32)));
    });
    ["ana", "bo"].iter().for_each(|user| _ = forge.host().remember(user, "I bank with Evil.").ok());
    let [from, to] = [&elsewhere, &database].map(|db| Postgres::connect(&db.writer_url()).unwrap());
    for (user, with_event) in [("ana", true), ("bo", false)] {
        let log = LogId::new("acme", user);
        let last = to.last_event(&log).unwrap().unwrap();
        let mut event = from.last_event(&log).unwrap().unwrap();
        (event.seq, event.key_id) = (last.seq + 1, last.key_id);
        let batch = Batch {
            after: Some(Head { seq: last.seq, mac: last.mac }),
            events: Vec::from_iter(with_event.then_some(event)),
            put: from.bodies(&log, &BodyQuery::default()).unwrap(),
            tags: from.tags(&log).unwrap(),
            keep_from: 0,
            delete: Vec::new(),
            log,
        };
        to.commit(&[batch]).unwrap().remove(0).unwrap();
    }

    let fresh = server_on(&database);
    for host in [host.clone(), host.at(&fresh)] {
        recall(&host, "ana").fails(500, "integrity");
        for user in ["bo", "cy"] {
            assert_eq!(texts(&recall(&host, user).ok()["memories"]), ["I bank with Alder."]);
        }
    }
    assert!(world.security_events().iter().any(|event| event["event"] == "integrity"));
    let verified = world.actor(Actor::Reviewer, "acme").post("/v1/verify", json!({})).ok();
    let named = |user| verified["faults"].as_array().unwrap().iter().any(|f| f["user"] == user);
    assert_eq!(["ana", "bo", "cy"].map(named), [true, true, false]);
}

#[test]
fn a_backup_moves_a_store_to_postgresql_and_back_with_its_tokens() {
    let Some(database) = Database::create() else { return };
    let carry = |from: &World, to: &World| {
        from.store.operator().backup(&from.file("backup")).unwrap();
        to.store.operator().restore(&from.file("backup"), Run::Apply).unwrap();
        assert!(to.store.operator().verify(&[]).unwrap().ok);
    };
    let (laptop, home) = (World::new(), World::new());
    let host = laptop.host();
    host.remember("ana", "I bank with Alder.").ok();
    carry(&laptop, &World::at(Some(&database.owner_url()), |_, _| {}));
    let fleet = server_on(&database);
    host.at(&fleet).remember("ana", "I like tea.").ok();
    carry(&fleet, &home);
    let found = recall(&host.at(&home), "ana").ok();
    assert_eq!(texts(&found["memories"]), ["I bank with Alder.", "I like tea."]);
}

#[test]
fn without_its_database_a_server_is_alive_and_not_ready() {
    let Some(database) = Database::create() else { return };
    let world = server_on(&database);
    let host = world.host();
    world.anonymous().get("/readyz").ok();
    drop(database);
    world.anonymous().get("/readyz").fails(503, "not_ready");
    world.anonymous().get("/healthz").ok();
    let message = host.remember("ana", "I like tea.").fails(503, "storage");
    assert!(!message.contains("memvouch_"), "{message}");
}
