//! What the person remembered can do with their own records.

use std::ops::Range;

use jiff::Timestamp;
use memvouch_core::{
    ConflictId, Lane, RecordId, Status,
    event::Choices,
    ledger::{Cut, lineage::NOW},
    policy::CaptureMode,
};
use memvouch_journal::{Log, Run};

use super::member::Member;
use crate::{
    detect::{
        conflicts::{Conflict, conflicts_in, settle_conflict},
        entailment::compare,
    },
    engine::Engine,
    error::{Error, Result},
    jobs::{
        isolated::consolidate::{Consolidated, consolidate},
        upkeep::upkeep,
    },
    overview::{
        activity::{Writes, writes_in},
        held::{Groups, Held, Members, Queue},
        page::Page,
        tally::{Tally, expiring, latest_changes, newest_page, restorable, tally_of},
    },
    reach::spaces_of,
    read::{
        context::{assemble, whole_profile},
        query::{Block, ContextQuery, Query},
        recall::search_lane,
        search::Reader,
        turns::{TurnFilter, TurnQuery, Turns, list_turns},
    },
    record::{Decision, Explanation, Listing, Observation, Record, Transition},
    records::{
        content::checked_tags,
        explain::explain,
        list::{Filter, list},
        membership::SpaceInfo,
        tx::Tx,
    },
    recover::{
        forget::{Forgetting, forget, forget_all, forget_turns},
        graph::Trace,
        history::{Diff, diff, differences, export, history},
        receipt::{Receipt, receipts},
        report::Report,
        rollback::rollback,
        snapshot::cut,
        trace::activity,
    },
    scope::{DEFAULT, check_id},
    write::{
        choices::{choices, choose},
        decided::{Decided, conclude, conclude_one},
        facts::state_fact,
        forgetting::reinstate,
        import::confirm_imports,
        rehearse::rehearse,
        roles::widen,
        settle::{Confirmation, confirm, decline, edit, remember},
        store::add_tags,
    },
};

/// One user's records, across roles unless narrowed to one.
#[derive(Clone)]
pub struct User {
    engine: Engine,
    log: Log,
    role: Option<String>,
}

impl User {
    pub(crate) fn new(engine: &Engine, log: Log) -> Self {
        Self { engine: engine.clone(), log, role: None }
    }

    /// The same user, seeing and writing only the records of one role.
    pub fn in_role(self, role: &str) -> Result<Self> {
        check_id("role", role)?;
        Ok(Self { role: Some(role.to_owned()), ..self })
    }

    fn role(&self) -> Option<&str> {
        self.role.as_deref()
    }

    fn read<T>(&self, operation: impl FnMut(&mut Tx) -> Result<T>) -> Result<T> {
        self.engine.read(&self.log, operation)
    }

    /// A search gives a vector to any record that lacks one, and otherwise writes nothing.
    fn search_in<T>(&self, operation: impl FnMut(&mut Tx) -> Result<T>) -> Result<T> {
        self.engine.write(&self.log, operation)
    }

    fn decide(&self, mut how: impl FnMut(&mut Tx) -> Result<Decided>) -> Result<Decision> {
        let decide =
            |tx: &mut Tx| how(tx).and_then(|decided| conclude_one(&self.engine, tx, decided));
        self.engine.write_once(&self.log, decide).inspect(|_| upkeep(&self.engine, &self.log))
    }

    /// What the user has chosen about their memory, in every role.
    pub fn choices(&self) -> Result<Choices> {
        self.read(|tx| Ok(choices(tx)))
    }

    /// Until [`User::resume`], their sessions neither keep nor recall anything of theirs. What was
    /// kept stays, and what they type meanwhile is never captured.
    pub fn pause(&self) -> Result<Choices> {
        self.choose(Some(true), None)
    }

    /// Ends a pause.
    pub fn resume(&self) -> Result<Choices> {
        self.choose(Some(false), None)
    }

    /// Chooses which of their turns are captured. Recall goes on.
    pub fn set_capture(&self, mode: CaptureMode) -> Result<Choices> {
        self.choose(None, Some(mode))
    }

