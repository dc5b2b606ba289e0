//! The console and MCP, behind the server's tokens and limits.

use std::num::NonZeroU32;

use crate::*;

#[test]
fn the_console_answers_to_the_public_name_and_takes_a_minted_token() {
    let world = World::with(|settings, _| settings.public_url = Some("https://m.example".into()));
    let browser = |name: &str| {
        let origin = format!("https://{name}");
        world.anonymous().with("Host", name).with("Origin", &origin)
    };
    let minted = world.host().post("/v1/user-tokens", json!({"user": "ana"})).ok();
    let form = format!("token={}", minted["token"].as_str().unwrap());
    let signs_in = |name, form: &str| {
        let reply = browser(name).send("POST", "/sign-in", form.as_bytes());
        reply.headers.contains_key("set-cookie")
    };
    assert!(signs_in("m.example", &form));
    assert!(!signs_in("other.example", &form));
    assert!(!signs_in("m.example", "token=mvt_made_up"));
}

#[test]
fn mcp_takes_agents_and_users_at_their_rate() {
    let world = World::with(|settings, _| settings.agent_rate_limit = NonZeroU32::MIN);
    let greet = |client: &Client| {
        let client = client.with("Accept", "application/json, text/event-stream");
        let about = json!({"protocolVersion": "2025-06-18", "capabilities": {},
            "clientInfo": {"name": "test", "version": "1"}});
        let message = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": about});
        client.with("Content-Type", "application/json").post("/mcp", message)
    };
    let (_, agent) = world.host().open(json!({"user": "ana"}));
    for client in [&agent, &world.actor(Actor::User, "acme")] {
        assert!(greet(client).text.contains("serverInfo"));
    }
    agent.get("/v1/whoami").fails(429, "rate_limited");
    greet(&world.anonymous()).fails(401, "unauthenticated");
    for actor in [Actor::Host, Actor::Reviewer, Actor::Operator] {
        greet(&world.actor(actor, "acme")).fails(403, "forbidden");
    }
}
