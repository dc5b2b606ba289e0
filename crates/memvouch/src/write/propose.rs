//! Proposals: the agent's words. Identity, sources, trust and time never come from them.

use std::collections::HashSet;

use jiff::{SignedDuration, Timestamp};
use memvouch_core::{
    Audience, Class, Fields, Lane, Outcome, Reason, RecordId, Status, Trust, days_after,
    event::{BodyKind, Cause, Change, Extra, Path, State, Written},
    gate::{self, Candidate, Facts, Quota, Verdict},
};
use memvouch_text::{canonical, slot, stance};
use serde::{Deserialize, Serialize};

use super::{Decided, examine, examine_text};
use crate::{
    Error, Memvouch, Result,
    book::{Book, Likeness, Origin, Text},
    detect::Opposed,
};

const FIELD_CHARS_MAX: usize = 200;
const KEY_CHARS_MAX: usize = 1_024;
const CITED_MAX: usize = 100;

/// What an agent asks to have remembered.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Proposal {
    /// The words, at most 2,000 characters.
    pub text: String,
    /// What kind of thing they say; `fact` if left out.
    #[serde(default)]
    pub class: Option<Class>,
    /// Ids of sources or recalled records that it rests on. Citing fewer hides none.
    #[serde(default)]
    pub sources: Option<Vec<String>>,
    /// Whom it is about.
    #[serde(default)]
    pub subject: Option<String>,
    /// What it says about them.
    #[serde(default)]
    pub predicate: Option<String>,
    /// The value of that predicate.
    #[serde(default)]
    pub value: Option<String>,
    /// The fields of its class.
    #[serde(default)]
    pub fields: Option<Fields>,
    /// How many days it is worth keeping. This can only shorten its life.
    #[serde(default)]
    #[schemars(range(min = 1))]
    pub ttl_days: Option<u32>,
    /// Whom it is for; `user` if left out.
    #[serde(default)]
    pub audience: Option<Audience>,
    /// A key to file it under. If it is stored as a note, it replaces the note with that key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
}

impl Proposal {
    /// A proposed fact.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// The same proposal under another class.
    #[must_use]
    pub fn class(self, class: Class) -> Self {
        Self { class: Some(class), ..self }
    }

    /// Its words as they would be kept, with what the screen finds in every field.
    pub(super) fn examined(&self) -> Result<(Text, Facts)> {
        let fields = self.fields.clone().unwrap_or_default();
        fields.validate(self.class.unwrap_or_default()).map_err(Error::Invalid)?;
        if self.ttl_days == Some(0) {
            return Err(Error::Invalid("ttl_days must be at least 1".into()));
        }
        if self.sources.as_ref().is_some_and(|cited| cited.len() > CITED_MAX) {
            return Err(Error::Invalid(format!("a proposal may cite at most {CITED_MAX} sources")));
        }
        let (words, mut facts) = examine_text(&self.text);
        if self.text.trim().is_empty() {
            return Err(Error::Invalid("text is empty".into()));
        }
        let (subject, predicate, value) =
            (self.subject.clone(), self.predicate.clone(), self.value.clone());
        let mut text = Text {
            text: words,
            subject,
            predicate,
            value,
            fields,
            key: self.key.clone(),
            extracted: None,
        };
        if let Some(key) = &mut text.key {
            examine(key, KEY_CHARS_MAX, &mut facts);
            if key.is_empty() || facts.findings.is_empty() && Some(&*key) != self.key.as_ref() {
                return Err(Error::Invalid(
                    "key must be visible text with no space at its ends".into(),
                ));
            }
        }
        let triple =
            [&mut text.subject, &mut text.predicate, &mut text.value].into_iter().flatten();
        triple
            .chain(text.fields.texts_mut())
            .for_each(|field| examine(field, FIELD_CHARS_MAX, &mut facts));
        if let (Some(predicate), Some(value), false) =
            (&text.predicate, &text.value, facts.too_long)
        {
            // Fields that are harmless apart can spell a secret or an order together.
            let subject = text.subject.as_deref().unwrap_or("user");
            facts
                .findings
                .extend(memvouch_text::screen(&format!("{subject} {predicate}: {value}")));
        }
        if text.text.is_empty() && facts.findings.is_empty() {
            return Err(Error::Invalid("text holds nothing that can be seen".into()));
        }
        Ok((text, facts))
    }
}

