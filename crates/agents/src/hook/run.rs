//! One event being handled.

use memvouch::{Error, Input, Memvouch, Observation, Result, reveal};

use super::{
    event::{Chat, Reply},
    state::State,
    turns::{Locked, Turns},
};
use crate::{
    client::Client,
    conversation::Conversation,
    files::Places,
    memory::{AnySession, Memory},
    setup::Setup,
};

/// How the hook was set up.
pub struct Hook<'a> {
    /// The store.
    pub setup: &'a Setup,
    /// The client in whose settings it stands.
    pub client: Client,
    /// Whether a prompt counts as typed when nothing shows who wrote it.
    pub assume_typed: bool,
    /// The subcommands of `memvouch`, so that a shell command that runs one can be told.
    pub subcommands: fn() -> Vec<String>,
    /// The name of the person's time zone.
    pub timezone: fn() -> Option<String>,
}

pub(super) struct HookRun<'a> {
    pub hook: &'a Hook<'a>,
    pub chat: Chat,
    pub places: Places,
    pub state: State,
    pub reply: Reply,
    /// Why memory could not be used, in words for the person.
    pub outage: Option<String>,
    memory: Option<Memory>,
}

impl<'a> HookRun<'a> {
    pub fn new(hook: &'a Hook<'a>, chat: Chat) -> Result<Self> {
        let (places, state) = (Places::around(&chat.project)?, State::of(hook.setup)?);
        Ok(Self { hook, chat, places, state, reply: Reply::default(), outage: None, memory: None })
    }

    /// The same hook, for another session.
    pub fn beside(&self, chat: Chat) -> Result<Self> {
        Ok(Self { memory: self.memory.clone(), ..Self::new(self.hook, chat)? })
    }

    pub fn conversation(&self) -> Conversation {
        Conversation {
            id: self.chat.name(),
            agent: self.chat.client.name().to_owned(),
            project: Some(self.places.project_id()),
            watched: self.state.is_clean(&self.chat),
        }
    }

    fn memory(&mut self) -> Result<Memory> {
        let memory = self.memory.take().map_or_else(|| Memory::open(self.hook.setup), Ok)?;
        Ok(self.memory.insert(memory).clone())
    }

    /// The store on this machine, whose key protects what the hooks keep, even if a server has
    /// the memory.
    pub fn keys(&mut self) -> Result<Memvouch> {
        match self.hook.setup.server.is_none().then(|| self.memory()).transpose()? {
            Some(Memory::Here(engine, _)) => Ok(engine),
            _ => self.hook.setup.open(),
        }
    }

    /// Does `work`, or gives nothing if the server or the model is out of reach. Going without
    /// memory is safe, so that stops nobody's work.
    pub fn with_memory<T>(&mut self, work: impl FnOnce(&Memory) -> Result<T>) -> Result<Option<T>> {
        let is_served = self.hook.setup.server.is_some();
        match self.memory().and_then(|memory| work(&memory)) {
            Err(error @ Error::Invalid(_)) => Err(error),
            Err(error) if is_served || matches!(error, Error::Model(_)) => {
                let (cause, doctor) =
                    (reveal(&error.to_string()), self.hook.setup.command("doctor"));
                self.outage = Some(format!(
                    "Memvouch is going on without memory ({cause}). Your files are still guarded, \
                     and what you type is kept for later. See `{doctor}`."
                ));
                Ok(None)
            }
            done => done.map(Some),
        }
    }

    pub fn with_session<T>(
        &mut self,
        work: impl FnOnce(&AnySession) -> Result<T>,
    ) -> Result<Option<T>> {
        let conversation = self.conversation();
        self.with_memory(|memory| work(&memory.session(&conversation)?))
    }

    /// Logs an input. One that is untrusted taints the session even if it cannot be logged.
    pub fn observe(&mut self, input: &Input) -> Result<Option<Observation>> {
        let conversation = self.conversation();
        let unlogged = input.channel.is_untrusted().then(|| self.state.unlogged(&self.chat));
        let unlogged = unlogged.transpose()?;
        let observed = self.with_memory(|memory| memory.session(&conversation)?.observe(input))?;
        match (&observed, unlogged) {
            (Some(seen), _) if seen.sources.iter().any(|source| source.untrusted) => {
                self.state.unmark(&self.chat)?;
            }
            (Some(_), Some(unlogged)) => unlogged.logged(),
            _ => {}
        }
        Ok(observed)
    }

    /// Does `work` on the session's turns, and keeps what it changed even if it fails.
    pub fn with_turns<T>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut Turns) -> Result<T>,
    ) -> Result<T> {
        let mut locked = Locked::open(&self.state.turns(&self.chat), self.keys()?)?;
        locked.turns.chat = self.chat.clone();
        let done = work(self, &mut locked.turns);
        locked.save().and(done)
    }
}
