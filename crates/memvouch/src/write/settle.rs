//! What people do with records: confirm, decline, release, edit, and write as staff.

use memvouch_core::{
    Channel, Class, Digest, Outcome, Reason, Status, Trust, days_after,
    event::{BodyKind, Cause, Change, Moved, Path, State, Written},
    gate,
};
use memvouch_text::{Finding, Statement, slot};

use super::{Decided, Input, examine_text};
use crate::{
    Error, Result,
    book::{Book, Text, body},
};

/// What confirming a pending record would do, as it is shown to the user.
pub(crate) struct Terms {
    /// The text with a proposed subject, predicate, value and fields discarded.
    text: Text,
    pub replaces: Vec<usize>,
    pub digest: Digest,
}

impl Book {
    fn kept_text(&mut self, record: usize) -> Result<String> {
        let id = self.ledger.records[record].id();
        let missing = self.broken(&format!("the text of {id} is altered or missing"));
        Ok(self.text(record)?.ok_or(missing)?.text.clone())
    }

    pub fn expect_status(&self, record: usize, allowed: &[Status]) -> Result<()> {
        let (id, status) =
            (self.ledger.records[record].id(), self.ledger.records[record].status(self.now));
        if allowed.contains(&status) {
            return Ok(());
        }
        let allowed: Vec<&str> = allowed.iter().map(|status| status.as_str()).collect();
        let hint =
            if status == Status::Quarantined { ": only a reviewer can release it" } else { "" };
        Err(Error::Conflict(format!("{id} is {status}, not {}{hint}", allowed.join(" or "))))
    }

    pub fn terms(&mut self, record: usize) -> Result<Terms> {
        let text = Text::derived(self.kept_text(record)?, &self.parts.policy.capture.single_valued);
        let role = self.role_of(record).to_owned();
        let replaces = self.rivals(&role, &text, Trust::Verified)?;
        let entry = &self.ledger.records[record];
        let (class, extra) = (entry.written.class, entry.extra());
        let shown =
            (entry.id(), &text.text, class, extra.audience, extra.ttl_days, self.ids(&replaces));
        let shown = serde_json::to_string(&shown).expect("terms are plain data");
        Ok(Terms { digest: self.digester("terms").of(&[&shown]), text, replaces })
    }

    /// Makes a pending record a verified memory, if it is still just what the user was shown.
    pub fn confirm(
        &mut self,
        record: usize,
        text: &str,
        digest: Option<Digest>,
    ) -> Result<Decided> {
        self.expect_status(record, &[Status::Pending])?;
        let terms = self.terms(record)?;
        let entry = &self.ledger.records[record];
        let id = entry.id();
        if terms.text.text != text {
            return Err(Error::Conflict(format!("that is not the exact text of {id}")));
        }
        // Without a digest, the user saw at most what the decision first said.
        let as_first_shown = || self.ids(&terms.replaces) == entry.written.replaces;
        if !digest.map_or_else(as_first_shown, |digest| digest == terms.digest) {
            return Err(Error::Conflict(format!(
                "{id} is no longer as it was shown: show it again, and confirm with its digest"
            )));
        }
        // A life that the agent asked for counts only if the user saw it.
        let ttl_days = digest.and(entry.extra().ttl_days);
        let expires_at = ttl_days.map(|days| days_after(self.now, days));
        let role = self.role_of(record).to_owned();
        if self.text(record)?.as_deref() != Some(&terms.text) {
            self.keep(body(BodyKind::Text, id.0), &role, &terms.text)?;
        }
        let state = State { status: Status::Active, trust: Trust::Verified, expires_at };
        self.activate(record, &terms.text, state, Cause::Confirmed)?;
        Ok(Decided { outcome: Outcome::Stored, reasons: Vec::new(), record })
    }

    /// Makes a held record a memory, in place of those that it supersedes or repeats.
    fn activate(&mut self, record: usize, text: &Text, state: State, cause: Cause) -> Result<()> {
        let role = self.role_of(record).to_owned();
        let mut replaced = self.rivals(&role, text, state.trust)?;
        replaced.extend(self.twins(&role, &text.text)?.into_iter().filter(|twin| {
            let entry = &self.ledger.records[*twin];
            entry.state().trust <= state.trust && entry.written.class != Class::Policy
        }));
        replaced.sort_unstable();
        replaced.dedup();
        let (id, replaces) = (self.ledger.records[record].id(), self.ids(&replaced));
        self.supersede(&replaces)?;
        self.append(Change::Moved(Moved { id, state, cause, turn: None, replaces }))
    }