/// What the engine knows of a proposal before it takes the log.
#[derive(Default)]
pub(crate) struct Vetting {
    /// It counts against the session's rate.
    pub live: bool,
    /// It merges notes that were all written in clean sessions, so reading them taints nothing.
    pub clean: bool,
    pub opposed: Opposed,
}

impl Memvouch {
    /// Takes a proposal through the gate.
    pub(crate) fn propose(
        &self,
        book: &mut Book,
        session: usize,
        proposal: &Proposal,
        vetting: &Vetting,
    ) -> Result<Decided> {
        let (mut text, mut facts) = proposal.examined()?;
        let (class, audience) =
            (proposal.class.unwrap_or_default(), proposal.audience.unwrap_or_default());
        let (role, ttl_days) = (book.session_role(session), proposal.ttl_days);
        let state = &book.ledger.sessions[session];
        (facts.tainted, facts.observed) =
            (state.tainted_at.is_some() && !vetting.clean, state.observed);
        facts.model_failed = vetting.opposed.model_failed;
        facts.rate_exceeded = vetting.live && book.is_proposing_too_fast(session);
        facts.sources_resolve =
            book.resolves(session, proposal.sources.as_deref().unwrap_or_default());
        facts.sources_allowed = self.allows_parents(book, session)?;

        let (mut twin, mut evidence, mut contradicts) = (None, None, Vec::new());
        if !facts.too_long {
            twin = book.twins(&role, &text.text)?.first().copied();
            facts.forgotten = twin.is_none() && book.is_forgotten(&text.text);
            facts.forgotten |= class == Class::Summary && book.has_seen_forgotten(session);
            // What is filed under a key must be there to read back.
            twin.take_if(|_| text.key.is_some() && class != Class::VerifiedFact);
            if class == Class::VerifiedFact {
                evidence = book.evidence(session, &text.text)?;
            }
            contradicts = book.contradicted(&role, &text)?;
            let tenant = book.log.tenant.clone();
            contradicts
                .extend(self.read_tenant(&tenant, |shared| shared.contradicted(&role, &text))?);
        }
        let mut scored = vetting.opposed.memories.clone();
        scored.retain(|(id, _)| twin.is_none() && !contradicts.contains(id));
        contradicts.extend(scored.iter().map(|(id, _)| *id));
        (facts.evidence, facts.contradicts) = (evidence.is_some(), !contradicts.is_empty());
        if twin.is_none() {
            facts.full = book.full_quotas();
        }
        let filed = match text.key.as_deref().filter(|_| evidence.is_none()) {
            Some(key) => book.keyed_notes(session, Some(key))?,
            None => Vec::new(),
        };
        facts.full.retain(|quota| *quota != Quota::Notes || filed.is_empty());

        let candidate = Candidate::Proposal { class, audience, ttl_days };
        let mut verdict = gate::decide(&self.parts.policy, candidate, &facts);
        let own_trust = if facts.tainted { Trust::Untrusted } else { Trust::Inferred };
        let stored = match evidence {
            Some(said_at) => book.fact_state(said_at),
            None => book.note_state(session, book.ledger.tick, class, own_trust, ttl_days),
        };
        let state = book.state_for(verdict.outcome, stored, own_trust);
        let repeated = match verdict.outcome {
            Outcome::Stored | Outcome::Pending if twin.is_some() => twin,
            Outcome::Rejected => None,
            _ => book.same_proposal(session, &text, candidate, state)?,
        };
        if let Some(record) = repeated {
            return book.repeat(session, record, verdict, twin.is_some());
        }

        let mut vector = None;
        if verdict.outcome != Outcome::Rejected {
            vector =
                self.embedder().and_then(|e| Ok((e.id().to_owned(), e.embed(&text.text)?))).ok();
            facts.model_failed = vector.is_none();
            verdict = gate::decide(&self.parts.policy, candidate, &facts);
        }
        let Verdict { outcome, reasons } = verdict;
        let derived = Text::derived(text.text.clone(), &self.parts.policy.capture.single_valued);
        let replaces = match outcome {
            Outcome::Pending | Outcome::Quarantined => {
                book.rivals(&role, &derived, Trust::Verified)?
            }
            Outcome::Stored => filed,
            Outcome::Rejected => Vec::new(),
        };
        // The tool vouched for the text alone, so nothing else of the agent's goes into a memory.
        if evidence.is_some() {
            text = derived;
        }
        let extra = Extra {
            audience,
            ttl_days: ttl_days.filter(|_| evidence.is_none()),
            contradicts,
            ..Extra::default()
        };
        let written = Written {
            reasons: reasons.clone(),
            replaces: book.ids(&replaces),
            extra: (extra != Extra::default()).then(|| Box::new(extra)),
            ..book.draft(session, Path::Proposal, class, book.state_for(outcome, stored, own_trust))
        };
        let record = book.write(written, &text)?;
        book.link_scored(record, &scored)?;
        if let Some((model, vector)) = vector {
            book.keep_vectors(&model, [(record, vector)])?;
        }
        Ok(Decided { outcome, reasons, record })
    }

