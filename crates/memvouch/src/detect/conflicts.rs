//! Conflicts: pairs of records that cannot both be right. A link retires neither; the user does.

use memvouch_core::{
    Class, ConflictId, Lane, RecordId, Status, Trust,
    detect::{Basis, Link, Watched},
    event::{Cause, Change, Moved, State},
    ledger::Entry,
};
use memvouch_text::{canonical, stance};

use crate::{
    Error, Record, Result, User,
    book::{Book, Likeness, Text},
    record::reply,
};

/// How many rivals of each standing one write is linked to.
const LINKS_MAX: usize = 10;

reply! {
    /// Two records that cannot both be right.
    pub struct Conflict {
        /// Its id.
        pub id: ConflictId,
        /// Why they are thought to conflict.
        pub basis: Basis,
        /// The entailment model's score, if that is why.
        pub score: Option<f32>,
        /// The one that was last said earlier.
        pub older: Record,
        /// The other.
        pub newer: Record,
    }
}

impl Conflict {
    fn new(link: Link, older: Record, newer: Record) -> Self {
        Self { id: link.id(), basis: link.basis, score: link.score, older, newer }
    }
}

fn is_live(status: Status) -> bool {
    matches!(status, Status::Active | Status::Pending | Status::Quarantined)
}

/// The tick at which a record was last said.
fn said(entry: &Entry) -> u64 {
    entry.steps.iter().rfind(|step| step.is_vouch()).unwrap_or(entry.first()).tick
}

/// Whose word a record is. Nothing casts doubt on a record that stands higher.
fn standing(entry: &Entry) -> u8 {
    match entry.state().trust.lane() {
        Lane::Notes => 0,
        Lane::Memories if !entry.has_human_vouch() => 1,
        Lane::Memories if entry.written.class != Class::Policy => 2,
        Lane::Memories => 3,
    }
}

impl Book {
    /// Whether an active rival stands higher than a record, or as high and was said later.
    pub fn is_possibly_outdated(&self, record: usize) -> bool {
        let (records, rank) = (&self.ledger.records, |entry| (standing(entry), said(entry)));
        let mut rivals = self.ledger.watch.open_rivals(record).map(|rival| &records[rival]);
        rivals.any(|rival| {
            rival.status(self.now) == Status::Active && rank(rival) > rank(&records[record])
        })
    }

    /// Links what the operation under way wrote or activated to what it plainly contradicts.
    pub fn link_staged(&mut self) -> Result<()> {
        let staged = self.staged_changes().iter().filter_map(|change| match change {
            Change::Written(written) => Some(written.id),
            Change::Moved(moved) if moved.state.status == Status::Active => Some(moved.id),
            _ => None,
        });
        let mut records: Vec<usize> =
            staged.filter_map(|id| self.ledger.records.find(id)).collect();
        records.retain(|record| is_live(self.ledger.records[*record].status(self.now)));
        for record in records {
            for (rival, basis) in self.plain_rivals(record)? {
                self.link(record, rival, basis, None)?;
            }
        }
        Ok(())
    }

    pub fn link(&mut self, a: usize, b: usize, basis: Basis, score: Option<f32>) -> Result<bool> {
        let link = Link { pair: [a, b].map(|r| self.ledger.records[r].id()), basis, score };
        let is_new = self.ledger.watch.links.find(link.id()).is_none();
        is_new.then(|| self.note(Watched::Linked(link))).transpose().map(|_| is_new)
    }

