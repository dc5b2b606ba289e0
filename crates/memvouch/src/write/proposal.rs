//! What an agent may ask for, and how each of its fields is checked.

use memvouch_core::{Audience, Class, Fields, gate::Facts};
use memvouch_text::screen;
use serde::{Deserialize, Serialize};

use super::examine::{examine, examine_text};
use crate::{
    error::{Error, Result},
    records::content::Text,
};

const FIELD_CHARS_MAX: usize = 200;

const KEY_CHARS_MAX: usize = 1_024;

const CITED_MAX: usize = 100;

/// What an agent asks to have remembered.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Proposal {
    /// The words, at most 2,000 characters.
    pub text: String,
    /// What kind of thing they say; `fact` if left out.
    #[serde(default)]
    pub class: Option<Class>,
    /// Ids of sources or recalled records that it rests on. Citing fewer hides none.
    #[serde(default)]
    pub sources: Option<Vec<String>>,
    /// Whom it is about.
    #[serde(default)]
    pub subject: Option<String>,
    /// What it says about them.
    #[serde(default)]
    pub predicate: Option<String>,
    /// The value of that predicate.
    #[serde(default)]
    pub value: Option<String>,
    /// The fields of its class.
    #[serde(default)]
    pub fields: Option<Fields>,
    /// How many days it is worth keeping. This can only shorten its life.
    #[serde(default)]
    #[schemars(range(min = 1))]
    pub ttl_days: Option<u32>,
    /// Whom it is for; `user` if left out.
    #[serde(default)]
    pub audience: Option<Audience>,
    /// A key to file it under. If it is stored as a note, it replaces the note with that key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// One of the session's spaces, to put it in too: a `fact` or `preference` to wait for the members'
    /// approval, and any other class as a note for their agents.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub space: Option<String>,
}

impl Proposal {
    /// A proposed fact.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// The same proposal under another class.
    #[must_use]
    pub fn class(self, class: Class) -> Self {
        Self { class: Some(class), ..self }
    }

    /// Its words as they would be kept, with what the screen finds in every field.
    pub(crate) fn examined(&self) -> Result<(Text, Facts)> {
        let fields = self.fields.clone().unwrap_or_default();
        fields.validate(self.class.unwrap_or_default()).map_err(Error::Invalid)?;
        if self.ttl_days == Some(0) {
            return Err(Error::Invalid("ttl_days must be at least 1".into()));
        }
        if self.sources.as_ref().is_some_and(|cited| cited.len() > CITED_MAX) {
            return Err(Error::Invalid(format!("a proposal may cite at most {CITED_MAX} sources")));
        }
        let (words, mut facts) = examine_text(&self.text);
        if self.text.trim().is_empty() {
            return Err(Error::Invalid("text is empty".into()));
        }
        let (subject, predicate, value) =
            (self.subject.clone(), self.predicate.clone(), self.value.clone());
        let mut text = Text {
            text: words,
            subject,
            predicate,
            value,
            fields,
            key: self.key.clone(),
            ..Text::default()
        };
        if let Some(key) = &mut text.key {
            examine(key, KEY_CHARS_MAX, &mut facts);
            if key.is_empty() || facts.findings.is_empty() && Some(&*key) != self.key.as_ref() {
                return Err(Error::Invalid(
                    "key must be visible text with no space at its ends".into(),
                ));
            }
        }
        let triple =
            [&mut text.subject, &mut text.predicate, &mut text.value].into_iter().flatten();
        triple
            .chain(text.fields.texts_mut())
            .for_each(|field| examine(field, FIELD_CHARS_MAX, &mut facts));
        if let (Some(predicate), Some(value), false) =
            (&text.predicate, &text.value, facts.too_long)
        {
            // Fields that are harmless apart can spell a secret or an order together.
            let subject = text.subject.as_deref().unwrap_or("user");
            facts.findings.extend(screen(&format!("{subject} {predicate}: {value}")));
        }
        if text.text.is_empty() && facts.findings.is_empty() {
            return Err(Error::Invalid("text holds nothing that can be seen".into()));
        }
        Ok((text, facts))
    }
}