    /// Whether every parent, and every source behind a recalled note, is listed and not blocked.
    pub(crate) fn allows_parents(&self, book: &mut Book, session: usize) -> Result<bool> {
        let (tenant, rules) = (book.log.tenant.clone(), &self.parts.policy.sources);
        let blocks_any =
            self.read_tenant(&tenant, |shared| Ok(!shared.ledger.blocked.is_empty()))?;
        let ledger = &book.ledger;
        if ledger.sessions[session].revoked || rules.allows_any() && !blocks_any {
            return Ok(!ledger.sessions[session].revoked);
        }
        let is_note = |record: usize| ledger.records[record].state().trust.lane() == Lane::Notes;
        let parents = ledger.ancestry(session, ledger.tick, is_note).sources;
        let parents: Vec<_> = parents.iter().map(|s| ledger.sources[*s].observed.clone()).collect();
        let bodies =
            book.require(BodyKind::Origin, &parents.iter().map(|p| p.id.0).collect::<Vec<_>>())?;
        let (tagger, mut tags) = (book.tagger(), Vec::new());
        for parent in &parents {
            let origin: Origin =
                bodies.get(&parent.id.0).map(|b| b.parse()).transpose()?.unwrap_or_default();
            if !rules.allows(parent.channel, origin.name.as_deref()) {
                return Ok(false);
            }
            tags.extend(tagger.of_origin(&origin));
        }
        self.read_tenant(&tenant, |shared| {
            Ok(!tags.iter().any(|tag| shared.ledger.blocked.contains(tag)))
        })
    }
}

impl Book {
    pub(crate) fn is_proposing_too_fast(&self, session: usize) -> bool {
        let recent = |at: &&Timestamp| self.now.duration_since(**at) < SignedDuration::from_mins(1);
        let proposed = self.ledger.sessions[session].proposed_at.iter().rev().take_while(recent);
        proposed.count() >= self.parts.policy.limits.proposals_per_minute
    }

    /// Whether a summary of the session could bring back something forgotten since it was seen.
    fn has_seen_forgotten(&self, session: usize) -> bool {
        let ledger = &self.ledger;
        let typed =
            ledger.seen_sources(session, ledger.tick).flat_map(|s| &ledger.sources[s].captures);
        let recalled =
            ledger.seen_records(session, ledger.tick).filter_map(|id| ledger.records.by_id(id));
        typed
            .map(|r| &ledger.records[*r])
            .chain(recalled)
            .any(|entry| entry.last().cause == Cause::Forgotten)
    }

    /// Whether each cited id is a source or a record that the session has seen.
    fn resolves(&self, session: usize, cited: &[String]) -> bool {
        let ledger = &self.ledger;
        cited.iter().all(|id| {
            ledger.seen_sources(session, ledger.tick).any(|s| ledger.sources[s].answers_to(id))
                || id.parse().is_ok_and(|id: RecordId| {
                    ledger.seen_records(session, ledger.tick).any(|r| r == id)
                })
        })
    }