    /// The live records that deny this one, or give its predicate another value.
    fn plain_rivals(&mut self, record: usize) -> Result<Vec<(usize, Basis)>> {
        let Some(text) = self.text(record)? else { return Ok(Vec::new()) };
        let role = self.role_of(record).to_owned();
        let mut found = self.opposites(&role, &text)?;
        let by_gate = self.ledger.records[record].extra().contradicts.iter();
        found.extend(by_gate.filter_map(|id| Some((self.ledger.records.find(*id)?, Basis::Value))));

        // Each standing has its own room, so that no flood of notes keeps two memories apart.
        let (mut rivals, mut room) = (Vec::new(), [LINKS_MAX; 4]);
        for (rival, basis) in found {
            let room = &mut room[usize::from(standing(&self.ledger.records[rival]))];
            if *room > 0 && rival != record && self.share_ground(record, rival)? {
                *room -= 1;
                rivals.push((rival, basis));
            }
        }
        Ok(rivals)
    }

    /// The role's live records of the other polarity or with another value, newest first.
    fn opposites(&mut self, role: &str, text: &Text) -> Result<Vec<(usize, Basis)>> {
        let mut found = Vec::new();
        let single_valued = &self.parts.policy.capture.single_valued;
        let slot =
            text.slot().filter(|(_, predicate)| single_valued.iter().any(|p| p == predicate));
        if let (Some((subject, predicate)), Some(value)) = (slot, &text.value) {
            for other in self.alike(role, &Likeness::Slot(subject, predicate))? {
                let held = self.text(other)?.and_then(|text| text.value.as_deref().map(canonical));
                let differs = held.is_some_and(|held| held != canonical(value));
                found.extend(differs.then_some((other, Basis::Value)));
            }
        }
        if let Some(stance) = stance(&text.text) {
            let denials = self.alike(role, &Likeness::Claim(&stance.gist, !stance.negated))?;
            found.extend(denials.into_iter().map(|other| (other, Basis::Negation)));
        }
        found.retain(|(other, _)| is_live(self.ledger.records[*other].status(self.now)));
        found.sort_by_key(|(other, _)| std::cmp::Reverse(*other));
        Ok(found)
    }

    /// Whether two records hold at the same time and can be recalled in the same project.
    pub(super) fn share_ground(&mut self, a: usize, b: usize) -> Result<bool> {
        let project = |record: usize| {
            let entry = &self.ledger.records[record];
            self.project(entry.session).filter(|_| entry.state().trust.lane() == Lane::Notes)
        };
        let apart = project(a).zip(project(b)).is_some_and(|(a, b)| a != b);
        let texts = self.text(a)?.zip(self.text(b)?);
        Ok(!apart && texts.is_some_and(|(a, b)| a.fields.overlap_in_time(&b.fields)))
    }

    fn conflicts(&mut self, user: &User) -> Result<Vec<Conflict>> {
        let watch = &self.ledger.watch;
        let open = watch.links.iter().rev().filter(|link| !watch.settled.contains(&link.id()));
        let mut conflicts = Vec::new();
        for link in open.copied().collect::<Vec<_>>() {
            let mut pair = [self.find(link.pair[0], None)?, self.find(link.pair[1], None)?];
            pair.sort_by_key(|record| said(&self.ledger.records[*record]));
            let live = pair.iter().all(|r| is_live(self.ledger.records[*r].status(self.now)));
            if live
                && user.sees(self, pair[0])
                && let Ok([older, newer]) = <[Record; 2]>::try_from(self.views(&pair, None)?)
            {
                conflicts.push(Conflict::new(link, older, newer));
            }
        }
        Ok(conflicts)
    }

    /// The user's records that plainly contradict these tenant-wide memories. No log holds both.
    fn conflicts_with(&mut self, user: &User, shared: Vec<Record>) -> Result<Vec<Conflict>> {
        let mut conflicts = Vec::new();
        for theirs in shared {
            let text = Text::derived(theirs.text.clone(), &self.parts.policy.capture.single_valued);
            for (record, basis) in self.opposites(&theirs.role, &text)? {
                let pair = [theirs.id, self.ledger.records[record].id()];
                let link = Link { pair, basis, score: None };
                if user.sees(self, record) && !self.ledger.watch.settled.contains(&link.id()) {
                    let mut pair = [theirs.clone(), self.view(record)?];
                    pair.sort_by_key(|record| record.created_at);
                    let [older, newer] = pair;
                    conflicts.push(Conflict::new(link, older, newer));
                }
            }
        }
        Ok(conflicts)
    }

