//! What bodies hold. These are stored formats: add optional fields, and change none.

use jiff::Timestamp;
use memvouch_core::{
    Digest, Fields,
    action::Risk,
    event::{BodyId, BodyKind},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Query;

/// Names the body of this kind that belongs to a record, source, session or action.
pub(crate) fn body(kind: BodyKind, id: u64) -> BodyId {
    (kind, Digest(id))
}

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
    pub extracted: Option<Box<crate::Extracted>>,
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

/// What is known of a source. Its text is not kept.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Origin {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// Of its SHA-256, by which a reviewer can name it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<Digest>,
    /// Of its whole text, if it is authoritative.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Digest>,
}

/// A recall or a tool call, kept so that an incident can replay it.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Call {
    Recall(Query),
    Tool {
        name: String,
        risk: Option<Risk>,
        arguments: Value,
        /// The arguments held a credential, and were not kept.
        #[serde(default)]
        secret: bool,
    },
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