    /// Turns down a record that is held with one of these statuses.
    pub fn decline(&mut self, record: usize, held: &[Status]) -> Result<Decided> {
        self.expect_status(record, held)?;
        self.set_status(record, Status::Rejected, Cause::Declined)?;
        let reasons = self.ledger.records[record].written.reasons.clone();
        Ok(Decided { outcome: Outcome::Rejected, reasons, record })
    }

    /// Lifts a quarantine. The record goes where the gate's later rows would have put it.
    pub fn release(&mut self, record: usize) -> Result<Decided> {
        self.expect_status(record, &[Status::Quarantined])?;
        let words = self.kept_text(record)?;
        let entry = &self.ledger.records[record];
        let (written, trust) = (entry.written.clone(), entry.first().state.trust);
        if entry.last().cause == Cause::KeyCompromised {
            return self.release_suspect(record, words);
        }
        let mut outcome =
            gate::after_release(entry.candidate(), trust == Trust::Untrusted, &written.reasons);
        if written.path == Path::Import {
            outcome = Outcome::Pending;
        }
        let stored = match (written.path.is_derived(), written.class) {
            (false, _) => self.vouched_state(written.path != Path::Statement),
            (true, Class::VerifiedFact) => self.fact_state(entry.first().at),
            (true, class) => self.note_state(
                entry.session,
                entry.first().tick,
                class,
                trust,
                entry.extra().ttl_days,
            ),
        };
        let state = self.state_for(outcome, stored, trust);
        if outcome == Outcome::Stored && !written.path.is_derived() {
            let text = Text::derived(words, &self.parts.policy.capture.single_valued);
            self.activate(record, &text, state, Cause::Released)?;
        } else {
            let key = self.text(record)?.and_then(|text| text.key.clone());
            let filed = match key.filter(|_| outcome == Outcome::Stored) {
                Some(key) => self.keyed_notes(self.ledger.records[record].session, Some(&key))?,
                None => Vec::new(),
            };
            let (id, cause, replaces) = (written.id, Cause::Released, self.ids(&filed));
            self.supersede(&replaces)?;
            self.append(Change::Moved(Moved { id, state, cause, turn: None, replaces }))?;
        }
        Ok(Decided { outcome, reasons: written.reasons, record })
    }

    /// What a stolen key signed proves nothing, so the user must vouch again for a memory.
    fn release_suspect(&mut self, record: usize, words: String) -> Result<Decided> {
        let entry = &self.ledger.records[record];
        let (state, reasons) = (entry.state(), entry.written.reasons.clone());
        let is_note = entry.activation().is_some() && state.trust < Trust::Stated;
        let by_staff = entry.written.path == Path::Staff;
        let outcome = if is_note || by_staff { Outcome::Stored } else { Outcome::Pending };
        let trust = if by_staff { state.trust } else { Trust::Untrusted };
        let state =
            self.state_for(outcome, State { status: Status::Active, trust, ..state }, state.trust);
        if by_staff {
            self.activate(record, &Text::with_slot(None, words), state, Cause::Released)?;
        } else {
            self.shift(record, state, Cause::Released)?;
        }
        Ok(Decided { outcome, reasons, record })
    }

    /// The user's own request to remember all of `text`.
    pub fn remember(&mut self, session: usize, text: &str, class: Class) -> Result<Decided> {
        let (words, facts) = examine_text(text);
        if words.is_empty() {
            return Err(Error::Invalid("text is empty".into()));
        }
        let slot =
            (!facts.too_long).then(|| slot(&words, &self.parts.policy.capture.single_valued));
        let turn = self.add_source(session, &Input::typed(""), "")?;
        let preference = class == Class::Preference;
        self.capture(
            turn,
            Statement { text: text.to_owned(), explicit: true, preference, slot: slot.flatten() },
        )
    }