    /// Retires `loser` on the user's word that `winner` is right.
    fn choose(&mut self, winner: &Record, loser: &Record) -> Result<()> {
        if winner.status != Status::Active {
            let (id, status) = (winner.id, winner.status);
            return Err(Error::Conflict(format!(
                "{id} is {status}: only an active one can be kept"
            )));
        }
        if self.user().is_some() && (loser.class == Class::Policy || loser.user.is_none()) {
            let rule = "operators alone change policy and tenant-wide memories";
            return Err(Error::Forbidden(rule.into()));
        }
        let lost = self.find(loser.id, None)?;
        match (loser.status, loser.trust.lane(), winner.trust.lane()) {
            (Status::Quarantined, ..) => return Ok(()),
            (Status::Pending, ..) => return self.decline(lost, &[Status::Pending]).map(drop),
            (_, Lane::Memories, Lane::Notes) => {
                let advice = "a note cannot replace a memory: edit the memory instead";
                return Err(Error::Conflict(advice.into()));
            }
            _ => self.supersede(&[loser.id])?,
        }
        // A note's fate leaves no trace on a memory.
        let same_lane = loser.trust.lane() == winner.trust.lane();
        let Some(won) = self.ledger.records.by_id(winner.id).filter(|_| same_lane) else {
            return Ok(());
        };
        // Lower trust never supersedes higher: choosing the text is confirming it.
        let state = match (winner.trust, loser.trust) {
            (Trust::Stated, Trust::Verified) => {
                State { trust: Trust::Verified, expires_at: None, ..won.state() }
            }
            _ => won.state(),
        };
        let (id, cause, replaces) = (winner.id, Cause::Chosen, vec![loser.id]);
        self.append(Change::Moved(Moved { id, state, cause, turn: None, replaces }))
    }
}

impl User {
    /// The unsettled conflicts among the user's active and held records, newest first. If the
    /// policy has an entailment model, this first waits for it to catch up.
    pub fn conflicts(&self) -> Result<Vec<Conflict>> {
        while self.engine.compare(&self.log)?.is_some() {}
        self.engine.read(&self.log, |book| self.conflicts_in(book))
    }

    /// Settles a conflict. The record to `keep` supersedes the other; with none, both stay.
    pub fn settle_conflict(&self, id: ConflictId, keep: Option<RecordId>) -> Result<Conflict> {
        self.engine.write_once(&self.log, |book| {
            let found = self.conflicts_in(book)?.into_iter().find(|conflict| conflict.id == id);
            let mut conflict = found.ok_or_else(|| Error::missing("unsettled conflict", id))?;
            let Conflict { older, newer, .. } = &mut conflict;
            match keep {
                None => {}
                Some(keep) if keep == older.id => book.choose(older, newer)?,
                Some(keep) if keep == newer.id => book.choose(newer, older)?,
                Some(keep) => return Err(Error::Invalid(format!("{keep} is not part of {id}"))),
            }
            book.note(Watched::Settled(id))?;
            for record in [older, newer] {
                if let Some(place) = book.ledger.records.find(record.id) {
                    *record = book.view(place)?;
                }
            }
            Ok(conflict)
        })
    }

    fn conflicts_in(&self, book: &mut Book) -> Result<Vec<Conflict>> {
        let mut conflicts = book.conflicts(self)?;
        if book.user().is_some() {
            let shared = self.engine.read_tenant(&self.log.tenant, |shared| {
                Ok(shared.list(&crate::Filter::default(), None)?.memories)
            })?;
            conflicts.extend(book.conflicts_with(self, shared)?);
        }
        Ok(conflicts)
    }
}
