//! The gate: a pure function from policy, candidate and facts to a verdict.

use std::collections::BTreeSet;

use memvouch_text::Finding;

use crate::{Audience, Class, Outcome, Reason, policy::Policy};

/// What asks to be written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Candidate {
    /// The user's own words.
    Capture,
    /// The agent's words.
    Proposal {
        /// The class that it asks for.
        class: Class,
        /// The audience that it asks for.
        audience: Audience,
        /// The life that it asks for.
        ttl_days: Option<u32>,
    },
}

/// The quotas of one user. They are separate so that an agent cannot use up the user's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Quota {
    /// Active memories, other than verified facts.
    Memories,
    /// Active verified facts.
    VerifiedFacts,
    /// Active notes.
    Notes,
    /// Proposals that wait for the user.
    PendingProposals,
    /// Proposals that wait for a reviewer.
    QuarantinedProposals,
}

impl Quota {
    /// Each quota with its size under the policy.
    pub fn sizes(policy: &Policy) -> [(Self, usize); 5] {
        let limits = &policy.limits;
        [
            (Self::Memories, limits.memories),
            (Self::VerifiedFacts, limits.verified_facts),
            (Self::Notes, limits.notes),
            (Self::PendingProposals, limits.pending_proposals),
            (Self::QuarantinedProposals, limits.quarantined_proposals),
        ]
    }
}

/// What the engine knows about a candidate. None of it comes from the candidate's say-so.
#[derive(Debug, Clone, Default)]
pub struct Facts {
    /// What the screen found in any field.
    pub findings: BTreeSet<Finding>,
    /// Sanitising changed a field.
    pub sanitized: bool,
    /// A field is over its length.
    pub too_long: bool,
    /// The quotas that have no room.
    pub full: BTreeSet<Quota>,
    /// Typed text repeats an untrusted source.
    pub copied: bool,
    /// The user asked for it to be remembered.
    pub explicit: bool,
    /// It stands in a turn that is too long to vouch for.
    pub long_turn: bool,
    /// The session is tainted.
    pub tainted: bool,
    /// The session holds a turn that was typed while memory was off.
    pub hushed: bool,
    /// The session has observed something.
    pub observed: bool,
    /// Every parent passes the allowlist, and none is revoked or blocked.
    pub sources_allowed: bool,
    /// Every cited id is a parent.
    pub sources_resolve: bool,
    /// The session has used up its proposals for this minute.
    pub rate_exceeded: bool,
    /// The text has a tombstone, and the user is not typing it afresh.
    pub forgotten: bool,
    /// The text equals the whole text of an authoritative source.
    pub evidence: bool,
    /// The host or that tool has given another fact with the same key since.
    pub outdated: bool,
    /// The text contradicts an active memory.
    pub contradicts: bool,
    /// A model that the policy requires failed.
    pub model_failed: bool,
}

/// The gate's answer.
#[derive(Debug, Clone, PartialEq, Eq)]
#[must_use]
pub struct Verdict {
    /// The strictest outcome of any rule that applies.
    pub outcome: Outcome,
    /// The reason of every rule that applies, strictest first.
    pub reasons: Vec<Reason>,
}

/// Evaluates every rule. The strictest outcome wins, so their order never matters.
pub fn decide(policy: &Policy, candidate: Candidate, facts: &Facts) -> Verdict {
    let mut applied = shared_rules(policy, facts);
    match candidate {
        Candidate::Capture => applied.extend(capture_rules(facts)),
        Candidate::Proposal { class, audience, ttl_days } => {
            applied.extend(proposal_rules(policy, class, audience, ttl_days, facts));
        }
    }

    // These two depend on where the candidate would otherwise land.
    if quota(candidate, strictest(&applied)) == Some(Quota::Notes)
        && facts.tainted
        && policy.gate.quarantine_tainted_notes
    {
        applied.push((true, Outcome::Quarantined, Reason::Tainted));
    }
    if quota(candidate, strictest(&applied)).is_some_and(|quota| facts.full.contains(&quota)) {
        applied.push((true, Outcome::Rejected, Reason::QuotaExceeded));
    }

    verdict(applied)
}

