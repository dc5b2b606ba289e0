//! Size, rate, time and load. A fence on the database holds writes where a test needs them.

use std::{
    io::{Read, Write},
    net::TcpStream,
    num::NonZeroU32,
    thread,
    time::Duration,
};

use memvouch_store::{Sqlite, Store};

use crate::*;

fn database(world: &World) -> Sqlite {
    Sqlite::open(&world.file("store/memvouch.db")).unwrap()
}

/// Sends a request's head and the start of its body, and reads until the server hangs up.
fn begin(world: &World, client: &Client, path: &str, rest: &str) -> String {
    let mut stream = TcpStream::connect(world.address).unwrap();
    let (header, token) = &client.headers[0];
    write!(stream, "POST {path} HTTP/1.1\r\nHost: localhost\r\n{header}: {token}\r\n{rest}")
        .unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    reply
}

#[test]
fn a_body_that_is_too_large_is_refused_unread_and_still_taints() {
    let world = World::new();
    let host = world.host();
    let (session, agent) = host.open(json!({"user": "ana"}));
    let chunked = format!("Transfer-Encoding: chunked\r\n\r\n100001\r\n{}", " ".repeat(0x10_0001));
    for rest in ["Content-Length: 1048577\r\n\r\n", &chunked] {
        let reply = begin(&world, &agent, &format!("{session}/propose"), rest);
        assert!(reply.starts_with("HTTP/1.1 413"), "{reply}");
    }
    assert_eq!(host.get(&session).ok()["tainted"], false);
    let page = vec![b' '; (32 << 20) + 1];
    host.send("POST", &format!("{session}/observe"), &page).fails(413, "too_large");
    assert_eq!(host.get(&session).ok()["tainted"], true);
}

#[test]
fn a_client_that_stalls_is_cut_off() {
    let world = World::with(|settings, _| settings.timeout = Duration::from_secs(2));
    let host = world.host();
    assert_eq!(begin(&world, &host, "/v1/memories", "Content-Len"), "");
    let stalled = "Origin: http://localhost\r\nContent-Length: 9\r\n\r\n{";
    for path in ["/v1/memories", "/sign-in"] {
        let reply = begin(&world, &host, path, stalled);
        assert!(reply.contains("\"timeout\""), "{reply}");
    }
}

#[test]
fn a_write_that_outlasts_the_time_limit_lands_once() {
    let world = World::with(|settings, _| settings.timeout = Duration::from_secs(2));
    let (host, database) = (world.host().with("Idempotency-Key", "k1"), database(&world));
    let fence = database.fence("acme").unwrap();
    let late = host.remember("ana", "I like tea.");
    late.fails(503, "timeout");
    assert_eq!(late.headers["retry-after"], "1");
    drop(fence);
    until(|| host.remember("ana", "I like tea.").status == 200);
    let history = world.store.user("acme", "ana").unwrap().history(None).unwrap();
    assert_eq!(history.len(), 1);
}

#[test]
fn each_token_has_its_own_rate() {
    let world = World::with(|settings, _| settings.agent_rate_limit = NonZeroU32::MIN);
    let host = world.host();
    let [(_, greedy), (_, modest)] = [(); 2].map(|()| host.open(json!({"user": "ana"})));
    greedy.get("/v1/whoami").ok();
    let refused = greedy.get("/v1/whoami");
    refused.fails(429, "rate_limited");
    let wait: u32 = refused.headers["retry-after"].to_str().unwrap().parse().unwrap();
    assert!((1..=60).contains(&wait));
    modest.get("/v1/whoami").ok();
    host.get("/v1/whoami").ok();
}

#[test]
fn a_full_queue_refuses_and_shutdown_drains_it() {
    let mut world = World::with(|settings, _| settings.queue = 2);
    let (host, database) = (world.host(), database(&world));
    let fence = database.fence("acme").unwrap();
    let waiting = ["ana", "bo", "cy"].map(|user| {
        let host = host.clone();
        thread::spawn(move || host.remember(user, "I like tea."))
    });
    until(|| world.metric("memvouch_queue_depth") == Some(2.0));
    let refused = host.remember("di", "I like tea.");
    refused.fails(429, "busy");
    assert_eq!(refused.headers["retry-after"], "1");

    let server = world.stop().unwrap();
    until(|| TcpStream::connect(world.address).is_err());
    assert!(waiting.iter().all(|request| !request.is_finished()), "acknowledged too soon");
    drop(fence);
    waiting.into_iter().for_each(|request| _ = request.join().unwrap().ok());
    server.join().unwrap();
    let kept = ["ana", "bo", "cy", "di"].map(|user| world.stored(user, Status::Active).len());
    assert_eq!(kept, [1, 1, 1, 0]);
}

#[test]
fn a_tenant_that_is_stuck_leaves_workers_for_others() {
    let world = World::with(|settings, _| settings.concurrency = NonZeroU32::new(4).unwrap());
    let (host, other, database) =
        (world.host(), world.actor(Actor::Host, "globex"), database(&world));
    thread::scope(|scope| {
        let _fence = database.fence("acme").unwrap();
        scope.spawn(|| host.remember("ana", "I like tea.").ok());
        scope.spawn(|| host.remember("bo", "I like tea.").ok());
        until(|| world.metric("memvouch_queue_depth") == Some(1.0));
        host.get("/v1/whoami").fails(429, "busy");
        other.get("/v1/memories?user=ana").ok();
    });
    host.get("/v1/whoami").ok();
}
