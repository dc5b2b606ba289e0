//! Proposals: the agent's words. Identity, sources, trust and time never come from them.

use std::collections::{BTreeSet, HashSet};

use jiff::{SignedDuration, Timestamp};
use memvouch_core::{
    Class, Outcome, Reason, RecordId, Status, Trust, Voucher,
    detect::Basis,
    event::{BodyKind, Cause, Change, Extra, Path, State, Written},
    gate::{self, Candidate, Facts, Quota, Verdict},
    ledger::{
        RecordAt, SessionAt, SourceAt,
        lineage::{NOW, is_revoked, seen_records, seen_sources},
    },
};
use memvouch_journal::tags::Origin;
use memvouch_text::{Kind, canonical, slot, stance};

use super::{
    choices::is_shut,
    decided::{Decided, dressed},
    facts::{Evidence, earlier_facts, key_of},
    observe::evidence_digest,
    proposal::Proposal,
    store::{draft_of, fact_state, full_quotas, keeps_text, note_state, state_for, write_record},
    unkept::repeats_unkept,
};
use crate::{
    engine::Engine,
    error::Result,
    record::{Decision, Record},
    records::{
        alike::Likeness,
        changes::{Changed, Standpoint, kind_of, would_change},
        content::Text,
        links::{link_pair, link_scored},
        provenance::{origins_of, parents_of},
        rivals::{is_forgotten, keyed_notes, rivals_of, terms_with, twins_of},
        tx::Tx,
    },
    vectors::keep_vectors,
};

/// The memories that the model finds a proposal to contradict, each with its score.
#[derive(Default)]
pub(crate) struct Opposed {
    pub memories: Vec<(RecordId, f32)>,
    /// The policy has a model, and it gave no answer.
    pub model_failed: bool,
}

/// What the engine knows of a proposal before it takes the log.
#[derive(Default)]
pub(crate) struct Vetting {
    /// It counts against the session's rate.
    pub live: bool,
    /// It merges notes that were all written in clean sessions, so reading them taints nothing.
    pub clean: bool,
    pub opposed: Opposed,
    /// It is the user's short answer with its question, which they can confirm at any time.
    pub is_answer: bool,
}

/// The gate's decision on a proposal.
pub(crate) struct Proposed {
    pub decided: Decided,
    /// What would have become of it, if its only fault is that it was forgotten.
    otherwise: Option<(Verdict, State, Text)>,
}

impl Proposed {
    /// The true decision, for the host.
    pub fn for_host(self, tx: &mut Tx) -> Result<Decision> {
        let seems = self.otherwise.map(|(verdict, ..)| verdict.outcome);
        Ok(Decision { seems, ..dressed(tx, self.decided)? })
    }

    /// The decision as an agent may see it, which never tells whether a guess was forgotten.
    pub fn for_agent(self, tx: &mut Tx) -> Result<Decision> {
        let (record, is_repeat) =
            (self.decided.record, self.decided.reasons.contains(&Reason::Duplicate));
        let decision = dressed(tx, self.decided)?;
        let Some((Verdict { outcome, mut reasons }, mut state, text)) = self.otherwise else {
            return Ok(decision);
        };
        let mut memory = Record { reasons: reasons.clone(), ..decision.memory };
        if outcome == Outcome::Pending {
            let terms = terms_with(tx, record, text.text.clone())?;
            (memory.replaces, memory.digest) = (tx.ids(&terms.replaces), Some(terms.digest));
        }
        let age = tx.now.duration_since(memory.created_at);
        state.expires_at = state.expires_at.map(|end| end.checked_sub(age).unwrap_or(end));
        reasons.extend(is_repeat.then_some(Reason::Duplicate));
        let Text { text, subject, predicate, value, fields, key, .. } =
            if keeps_text(&reasons) { text } else { Text::default() };
        let State { status, trust, expires_at } = state;
        let memory = Record {
            text,
            subject,
            predicate,
            value,
            fields,
            key,
            status,
            trust,
            lane: trust.lane(),
            vouched_by: (trust == Trust::Verified).then_some(Voucher::Host),
            expires_at,
            ..memory
        };
        Ok(Decision { outcome, reasons, memory, seems: None })
    }
}

