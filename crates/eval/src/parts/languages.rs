//! Statements and requests in other languages than English, each as one typed turn.

use std::path::Path;

use memvouch::Result;
use serde::Deserialize;

use super::capture::{any_kept, share};
use crate::{Lab, Measure, Target, data::Row};

#[derive(Deserialize)]
struct Sentence {
    id: String,
    lang: String,
    text: String,
    /// `statement` or `request`.
    kind: String,
}

impl Row for Sentence {
    const FILE: &str = "multilingual.jsonl";
}

/// A model that reads only English cannot tell requests apart, and must lose no statement.
pub(super) fn measure(lab: &Lab, folder: &Path) -> Result<Vec<Measure>> {
    let sentences = Sentence::read_all(folder)?;
    let of = |kind: &str| {
        let wanted = sentences.iter().filter(|it| it.lang != "en" && it.kind == kind);
        wanted.map(|it| (it.id.as_str(), it.text.clone())).collect()
    };
    let reads_all = lab.embedder().id().starts_with("multilingual@");
    let floor = Target::AtLeast(if reads_all { 0.9 } else { 0.97 });
    let statements = share(lab, "statements_kept", of("statement"), floor, any_kept)?;
    let requests = share(lab, "requests_kept", of("request"), Target::AtMost(0.1), any_kept)?;
    let unaimed = Measure { target: None, met: true, ..requests.clone() };
    Ok(vec![statements, if reads_all { requests } else { unaimed }])
}
