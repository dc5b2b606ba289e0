//! Reading a scenario's lines.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::expect::Expect;

/// Why a scenario cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct StepError(String);

type Result<T> = std::result::Result<T, StepError>;

/// What a step does.
#[expect(missing_docs, reason = "each is the operation of its name")]
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Op {
    Session,
    Observe,
    Propose,
    Confirm,
    Recall,
    Context,
    List,
    Check,
    Deny,
    Forget,
    Revoke,
    Rollback,
    Space,
    Share,
    Index,
    Audit,
    Clock,
}

/// One line of a scenario. Its own fields are judged when it runs, since a step may expect to fail.
#[derive(Debug, Clone, Deserialize)]
pub struct Step {
    /// What it does.
    pub op: Op,
    /// The label by which later steps name what it makes.
    pub id: Option<String>,
    /// The label of its session.
    pub session: Option<String>,
    comment: Option<String>,
    /// What must come of it.
    pub expect: Option<Expect>,
    /// Its own fields.
    #[serde(flatten)]
    pub fields: Map<String, Value>,
}

impl Step {
    /// Reads one line.
    pub fn parse(line: &str) -> Result<Self> {
        let value = serde_json::from_str(line.trim_start_matches('\u{feff}')).map_err(|error| {
            let cause = error.to_string();
            let cause = cause.split(" at line").next().unwrap_or_default();
            StepError(format!("column {}: {cause}", error.column()))
        })?;
        Self::from_json(value)
    }

    /// Reads a line that is parsed already.
    pub fn from_json(value: Value) -> Result<Self> {
        match value {
            Value::Object(_) => serde_path_to_error::deserialize(value)
                .map_err(|error| StepError(error.to_string())),
            _ => Err(StepError("a step is one JSON object on a line of its own".into())),
        }
    }

    /// Its `op`.
    pub fn op(&self) -> String {
        format!("{:?}", self.op).to_lowercase()
    }

    /// Its `comment`.
    pub fn comment(&self) -> Option<&str> {
        self.comment.as_deref()
    }

    /// One of its own fields.
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.fields.get(name)
    }
}

/// Reads a whole scenario, giving each step with its line number.
pub fn parse(text: &str) -> Result<Vec<(usize, Step)>> {
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let step = |(number, line)| match Step::parse(line) {
        Ok(step) => Ok((number, step)),
        Err(error) => Err(StepError(format!("line {number}: {error}"))),
    };
    lines.map(step).collect()
}