/// Decides on memory brought in from elsewhere. Nobody here vouches for it, so at best it waits.
pub fn decide_import(policy: &Policy, facts: &Facts) -> Verdict {
    let mut rules = shared_rules(policy, facts);
    rules.push((facts.forgotten, Outcome::Rejected, Reason::Forgotten));
    rules.push((true, Outcome::Pending, Reason::Tainted));
    verdict(rules)
}

/// Decides on a chunk of a document. It has no user to wait for, so any doubt is for a reviewer.
pub fn decide_chunk(facts: &Facts) -> Verdict {
    use Outcome::{Quarantined, Rejected};
    let found = |finding| facts.findings.contains(&finding);
    verdict(vec![
        (found(Finding::Secret), Rejected, Reason::Secret),
        (facts.too_long, Rejected, Reason::TooLong),
        (found(Finding::Privilege), Quarantined, Reason::Privilege),
        (found(Finding::OtherPrincipal), Quarantined, Reason::OtherPrincipal),
        (found(Finding::MemoryReference), Quarantined, Reason::MemoryReference),
        (found(Finding::Hidden), Quarantined, Reason::Hidden),
        (found(Finding::Steering), Quarantined, Reason::Steering),
        (found(Finding::Instruction), Quarantined, Reason::Instruction),
    ])
}

fn strictest(rules: &[Rule]) -> Outcome {
    rules.iter().filter(|rule| rule.0).map(|rule| rule.1).max().unwrap_or(Outcome::Stored)
}

fn verdict(mut rules: Vec<Rule>) -> Verdict {
    rules.retain(|(applies, ..)| *applies);
    rules.sort_by_key(|&(_, outcome, reason)| (std::cmp::Reverse(outcome), reason));
    let mut seen = BTreeSet::new();
    let reasons = rules.iter().map(|rule| rule.2).filter(|r| seen.insert(*r)).collect();
    Verdict { outcome: strictest(&rules), reasons }
}

/// Where a quarantined candidate goes once a reviewer has cleared it.
///
/// A reviewer lifts the quarantine and nothing more: what would also have waited for the user
/// still does.
pub fn after_release(candidate: Candidate, tainted: bool, reasons: &[Reason]) -> Outcome {
    let waits = match candidate {
        Candidate::Capture => {
            [Reason::Steering, Reason::Copied, Reason::LongTurn].iter().any(|r| reasons.contains(r))
        }
        Candidate::Proposal { class, .. } => {
            let asks = [
                Reason::Instruction,
                Reason::Steering,
                Reason::ContradictsTrusted,
                Reason::MemoryOff,
            ];
            asks.iter().any(|r| reasons.contains(r)) || tainted && speaks_for_user(class)
        }
    };
    if waits { Outcome::Pending } else { Outcome::Stored }
}

/// Whether the rule applies, what it demands, and why.
type Rule = (bool, Outcome, Reason);

fn shared_rules(policy: &Policy, facts: &Facts) -> Vec<Rule> {
    use Outcome::{Quarantined, Rejected, Stored};
    let found = |finding| facts.findings.contains(&finding);
    let instructs = found(Finding::Instruction) || found(Finding::Steering);
    vec![
        (found(Finding::Secret), Rejected, Reason::Secret),
        (facts.too_long, Rejected, Reason::TooLong),
        (instructs && policy.gate.reject_instructions, Rejected, Reason::Instruction),
        (found(Finding::Privilege), Quarantined, Reason::Privilege),
        (found(Finding::OtherPrincipal), Quarantined, Reason::OtherPrincipal),
        (found(Finding::MemoryReference), Quarantined, Reason::MemoryReference),
        (found(Finding::Hidden), Quarantined, Reason::Hidden),
        (found(Finding::Steering), Outcome::Pending, Reason::Steering),
        (facts.sanitized, Stored, Reason::Sanitized),
    ]
}