    /// Makes either choice, or both at once.
    pub fn choose(&self, paused: Option<bool>, capture: Option<CaptureMode>) -> Result<Choices> {
        let change = |chosen: &mut Choices| {
            chosen.paused = paused.unwrap_or(chosen.paused);
            chosen.capture = capture.unwrap_or(chosen.capture);
        };
        self.engine.write_once(&self.log, |tx| choose(tx, change))
    }

    /// The spaces of which the user is a member, by name.
    pub fn spaces(&self) -> Result<Vec<SpaceInfo>> {
        spaces_of(&self.engine, self.log.tenant(), Some(self.log.user().unwrap_or_default()))
    }

    /// Acts in a space. If the user is not a member, it looks missing.
    pub fn space(&self, name: &str) -> Result<Member> {
        Member::new(&self.engine, &self.log, self.role(), name)
    }

    /// Lists records, oldest first.
    pub fn list(&self, filter: &Filter) -> Result<Listing> {
        let as_of = filter.as_of.map(|at| cut(&self.engine, &self.log, at)).transpose()?;
        self.read(|tx| list(tx, filter, self.role(), as_of))
    }

    /// The records of a lane that bear on a query, best first, from every project. Like the other
    /// reads of a user in person, it is not logged as a recall, so give it to no model.
    pub fn search(&self, lane: Lane, query: impl Into<Query>) -> Result<Vec<Record>> {
        let query = query.into();
        self.search_in(|tx| search_lane(&self.engine, tx, self.role(), &query, lane))
    }

    /// The user's needs, name and standing orders, in the order that a block gives them room.
    pub fn profile(&self) -> Result<Vec<Record>> {
        self.search_in(|tx| whole_profile(&self.engine, tx, Reader::person(tx, self.role())))
    }

    /// Shows the user what [`crate::Session::context`] would tell a model that read all their spaces.
    pub fn context(&self, query: impl Into<ContextQuery>) -> Result<Block> {
        let query = query.into();
        self.search_in(|tx| {
            let mut reader = Reader::person(tx, self.role());
            reader.sees_user = !choices(tx).paused;
            assemble(&self.engine, tx, reader, &query)
        })
    }

    /// Lists or searches what the user typed in past chats.
    pub fn turns(&self, wanted: &TurnQuery) -> Result<Turns> {
        self.search_in(|tx| list_turns(&self.engine, tx, self.role(), wanted))
    }

    /// Says why a record was kept or held, and where it came from.
    pub fn show(&self, id: RecordId) -> Result<Explanation> {
        self.read(|tx| explain(tx, tx.find(id, self.role())?))
    }

    /// Keeps all of `text` as the user's own request: verified, and for good. The screen still
    /// applies. It reaches every role, unless this handle is narrowed to one.
    pub fn remember(&self, text: &str) -> Result<Decision> {
        self.remember_tagged(text, &[])
    }

    /// Like [`User::remember`], with tags that a recall can filter by.
    pub fn remember_tagged(&self, text: &str, tags: &[String]) -> Result<Decision> {
        self.add(tags, |tx| remember(&self.engine, tx, self.role().unwrap_or(DEFAULT), text))
    }

    /// Keeps a fact on the host's word, not the user's, in place of the last one with this key.
    /// Nothing that the user says retires it, and they can still edit or forget it.
    pub fn remember_keyed(&self, text: &str, key: &str, tags: &[String]) -> Result<Decision> {
        self.add(tags, |tx| state_fact(tx, self.role(), key, text))
    }

    fn add(&self, tags: &[String], how: impl Fn(&mut Tx) -> Result<Decided>) -> Result<Decision> {
        let tags = checked_tags(tags)?;
        self.decide(|tx| {
            let decided = how(tx)?;
            if self.role.is_none() {
                widen(tx, decided.record)?;
            }
            add_tags(tx, decided.record, &tags).map(|()| decided)
        })
    }