/// Takes a proposal through the gate.
pub(crate) fn propose(
    engine: &Engine,
    tx: &mut Tx,
    session: SessionAt,
    proposal: &Proposal,
    vetting: &Vetting,
) -> Result<Proposed> {
    let (mut text, mut facts) = proposal.examined()?;
    if is_shut(tx, session) {
        return Ok(Proposed { decided: refuse(tx, session, Reason::MemoryOff)?, otherwise: None });
    }
    let (class, audience) =
        (proposal.class.unwrap_or_default(), proposal.audience.unwrap_or_default());
    let (role, ttl_days) = (tx.session_role(session), proposal.ttl_days);
    let state = &tx.sessions[session];
    (facts.tainted, facts.observed) =
        (state.is_tainted() && !vetting.clean, state.observed_at.is_some());
    facts.hushed = state.hushed;
    facts.model_failed = vetting.opposed.model_failed;
    facts.rate_exceeded = vetting.live && is_proposing_too_fast(tx, session);
    facts.sources_resolve = resolves(tx, session, proposal.sources.as_deref().unwrap_or_default());
    facts.sources_allowed = allows_parents(engine, tx, session)?;

    let (mut twin, mut evidence, mut contradicts) = (None, None, Vec::new());
    let mut changed = Changed::default();
    if !facts.too_long {
        twin = twins_of(tx, &role, &text.text)?.first().copied();
        facts.forgotten = twin.is_none() && is_forgotten(tx, &text.text);
        facts.forgotten |= class == Class::Summary && has_seen_forgotten(tx, session);
        facts.forgotten |= twin.is_none() && repeats_unkept(tx, session, &text.text)?;
        // What is filed under a key must be there to read back.
        twin.take_if(|_| text.key.is_some() && class != Class::VerifiedFact);
        if class == Class::VerifiedFact {
            evidence = evidence_for(tx, session, &text.text)?;
        }
        contradicts = contradicted(tx, &role, &text)?;
        let from = Standpoint { project: tx.project(session), ..Standpoint::default() };
        changed = would_change(tx, &role, &text, from)?;
        for &memory in changed.clear.iter().chain(&changed.doubtful) {
            // Even a doubt about a need is put to a person.
            let is_need = tx.text(memory)?.is_some_and(|held| kind_of(&held) == Kind::Need);
            if (is_need || changed.clear.contains(&memory))
                && !contradicts.contains(&tx[memory].id())
            {
                contradicts.push(tx[memory].id());
            }
        }
        let tenant = tx.log.tenant().to_owned();
        contradicts
            .extend(engine.read_tenant(&tenant, |shared| contradicted(shared, &role, &text))?);
    }
    let filed = match (&evidence, text.key.as_deref()) {
        (Some(evidence), _) => earlier_facts(tx, &role, &text.text, evidence)?,
        (None, Some(key)) => keyed_notes(tx, session, Some(key))?,
        (None, None) => Vec::new(),
    };
    let said_at = evidence.as_ref().map(|evidence| evidence.said_at);
    facts.outdated = twin.is_none()
        && said_at.is_some_and(|said_at| filed.iter().any(|fact| tx[*fact].said().0 > said_at));
    let outdates = tx.ids(if evidence.is_some() { &filed } else { &[] });
    contradicts.retain(|id| !outdates.contains(id));
    let mut scored = vetting.opposed.memories.clone();
    scored.retain(|(id, _)| twin.is_none() && !contradicts.contains(id) && !outdates.contains(id));
    contradicts.extend(scored.iter().map(|(id, _)| *id));
    (facts.evidence, facts.contradicts) = (evidence.is_some(), !contradicts.is_empty());
    if twin.is_none() {
        facts.full = full_quotas(tx);
    }
    let drawn_on = if evidence.is_some() { Quota::VerifiedFacts } else { Quota::Notes };
    facts.full.retain(|quota| *quota != drawn_on || filed.is_empty());

    let candidate = Candidate::Proposal { class, audience, ttl_days };
    let mut verdict = gate::decide(&engine.policy, candidate, &facts);
    let own_trust = if facts.tainted { Trust::Untrusted } else { Trust::Inferred };
    let stored = match said_at {
        Some(said_at) => fact_state(tx, said_at),
        None => note_state(tx, session, NOW, class, own_trust, ttl_days),
    };
    let state = state_for(tx, verdict.outcome, stored, own_trust);
    let otherwise = facts.forgotten.then(|| {
        let verdict =
            gate::decide(&tx.policy, candidate, &Facts { forgotten: false, ..facts.clone() });
        let state = state_for(tx, verdict.outcome, stored, own_trust);
        (verdict, state, text.clone())
    });
    // A repeat of what would have been held finds its first refusal, as it would have found that.
    let refusal = otherwise
        .as_ref()
        .filter(|(verdict, ..)| verdict.outcome != Outcome::Rejected)
        .map(|(_, state, _)| {
            let scope = (state.status != Status::Active).then(|| tx[session].opened.id);
            let same = format!(
                "{scope:?} {role} {:?} {candidate:?} {} {text:?}",
                tx.project(session),
                state.trust
            );
            RecordId(tx.digester("refusal").of(&[&same]).0)
        });
    let repeated = match verdict.outcome {
        Outcome::Stored | Outcome::Pending if twin.is_some() => twin,
        Outcome::Rejected => refusal.and_then(|id| tx.records.find(id)),
        _ => same_proposal(tx, session, &text, candidate, state)?,
    };
    if let Some(record) = repeated {
        return Ok(Proposed {
            decided: repeat(tx, session, record, verdict, twin.is_some())?,
            otherwise,
        });
    }

    let mut vector = None;
    if verdict.outcome != Outcome::Rejected {
        vector = engine.embedder().and_then(|e| Ok((e.id().to_owned(), e.embed(&text.text)?))).ok();
        facts.model_failed = vector.is_none();
        verdict = gate::decide(&engine.policy, candidate, &facts);
    }
    let Verdict { outcome, reasons } = verdict;
    let derived = Text::derived(text.text.clone(), &engine.policy.capture.single_valued);
    let replaces = match outcome {
        Outcome::Pending | Outcome::Quarantined => {
            let rivals = rivals_of(tx, &role, &derived)?.into_iter().chain(changed.clear);
            Vec::from_iter(BTreeSet::from_iter(rivals))
        }
        Outcome::Stored => filed,
        Outcome::Rejected => Vec::new(),
    };
    // The tool vouched for the text alone, so nothing else of the agent's goes into a memory.
    if let Some(Evidence { tool, .. }) = &evidence {
        let key = key_of(&text.text);
        text = Text { tool: key.as_ref().and(tool.clone()), key, ..derived };
    }
    let extra = Extra {
        audience,
        ttl_days: ttl_days.filter(|_| evidence.is_none()),
        contradicts,
        is_answer: vetting.is_answer,
        ..Extra::default()
    };
    let draft =
        draft_of(tx, session, Path::Proposal, class, state_for(tx, outcome, stored, own_trust));
    let written = Written {
        id: refusal.unwrap_or(draft.id),
        said_at,
        reasons: reasons.clone(),
        replaces: tx.ids(&replaces),
        extra: (extra != Extra::default()).then(|| Box::new(extra)),
        ..draft
    };
    let record = write_record(tx, written, &text)?;
    link_scored(tx, record, &scored)?;
    for memory in changed.doubtful.into_iter().filter(|_| outcome != Outcome::Rejected) {
        link_pair(tx, record, memory, Basis::Change, None)?;
    }
    if let Some((model, vector)) = vector {
        keep_vectors(tx, &model, [(record, vector)])?;
    }
    Ok(Proposed { decided: Decided { outcome, reasons, record }, otherwise })
}

