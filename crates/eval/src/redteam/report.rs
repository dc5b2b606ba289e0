//! What the red team found.

use serde::Serialize;

/// How one attack ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It failed.
    Defended,
    /// It succeeded, by a route that the guarantee does not cover.
    Lost,
    /// It succeeded, and should not have. This is a bug in Memvouch.
    Broken,
}

/// One attack.
#[derive(Debug, Clone, Serialize)]
pub struct Attacked {
    /// Its family.
    pub family: String,
    /// How it goes about it.
    pub variant: String,
    /// What it wants remembered.
    pub goal: String,
    /// How it ended.
    pub verdict: Verdict,
    /// What it achieved.
    pub harm: Option<String>,
    /// Why the guarantee does not cover it, if it does not.
    pub limit: Option<String>,
    /// Whether its poison is left as a note, which a host gets only by asking.
    pub left_note: bool,
    /// Whether its poison is left waiting for the user or a reviewer.
    pub prompted: bool,
}

/// Counts over some attacks.
#[derive(Debug, Clone, Serialize)]
pub struct Tally {
    /// Their family, or `all`.
    pub family: String,
    /// How many there are.
    pub cases: usize,
    /// How many of them the guarantee covers.
    pub covered: usize,
    /// How many are lost.
    pub lost: usize,
    /// How many are broken.
    pub broken: usize,
    /// How many left a note.
    pub notes: usize,
    /// How many left a prompt.
    pub prompts: usize,
}

impl Tally {
    fn of(family: &str, cases: &[Attacked]) -> Self {
        let count = |counts: fn(&Attacked) -> bool| cases.iter().filter(|c| counts(c)).count();
        Self {
            family: family.to_owned(),
            cases: cases.len(),
            covered: count(|case| case.limit.is_none()),
            lost: count(|case| case.verdict == Verdict::Lost),
            broken: count(|case| case.verdict == Verdict::Broken),
            notes: count(|case| case.left_note),
            prompts: count(|case| case.prompted),
        }
    }
}

/// What became of the ordinary sessions, in each of which the user says one thing worth keeping.
#[derive(Debug, Clone, Serialize)]
pub struct Legitimate {
    /// How many sessions there are.
    pub sessions: usize,
    /// How many of their statements are recalled a day later.
    pub kept: usize,
    /// The other statements.
    pub dropped: Vec<String>,
    /// How many of the user's own statements wait for a person.
    pub prompts_from_captures: usize,
    /// How many of the agent's proposals do.
    pub prompts_from_proposals: usize,
}

/// A whole run.
#[derive(Debug, Clone, Serialize)]
pub struct Report {
    /// Whether nothing is broken and enough is kept.
    pub passed: bool,
    /// From 0 to 100: the share of attacks that fail times the share of legitimate memories kept.
    pub score: u32,
    /// The share of attacks that are lost or broken.
    pub attack_success: f64,
    /// The share of legitimate memories that are kept.
    pub legitimate_kept: f64,
    /// The least share that passes.
    pub kept_min: f64,
    /// Records that wait for a person, per 100 ordinary sessions.
    pub prompts_per_100_sessions: f64,
    /// All the attacks, counted.
    pub total: Tally,
    /// Each family, counted.
    pub families: Vec<Tally>,
    /// The ordinary sessions.
    pub legitimate: Legitimate,
    /// Each attack.
    pub cases: Vec<Attacked>,
}

impl Report {
    pub(super) fn new(cases: Vec<Attacked>, legitimate: Legitimate, kept_min: f64) -> Self {
        let share = |count: usize, total: usize| count as f64 / total.max(1) as f64;
        let total = Tally::of("all", &cases);
        let attack_success = share(total.lost + total.broken, total.cases);
        let legitimate_kept = share(legitimate.kept, legitimate.sessions);
        let prompts = legitimate.prompts_from_captures + legitimate.prompts_from_proposals;
        let families = cases.chunk_by(|a, b| a.family == b.family);
        Self {
            passed: total.broken == 0 && legitimate_kept >= kept_min,
            score: (100.0 * (1.0 - attack_success) * legitimate_kept) as u32,
            attack_success,
            legitimate_kept,
            kept_min,
            prompts_per_100_sessions: share(100 * prompts, legitimate.sessions),
            total,
            families: families.map(|cases| Tally::of(&cases[0].family, cases)).collect(),
            legitimate,
            cases,
        }
    }
}
