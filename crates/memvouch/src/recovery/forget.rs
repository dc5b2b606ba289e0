//! Forgetting: erasing records, and all else that could give their words back.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use memvouch_core::{
    Channel, Class, RecordId, Status,
    event::{BodyId, BodyKind, Cause, Change},
    ledger::{Node, Reach},
};
use memvouch_store::{BodyQuery, LogId};
use memvouch_text::canonical;

use super::{Report, Touched, target::Spread, verify::body_id};
use crate::{
    Error, Result, Run, User,
    book::{Answer, Book, Likeness, body},
    cascade::Cascade,
};

/// With more texts than this to look for, every logged query and task goes instead.
const TEXTS_SEARCHED_MAX: usize = 100;

impl User {
    /// Erases these records, their earlier versions, and every unconfirmed proposal that descends
    /// from them or from the turns that said them. Only the user can bring the text back.
    pub fn forget(&self, ids: &[RecordId], run: Run) -> Result<Report> {
        if ids.is_empty() {
            return Err(Error::Invalid("name at least one record to forget".into()));
        }
        self.forget_with(run, |cascade| {
            let book = cascade.book(&self.log.user)?;
            let named: Result<Vec<usize>> =
                ids.iter().map(|id| book.find(*id, self.role.as_deref())).collect();
            let versions = book.versions(&named?, self.role.as_deref())?;
            cascade.forget(&self.log.user, &versions)
        })
    }

    /// Erases everything about the user, in every role: records, sources, tasks and queries.
    /// A log that fails verification is replaced with an empty one.
    pub fn forget_all(&self, run: Run) -> Result<Report> {
        if self.role.is_some() || self.log.user.is_empty() {
            return Err(Error::Invalid("only a whole user can be forgotten, in every role".into()));
        }
        self.forget_with(run, |cascade| {
            let book = match cascade.book(&self.log.user) {
                Err(Error::Integrity(_)) => return cascade.discard(&self.log).map(|()| Vec::new()),
                book => book?,
            };
            if book.head.seq == 0 {
                return Err(Error::missing("user", format!("{:?}", self.log.user)));
            }
            let all: BTreeSet<usize> = (0..book.ledger.records.len()).collect();
            let kept = cascade.forget(&self.log.user, &all)?;
            cascade.book(&self.log.user).and_then(|book| book.clear(book.now))?;
            Ok(kept)
        })
    }

    fn forget_with(
        &self,
        run: Run,
        erase: impl FnOnce(&mut Cascade<'_>) -> Result<Vec<Touched>>,
    ) -> Result<Report> {
        let (engine, tenant) = (&self.engine, &self.log.tenant);
        let report = engine.cascade_once(tenant, run, |cascade| {
            let kept = erase(cascade)?;
            let mut report = Report { kept, ..cascade.report() };
            let book = cascade.book(&self.log.user)?;
            report.receipt = report.applied.then(|| book.receipt(&report));
            Ok(report)
        })?;
        engine.finish(tenant, report)
    }
}

impl Cascade<'_> {
    /// Deletes every row of a damaged log, and keeps only word of what was removed.
    fn discard(&mut self, log: &LogId) -> Result<()> {
        let later = self.engine.later_than(log, &[])?;
        let rows = self.engine.parts.store.bodies(log, &BodyQuery::default())?;
        let book = self.rewrite(&log.user, Vec::new(), later.epoch)?;
        // Only rows that are there count as erased now, and a later restore knows the rest by time.
        let carried =
            later.removals.into_iter().filter(|change| !matches!(change, Change::Erased(_)));
        let erased = rows.iter().filter_map(|row| body_id(&row.key));
        carried.chain(erased.map(Change::Erased)).try_for_each(|change| book.append(change))?;
        book.clear(book.now)
    }

