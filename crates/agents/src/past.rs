//! The prompts that a person typed before the hooks were there, as a first memory.

use std::collections::HashMap;

use memvouch::{Outcome, Reason, Result, Status};
use serde::Serialize;
use serde_json::json;

use crate::{
    client::Client,
    composer::{self, Entry},
    conversation::Conversation,
    files::Places,
    hook::State,
    memory::Memory,
    setup::Setup,
};

const PROMPTS_MAX: usize = 5_000;

/// The newest prompts in a client's own history, found and not yet read.
pub struct Past {
    client: Client,
    prompts: Vec<Entry>,
}

/// What came of them.
#[derive(Default, Serialize)]
#[non_exhaustive]
pub struct Harvest {
    /// How many prompts were read.
    pub prompts: usize,
    /// How many memories they gave, some of which later ones may have replaced.
    pub remembered: usize,
    /// How many records wait for review.
    pub waiting: usize,
}

impl Past {
    /// Leaves out what the hooks have judged already, and what may hold an unmarked paste.
    pub fn find(setup: &Setup, client: Client, places: &Places) -> Result<Self> {
        let since = State::of(setup)?.runs(client).map(|runs| runs.first);
        let mut prompts = composer::past(client, places);
        prompts.retain(|entry| {
            since.is_none_or(|since| entry.at() < since)
                && (client.marks_pastes() || composer::is_short(&entry.text))
        });
        prompts.drain(..prompts.len().saturating_sub(PROMPTS_MAX));
        Ok(Self { client, prompts })
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.prompts.len()
    }

    /// Takes them in, each under its own date. Reading them again adds nothing.
    pub fn read(self, setup: &Setup) -> Result<Harvest> {
        let (mut chats, mut places) = (Vec::<Vec<&Entry>>::new(), HashMap::new());
        for entry in &self.prompts {
            let place = *places.entry((&entry.session, &entry.project)).or_insert(chats.len());
            chats.resize(chats.len().max(place + 1), Vec::new());
            chats[place].push(entry);
        }
        let memory = Memory::open(setup)?;
        let mut harvest = Harvest { prompts: self.count(), ..Harvest::default() };
        for chat in chats {
            let project = chat[0].project.as_deref().map(Places::around).transpose()?;
            let conversation = Conversation {
                id: format!("{} past {}", self.client.name(), chat[0].at()),
                agent: self.client.name().to_owned(),
                project: project.map(|places| places.project_id()),
                watched: true,
            };
            let message = |entry: &&Entry| json!({ "role": "user", "content": entry.own_words(), "timestamp": entry.at() });
            let messages = chat.iter().map(message).collect();
            for decision in memory.ingest(&conversation, &messages)?.decisions {
                if !decision.reasons.contains(&Reason::Duplicate) {
                    harvest.remembered += usize::from(decision.memory.status == Status::Active);
                    harvest.waiting += usize::from(decision.outcome == Outcome::Pending);
                }
            }
        }
        Ok(harvest)
    }
}
