//! Issuing tokens, and how they end.

use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering},
};

use memvouch::Timestamp;

use crate::*;

fn works(client: &Client) -> bool {
    let reply = client.get("/v1/whoami");
    assert!([200, 401].contains(&reply.status), "{}", reply.text);
    reply.status == 200
}

#[test]
fn tokens_expire() {
    let seconds = Arc::new(AtomicI64::new(0));
    let clock = Arc::clone(&seconds);
    let world = World::with(|_, options| {
        options.clock = Arc::new(move || {
            Timestamp::from_second(1_800_000_000 + clock.load(Ordering::SeqCst)).unwrap()
        });
    });
    let operator = world.actor(Actor::Operator, "acme");
    let issue = |seconds: i64| {
        let end = Timestamp::from_second(1_800_000_000 + seconds).unwrap();
        operator.post("/v1/tokens", json!({"actor": "host", "expires_at": end}))
    };
    issue(0).fails(422, "invalid_input");
    let host = world.client(issue(1_000).ok()["token"].as_str().unwrap());
    let (_, agent) = host.open(json!({"user": "ana", "token_seconds": 60}));
    let mint = |seconds| host.post("/v1/user-tokens", json!({"user": "ana", "seconds": seconds}));
    mint(json!(86_401)).fails(422, "invalid_input");
    let user = world.client(mint(Value::Null).ok()["token"].as_str().unwrap());

    let working = [59, 60, 900, 1_000].map(|now| {
        seconds.store(now, Ordering::SeqCst);
        [&agent, &user, &host].map(works).into_iter().filter(|works| *works).count()
    });
    assert_eq!(working, [3, 2, 1, 0]);
}

#[test]
fn revoking_a_host_ends_the_tokens_that_it_minted() {
    let world = World::with(|settings, _| settings.public_url = Some("https://m.example/".into()));
    let (host, operator) = (world.host(), world.actor(Actor::Operator, "acme"));
    let (_, agent) = host.open(json!({"user": "ana"}));
    let minted = host.post("/v1/user-tokens", json!({"user": "ana"})).ok();
    let token = minted["token"].as_str().unwrap();
    assert_eq!(minted["sign_in"], format!("https://m.example/sign-in#token={token}"));
    let user = world.client(token);
    assert_eq!(user.get("/v1/whoami").ok()["user"], "ana");

    let id = host.get("/v1/whoami").ok()["id"].as_str().unwrap().to_owned();
    operator.post(&format!("/v1/tokens/{id}/revoke"), json!({})).ok();
    assert_eq!([&host, &agent, &user, &operator].map(works), [false, false, false, true]);
    let listed = operator.get("/v1/tokens");
    assert_eq!(listed.ok()["items"][0]["revoked"], true);
    assert!(!listed.text.contains("mvt_"));
}

#[test]
fn a_token_is_stored_only_as_a_hash_and_works_only_whole_and_at_home() {
    let world = World::new();
    let header = world.host().headers.remove(0).1;
    let token = header.trim_start_matches("Bearer ");
    let mut searched = 0;
    for file in std::fs::read_dir(world.file("store")).unwrap() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains(&token[40..80]));
        searched += bytes.len();
    }
    assert!(searched > 0);

    assert!(works(&world.anonymous().with("authorization", &format!("bearer  {token}"))));
    assert!(!works(&world.anonymous().with("authorization", &format!("Basic {token}"))));
    assert!(!works(&world.client(&token[..token.len() - 4])));
    // Even with the same keyring.
    assert!(!works(&World::new().client(token)));
}