    /// Erases the records and their descendants. Returns the descendants that stay.
    fn forget(&mut self, user: &str, records: &BTreeSet<usize>) -> Result<Vec<Touched>> {
        let starts = self.book(user)?.forget_starts(records);
        let mut kept = Vec::new();
        let spread = if user.is_empty() {
            self.follow(BTreeMap::from([(String::new(), starts)]))?
        } else {
            // A tenant-wide copy is a reviewer's decision, and not one user's to undo.
            let reach = self.book(user)?.ledger.reach(starts.iter().copied());
            let spread = Spread::from([(user.to_owned(), (starts, reach))]);
            for (copy, _) in self.shared_reached(&spread)? {
                kept.extend(self.book("")?.staying(copy));
            }
            spread
        };
        for (owner, (_, reach)) in &spread {
            let named = if owner == user { records } else { &BTreeSet::new() };
            kept.extend(self.book(owner)?.forget(named, reach)?);
        }
        Ok(kept)
    }
}

impl Book {
    /// The records, every other of the same wording, and the earlier versions of both.
    fn versions(&mut self, named: &[usize], role: Option<&str>) -> Result<BTreeSet<usize>> {
        let roles: Vec<String> =
            self.roles().into_iter().filter(|r| role.is_none_or(|role| role == r)).collect();
        let (mut found, mut work) = (BTreeSet::new(), named.to_vec());
        for &record in named {
            let Some(text) = self.text(record)? else { continue };
            let vouched = self.ledger.records[record].has_human_vouch();
            for role in &roles {
                let same = self.alike(role, &Likeness::Wording(&canonical(&text.text)))?;
                // Clearing out the agent's copy must not take the user's own with it.
                work.extend(
                    same.into_iter()
                        .filter(|same| vouched || !self.ledger.records[*same].has_human_vouch()),
                );
            }
        }
        while let Some(record) = work.pop() {
            if found.insert(record) {
                work.extend(&self.ledger.records[record].replaced);
            }
        }
        Ok(found)
    }

    pub(super) fn forget_starts(&self, records: &BTreeSet<usize>) -> Vec<Node> {
        let turns = records.iter().flat_map(|record| &self.ledger.records[*record].turns);
        turns
            .map(|turn| Node::Turn(*turn))
            .chain(records.iter().map(|r| Node::Record(*r)))
            .collect()
    }

    fn staying(&self, record: usize) -> Option<Touched> {
        let status = self.ledger.records[record].status(self.now);
        (status != Status::Erased).then(|| self.touched(record, status))
    }

    /// Erases the named records and the unconfirmed ones among those reached.
    pub(super) fn forget(
        &mut self,
        named: &BTreeSet<usize>,
        reach: &Reach,
    ) -> Result<Vec<Touched>> {
        let (gone, kept): (Vec<usize>, Vec<usize>) = (reach.records.keys()).partition(|record| {
            named.contains(record) || !self.ledger.records[**record].has_human_vouch()
        });
        // All texts are read before any goes, so that the shelves are brought up to date once.
        let texts: Vec<_> = gone.iter().map(|record| self.text(*record)).collect::<Result<_>>()?;
        let mut wordings = Vec::new();
        for (&record, text) in gone.iter().zip(texts) {
            let is_named = named.contains(&record);
            // A tool's fact that merely came after may be stated by the tool again.
            if let Some(text) = text.filter(|_| {
                is_named || self.ledger.records[record].written.class != Class::VerifiedFact
            }) {
                self.append(Change::Tombstone(self.tombstone(&text.text), self.now))?;
                wordings.extend(is_named.then(|| canonical(&text.text)));
            }
            self.erase_record(record, Cause::Forgotten)?;
        }
        self.erase_echoes(reach, &wordings)?;
        Ok(kept.into_iter().filter_map(|record| self.staying(record)).collect())
    }

    /// Deletes a record's text and vector, and the digests of the turns that said it.
    pub(super) fn erase_record(&mut self, record: usize, cause: Cause) -> Result<()> {
        let entry = &self.ledger.records[record];
        let turns = entry
            .turns
            .iter()
            .map(|turn| body(BodyKind::Prints, self.ledger.sources[*turn].observed.id.0));
        let bodies: Vec<BodyId> = [BodyKind::Text, BodyKind::Vector]
            .map(|kind| body(kind, entry.id().0))
            .into_iter()
            .chain(turns)
            .collect();
        if entry.state().status != Status::Erased {
            self.set_status(record, Status::Erased, cause)?;
        }
        bodies.into_iter().try_for_each(|id| self.erase(id).map(drop))
    }