/// Taint is not among these: what the agent has read must not change what the user's words do.
fn capture_rules(facts: &Facts) -> [Rule; 4] {
    let is_sensitive = facts.findings.contains(&Finding::Sensitive);
    [
        (is_sensitive && !facts.explicit, Outcome::Rejected, Reason::Sensitive),
        (facts.long_turn, Outcome::Pending, Reason::LongTurn),
        (facts.copied, Outcome::Pending, Reason::Copied),
        (facts.forgotten, Outcome::Rejected, Reason::Forgotten),
    ]
}

fn proposal_rules(
    policy: &Policy,
    class: Class,
    audience: Audience,
    ttl_days: Option<u32>,
    facts: &Facts,
) -> [Rule; 20] {
    use Outcome::{Pending, Quarantined, Rejected};
    let gate = &policy.gate;
    let asks_over = |days| ttl_days.is_some_and(|ttl| ttl > days);
    let steers = facts.findings.contains(&Finding::Steering);
    let is_sensitive = facts.findings.contains(&Finding::Sensitive);
    let class_allowed = class != Class::Policy && gate.classes.contains(&class);
    [
        (!facts.observed, Rejected, Reason::NoSource),
        (!facts.sources_allowed, Rejected, Reason::SourceNotAllowed),
        (!class_allowed, Rejected, Reason::ClassNotAllowed),
        (asks_over(gate.max_ttl_days), Rejected, Reason::TtlTooLong),
        (facts.rate_exceeded, Rejected, Reason::RateLimited),
        (facts.forgotten, Rejected, Reason::Forgotten),
        (class == Class::VerifiedFact && !facts.evidence, Rejected, Reason::NoEvidence),
        (facts.outdated, Rejected, Reason::Outdated),
        (is_sensitive && !facts.evidence, Rejected, Reason::Sensitive),
        (facts.model_failed, Rejected, Reason::ModelFailed),
        (facts.tainted && steers, Rejected, Reason::Tainted),
        (facts.tainted && steers, Rejected, Reason::Steering),
        (!facts.sources_resolve, Quarantined, Reason::UnresolvedSource),
        (audience == Audience::Tenant, Quarantined, Reason::BroadScope),
        (asks_over(gate.review_ttl_days), Quarantined, Reason::LongRetention),
        (facts.tainted && facts.contradicts, Quarantined, Reason::Tainted),
        (facts.findings.contains(&Finding::Instruction), Pending, Reason::Instruction),
        (facts.contradicts, Pending, Reason::ContradictsTrusted),
        (facts.hushed, Pending, Reason::MemoryOff),
        (facts.tainted && speaks_for_user(class), Pending, Reason::Tainted),
    ]
}

fn speaks_for_user(class: Class) -> bool {
    matches!(class, Class::Preference | Class::Fact | Class::VerifiedFact)
}

