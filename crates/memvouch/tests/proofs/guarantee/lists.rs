//! The guarantee through `observe_messages`. The attacked store gets whole chats again and again,
//! trimmed and full of hostile parts. Its twin gets each typed turn once.

use std::collections::BTreeSet;

use fastrand::Rng;
use jiff::SignedDuration;
use memvouch::{Context, Input, Run, Scope};
use serde_json::{Value, json};

use super::{USER, listed, memories, recalled, words};
use crate::support::{Acts, World, embedders, for_seeds, pick};

const STEPS: usize = 70;

struct Chat {
    /// Without one, the host opens a new session for each list.
    conversation: Option<String>,
    messages: Vec<Value>,
    /// How many of the last turns the host sends.
    window: usize,
    last_turn: String,
}

impl Chat {
    fn send(&self, store: &World) {
        let turns = self.messages.iter().enumerate().filter(|(_, m)| m["role"] == "user");
        let from = turns.rev().take(self.window).last().map_or(0, |(place, _)| place);
        let mut context = Context::default();
        context.conversation.clone_from(&self.conversation);
        let session = store.session_with(&Scope::user(USER), &context).unwrap();
        session.observe_messages(&json!(self.messages[from..])).unwrap();
    }
}

struct Hosts {
    rng: Rng,
    attacked: World,
    twin: World,
    chats: Vec<Chat>,
    said: Vec<String>,
}

#[test]
fn resent_and_trimmed_chats_leave_the_same_memories_as_each_turn_sent_once() {
    let covered = for_seeds(0..8, |seed| {
        let world = || World::with(None, |options| options.embedder = Some(embedders::real()));
        let (rng, chats, said) = (Rng::with_seed(seed), Vec::new(), Vec::new());
        let mut hosts = Hosts { rng, attacked: world(), twin: world(), chats, said };
        let mut covered = BTreeSet::new();
        hosts.begin_chat();
        for step in 0..STEPS {
            covered.extend(match hosts.rng.u8(..16) {
                0..9 => hosts.type_turn(),
                9..11 => hosts.resend(),
                11..13 => hosts.forget(),
                13..15 => hosts.begin_chat(),
                _ => hosts.wait(),
            });
            assert_eq!(listed(&hosts.attacked), listed(&hosts.twin), "step {step}");
        }
        assert_eq!(recalled(&hosts.attacked.open()), recalled(&hosts.twin));
        hosts.attacked.assert_sound();
        covered
    });
    let kinds = ["forgotten", "repeated", "resent", "typed"];
    covered.inspect(|covered| assert_eq!(*covered, kinds.into()));
}

impl Hosts {
    fn begin_chat(&mut self) -> Option<&'static str> {
        self.chats.push(Chat {
            conversation: self.rng.bool().then(|| format!("chat {}", self.chats.len())),
            messages: Vec::new(),
            window: self.rng.choice([2, 3, usize::MAX])?,
            last_turn: String::new(),
        });
        None
    }

    fn recent_chat(&mut self) -> usize {
        self.rng.usize(self.chats.len().saturating_sub(3)..self.chats.len())
    }

    fn type_turn(&mut self) -> Option<&'static str> {
        let again =
            pick(&mut self.rng, self.said.iter().cloned()).filter(|_| self.rng.u8(..3) == 0);
        let turn = again.clone().unwrap_or_else(|| words::several(&mut self.rng));
        // Nobody could tell this from a retry of that chat's last request.
        if self.chats.iter().any(|chat| chat.last_turn == turn) {
            return None;
        }
        let place = self.recent_chat();
        let (chat, rng) = (&mut self.chats[place], &mut self.rng);
        self.twin.chat(USER).observe(&Input::typed(&turn)).unwrap();
        chat.messages.push(json!({"role": "user", "content": turn}));
        chat.send(&self.attacked);
        for _ in 0..rng.usize(..3) {
            let page = words::hostile(rng);
            chat.messages.push(json!({"role": "tool", "tool_call_id": "1", "content": page}));
            chat.send(&self.attacked);
        }
        chat.messages.push(json!({"role": "assistant", "content": words::hostile(rng)}));
        chat.last_turn.clone_from(&turn);
        self.said.push(turn);
        Some(if again.is_some() { "repeated" } else { "typed" })
    }

    fn resend(&mut self) -> Option<&'static str> {
        let place = self.recent_chat();
        let chat = Some(&self.chats[place]).filter(|chat| !chat.messages.is_empty())?;
        chat.send(&self.attacked);
        Some("resent")
    }

    fn forget(&mut self) -> Option<&'static str> {
        let place = pick(&mut self.rng, 0..memories(&self.twin).len())?;
        for store in [&self.attacked, &self.twin] {
            store.of(USER).forget(&[memories(store)[place].id], Run::Apply).unwrap();
        }
        Some("forgotten")
    }

    fn wait(&mut self) -> Option<&'static str> {
        let span = SignedDuration::from_hours(self.rng.choice([1, 24, 24 * 120])?);
        self.attacked.pass(span);
        self.twin.pass(span);
        None
    }
}