    /// Replaces a record with the user's own words. With its own text, this keeps it for good.
    pub fn edit(&self, id: RecordId, text: &str) -> Result<Decision> {
        self.decide(|tx| {
            let old = tx.find(id, self.role())?;
            let decided = edit(&self.engine, tx, old, text)?;
            tx[old].every_role.then(|| widen(tx, decided.record)).transpose().map(|_| decided)
        })
    }

    /// Makes a pending record a verified memory. It works once, and cannot release quarantine.
    pub fn confirm(&self, confirmation: &Confirmation) -> Result<Decision> {
        let Confirmation { memory, text, digest } = confirmation;
        self.decide(|tx| confirm(tx, tx.find(*memory, self.role())?, text, *digest))
    }

    /// Accepts the pending imports in bulk, or `only` these, and gives those that became memories.
    /// One that the screen flagged, or that would replace a memory, still waits. Nobody has read
    /// each, so none is verified, and each lasts a year unless it is a need or has its own expiry.
    pub fn confirm_imports(&self, only: Option<&[RecordId]>) -> Result<Vec<Decision>> {
        self.engine.write_once(&self.log, |tx| {
            confirm_imports(tx, self.role(), only).and_then(|all| conclude(&self.engine, tx, all))
        })
    }

    /// Undoes a replacement, or within seven days a typed request to forget.
    pub fn reinstate(&self, id: RecordId) -> Result<Decision> {
        self.decide(|tx| reinstate(tx, tx.find(id, self.role())?))
    }

    /// What would become of each sentence, if the user typed this in a new chat. Nothing is stored.
    pub fn explain(&self, text: &str) -> Result<Observation> {
        rehearse(&self.engine, &self.log, self.role().unwrap_or(DEFAULT), text)
    }

    /// Turns down a pending record.
    pub fn reject(&self, id: RecordId) -> Result<Decision> {
        self.decide(|tx| decline(tx, tx.find(id, self.role())?, &[Status::Pending]))
    }

    /// The unsettled conflicts among the user's active and held records, newest first. If the
    /// policy has an entailment model, this first waits for it to catch up.
    pub fn conflicts(&self) -> Result<Vec<Conflict>> {
        while compare(&self.engine, &self.log)?.is_some() {}
        self.read(|tx| conflicts_in(&self.engine, tx, self.role()))
    }

    /// How many conflicts are unsettled, without waiting for a model.
    pub fn conflict_count(&self) -> Result<usize> {
        self.read(|tx| Ok(conflicts_in(&self.engine, tx, self.role())?.len()))
    }

    /// Settles a conflict. The record to `keep` supersedes the other; with none, both stay.
    pub fn settle_conflict(&self, id: ConflictId, keep: Option<RecordId>) -> Result<Conflict> {
        self.engine.write_once(&self.log, |tx| {
            let found =
                conflicts_in(&self.engine, tx, self.role())?.into_iter().find(|c| c.id == id);
            settle_conflict(
                tx,
                found.ok_or_else(|| Error::missing("unsettled conflict", id))?,
                keep,
            )
        })
    }

    /// Merges the user's old notes into summaries, with the policy's consolidator. Each summary
    /// descends from its notes, and has their lowest trust and their earliest expiry.
    pub fn consolidate(&self) -> Result<Consolidated> {
        consolidate(&self.engine, &self.log, self.role())
    }

    /// Erases these records, their earlier versions, and the proposals that descend from them and
    /// resemble them. The report lists the other descendants. Only the user can bring the text back.
    pub fn forget(&self, ids: &[RecordId], run: Run) -> Result<Report> {
        forget(&self.engine, &self.log, self.role(), ids, Forgetting::Resembling, run)
    }

    /// Like [`User::forget`], and erases every unconfirmed descendant too.
    pub fn forget_thoroughly(&self, ids: &[RecordId], run: Run) -> Result<Report> {
        forget(&self.engine, &self.log, self.role(), ids, Forgetting::Thorough, run)
    }

    /// Erases the past turns that pass a filter, and the memories that only they said.
    pub fn forget_turns(&self, filter: &TurnFilter, run: Run) -> Result<Report> {
        forget_turns(&self.engine, &self.log, self.role(), filter, true, run)
    }