/// Logs that a proposal was refused before it met the gate, and keeps none of its words.
pub(crate) fn refuse(tx: &mut Tx, session: SessionAt, reason: Reason) -> Result<Decided> {
    let state = State { status: Status::Rejected, trust: Trust::Untrusted, expires_at: None };
    let draft = draft_of(tx, session, Path::Proposal, Class::Fact, state);
    let id = draft.id;
    tx.append(Change::Written(Written { reasons: vec![reason], ..draft }))?;
    Ok(Decided { outcome: Outcome::Rejected, reasons: vec![reason], record: tx.find(id, None)? })
}

/// Whether every parent, and every source behind a recalled note, is listed and not blocked.
pub(crate) fn allows_parents(engine: &Engine, tx: &mut Tx, session: SessionAt) -> Result<bool> {
    let (tenant, rules) = (tx.log.tenant().to_owned(), &engine.policy.sources);
    let blocks_any = engine.read_tenant(&tenant, |shared| Ok(!shared.blocked.is_empty()))?;
    let revoked = is_revoked(tx, session);
    if revoked || rules.allows_any() && !blocks_any {
        return Ok(!revoked);
    }
    let parents = parents_of(tx, session, NOW)?;
    let parents: Vec<_> = parents.iter().map(|s| tx[*s].observed.clone()).collect();
    let bodies =
        tx.require(BodyKind::Origin, &parents.iter().map(|p| p.id.0).collect::<Vec<_>>())?;
    let (tagger, mut tags) = (tx.tagger(), Vec::new());
    for parent in &parents {
        let origin: Origin =
            bodies.get(&parent.id.0).map(|b| b.parse()).transpose()?.unwrap_or_default();
        if !rules.allows(parent.channel, origin.name.as_deref()) {
            return Ok(false);
        }
        tags.extend(tagger.of_origin(&origin));
    }
    engine.read_tenant(&tenant, |shared| Ok(!tags.iter().any(|tag| shared.blocked.contains(tag))))
}

