//! One client: it retries as the manual says, and keeps a ledger of what it was promised.

use std::{
    sync::atomic::Ordering::Relaxed,
    thread,
    time::{Duration, Instant},
};

use memvouch::Status;

use super::{Fleet, TENANTS, Tenant, USERS};
use crate::*;

const PATIENCE: Duration = Duration::from_secs(300);

/// A record that a server acknowledged.
#[derive(Debug)]
pub struct Write {
    pub tenant: String,
    pub user: &'static str,
    pub id: String,
    pub text: String,
    /// For a memory, where it must stand.
    pub status: Option<Status>,
}

#[derive(Default)]
pub struct Ledger {
    pub writes: Vec<Write>,
    /// Writes that were carried out, and whose reply a forget erased before the retry came.
    pub replies_erased: usize,
}

pub struct Client<'a> {
    fleet: &'a Fleet,
    number: u64,
    sent: u64,
    random: fastrand::Rng,
    http: ureq::Agent,
    ledger: Ledger,
}

impl<'a> Client<'a> {
    pub fn new(fleet: &'a Fleet, number: u64, seed: u64) -> Self {
        let random = fastrand::Rng::with_seed(seed << 32 | number);
        Self { fleet, number, sent: 0, random, http: http(), ledger: Ledger::default() }
    }

    pub fn run(mut self) -> Ledger {
        while self.fleet.answered.load(Relaxed) < self.fleet.requests {
            self.converse();
        }
        self.ledger
    }

    fn converse(&mut self) {
        let place = self.random.usize(..TENANTS);
        let (tenant, user) = (&self.fleet.tenants[place], USERS[self.random.usize(..USERS.len())]);
        let stranger = &self.fleet.tenants[(place + 1) % TENANTS];
        let opened = self.succeed(tenant, &tenant.host, "/v1/sessions", json!({"user": user}));
        let session = format!("/v1/sessions/{}", opened["id"].as_str().unwrap());
        let agent = opened["agent_token"].as_str().unwrap();
        let at = |route| format!("{session}/{route}");

        let text = format!("Remember that my {} is at {}.", self.new_word(), tenant.name);
        let typed = json!({"channel": "typed", "text": text});
        let memory = self.write(tenant, user, &tenant.host, &at("observe"), typed);
        let mut status = Status::Active;
        for _ in 0..self.random.usize(2..8) {
            let id = memory.map(|place| self.ledger.writes[place].id.clone());
            match (self.random.u8(..20), id) {
                (0..5, _) => {
                    let text = format!("The {} was seen at {}.", self.new_word(), tenant.name);
                    let note = json!({"text": text, "class": "observation"});
                    self.write(tenant, user, agent, &at("propose"), note);
                }
                (5..7, _) => {
                    let call = json!({"tool": "pay", "risk": "high_impact", "arguments": [1]});
                    self.send(tenant, &tenant.host, &at("check"), call);
                }
                (7..10, Some(id)) => {
                    let path = format!("/v1/memories/{id}");
                    assert_eq!(self.send(stranger, &stranger.host, &path, Value::Null).0, 404);
                    let shown = self.succeed(tenant, &tenant.host, &path, Value::Null);
                    assert_eq!(shown["status"], status.as_str());
                }
                (10, _) => {
                    let query = json!({"query": "where"});
                    assert_eq!(self.send(stranger, &stranger.host, &at("recall"), query).0, 404);
                }
                (11, Some(id)) if status == Status::Active => {
                    self.succeed(tenant, &tenant.reviewer, "/v1/revoke", json!({"memory": id}));
                    status = Status::Disabled;
                }
                (12, Some(id)) if status == Status::Active => {
                    let forget = json!({"user": user, "memories": [id]});
                    self.succeed(tenant, &tenant.host, "/v1/forget", forget);
                    status = Status::Erased;
                }
                (_, id) => {
                    let query = json!({"query": text, "limit": 5});
                    let found = self.succeed(tenant, agent, &at("recall"), query);
                    let memories = found["memories"].as_array().unwrap();
                    assert!(memories.iter().all(|memory| memory["user"] == user));
                    // Whichever server answers has seen the write, and the revoke or forget.
                    let served = id.map(|id| memories.iter().any(|memory| memory["id"] == id));
                    assert!(served.is_none_or(|served| served == (status == Status::Active)));
                }
            }
        }
        memory.into_iter().for_each(|place| self.ledger.writes[place].status = Some(status));
    }

    /// A word that no other request has.
    fn new_word(&mut self) -> String {
        let digits = format!("{:02}{}", self.number, self.sent);
        digits.bytes().flat_map(|digit| [char::from(digit - b'0' + b'b'), 'a']).collect()
    }

    /// Writes one record, and gives its place in the ledger.
    fn write(
        &mut self,
        tenant: &Tenant,
        user: &'static str,
        token: &str,
        path: &str,
        body: Value,
    ) -> Option<usize> {
        let (status, reply) = self.send(tenant, token, path, body);
        if status == 409 {
            self.ledger.replies_erased += 1;
            return None;
        }
        assert_eq!(status, 200, "{path}: {reply}");
        let record = reply.get("memory").unwrap_or(&reply["decisions"][0]["memory"]);
        let [id, text] = ["id", "text"].map(|field| record[field].as_str().unwrap().to_owned());
        self.ledger.writes.push(Write {
            tenant: tenant.name.clone(),
            user,
            id,
            text,
            status: None,
        });
        Some(self.ledger.writes.len() - 1)
    }

    fn succeed(&mut self, tenant: &Tenant, token: &str, path: &str, body: Value) -> Value {
        let (status, reply) = self.send(tenant, token, path, body);
        assert_eq!(status, 200, "{path}: {reply}");
        reply
    }

    /// Tries either server, under one idempotency key, until one gives a final answer.
    fn send(&mut self, tenant: &Tenant, token: &str, path: &str, body: Value) -> (u16, Value) {
        self.sent += 1;
        let (fleet, deadline) = (self.fleet, Instant::now() + PATIENCE);
        let key = format!("{} {}", self.number, self.sent);
        let body = (!body.is_null()).then_some((&body, &*key));
        loop {
            let url = format!("{}{path}", fleet.urls[fastrand::usize(..2)].read().unwrap());
            match request(&self.http, &url, token, body) {
                Err(_) => _ = fleet.cut_off.fetch_add(1, Relaxed),
                Ok((503, _)) => _ = fleet.unavailable.fetch_add(1, Relaxed),
                Ok((429, _)) => {}
                // Now and then, act as if a good reply was lost on the way.
                Ok((200, _)) if fastrand::u8(..20) == 0 => continue,
                Ok((status, reply)) => {
                    let said = reply.to_string();
                    let own = said.matches(&tenant.name).count();
                    assert!(status < 500 && said.matches("tenant-").count() == own, "{said}");
                    fleet.answered.fetch_add(1, Relaxed);
                    return (status, reply);
                }
            }
            assert!(Instant::now() < deadline, "no server answered {path}");
            thread::sleep(Duration::from_millis(50));
        }
    }
}
