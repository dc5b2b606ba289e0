//! What bodies hold. These are stored formats: add optional fields, and change none.

use jiff::Timestamp;
use memvouch_core::{Digest, Fields};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::record::Extracted;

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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extracted: Option<Box<Extracted>>,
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