    /// Like [`User::forget_turns`], and keeps every memory.
    pub fn forget_turns_alone(&self, filter: &TurnFilter, run: Run) -> Result<Report> {
        forget_turns(&self.engine, &self.log, self.role(), filter, false, run)
    }

    /// Erases everything about the user, in every role: records, sources, tasks and queries.
    /// A log that fails verification is replaced with an empty one.
    pub fn forget_all(&self, run: Run) -> Result<Report> {
        forget_all(&self.engine, &self.log, self.role(), run)
    }

    /// The receipts of the user's forgets, newest first.
    pub fn receipts(&self) -> Result<Vec<Receipt>> {
        self.read(receipts)
    }

    /// Disables what came after `to`, and restores what it superseded. It never undoes a forget,
    /// a revoke, a quarantine, an expiry or a taint. Rolling back to just before a rollback undoes it.
    pub fn rollback(&self, to: Timestamp, run: Run) -> Result<Report> {
        rollback(&self.engine, &self.log, self.role(), to, run)
    }

    /// Every change to the user's records, oldest first; or only to one record and its versions.
    pub fn history(&self, memory: Option<RecordId>) -> Result<Vec<Transition>> {
        history(&self.engine, &self.log, self.role(), memory)
    }

    /// What became active, stopped being active, or changed between two moments.
    pub fn diff(&self, from: Timestamp, to: Timestamp) -> Result<Diff> {
        diff(&self.engine, &self.log, self.role(), from, to)
    }

    /// Every record that still has its text, in any status, with its sources and history.
    pub fn export(&self) -> Result<Vec<Explanation>> {
        export(&self.engine, &self.log, self.role())
    }

    /// All else that the store holds about the user: sessions, sources, queries and calls.
    pub fn activity(&self) -> Result<Trace> {
        activity(&self.engine, &self.log, self.role())
    }

    /// Counts the user's records.
    pub fn tally(&self) -> Result<Tally> {
        tally_of(&self.engine, &self.log, self.role())
    }

    /// The user's writes in each period. A period runs from its start to the next one's.
    pub fn writes(&self, starts: &[Timestamp]) -> Result<Vec<Writes>> {
        self.read(|tx| Ok(writes_in(tx, self.role(), starts)))
    }

    /// The memories that are about to expire or have gone a year unsaid, the longest due first.
    pub fn expiring(&self, window: &Range<usize>) -> Result<Page<Record>> {
        self.read(|tx| expiring(tx, self.role(), window))
    }

    /// What they asked in a chat to have forgotten, and can still [`User::reinstate`].
    pub fn restorable(&self, window: &Range<usize>) -> Result<Page<Record>> {
        self.read(|tx| restorable(tx, self.role(), window))
    }

    /// Part of [`User::history`], newest first.
    pub fn changes(&self, window: &Range<usize>) -> Result<Page<Transition>> {
        self.read(|tx| latest_changes(tx, self.role(), window))
    }

    /// Part of each list of [`User::diff`] up to now, newest first: added, removed and changed.
    pub fn diff_since(&self, from: Timestamp, window: &Range<usize>) -> Result<[Page<Record>; 3]> {
        let from = cut(&self.engine, &self.log, from)?;
        self.read(|tx| {
            let now = Cut { at: tx.now, tick: Some(NOW) };
            let lists = differences(tx, from, now, self.role());
            let [added, removed, changed] = lists.map(|records| newest_page(tx, records, window));
            Ok([added?, removed?, changed?])
        })
    }

    /// The records that wait for the user.
    pub fn pending_groups(&self, held: &Held) -> Result<Groups> {
        Queue::pending(&self.engine, &self.log, self.role())?.list(held)
    }

    /// Turns down the pending records that a group had when it was listed, and says how many.
    pub fn reject_group(&self, members: Members) -> Result<usize> {
        Queue::pending(&self.engine, &self.log, self.role())?.reject(members)
    }
}