    /// When an authoritative tool last said exactly this in the session.
    fn evidence(&mut self, session: usize, text: &str) -> Result<Option<Timestamp>> {
        let mut seen: Vec<usize> = self.ledger.seen_sources(session, self.ledger.tick).collect();
        seen.retain(|source| self.ledger.sources[*source].observed.authoritative);
        let (origins, digest) = (self.origins(&seen)?, Some(self.evidence_digest(text)));
        let said =
            seen.iter().find(|source| origins.get(source).is_some_and(|o| o.evidence == digest));
        Ok(said.map(|source| self.ledger.sources[*source].at))
    }

    /// A verified fact's life runs from when the tool spoke, which the agent cannot choose.
    pub(super) fn fact_state(&self, said_at: Timestamp) -> State {
        let end = days_after(said_at, self.parts.policy.expiry.verified_fact_days);
        State { status: Status::Active, trust: Trust::Verified, expires_at: Some(end) }
    }

    pub(crate) fn note_state(
        &self,
        session: usize,
        tick: u64,
        class: Class,
        trust: Trust,
        ttl_days: Option<u32>,
    ) -> State {
        let days = self.parts.policy.expiry.note_days.min(ttl_days.unwrap_or(u32::MAX));
        let mut end = days_after(self.now, days);
        if class == Class::Summary {
            let inputs = self
                .ledger
                .seen_records(session, tick)
                .filter_map(|id| self.ledger.records.by_id(id));
            end = inputs.filter_map(|input| input.state().expires_at).fold(end, Timestamp::min);
        }
        State { status: Status::Active, trust, expires_at: Some(end) }
    }

    /// The active memories that a text contradicts: by giving a single-valued predicate another
    /// value, in its words or in its fields, or by plain negation.
    pub(crate) fn contradicted(&mut self, role: &str, text: &Text) -> Result<Vec<RecordId>> {
        let single_valued = &self.parts.policy.capture.single_valued;
        let about_user = |subject: &str| {
            ["user", "the user", "i", "me", &canonical(&self.log.user)]
                .contains(&canonical(subject).as_str())
        };
        let mut claims: Vec<(String, String)> =
            slot(&text.text, single_valued).map(|s| (s.predicate, s.value)).into_iter().collect();
        if let (Some(predicate), Some(value)) = (&text.predicate, &text.value)
            && text.subject.as_deref().is_none_or(about_user)
        {
            claims.push((predicate.to_lowercase(), value.clone()));
        }
        let mut found = HashSet::new();
        for (predicate, value) in claims {
            for memory in self.memories_alike(role, &Likeness::Slot("user", &predicate))? {
                let held = self.text(memory)?.and_then(|text| text.value.as_deref().map(canonical));
                found.extend(held.is_some_and(|held| held != canonical(&value)).then_some(memory));
            }
        }
        if let Some(stance) = stance(&text.text) {
            found.extend(
                self.memories_alike(role, &Likeness::Claim(&stance.gist, !stance.negated))?,
            );
        }
        let mut found: Vec<usize> = found.into_iter().collect();
        found.sort_unstable();
        Ok(self.ids(&found))
    }

    /// The same proposal, if it is a note already or is held from this session: repeating it
    /// must not extend its life or ask anyone twice.
    fn same_proposal(
        &mut self,
        session: usize,
        text: &Text,
        candidate: Candidate,
        state: State,
    ) -> Result<Option<usize>> {
        let role = self.session_role(session);
        for record in
            self.alike(&role, &Likeness::Wording(&canonical(&text.text)))?.into_iter().rev()
        {
            let entry = &self.ledger.records[record];
            let same = entry.status(self.now) == state.status
                && entry.state().trust == state.trust
                && entry.candidate() == candidate
                && self.project(entry.session) == self.project(session)
                && (state.status == Status::Active || entry.session == session);
            if same && self.text(record)?.is_some_and(|kept| *kept == *text) {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }

    fn repeat(
        &mut self,
        session: usize,
        record: usize,
        verdict: Verdict,
        is_memory: bool,
    ) -> Result<Decided> {
        let ids = (self.ledger.sessions[session].opened.id, self.ledger.records[record].id());
        self.append(Change::Repeated(ids.0, ids.1))?;
        let (outcome, mut reasons) = match verdict.outcome {
            Outcome::Stored | Outcome::Pending if is_memory => (Outcome::Stored, Vec::new()),
            outcome => (outcome, verdict.reasons),
        };
        reasons.push(Reason::Duplicate);
        Ok(Decided { outcome, reasons, record })
    }
}