    /// A new version of a record, in the user's own words. The old one stays if the new is not stored.
    pub fn edit(&mut self, session: usize, record: usize, text: &str) -> Result<Decided> {
        self.expect_status(record, &[Status::Active, Status::Pending, Status::Expired])?;
        let class = self.ledger.records[record].written.class;
        if class == Class::Policy || self.log.user.is_empty() {
            return Err(Error::Forbidden(
                "operators alone write policy and tenant-wide memories".into(),
            ));
        }
        let decided = self.remember(session, text, class)?;
        let (old, new) = (self.ledger.records[record].id(), &self.ledger.records[decided.record]);
        if decided.outcome == Outcome::Stored
            && decided.record != record
            && !new.replaced.contains(&record)
        {
            let (id, state, replaces) = (new.id(), new.state(), vec![old]);
            self.supersede(&replaces)?;
            self.append(Change::Moved(Moved {
                id,
                state,
                cause: Cause::Edited,
                turn: None,
                replaces,
            }))?;
        }
        Ok(decided)
    }

    /// A memory on the word of the operator or a reviewer. Only secrets and length are refused:
    /// a rule for all users reads just like the claims that the screen looks for.
    pub fn write_as_staff(
        &mut self,
        session: usize,
        text: &str,
        draft: impl FnOnce(Written) -> Written,
    ) -> Result<Decided> {
        let (words, facts) = examine_text(text);
        if words.is_empty() {
            return Err(Error::Invalid("text is empty".into()));
        }
        let role = self.session_role(session);
        let reasons: Vec<Reason> = [
            (facts.findings.contains(&Finding::Secret), Reason::Secret),
            (facts.too_long, Reason::TooLong),
        ]
        .into_iter()
        .filter_map(|(applies, reason)| applies.then_some(reason))
        .collect();
        let outcome = if reasons.is_empty() { Outcome::Stored } else { Outcome::Rejected };
        let state = self.state_for(outcome, self.vouched_state(true), Trust::Verified);
        let mut written = draft(Written {
            reasons: reasons.clone(),
            ..self.draft(session, Path::Staff, Class::Policy, state)
        });
        if outcome == Outcome::Stored && written.extra.is_none() {
            let twins = self.twins(&role, &words)?;
            let same = twins
                .iter()
                .find(|twin| self.ledger.records[**twin].written.class == written.class);
            if let Some(&record) = same {
                return Ok(Decided { outcome, reasons: vec![Reason::Duplicate], record });
            }
        }
        let turn = self.add_source(session, &Input::new(Channel::System, ""), "")?;
        written.turn = Some(self.ledger.sources[turn].observed.id);
        Ok(Decided {
            outcome,
            reasons,
            record: self.write(written, &Text::with_slot(None, words))?,
        })
    }

    /// Brings in a text from another store. It is never more than pending, and does not lapse.
    pub fn import(&mut self, session: usize, raw: &str, class: Class) -> Result<Decided> {
        let (words, mut facts) = examine_text(raw);
        let role = self.session_role(session);
        let class =
            if matches!(class, Class::Policy | Class::VerifiedFact) { Class::Fact } else { class };
        if !facts.too_long {
            let wording = memvouch_text::canonical(&words);
            for record in self.alike(&role, &crate::book::Likeness::Wording(&wording))? {
                let outcome = match self.ledger.records[record].status(self.now) {
                    Status::Active if self.ledger.records[record].is_memory(self.now) => {
                        Outcome::Stored
                    }
                    Status::Pending => Outcome::Pending,
                    Status::Quarantined => Outcome::Quarantined,
                    _ => continue,
                };
                return Ok(Decided { outcome, reasons: vec![Reason::Duplicate], record });
            }
            facts.forgotten = self.is_forgotten(&words);
        }
        let verdict = gate::decide_import(&self.parts.policy, &facts);
        let state =
            State { status: verdict.outcome.status(), trust: Trust::Untrusted, expires_at: None };
        let written = Written {
            reasons: verdict.reasons.clone(),
            ..self.draft(session, Path::Import, class, state)
        };
        let record = self.write(written, &Text::with_slot(None, words))?;
        Ok(Decided { outcome: verdict.outcome, reasons: verdict.reasons, record })
    }
}
