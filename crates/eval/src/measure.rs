//! A measured figure and its target.

use serde::Serialize;

/// What a figure has to reach.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// This or more.
    AtLeast(f64),
    /// This or less.
    AtMost(f64),
}

impl Target {
    /// Whether `value` reaches it. A figure that is not a number never does.
    pub fn is_met_by(self, value: f64) -> bool {
        match self {
            Self::AtLeast(floor) => value >= floor,
            Self::AtMost(ceiling) => value <= ceiling,
        }
    }
}

impl std::fmt::Display for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&match self {
            Self::AtLeast(floor) => format!("at least {floor}"),
            Self::AtMost(ceiling) => format!("at most {ceiling}"),
        })
    }
}

/// One figure of an evaluation: a mean over rows.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Measure {
    /// A stable name.
    pub name: String,
    /// The figure, from 0 to 1.
    pub value: f64,
    /// How many rows count towards it, if each either does or does not.
    pub count: Option<usize>,
    /// How many rows were tried.
    pub total: usize,
    /// What it has to reach, if anything.
    pub target: Option<Target>,
    /// Whether it does.
    pub met: bool,
    /// The ids of the rows that went the wrong way.
    pub misses: Vec<String>,
}

impl Measure {
    /// `count` rows out of `total`.
    pub fn share(name: &str, count: usize, total: usize) -> Self {
        Self { count: Some(count), ..Self::mean(name, count as f64, total) }
    }

    /// The mean of `total` scores that add up to `sum`.
    pub fn mean(name: &str, sum: f64, total: usize) -> Self {
        let (name, value) = (name.to_owned(), sum / total as f64);
        Self { name, value, count: None, total, target: None, met: true, misses: Vec::new() }
    }

    /// The same figure, judged by a target. With no rows it misses.
    #[must_use]
    pub fn aiming(self, target: Target) -> Self {
        Self { target: Some(target), met: target.is_met_by(self.value), ..self }
    }

    /// The share of the named rows for which something happened, judged by a target.
    pub(crate) fn of_rows<'a>(
        name: &str,
        target: Target,
        rows: impl IntoIterator<Item = (&'a str, bool)>,
    ) -> Self {
        let rows: Vec<(&str, bool)> = rows.into_iter().collect();
        let wanted = matches!(target, Target::AtLeast(_));
        let misses =
            rows.iter().filter(|row| row.1 != wanted).map(|row| row.0.to_owned()).collect();
        let count = rows.iter().filter(|row| row.1).count();
        Self { misses, ..Self::share(name, count, rows.len()).aiming(target) }
    }
}