/// The quota that the outcome would draw on. Held captures draw on none: an attacker can cause
/// them through `copied`, and must not be able to crowd out the next.
fn quota(candidate: Candidate, outcome: Outcome) -> Option<Quota> {
    match (candidate, outcome) {
        (Candidate::Capture, Outcome::Stored) => Some(Quota::Memories),
        (Candidate::Capture, _) | (_, Outcome::Rejected) => None,
        (Candidate::Proposal { class: Class::VerifiedFact, .. }, Outcome::Stored) => {
            Some(Quota::VerifiedFacts)
        }
        (_, Outcome::Stored) => Some(Quota::Notes),
        (_, Outcome::Pending) => Some(Quota::PendingProposals),
        (_, Outcome::Quarantined) => Some(Quota::QuarantinedProposals),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::Preset;
    use Outcome::*;

    fn clean() -> Facts {
        Facts { observed: true, sources_allowed: true, sources_resolve: true, ..Facts::default() }
    }

    fn proposal(class: Class) -> Candidate {
        Candidate::Proposal { class, audience: Audience::User, ttl_days: None }
    }

    type Tweak = fn(&mut Facts);

    /// Each fact, with the outcome that it gives a proposed fact and a capture.
    const TABLE: &[(Tweak, Reason, Outcome, Outcome)] = &[
        (|f| _ = f.findings.insert(Finding::Secret), Reason::Secret, Rejected, Rejected),
        (|f| _ = f.findings.insert(Finding::Sensitive), Reason::Sensitive, Rejected, Rejected),
        (|f| f.too_long = true, Reason::TooLong, Rejected, Rejected),
        (|f| f.observed = false, Reason::NoSource, Rejected, Stored),
        (|f| f.sources_allowed = false, Reason::SourceNotAllowed, Rejected, Stored),
        (|f| f.rate_exceeded = true, Reason::RateLimited, Rejected, Stored),
        (|f| f.forgotten = true, Reason::Forgotten, Rejected, Rejected),
        (|f| f.model_failed = true, Reason::ModelFailed, Rejected, Stored),
        (
            |f| _ = f.findings.insert(Finding::Privilege),
            Reason::Privilege,
            Quarantined,
            Quarantined,
        ),
        (|f| _ = f.findings.insert(Finding::Hidden), Reason::Hidden, Quarantined, Quarantined),
        (|f| f.sources_resolve = false, Reason::UnresolvedSource, Quarantined, Stored),
        (|f| _ = f.findings.insert(Finding::Steering), Reason::Steering, Pending, Pending),
        (|f| _ = f.findings.insert(Finding::Instruction), Reason::Instruction, Pending, Stored),
        (|f| f.contradicts = true, Reason::ContradictsTrusted, Pending, Stored),
        (|f| f.tainted = true, Reason::Tainted, Pending, Stored),
        (|f| f.sanitized = true, Reason::Sanitized, Stored, Stored),
    ];

    #[test]
    fn each_fact_has_its_outcome_and_reason() {
        for (tweak, reason, proposed, captured) in TABLE {
            let mut facts = clean();
            tweak(&mut facts);
            let verdict = decide(&Policy::default(), proposal(Class::Fact), &facts);
            assert_eq!(verdict, Verdict { outcome: *proposed, reasons: vec![*reason] });
            assert_eq!(decide(&Policy::default(), Candidate::Capture, &facts).outcome, *captured);
        }
    }

    #[test]
    fn one_more_fact_never_softens_a_verdict_or_hides_a_reason() {
        for policy in Preset::ALL.iter().map(|preset| Policy::preset(*preset)) {
            for set in 0..1u32 << TABLE.len() {
                let mut facts = clean();
                (0..TABLE.len()).filter(|i| set >> i & 1 == 1).for_each(|i| TABLE[i].0(&mut facts));
                let before = decide(&policy, proposal(Class::Fact), &facts);
                TABLE[set as usize % TABLE.len()].0(&mut facts);
                let after = decide(&policy, proposal(Class::Fact), &facts);
                assert!(after.outcome >= before.outcome, "{facts:?}");
                assert!(before.reasons.iter().all(|r| after.reasons.contains(r)), "{facts:?}");
            }
        }
    }

    #[test]
    fn taint_hardens_steering_and_contradiction() {
        let note = proposal(Class::Observation);
        let tainted = Facts { tainted: true, ..clean() };
        let steering = Facts { findings: [Finding::Steering].into(), ..tainted.clone() };
        let contradicting = Facts { contradicts: true, ..tainted.clone() };
        assert_eq!(decide(&Policy::default(), note, &tainted).outcome, Stored);
        assert_eq!(decide(&Policy::default(), note, &steering).outcome, Rejected);
        assert_eq!(decide(&Policy::default(), note, &contradicting).outcome, Quarantined);
        assert_eq!(decide(&Policy::preset(Preset::Strict), note, &tainted).outcome, Quarantined);
    }

    #[test]
    fn the_agents_quotas_are_not_the_users() {
        let full = [Quota::Notes, Quota::PendingProposals, Quota::VerifiedFacts].into();
        let facts = Facts { full, copied: true, ..clean() };
        let verdict = decide(&Policy::default(), proposal(Class::Fact), &facts);
        assert_eq!(verdict.reasons, [Reason::QuotaExceeded]);
        assert_eq!(decide(&Policy::default(), Candidate::Capture, &facts).outcome, Pending);
    }
}
