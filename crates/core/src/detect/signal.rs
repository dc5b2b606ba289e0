//! Evidence, and whether enough of it falls within one window to raise an alert.

use jiff::Timestamp;

use super::{AlertKind, Severity, minutes_before};
use crate::{ActionId, RecordId, policy::Rule};

/// One piece of evidence.
#[derive(Debug, Clone)]
pub struct Sign {
    /// Rises with each later piece, so that none is counted twice: in one log, its tick.
    pub order: u64,
    /// When it happened.
    pub at: Timestamp,
    /// The record concerned.
    pub record: Option<RecordId>,
    /// The public id of the source concerned.
    pub source: Option<String>,
    /// The recall or denial concerned.
    pub action: Option<ActionId>,
}

impl Sign {
    /// Evidence about one record.
    pub fn of(record: RecordId, order: u64, at: Timestamp) -> Self {
        Self { order, at, record: Some(record), source: None, action: None }
    }
}

/// Enough evidence for an alert.
#[derive(Debug, Clone)]
pub struct Signal {
    /// What it is about.
    pub kind: AlertKind,
    /// How urgent it is.
    pub severity: Severity,
    /// The evidence.
    pub signs: Vec<Sign>,
    /// The count or distance that was seen.
    pub measured: f64,
    /// The count or distance that raises an alert.
    pub threshold: f64,
}

impl Signal {
    /// The signs that reach the rule's threshold within its window. Each group counts alone, and
    /// signs up to `resolved` not at all.
    pub fn counted(
        kind: AlertKind,
        rule: &Rule,
        resolved: u64,
        groups: impl IntoIterator<Item = Vec<Sign>>,
    ) -> Option<Self> {
        let (mut signs, mut peak) = (Vec::new(), 0);
        for mut group in groups.into_iter().filter(|_| rule.enabled) {
            group.retain(|sign| sign.order > resolved);
            group.sort_by_key(|sign| (sign.at, sign.order));
            let mut taken = 0;
            for (end, sign) in (1..).zip(&group) {
                let opens = minutes_before(sign.at, rule.window_minutes);
                let start = group.partition_point(|earlier| earlier.at < opens);
                if end - start >= rule.threshold {
                    signs.extend_from_slice(&group[start.max(taken)..end]);
                    (taken, peak) = (end, peak.max(end - start));
                }
            }
        }
        let (measured, threshold) = (peak as f64, rule.threshold as f64);
        (peak > 0).then_some(Self { kind, severity: rule.severity, signs, measured, threshold })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counted(resolved: u64, groups: &[&[i64]]) -> Option<(Vec<u64>, f64)> {
        let rule = Rule { threshold: 3, window_minutes: 10, ..Rule::default() };
        let sign = |minute: &i64| {
            Sign::of(RecordId(0), *minute as u64, Timestamp::from_second(minute * 60).unwrap())
        };
        let groups = groups.iter().map(|minutes| minutes.iter().map(sign).collect());
        let signal = Signal::counted(AlertKind::WriteBurst, &rule, resolved, groups)?;
        Some((signal.signs.iter().map(|sign| sign.order).collect(), signal.measured))
    }

    #[test]
    fn only_signs_that_crowd_one_window_count() {
        assert_eq!(counted(0, &[&[1, 20, 21, 22, 23, 50]]), Some((vec![20, 21, 22, 23], 4.0)));
        assert_eq!(counted(0, &[&[1, 7, 12, 18]]), None);
        assert_eq!(counted(0, &[&[1, 2], &[3, 4]]), None);
        assert_eq!(counted(2, &[&[1, 2, 3, 4]]), None);
    }
}
