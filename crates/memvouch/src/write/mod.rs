//! The write path: typed turn or proposal, then sanitise, screen, gate, and log.

mod capture;
mod copied;
mod observe;
mod propose;
mod quick;
mod settle;
mod transcript;

use std::collections::BTreeSet;

use memvouch_core::{
    Class, Outcome, Reason, RecordId, Status, TEXT_CHARS_MAX, Trust, days_after,
    event::{BodyKind, Cause, Change, Path, State, Written},
    gate::{Facts, Quota},
};
use memvouch_text::{canonical, sanitise, screen};

use crate::{
    Decision, Memvouch, Result,
    book::{Book, Likeness, Text, body},
};
pub use observe::Input;
pub use propose::Proposal;
pub(crate) use propose::Vetting;
pub(crate) use transcript::{Calls, Transcript};

/// A decision, before its record is dressed for the caller.
pub(crate) struct Decided {
    pub outcome: Outcome,
    pub reasons: Vec<Reason>,
    pub record: usize,
}

/// Sanitises a field in place, and adds to the facts what the screen finds in it.
pub(crate) fn examine(field: &mut String, chars_max: usize, facts: &mut Facts) {
    if field.chars().nth(chars_max).is_some() {
        facts.too_long = true;
        return;
    }
    facts.findings.extend(screen(field));
    let clean = sanitise(field);
    facts.sanitized |= clean.changed;
    *field = clean.text;
}

/// The facts that a record's text alone gives, and the text as it would be kept.
pub(crate) fn examine_text(raw: &str) -> (String, Facts) {
    let (mut text, mut facts) = (raw.to_owned(), Facts::default());
    examine(&mut text, TEXT_CHARS_MAX, &mut facts);
    (text, facts)
}

/// A refusal for one of these keeps no text: it is a secret, forgotten, unvetted, or a flood.
const TEXT_NOT_KEPT: [Reason; 7] = [
    Reason::Malformed,
    Reason::Secret,
    Reason::TooLong,
    Reason::Forgotten,
    Reason::SourceNotAllowed,
    Reason::RateLimited,
    Reason::QuotaExceeded,
];

impl Book {
    /// A record with nothing filled in but its id, origin and state.
    pub fn draft(&self, session: usize, path: Path, class: Class, state: State) -> Written {
        Written {
            id: RecordId(crate::keys::random_id()),
            session: self.ledger.sessions[session].opened.id,
            path,
            class,
            state,
            reasons: Vec::new(),
            turn: None,
            replaces: Vec::new(),
            extra: None,
        }
    }

    /// Logs a record with its text, and retires what it replaces if it is active.
    pub fn write(&mut self, written: Written, text: &Text) -> Result<usize> {
        let (id, active) = (written.id, written.state.status == Status::Active);
        let replaces = if active { written.replaces.clone() } else { Vec::new() };
        let keeps_text = !written.reasons.iter().any(|reason| TEXT_NOT_KEPT.contains(reason));
        self.append(Change::Written(written))?;
        let record = self.ledger.records.len() - 1;
        if keeps_text {
            let role = self.role_of(record).to_owned();
            self.keep(body(BodyKind::Text, id.0), &role, text)?;
        }
        self.supersede(&replaces)?;
        Ok(record)
    }

    pub fn supersede(&mut self, records: &[RecordId]) -> Result<()> {
        records.iter().try_for_each(|id| {
            self.set_status(self.find(*id, None)?, Status::Superseded, Cause::Replaced)
        })
    }

    /// The state that an outcome gives. `stored` is the state if it is kept outright.
    pub fn state_for(&self, outcome: Outcome, stored: State, held_trust: Trust) -> State {
        let lapse = days_after(self.now, self.parts.policy.expiry.pending_days);
        let expires_at = (outcome == Outcome::Pending).then_some(lapse);
        match outcome {
            Outcome::Stored => stored,
            _ => State { status: outcome.status(), trust: held_trust, expires_at },
        }
    }

    pub fn full_quotas(&self) -> BTreeSet<Quota> {
        let sizes = Quota::sizes(&self.parts.policy).into_iter();
        sizes
            .filter(|(quota, size)| self.ledger.is_full(*quota, *size, self.now))
            .map(|q| q.0)
            .collect()
    }

    /// The active memories on the same subject and single-valued predicate that a memory of this
    /// trust would supersede. Lower trust never supersedes higher, and nobody the operator.
    pub fn rivals(&mut self, role: &str, text: &Text, trust: Trust) -> Result<Vec<usize>> {
        let Some((subject, predicate)) = text.slot() else { return Ok(Vec::new()) };
        let mut rivals = self.memories_alike(role, &Likeness::Slot(subject, predicate))?;
        rivals.retain(|rival| {
            let entry = &self.ledger.records[*rival];
            entry.state().trust <= trust && entry.written.class != Class::Policy
        });
        Ok(rivals)
    }

    /// The active memories with this wording.
    pub fn twins(&mut self, role: &str, text: &str) -> Result<Vec<usize>> {
        self.memories_alike(role, &Likeness::Wording(&canonical(text)))
    }

    pub fn is_forgotten(&self, text: &str) -> bool {
        self.ledger.tombstones.contains_key(&self.tombstone(text))
    }

    /// The digest under which a forgotten text is blocked.
    pub fn tombstone(&self, text: &str) -> memvouch_core::Digest {
        self.digester("tombstone").of(&[&canonical(text)])
    }
}

impl Memvouch {
    /// Embeds what was decided, and dresses it for the caller.
    pub(crate) fn conclude(&self, book: &mut Book, decided: Vec<Decided>) -> Result<Vec<Decision>> {
        let kept = decided.iter().filter(|d| d.outcome != Outcome::Rejected).map(|d| d.record);
        // A failing model never costs the user their words: the next recall embeds them.
        match self.embed(book, &kept.collect::<Vec<_>>()) {
            Ok(_) | Err(crate::Error::Model(_)) => {}
            Err(error) => return Err(error),
        }
        decided.into_iter().map(|decided| book.decision(decided)).collect()
    }

    pub(crate) fn conclude_one(&self, book: &mut Book, decided: Decided) -> Result<Decision> {
        Ok(self.conclude(book, vec![decided])?.remove(0))
    }
}

impl Book {
    pub fn decision(&mut self, Decided { outcome, reasons, record }: Decided) -> Result<Decision> {
        Ok(Decision {
            outcome,
            reasons,
            memory: crate::Record { extracted: None, ..self.view(record)? },
        })
    }
}
