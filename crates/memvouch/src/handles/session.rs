//! What a host does around one model context.

use memvouch_core::{
    Channel, SessionId, Status,
    action::Clearance,
    event::{Act, Cause},
    ledger::SessionAt,
    messages,
};
use memvouch_journal::{Depth, Log, tags::Finder};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{
    detect::entailment::opposed_in,
    engine::Engine,
    error::{Error, Result},
    jobs::{
        isolated::summarise::{Summary, summarise},
        upkeep::{honour, upkeep},
    },
    reach::{check_member, space_read, spaces_read},
    read::{
        actions::{ToolCall, check_call, log_call},
        context::context,
        notes::{NoteQuery, read_notes},
        query::{Block, ContextQuery, Query, Recall},
        recall::recall,
    },
    record::{Decision, Observation, Record},
    records::{rivals::keyed_notes, tx::Tx},
    scope::{Scope, check_id, user_log},
    write::{
        choices::is_shut,
        decided::{Taken, dressed, observation},
        observe::{Input, Turn},
        proposal::Proposal,
        propose::{Proposed, Vetting, propose},
        sessions::{Context, open_for_host},
        settle::{Confirmation, confirm},
        share::{confirm_shared, pass_on},
        transcript::{Reading, take_in},
        turn::observe,
    },
};

/// One model context. The host holds this; the agent may only propose, and recall.
#[derive(Clone)]
pub struct Session {
    engine: Engine,
    log: Log,
    id: SessionId,
    speaker: Option<String>,
}

impl Session {
    pub(crate) fn open(engine: &Engine, scope: &Scope, context: &Context) -> Result<Self> {
        check_member(engine, &scope.log()?, &context.spaces)?;
        let (log, id) = (scope.log()?, open_for_host(engine, scope, context)?);

        Ok(Self { engine: engine.without_retry(), log, id, speaker: context.speaker.clone() })
    }

    pub(crate) fn resume(
        engine: &Engine,
        tenant: &str,
        user: Option<&str>,
        id: SessionId,
    ) -> Result<Self> {
        check_id("tenant", tenant)?;
        let log = match user {
            Some(user) => Some(user_log(tenant, user)?),
            None => engine.logs_with(tenant, Finder::Session(id))?.pop(),
        };
        let log =
            log.filter(|log| log.user().is_some()).ok_or_else(|| Error::missing("session", id))?;
        Ok(Self { engine: engine.clone(), log, id, speaker: None })
    }

    /// Its id.
    pub fn id(&self) -> SessionId {
        self.id
    }

    /// Its user.
    pub fn user(&self) -> &str {
        self.log.user().unwrap_or_default()
    }

    /// The same session, with the user's `name` in a group chat. See [`Context::speaker`].
    #[must_use]
    pub fn with_speaker(self, speaker: impl Into<String>) -> Self {
        Self { speaker: Some(speaker.into()), ..self }
    }

    fn write<T: Serialize + DeserializeOwned>(
        &self,
        depth: Depth,
        mut operation: impl FnMut(&mut Tx, SessionAt) -> Result<T>,
    ) -> Result<T> {
        let entered = |tx: &mut Tx| tx.enter(self.id).and_then(|session| operation(tx, session));
        let done = self.engine.write_once_at(&self.log, depth, entered);
        done.inspect(|_| upkeep(&self.engine, &self.log))
    }

    /// Never from a kept reply: what that held may have been revoked since.
    fn read<T>(&self, mut operation: impl FnMut(&mut Tx, SessionAt) -> Result<T>) -> Result<T> {
        let entered = |tx: &mut Tx| tx.enter(self.id).and_then(|session| operation(tx, session));
        self.engine.write(&self.log, entered).inspect(|_| upkeep(&self.engine, &self.log))
    }

    /// Whether it has observed an untrusted source or recalled a note.
    pub fn is_tainted(&self) -> Result<bool> {
        self.engine
            .logs
            .read(&self.log, Depth::End, |tx| tx.enter(self.id).map(|s| tx[s].is_tainted()))
    }

    /// Takes in one input before the model reads it, and captures from a typed turn.
    pub fn observe(&self, input: &Input) -> Result<Observation> {
        let input = input.attributed(self.speaker.as_deref().unwrap_or(self.user()));
        // Anything else decides nothing, so what the user has on record is not read.
        let depth = if input.channel == Channel::Typed { Depth::Records } else { Depth::End };
        let observed = self.write(depth, |tx, session| {
            let mut taken = Taken::default();
            observe(&self.engine, tx, session, &input, Turn::Now, &mut taken)?;
            observation(&self.engine, tx, taken)
        })?;
        honour(&self.engine, &self.log, &observed).map(|()| observed)
    }

    /// Labels and takes in every part of a message list. Call it again as the list grows or is
    /// trimmed, in this session or a new one: what was sent before is recognised and skipped.
    pub fn observe_messages(&self, messages: &Value) -> Result<Observation> {
        self.take_in(messages, Reading::Growing)
    }

