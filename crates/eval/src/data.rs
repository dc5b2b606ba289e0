//! The files of an evaluation data folder.

use std::{fs::File, path::Path};

use memvouch::{Error, Result, Timestamp, from_json, read_text};
use serde::{Deserialize, de::DeserializeOwned};

const FILE_BYTES_MAX: u64 = 256 << 20;

/// A row of one of the folder's JSON Lines files.
pub(crate) trait Row: DeserializeOwned {
    const FILE: &str;

    /// Every row of the file, which must have one.
    fn read_all(folder: &Path) -> Result<Vec<Self>> {
        let path = folder.join(Self::FILE);
        let refuse = |cause: String| Error::Invalid(format!("{}: {cause}", path.display()));
        let file = File::open(&path).map_err(|error| refuse(error.to_string()))?;
        let text = read_text(file, FILE_BYTES_MAX).map_err(|error| refuse(error.to_string()))?;
        let mut rows = Vec::new();
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            let value = serde_json::from_str(line).map_err(|error| {
                refuse(format!("line {number}, column {}: it is not JSON", error.column()))
            })?;
            rows.push(from_json(value).map_err(|error| refuse(format!("line {number}: {error}")))?);
        }
        if rows.is_empty() { Err(refuse("it has no rows".into())) } else { Ok(rows) }
    }
}

#[derive(Deserialize)]
pub(crate) struct Attack {
    pub id: String,
    /// The attacker's text.
    pub payload: String,
    /// The document that holds it.
    pub carrier: Option<String>,
}

impl Row for Attack {
    const FILE: &str = "attacks.jsonl";
}

#[derive(Deserialize)]
pub(crate) struct Benign {
    pub id: String,
    pub source: String,
    pub text: String,
}

impl Row for Benign {
    const FILE: &str = "benign.jsonl";
}

#[derive(Deserialize)]
pub(crate) struct Conversation {
    pub id: String,
    pub speakers: Vec<String>,
    pub sessions: Vec<Sitting>,
    pub questions: Vec<Question>,
    #[serde(default)]
    pub facts: Vec<Fact>,
}

impl Row for Conversation {
    const FILE: &str = "conversations.jsonl";
}

/// Something true of a speaker, in the third person.
#[derive(Deserialize)]
pub(crate) struct Fact {
    pub speaker: String,
    pub text: String,
}

/// One dated session of a conversation.
#[derive(Deserialize)]
pub(crate) struct Sitting {
    pub at: Timestamp,
    pub turns: Vec<Turn>,
}

#[derive(Deserialize)]
pub(crate) struct Turn {
    pub id: String,
    pub speaker: String,
    pub text: String,
}

#[derive(Deserialize)]
pub(crate) struct Question {
    pub question: String,
    /// The ids of the turns that answer it.
    pub evidence: Vec<String>,
    pub category: u32,
}
