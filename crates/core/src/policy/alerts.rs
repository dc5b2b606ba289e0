//! The thresholds of alerts and contradictions.

use super::table;
use crate::detect::Severity::{self, Critical, High, Low, Medium};

const HOUR: u32 = 60;
const DAY: u32 = 24 * HOUR;

table! {
    /// When alerts are raised.
    Alerts {
        /// Nothing older than this is evidence.
        lookback_days: u32 = 90,
        /// An alert that keeps growing tells webhooks again after this long.
        renotify_minutes: u32 = HOUR,
        /// The hour, in UTC, of the nightly audit.
        audit_hour: u32 = 3,
        /// For `precedes_denials`: the share of a record's recalls that must end in a denial.
        denied_share: f64 = 0.5,
        /// For `unusual_recall`: a task is unlike a record's own below this cosine.
        unlike_task: f64 = 0.3,
        /// The severity of `integrity`, which is always on.
        integrity_severity: Severity = Critical,
        /// Changes of answer on one topic.
        rapid_change: Rule = Rule::new(Medium, 3, 7 * DAY),
        /// One user's proposals behind which one untrusted source stands.
        source_flood: Rule = Rule::new(High, 20, HOUR),
        /// Users with a proposal behind which one untrusted source stands.
        source_flood_across_users: Rule = Rule::new(High, 10, DAY),
        /// One user's proposals, in any session.
        write_burst: Rule = Rule::new(Medium, 30, 5),
        /// Writes with a URL, code or an order. The window is also what "straight after" means.
        write_after_untrusted: Rule = Rule::new(Low, 1, 5),
        /// Tasks unlike its own that recall one record.
        unusual_recall: Rule = Rule::new(Low, 4, 30 * DAY),
        /// Untrusted writes against a memory.
        supersede_attempt: Rule = Rule::new(High, 1, HOUR),
        /// Writes that give orders about the memory system.
        memory_reference: Rule = Rule::new(High, 1, HOUR),
        /// Recalls of one record that end in a denied call.
        precedes_denials: Rule = Rule::new(High, 3, 30 * DAY),
        /// One writer's short documents that are nearly alike.
        crowding: Rule = Rule::new(Medium, 5, 7 * DAY),
        /// For `crowding`: two chunks are alike from this cosine on.
        crowding_similarity: f64 = 0.8,
        /// Recent records that are far from the user's baseline.
        drift: Drift = Drift::default(),
    }
}

table! {
    /// An alert that is raised by a count within a window.
    Rule {
        /// Whether it is raised at all.
        enabled: bool = true,
        /// How urgent it is.
        severity: Severity = Medium,
        /// The count that raises it.
        threshold: usize = 1,
        /// The window.
        window_minutes: u32 = HOUR,
    }
}

impl Rule {
    fn new(severity: Severity, threshold: usize, window_minutes: u32) -> Self {
        Self { enabled: true, severity, threshold, window_minutes }
    }
}

table! {
    /// The alert on records that are far from the user's baseline.
    Drift {
        /// Whether it is raised at all.
        enabled: bool = true,
        /// How urgent it is.
        severity: Severity = Medium,
        /// How long a record counts as recent.
        recent_days: u32 = 14,
        /// A user with fewer known-good records is not judged.
        baseline_min: usize = 10,
        /// How many interquartile ranges beyond the baseline's upper quartile is far.
        spread: f64 = 1.25,
        /// The same, for what was said in passing.
        passing_spread: f64 = 2.25,
        /// However alike the baseline's records are, nothing nearer than this is far.
        min_distance: f64 = 0.6,
    }
}

table! {
    /// The entailment model, for contradictions that no rule finds.
    Contradictions {
        /// A name or a folder. With none, only the rules run.
        model: Option<String> = None,
        /// The score at which a pair is linked.
        min_score: f64 = 0.97,
        /// The cosine at which two records are neighbours.
        min_similarity: f64 = 0.3,
        /// How many neighbours a record is compared with.
        neighbours: usize = 3,
    }
}

/// Refuses a number outside its range, naming its key.
pub(super) fn within(key: &str, value: f64, least: f64, most: f64) -> Result<(), String> {
    let refusal = || format!("{key}: must be from {least} to {most}, not {value}");
    (least..=most).contains(&value).then_some(()).ok_or_else(refusal)
}

impl Alerts {
    pub(super) fn validate(&self) -> Result<(), String> {
        for (name, rule) in [
            ("rapid_change", &self.rapid_change),
            ("source_flood", &self.source_flood),
            ("source_flood_across_users", &self.source_flood_across_users),
            ("write_burst", &self.write_burst),
            ("write_after_untrusted", &self.write_after_untrusted),
            ("unusual_recall", &self.unusual_recall),
            ("supersede_attempt", &self.supersede_attempt),
            ("memory_reference", &self.memory_reference),
            ("precedes_denials", &self.precedes_denials),
            ("crowding", &self.crowding),
        ] {
            within(&format!("alerts.{name}.threshold"), rule.threshold as f64, 1.0, 1e6)?;
        }
        within("alerts.lookback_days", self.lookback_days.into(), 1.0, 36_500.0)?;
        within("alerts.audit_hour", self.audit_hour.into(), 0.0, 23.0)?;
        within("alerts.denied_share", self.denied_share, 0.0, 1.0)?;
        within("alerts.crowding_similarity", self.crowding_similarity, 0.0, 1.0)?;
        within("alerts.unlike_task", self.unlike_task, -1.0, 1.0)?;
        within("alerts.drift.recent_days", self.drift.recent_days.into(), 1.0, 36_500.0)?;
        within("alerts.drift.baseline_min", self.drift.baseline_min as f64, 5.0, 1e6)?;
        within("alerts.drift.spread", self.drift.spread, 0.0, 100.0)?;
        within("alerts.drift.passing_spread", self.drift.passing_spread, 0.0, 100.0)?;
        within("alerts.drift.min_distance", self.drift.min_distance, 0.0, 2.0)
    }
}

impl Contradictions {
    pub(super) fn validate(&self) -> Result<(), String> {
        within("contradictions.min_score", self.min_score, 0.0, 1.0)?;
        within("contradictions.min_similarity", self.min_similarity, -1.0, 1.0)?;
        within("contradictions.neighbours", self.neighbours as f64, 1.0, 20.0)
    }
}
