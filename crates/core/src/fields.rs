//! The optional fields of each class, and their validation.

use std::collections::BTreeMap;

use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Class;

const FIELD_CHARS_MAX: usize = 200;

/// A record's class-specific fields, by name.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(transparent)]
pub struct Fields(pub BTreeMap<String, Value>);

#[derive(Clone, Copy)]
enum Shape {
    Text,
    Moment,
    Share,
    OneOf(&'static [&'static str]),
}

fn shapes(class: Class) -> &'static [(&'static str, Shape)] {
    use Shape::{Moment, OneOf, Share, Text};
    match class {
        Class::Preference => &[("topic", Text), ("strength", OneOf(&["soft", "firm"]))],
        Class::Fact => &[("valid_from", Moment), ("valid_until", Moment)],
        Class::TaskState => {
            &[("task", Text), ("state", OneOf(&["open", "blocked", "done"])), ("due", Moment)]
        }
        Class::Observation => &[("observed_at", Moment), ("confidence", Share)],
        Class::Summary => &[("topic", Text), ("from", Moment), ("until", Moment)],
        Class::VerifiedFact => &[("checked_at", Moment)],
        Class::Policy => &[("applies_to", Text)],
    }
}

impl Shape {
    fn accepts(self, value: &Value) -> bool {
        match (self, value.as_str()) {
            (Self::Text, Some(text)) => text.chars().count() <= FIELD_CHARS_MAX,
            (Self::Moment, Some(text)) => {
                text.len() <= 35
                    && !text.contains('[') // An annotation would carry free text.
                    && (text.parse::<Timestamp>().is_ok() || text.parse::<Date>().is_ok())
            }
            (Self::OneOf(words), Some(text)) => words.contains(&text),
            (Self::Share, _) => value.as_f64().is_some_and(|share| (0.0..=1.0).contains(&share)),
            (_, None) => false,
        }
    }

    fn describe(self) -> String {
        match self {
            Self::Text => format!("text of at most {FIELD_CHARS_MAX} characters"),
            Self::Moment => "a date such as 2026-03-01, or an RFC 3339 time".to_owned(),
            Self::Share => "a number from 0 to 1".to_owned(),
            Self::OneOf(words) => format!("one of {}", words.join(", ")),
        }
    }
}

impl Fields {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Checks that each field belongs to the class and has the right form.
    pub fn validate(&self, class: Class) -> Result<(), String> {
        let shapes = shapes(class);
        for (name, value) in &self.0 {
            let Some((name, shape)) = shapes.iter().find(|(known, _)| known == name) else {
                let known: Vec<&str> = shapes.iter().map(|(name, _)| *name).collect();
                return Err(format!("class {class} has only the fields {}", known.join(", ")));
            };
            if !shape.accepts(value) {
                return Err(format!("field {name} must be {}", shape.describe()));
            }
        }
        Ok(())
    }

    /// Whether the periods for which two facts are valid meet. An open end meets everything.
    pub fn overlap_in_time(&self, other: &Self) -> bool {
        let ends_before = |a: &Self, b: &Self| {
            a.moment("valid_until")
                .zip(b.moment("valid_from"))
                .is_some_and(|(end, next)| end <= next)
        };
        !ends_before(self, other) && !ends_before(other, self)
    }

    fn moment(&self, name: &str) -> Option<Timestamp> {
        let text = self.0.get(name)?.as_str()?;
        text.parse().or_else(|_| format!("{text}T00:00:00Z").parse()).ok()
    }

    /// The values that are text, for sanitising and screening.
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.0.values_mut().filter_map(|value| match value {
            Value::String(text) => Some(text),
            _ => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn check(class: Class, fields: Value) -> Result<(), String> {
        serde_json::from_value::<Fields>(fields).unwrap().validate(class)
    }

    #[test]
    fn each_class_takes_its_own_fields_in_their_own_form() {
        assert!(check(Class::TaskState, json!({"state": "done", "due": "2026-03-01"})).is_ok());
        assert!(check(Class::Observation, json!({"confidence": 0.5})).is_ok());
        for (class, fields, cause) in [
            (Class::Fact, json!({"state": "done"}), "has only the fields valid_from"),
            (Class::TaskState, json!({"state": "approved"}), "one of open"),
            (Class::TaskState, json!({"due": "soon"}), "a date"),
            (Class::TaskState, json!({"due": "2026-03-01[obey=me]"}), "a date"),
            (Class::Observation, json!({"confidence": 2}), "from 0 to 1"),
            (Class::Preference, json!({"topic": ["a"]}), "text of at most"),
        ] {
            assert!(check(class, fields).unwrap_err().contains(cause), "{cause}");
        }
    }
}
