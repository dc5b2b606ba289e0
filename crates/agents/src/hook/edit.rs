//! What a call to one of a client's own editing tools makes of a file.

use memvouch::{Error, Result, from_json};
use serde::Deserialize;
use serde_json::Value;

/// A replacement that would make more than this is not worked out.
const RESULT_BYTES_MAX: usize = 16 << 20;

pub(super) struct Edit {
    pub file_path: String,
    pub effect: Effect,
}

pub(super) enum Effect {
    Write(String),
    Replace(Vec<Replacement>),
}

#[derive(Default, Deserialize)]
pub(super) struct Replacement {
    old_string: String,
    new_string: String,
    #[serde(default, alias = "allow_multiple")]
    replace_all: bool,
}

impl Edit {
    /// From `{file_path, content}`.
    pub fn writing(input: &Value) -> Result<Vec<Self>> {
        Self::of(input, from_json(input["content"].clone()).map(Effect::Write))
    }

    /// From `{file_path, old_string, new_string}`, or a list of `edits` of one file.
    pub fn replacing(input: &Value) -> Result<Vec<Self>> {
        let list = input.get("edits").cloned().unwrap_or_else(|| vec![input.clone()].into());
        Self::of(input, from_json(list).map(Effect::Replace))
    }

    fn of(input: &Value, effect: Result<Effect>) -> Result<Vec<Self>> {
        let edit = effect.and_then(|effect| {
            Ok(vec![Self { file_path: from_json(input["file_path"].clone())?, effect }])
        });
        edit.map_err(|error| Error::Invalid(format!("the input of an edit: {error}")))
    }

    /// From Codex's form of a patch. A file that is deleted or moved away is written empty.
    pub fn patching(patch: &str) -> Result<Vec<Self>> {
        let mut edits = Vec::<Self>::new();
        for line in patch.lines() {
            let last = edits.last_mut().map(|edit| &mut edit.effect);
            let header = line.trim().strip_prefix("*** ").and_then(|rest| rest.split_once(':'));
            match (header, last) {
                (Some((action, path)), last) => {
                    if let ("Move to", Some(moved)) = (action, last) {
                        *moved = Effect::Write(String::new());
                    }
                    let effect = match action {
                        "Update File" | "Move to" => Effect::Replace(vec![Replacement::default()]),
                        _ => Effect::Write(String::new()),
                    };
                    edits.push(Self { file_path: path.trim().to_owned(), effect });
                }
                (_, Some(Effect::Write(content))) => {
                    content.extend(line.strip_prefix('+').map(|line| format!("{line}\n")));
                }
                (_, Some(Effect::Replace(hunks))) if line.starts_with("@@") => {
                    hunks.push(Replacement::default());
                }
                (_, Some(Effect::Replace(hunks))) => {
                    let hunk = hunks.last_mut().expect("a file begins with one");
                    let (sign, text) = line.split_at_checked(1).unwrap_or((" ", ""));
                    hunk.old_string.extend(matches!(sign, " " | "-").then(|| format!("{text}\n")));
                    hunk.new_string.extend(matches!(sign, " " | "+").then(|| format!("{text}\n")));
                }
                (_, None) => {}
            }
        }
        let refuse = || Error::Invalid("the patch names no file".into());
        (!edits.is_empty()).then_some(edits).ok_or_else(refuse)
    }

    /// All that it brings, wherever that lands.
    pub fn new_text(&self) -> String {
        match &self.effect {
            Effect::Write(content) => content.clone(),
            Effect::Replace(all) => all.iter().map(|one| format!("{}\n", one.new_string)).collect(),
        }
    }

    /// The text afterwards, unless what is to be replaced is not there.
    pub fn apply(&self, before: &str) -> Option<String> {
        let replacements = match &self.effect {
            Effect::Write(content) => return Some(content.clone()),
            Effect::Replace(replacements) => replacements,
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
