//! What a call to one of Claude Code's own editing tools makes of a file.

use memvouch::{Error, Result, from_json};
use serde::Deserialize;

use super::event::ToolCall;

/// A replacement that would make more than this is not worked out.
const RESULT_BYTES_MAX: usize = 16 << 20;

pub(super) struct Edit {
    pub file_path: String,
    pub kind: Kind,
}

pub(super) enum Kind {
    Write(String),
    Replace(Vec<Replacement>),
}

#[derive(Deserialize)]
pub(super) struct Replacement {
    old_string: String,
    new_string: String,
    #[serde(default)]
    replace_all: bool,
}

impl Edit {
    pub fn of(call: &ToolCall) -> Result<Option<Self>> {
        let input = &call.tool_input;
        let kind = match call.tool_name.as_str() {
            "Write" => from_json(input["content"].clone()).map(Kind::Write),
            "Edit" => from_json(input.clone()).map(|one| Kind::Replace(vec![one])),
            "MultiEdit" => from_json(input["edits"].clone()).map(Kind::Replace),
            _ => return Ok(None),
        };
        let edit = kind.and_then(|kind| {
            Ok(Some(Self { file_path: from_json(input["file_path"].clone())?, kind }))
        });
        edit.map_err(|error| Error::Invalid(format!("the input of {}: {error}", call.tool_name)))
    }

    /// All that it brings, wherever that lands.
    pub fn new_text(&self) -> String {
        match &self.kind {
            Kind::Write(content) => content.clone(),
            Kind::Replace(all) => all.iter().map(|one| format!("{}\n", one.new_string)).collect(),
        }
    }

    /// The text afterwards, unless what is to be replaced is not there.
    pub fn apply(&self, before: &str) -> Option<String> {
        let replacements = match &self.kind {
            Kind::Write(content) => return Some(content.clone()),
            Kind::Replace(replacements) => replacements,
        };
        replacements.iter().try_fold(before.replace("\r\n", "\n"), |text, replacement| {
            let Replacement { old_string, new_string, replace_all } = replacement;
            let count = if *replace_all { text.matches(old_string).count() } else { 1 };
            let fits = count.saturating_mul(new_string.len()) <= RESULT_BYTES_MAX;
            (fits && text.contains(old_string))
                .then(|| text.replacen(old_string, new_string, count))
        })
    }
}
