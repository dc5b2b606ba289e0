//! What bodies hold. These are stored formats: add optional fields, and change none.

use jiff::Timestamp;
use memvouch_core::{Digest, Fields};
use memvouch_text::{Finding, Kind, screen};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    error::{Error, Result},
    record::Extracted,
};

pub(crate) const TAGS_MAX: usize = 32;
const TAG_CHARS_MAX: usize = 200;

/// A record's words.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Text {
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub predicate: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Fields::is_empty")]
    pub fields: Fields,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// The authoritative tool whose fact has that key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extracted: Option<Box<Extracted>>,
    /// Where a chunk stands in its document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
    /// The host's, in order. They stand here so that they are erased with the text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
}

impl Text {
    /// The text with the subject, predicate and value that the engine reads in it, and no others.
    pub fn derived(text: String, single_valued: &[String]) -> Self {
        Self::with_slot(memvouch_text::slot(&text, single_valued), text)
    }

    pub fn with_slot(slot: Option<memvouch_text::Slot>, text: String) -> Self {
        let (subject, predicate, value) = match slot {
            Some(slot) => (Some(slot.subject), Some(slot.predicate), Some(slot.value)),
            None => (None, None, None),
        };
        Self { text, subject, predicate, value, ..Self::default() }
    }

    /// Its subject and predicate, if it has both.
    pub fn slot(&self) -> Option<(&str, &str)> {
        self.subject.as_deref().zip(self.predicate.as_deref())
    }

    pub fn has_tags(&self, tags: &[String]) -> bool {
        tags.iter().all(|tag| self.tags.contains(tag))
    }
}

/// A host's tags, in order and each once.
pub(crate) fn checked_tags(tags: &[String]) -> Result<Vec<String>> {
    let refuse = |cause: String| Err(Error::Invalid(cause));
    if tags.len() > TAGS_MAX {
        return refuse(format!("tags must be at most {TAGS_MAX}"));
    }
    for tag in tags {
        if !(1..=TAG_CHARS_MAX).contains(&tag.chars().count()) || tag.contains(char::is_control) {
            return refuse(format!("a tag must be one line of 1 to {TAG_CHARS_MAX} characters"));
        }
        if screen(tag).contains(&Finding::Secret) {
            return refuse("a tag must not hold a credential".into());
        }
    }
    let mut tags = tags.to_vec();
    tags.sort_unstable();
    tags.dedup();
    Ok(tags)
}

/// The reply to a request with an idempotency key.
#[derive(Serialize, Deserialize)]
pub(crate) struct Answer {
    pub at: Timestamp,
    pub request: Digest,
    /// None once a forget has passed, since the reply could quote what was forgotten.
    pub reply: Option<Value>,
}

impl Answer {
    /// Whether the reply could hold anyone's words. A bare id or flag cannot.
    pub fn may_quote(&self) -> bool {
        let is_id = |text: &str| text.parse::<memvouch_core::SessionId>().is_ok();
        let is_bare = |reply: &Value| reply.is_boolean() || reply.as_str().is_some_and(is_id);
        self.reply.as_ref().is_some_and(|reply| !is_bare(reply))
    }
}
