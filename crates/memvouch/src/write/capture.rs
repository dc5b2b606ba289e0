//! Captures: the user's own words. Nothing here may depend on what the agent wrote.

use memvouch_core::{
    Class, Outcome, Reason, Status, Trust, days_after,
    event::{Cause, Change, Extra, Moved, Path, State, Written},
    gate::{self, Candidate, Quota, Verdict},
};
use memvouch_text::{Statement, canonical};

use super::{Decided, examine_text};
use crate::{
    Result,
    book::{Book, Likeness, Text},
};

impl Book {
    /// The state of the user's words once stored.
    pub(super) fn vouched_state(&self, explicit: bool) -> State {
        let end = days_after(self.now, self.parts.policy.expiry.stated_days);
        let (trust, expires_at) =
            if explicit { (Trust::Verified, None) } else { (Trust::Stated, Some(end)) };
        State { status: Status::Active, trust, expires_at }
    }

    /// Takes one statement of a typed turn through the gate.
    pub fn capture(&mut self, turn: usize, statement: Statement) -> Result<Decided> {
        let (session, explicit) = (self.ledger.sources[turn].session, statement.explicit);
        let role = self.session_role(session);
        let (words, mut facts) = examine_text(&statement.text);
        let text = Text::with_slot(statement.slot, words);
        let (mut copied_from, mut twin) = (None, None);
        if !facts.too_long {
            copied_from = self.copied_from(turn, &text.text, explicit)?;
            // A verified fact is there at the agent's whim, so the user's words never merge with one.
            twin = self.twins(&role, &text.text)?.into_iter().find(|twin| {
                let entry = &self.ledger.records[*twin];
                entry.has_human_vouch() && entry.written.class != Class::Policy
            });
        }
        facts.copied = copied_from.is_some();
        facts.full = self.full_quotas();
        facts.full.retain(|quota| *quota == Quota::Memories && twin.is_none());
        let Verdict { outcome, reasons } =
            gate::decide(&self.parts.policy, Candidate::Capture, &facts);

        let stored = self.vouched_state(explicit);
        if let Some(twin) = twin
            && (outcome == Outcome::Stored
                || outcome == Outcome::Pending && self.says(twin, &text.text)?)
        {
            self.renew(twin, turn, stored)?;
            let sanitized = facts.sanitized.then_some(Reason::Sanitized);
            let reasons = sanitized.into_iter().chain([Reason::Duplicate]).collect();
            return Ok(Decided { outcome: Outcome::Stored, reasons, record: twin });
        }

        let state = self.state_for(outcome, stored, Trust::Stated);
        let turn_id = self.ledger.sources[turn].observed.id;
        if let Some(record) = self.held_twin(&role, &text.text, state.status)? {
            let id = self.ledger.records[record].id();
            let (cause, turn) = (Cause::Renewed, Some(turn_id));
            self.append(Change::Moved(Moved { id, state, cause, turn, replaces: Vec::new() }))?;
            return Ok(Decided { outcome, reasons, record });
        }

        let trust = if outcome == Outcome::Stored { stored.trust } else { Trust::Verified };
        let rivals = self.rivals(&role, &text, trust)?;
        let copied_from = copied_from.map(|source| self.ledger.sources[source].observed.id);
        let path = if explicit { Path::Request } else { Path::Statement };
        let class = if statement.preference { Class::Preference } else { Class::Fact };
        let written = Written {
            reasons: reasons.clone(),
            turn: Some(turn_id),
            replaces: self.ids(&rivals),
            extra: copied_from.map(|_| Box::new(Extra { copied_from, ..Extra::default() })),
            ..self.draft(session, path, class, state)
        };
        Ok(Decided { outcome, reasons, record: self.write(written, &text)? })
    }

    /// Whether a record has exactly this text.
    pub fn says(&mut self, record: usize, text: &str) -> Result<bool> {
        Ok(self.text(record)?.is_some_and(|kept| kept.text == text))
    }

    /// Saying it again adds the turn to a memory's sources, and never lowers its trust or life.
    fn renew(&mut self, record: usize, turn: usize, said: State) -> Result<()> {
        let (id, old) = (self.ledger.records[record].id(), self.ledger.records[record].state());
        let expires_at = old.expires_at.zip(said.expires_at).map(|(old, new)| old.max(new));
        let state = State { status: Status::Active, trust: old.trust.max(said.trust), expires_at };
        let (role, text) =
            (self.role_of(record).to_owned(), self.text(record)?.unwrap_or_default());
        let mut rivals = self.rivals(&role, &text, state.trust)?;
        rivals.retain(|rival| *rival != record);
        let (turn, replaces) = (Some(self.ledger.sources[turn].observed.id), self.ids(&rivals));
        self.supersede(&replaces)?;
        self.append(Change::Moved(Moved { id, state, cause: Cause::Renewed, turn, replaces }))
    }

    /// A capture of these very words that is held already, so that nobody is asked twice.
    fn held_twin(&mut self, role: &str, text: &str, status: Status) -> Result<Option<usize>> {
        if matches!(status, Status::Pending | Status::Quarantined) {
            for record in self.alike(role, &Likeness::Wording(&canonical(text)))? {
                let entry = &self.ledger.records[record];
                if entry.status(self.now) == status
                    && !entry.written.path.is_derived()
                    && self.says(record, text)?
                {
                    return Ok(Some(record));
                }
            }
        }
        Ok(None)
    }
}