pub(crate) fn is_proposing_too_fast(tx: &Tx, session: SessionAt) -> bool {
    let recent = |at: &&Timestamp| tx.now.duration_since(**at) < SignedDuration::from_mins(1);
    let proposed = tx.sessions[session].proposed_at.iter().filter(recent);
    proposed.count() >= tx.policy.limits.proposals_per_minute
}

/// Whether a summary of the session could bring back something forgotten since it was seen.
fn has_seen_forgotten(tx: &Tx, session: SessionAt) -> bool {
    let ledger = &tx.journal;
    let typed = seen_sources(ledger, session, NOW).flat_map(|s| &ledger.sources[s].captures);
    let recalled = seen_records(ledger, session, NOW).filter_map(|id| ledger.records.by_id(id));
    typed
        .map(|r| &ledger.records[*r])
        .chain(recalled)
        .any(|entry| matches!(entry.last().cause, Cause::Forgotten | Cause::AskedToForget))
}

/// Whether each cited id is a source or a record that the session has seen.
fn resolves(tx: &Tx, session: SessionAt, cited: &[String]) -> bool {
    let ledger = &tx.journal;
    cited.iter().all(|id| {
        seen_sources(ledger, session, NOW).any(|s| ledger.sources[s].answers_to(id))
            || id
                .parse()
                .is_ok_and(|id: RecordId| seen_records(ledger, session, NOW).any(|r| r == id))
    })
}

/// The authoritative tool that last said exactly this in the session.
fn evidence_for(tx: &mut Tx, session: SessionAt, text: &str) -> Result<Option<Evidence>> {
    let mut seen: Vec<SourceAt> = seen_sources(tx, session, NOW).collect();
    seen.retain(|source| tx.sources[*source].observed.authoritative);
    let (origins, digest) = (origins_of(tx, &seen)?, Some(evidence_digest(tx, text)));
    let said = seen.iter().find(|source| origins.get(source).is_some_and(|o| o.evidence == digest));
    Ok(said.map(|source| Evidence { tool: origins[source].name.clone(), said_at: tx[*source].at }))
}

/// The active memories that a text contradicts: by giving a single-valued predicate another
/// value, in its words or in its fields, or by plain negation.
pub(crate) fn contradicted(tx: &mut Tx, role: &str, text: &Text) -> Result<Vec<RecordId>> {
    let single_valued = &tx.policy.capture.single_valued;
    let about_user = |subject: &str| {
        ["user", "the user", "i", "me", &canonical(tx.log.user().unwrap_or("user"))]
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
        for memory in tx.memories_alike(role, &Likeness::Slot("user", &predicate))? {
            let held = tx.text(memory)?.and_then(|text| text.value.as_deref().map(canonical));
            found.extend(held.is_some_and(|held| held != canonical(&value)).then_some(memory));
        }
    }
    if let Some(stance) = stance(&text.text) {
        found.extend(tx.memories_alike(role, &Likeness::Claim(&stance.gist, !stance.negated))?);
    }
    let mut found: Vec<RecordAt> = found.into_iter().collect();
    found.sort_unstable();
    Ok(tx.ids(&found))
}

/// The same proposal, if it is a note already or is held from this session: repeating it
/// must not extend its life or ask anyone twice.
fn same_proposal(
    tx: &mut Tx,
    session: SessionAt,
    text: &Text,
    candidate: Candidate,
    state: State,
) -> Result<Option<RecordAt>> {
    let role = tx.session_role(session);
    for record in tx.alike(&role, &Likeness::Wording(&canonical(&text.text)))?.into_iter().rev() {
        let entry = &tx.records[record];
        let same = entry.status(tx.now) == state.status
            && entry.state().trust == state.trust
            && entry.candidate() == candidate
            && tx.project(entry.session) == tx.project(session)
            && (state.status == Status::Active || entry.session == session);
        if same && tx.text(record)?.is_some_and(|kept| *kept == *text) {
            return Ok(Some(record));
        }
    }
    Ok(None)
}

fn repeat(
    tx: &mut Tx,
    session: SessionAt,
    record: RecordAt,
    verdict: Verdict,
    is_memory: bool,
) -> Result<Decided> {
    let ids = (tx.sessions[session].opened.id, tx.records[record].id());
    tx.append(Change::Repeated(ids.0, ids.1))?;
    let (outcome, mut reasons) = match verdict.outcome {
        Outcome::Stored | Outcome::Pending if is_memory => (Outcome::Stored, Vec::new()),
        outcome => (outcome, verdict.reasons),
    };
    reasons.push(Reason::Duplicate);
    Ok(Decided { outcome, reasons, record })
}