    /// Deletes what may repeat forgotten words: the queries and reply digests of the sessions that
    /// saw them, other queries and tasks that hold them, and replies kept for retries.
    fn erase_echoes(&mut self, reach: &Reach, wordings: &[String]) -> Result<()> {
        let mut bodies = Vec::new();
        for (&session, (tick, _)) in &reach.sessions {
            let (ledger, session) = (&self.ledger, &self.ledger.sessions[session]);
            bodies.extend(
                session.actions.iter().map(|a| body(BodyKind::Call, ledger.actions[*a].id.0)),
            );
            let later =
                session.sources.iter().map(|s| &ledger.sources[*s]).filter(|s| s.tick > *tick);
            let replies = later.filter(|source| source.observed.channel == Channel::Assistant);
            bodies.extend(replies.map(|source| body(BodyKind::Prints, source.observed.id.0)));
        }
        for kind in [BodyKind::Call, BodyKind::Task] {
            for (id, kept) in self.fetch(kind, None, self.bodies_of(kind))? {
                let kept = canonical(&strings_of(&kept.parse()?));
                let repeats = wordings.len() > TEXTS_SEARCHED_MAX
                    || wordings.iter().any(|wording| kept.contains(wording));
                bodies.extend(repeats.then_some(body(kind, id)));
            }
        }
        bodies.into_iter().try_for_each(|id| self.erase(id).map(drop))?;
        self.blank_answers()
    }

    pub(super) fn bodies_of(&self, kind: BodyKind) -> Vec<u64> {
        self.ledger.bodies.keys().filter(|id| id.0 == kind).map(|id| id.1.0).collect()
    }

    /// Drops the kept replies and keeps their keys, so that a late retry is not carried out again.
    pub(super) fn blank_answers(&mut self) -> Result<()> {
        for (id, answer) in self.fetch(BodyKind::Answer, None, self.bodies_of(BodyKind::Answer))? {
            let answer: Answer = answer.parse()?;
            if answer.may_quote() {
                self.keep(body(BodyKind::Answer, id), "", &Answer { reply: None, ..answer })?;
            }
        }
        Ok(())
    }

    /// Deletes all that is known of the sessions begun by `at`, and stops them proposing.
    pub(super) fn clear(&mut self, at: Timestamp) -> Result<()> {
        self.append(Change::Cleared(at))?;
        let ledger = &self.ledger;
        let sessions: Vec<_> = ledger
            .sessions
            .iter()
            .filter(|s| s.at <= at)
            .map(|s| (s.opened.id, s.revoked))
            .collect();
        let mut bodies: Vec<BodyId> =
            sessions.iter().map(|(id, _)| body(BodyKind::Task, id.0)).collect();
        for source in ledger.sources.iter().filter(|source| source.at <= at) {
            bodies.extend(
                [BodyKind::Origin, BodyKind::Prints].map(|kind| body(kind, source.observed.id.0)),
            );
        }
        bodies.extend(
            ledger.actions.iter().filter(|a| a.at <= at).map(|a| body(BodyKind::Call, a.id.0)),
        );
        bodies.into_iter().try_for_each(|id| self.erase(id).map(drop))?;
        let open = sessions.into_iter().filter(|(_, revoked)| !revoked);
        open.map(|(id, _)| Change::SessionRevoked(id)).try_for_each(|change| self.append(change))
    }
}

/// Every string in a JSON value, unescaped.
fn strings_of(value: &serde_json::Value) -> String {
    match value {
        serde_json::Value::String(text) => format!("{text} "),
        serde_json::Value::Array(list) => list.iter().map(strings_of).collect(),
        serde_json::Value::Object(map) => map.values().map(strings_of).collect(),
        _ => String::new(),
    }
}