    /// Like [`Session::observe_messages`], for a host that sees each turn as it is typed. Only that
    /// turn is captured, and an earlier one that this user was not seen to type is untrusted.
    pub fn observe_live(&self, messages: &Value) -> Result<Observation> {
        self.take_in(messages, Reading::Live)
    }

    fn take_in(&self, list: &Value, reading: Reading) -> Result<Observation> {
        let mut parts = messages::parts(list)?;
        messages::attribute(&mut parts, self.user(), self.speaker.as_deref())?;
        let observed = self.write(Depth::Records, |tx, session| {
            take_in(&self.engine, tx, session, &parts, reading)
        })?;
        honour(&self.engine, &self.log, &observed).map(|()| observed)
    }

    /// Runs the agent's proposal through the gate. Tell the agent only [`crate::tool::reply`].
    pub fn propose(&self, proposal: &Proposal) -> Result<Decision> {
        self.propose_for(proposal, Proposed::for_host)
    }

    pub(crate) fn propose_for(
        &self,
        proposal: &Proposal,
        tell: fn(Proposed, &mut Tx) -> Result<Decision>,
    ) -> Result<Decision> {
        let space = proposal.space.as_ref().map(|name| {
            self.engine.logs.read(&self.log, Depth::End, |tx| {
                tx.enter(self.id).and_then(|at| space_read(&self.engine, tx, at, name))
            })
        });
        let space = space.transpose()?;
        let opposed = opposed_in(&self.engine, &self.log, self.id, &proposal.text)?;
        let vetting = Vetting { live: true, opposed, ..Vetting::default() };
        let decision = self.write(Depth::Records, |tx, session| {
            tell(propose(&self.engine, tx, session, proposal, &vetting)?, tx)
        })?;
        let (id, class) = (decision.memory.id, proposal.class.unwrap_or_default());
        space.map_or(Ok(()), |space| pass_on(&self.engine, &self.log, &space, id, class))?;
        Ok(decision)
    }

    /// Relays the user's confirmation of a pending record, their own or one of the session's spaces.
    /// Never call this on the agent's word, nor for a "yes" in the chat.
    pub fn confirm(&self, confirmation: &Confirmation) -> Result<Decision> {
        let spaces = self.engine.logs.read(&self.log, Depth::End, |tx| {
            tx.enter(self.id).and_then(|at| spaces_read(&self.engine, tx, at))
        })?;
        for (space, _) in spaces {
            if self.engine.read(&space, |tx| Ok(tx.records.find(confirmation.memory).is_some()))? {
                return self
                    .engine
                    .write_once(&space, |tx| confirm_shared(tx, self.user(), confirmation));
            }
        }
        self.write(Depth::Records, |tx, session| {
            let record = tx.find(confirmation.memory, Some(&tx.session_role(session)))?;
            let decided = confirm(tx, record, &confirmation.text, confirmation.digest)?;
            dressed(tx, decided)
        })
    }

    /// What to tell the model before it answers: the user's profile, then the memories and past
    /// turns that bear on the query, within a budget of tokens.
    pub fn context(&self, query: impl Into<ContextQuery>) -> Result<Block> {
        let query = query.into();
        self.read(|tx, session| context(&self.engine, tx, session, &query))
    }

    /// Finds the scope's memories for a query, and its past turns and notes if asked.
    pub fn recall(&self, query: impl Into<Query>) -> Result<Recall> {
        let query = query.into();
        self.read(|tx, session| recall(&self.engine, tx, session, &query))
    }

    /// Reads active keyed notes. If it returns any, the session is tainted.
    pub fn read_notes(&self, wanted: &NoteQuery) -> Result<Vec<Record>> {
        self.read(|tx, session| read_notes(&self.engine, tx, session, wanted))
    }

    /// Retires the note with this key, and says whether there was one. Its text stays until the
    /// user forgets it, or its retention ends.
    pub fn drop_note(&self, key: &str) -> Result<bool> {
        self.write(Depth::Records, |tx, session| {
            let mut found = keyed_notes(tx, session, Some(key))?;
            found.retain(|_| !is_shut(tx, session));
            found
                .iter()
                .try_for_each(|note| tx.set_status(*note, Status::Superseded, Cause::Dropped))?;
            Ok(!found.is_empty())
        })
    }

    /// Has the policy's summariser read a document, and nothing else. The session observes both
    /// the document and the summary, and so is tainted. If the call fails, nothing changes.
    pub fn summarise(&self, document: &Input) -> Result<Summary> {
        summarise(&self.engine, &self.log, self.id, document)
    }

    /// Says whether a tool call needs a person's approval, given what the session has taken in.
    pub fn check(&self, call: &ToolCall) -> Result<Clearance> {
        self.write(Depth::End, |tx, session| check_call(tx, session, call))
    }

    /// Reports that a call to this tool was denied.
    pub fn deny(&self, tool: &str) -> Result<()> {
        let call = ToolCall { tool: tool.to_owned(), ..ToolCall::default() };
        let deny =
            |tx: &mut Tx, session| log_call(tx, session, Act::Denial, &call, None).map(|()| true);
        self.write(Depth::End, deny).map(drop)
    }
}
