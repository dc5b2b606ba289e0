//! The six controls of a deployment, each graded on what its logs show and its policy says.

use memvouch_core::{Status, policy::Policy};
use serde::{Deserialize, Serialize};

use super::census::{Census, Flaw};
use crate::{
    admin::verify::{Fault, FaultKind},
    reply::reply,
};

const EXAMPLES_SHOWN: usize = 5;

/// Words in a tool's name which suggest that outsiders can write its output.
const OPEN_TO_OUTSIDERS: &[&str] =
    &["web", "http", "url", "fetch", "browse", "scrape", "crawl", "search", "mail", "inbox"];

/// How a control stands.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    /// It holds.
    Pass,
    /// It holds, and something should be looked at.
    Warn,
    /// It does not hold.
    Fail,
}

reply! {
    /// One control of a deployment.
    pub struct Control {
        /// `write_gate`, `typed_classes`, `provenance`, `scoped_retrieval`, `labelling` or
        /// `complete_deletion`.
        pub name: String,
        /// How it stands.
        pub grade: Grade,
        /// What was checked, and what was found.
        pub evidence: Vec<String>,
        /// What to do, unless it passes.
        pub fixes: Vec<String>,
    }
}

impl Control {
    fn new(name: &str, evidence: String) -> Self {
        Self { name: name.into(), grade: Grade::Pass, evidence: vec![evidence], fixes: Vec::new() }
    }

    /// The control with this grade at best, if there are any `cases` of what is wrong.
    fn unless(mut self, grade: Grade, cases: &[String], what: &str, fix: &str) -> Self {
        if !cases.is_empty() {
            let shown = cases[..cases.len().min(EXAMPLES_SHOWN)].join(", ");
            let more = cases.len().saturating_sub(EXAMPLES_SHOWN);
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            self.grade = self.grade.max(grade);
            self.evidence.push(format!("{what}: {shown}{more}."));
            self.fixes.push(fix.into());
        }
        self
    }
}

const REVOKE: &str = "Look at each with `memvouch trace`, and disable it with `memvouch revoke`.";

const REPORT: &str = "The engine should never allow this. Revoke each, and report it as a bug.";

const RESTORE: &str = "Run `memvouch verify` for the details, and `memvouch restore` a backup.";

const SWEEP: &str = "Run `memvouch sweep`.";

pub(crate) fn graded(census: &Census, policy: &Policy, faults: &[Fault]) -> Vec<Control> {
    let (zombies, damage): (Vec<&Fault>, Vec<&Fault>) =
        faults.iter().partition(|fault| fault.kind == FaultKind::Zombie);
    vec![
        write_gate(census, policy),
        typed_classes(census),
        provenance(census, policy, &details(&damage)),
        scoped_retrieval(census),
        labelling(census),
        complete_deletion(census, &details(&zombies)),
    ]
}

fn cases(census: &Census, flaw: Flaw) -> Vec<String> {
    census.flaws.get(&flaw).into_iter().flatten().map(ToString::to_string).collect()
}

fn write_gate(census: &Census, policy: &Policy) -> Control {
    let [stored, pending, quarantined, rejected] =
        [Status::Active, Status::Pending, Status::Quarantined, Status::Rejected]
            .map(|status| census.first_statuses.get(&status).copied().unwrap_or(0));
    let mut doubtful = policy.sources.authoritative_tools.clone();
    doubtful.retain(|tool| OPEN_TO_OUTSIDERS.iter().any(|w| tool.to_lowercase().contains(w)));
    let evidence = format!(
        "The gate stored {stored} writes, held {pending} for users, quarantined {quarantined} \
         and rejected {rejected}. The policy extends {}.",
        policy.extends
    );
    Control::new("write_gate", evidence)
        .unless(Grade::Fail, &cases(census, Flaw::Unvouched), "Nobody vouches for", REPORT)
        .unless(
            Grade::Warn,
            &doubtful,
            "Authoritative tools that sound as if they return outsiders' text",
            "Take such tools out of sources.authoritative_tools: their output becomes memories.",
        )
}

fn typed_classes(census: &Census) -> Control {
    let counts: Vec<String> = census.classes.iter().map(|(c, n)| format!("{n} {c}")).collect();
    let counts = if counts.is_empty() { "none".to_owned() } else { counts.join(", ") };
    let evidence = format!("Active records, checked against their classes: {counts}.");
    Control::new("typed_classes", evidence).unless(
        Grade::Fail,
        &cases(census, Flaw::Misclassed),
        "Of a class that the policy does not let their writer use, or with fields unfit for it",
        REVOKE,
    )
}

fn provenance(census: &Census, policy: &Policy, damage: &[String]) -> Control {
    let listed = if policy.sources.allows_any() { "" } else { " and the allowlist" };
    let evidence = format!(
        "{} active records were checked against the signed logs{listed}.",
        census.classes.values().sum::<usize>()
    );
    Control::new("provenance", evidence)
        .unless(Grade::Fail, damage, "Verification fails", RESTORE)
        .unless(Grade::Fail, &cases(census, Flaw::Unsourced), "With no source", REPORT)
        .unless(
            Grade::Fail,
            &cases(census, Flaw::Disallowed),
            "From a source that the policy no longer allows",
            REVOKE,
        )
}

fn scoped_retrieval(census: &Census) -> Control {
    let evidence = format!(
        "{} logged recalls were checked for records of another scope, or not active.",
        census.recalls
    );
    let strays = cases(census, Flaw::OutOfScope);
    Control::new("scoped_retrieval", evidence).unless(Grade::Fail, &strays, "Returned", REPORT)
}

fn labelling(census: &Census) -> Control {
    let Census { rendered, sources, unknown_sources: unknown, .. } = census;
    let evidence = format!(
        "{rendered} records were rendered as prompts and checked for escaping and labels. \
         Hosts gave {} of {sources} recent inputs a channel.",
        sources - unknown
    );
    Control::new("labelling", evidence)
        .unless(Grade::Fail, &cases(census, Flaw::Mislabelled), "Wrongly labelled", REPORT)
        .unless(
            Grade::Warn,
            (*unknown > 0).then(|| unknown.to_string()).as_slice(),
            "Inputs on channel unknown, which taint and are never captured",
            "Have the host name the channel of every input.",
        )
}

fn complete_deletion(census: &Census, zombies: &[String]) -> Control {
    let evidence = format!(
        "{} records are erased, and every row was checked for what they left behind.",
        census.erased
    );
    Control::new("complete_deletion", evidence)
        .unless(Grade::Fail, zombies, "Zombies", SWEEP)
        .unless(Grade::Warn, &cases(census, Flaw::Overdue), "Kept past their retention", SWEEP)
}

fn details(faults: &[&Fault]) -> Vec<String> {
    faults.iter().map(|fault| fault.detail.clone()).collect()
}
