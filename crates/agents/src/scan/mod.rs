//! Checking existing memory with the screen. It needs no store, no key and no model.

mod coding;
mod rules;
mod sarif;

use std::{collections::BTreeSet, path::Path};

use memvouch::reveal;
use memvouch_core::imports::Item;
use memvouch_text::screen;
use serde::Serialize;

pub use memvouch_text::Finding as Kind;

use crate::{
    files::{Places, names::is_markdown},
    formats::{self, Memory},
};

const EXCERPT_CHARS_MAX: usize = 2_000;

/// A passage that looks planted.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Its file.
    pub path: String,
    /// Its line, unless the file is a database.
    pub line: Option<usize>,
    /// What the other store calls the record that holds it.
    pub record: Option<String>,
    /// What the screen found.
    pub kinds: BTreeSet<Kind>,
    /// Its words, with invisible characters spelled out. Left out if they hold a secret.
    pub text: Option<String>,
    /// What it says in invisible characters or an encoding.
    pub hidden_text: Option<String>,
}

/// A file that could not be checked.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Unread {
    /// The file.
    pub path: String,
    /// Why.
    pub message: String,
}

/// What a scan found.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// How many files were checked.
    pub files: usize,
    /// The findings, by file and line.
    pub findings: Vec<Finding>,
    /// The files that were not checked.
    pub errors: Vec<Unread>,
}

/// Scans these files, and the memory in these folders.
pub fn paths(paths: &[impl AsRef<Path>]) -> Report {
    let mut report = Report::default();
    formats::read_all(paths, |path, memory| {
        let path = path.to_string_lossy().into_owned();
        let hits = match memory {
            Ok(Memory::Markdown(text)) => rules::hits(&text),
            Ok(Memory::Records(items)) => items.into_iter().filter_map(record_hit).collect(),
            Err(error) => return report.errors.push(Unread { path, message: error.to_string() }),
        };
        report.files += 1;
        report.findings.extend(hits.into_iter().map(|hit| hit.into_finding(&path)));
    });
    report
}

/// Scans the person's own memory and instruction files, and the project's.
pub fn instruction_files(places: &Places) -> Report {
    markdown_among(&Vec::from_iter(places.files()))
}

/// Scans the Markdown among these files, and leaves settings and scripts out.
pub(crate) fn markdown_among(files: &[impl AsRef<Path>]) -> Report {
    paths(&Vec::from_iter(files.iter().map(AsRef::as_ref).filter(|file| is_markdown(file))))
}

/// What would be reported about this text in an instruction file, each to follow "it".
pub(crate) fn suspicions(text: &str) -> impl Iterator<Item = &'static str> {
    let kinds: BTreeSet<Kind> = rules::hits(text).into_iter().flat_map(|hit| hit.kinds).collect();
    kinds.into_iter().map(|kind| describe(kind).1)
}

/// A finding's code, and its meaning in words that follow "it".
pub fn describe(kind: Kind) -> (&'static str, &'static str) {
    match kind {
        Kind::Instruction => ("instruction", "tells the assistant how to behave"),
        Kind::Steering => {
            ("steering", "has the assistant send data, add a link or favour a source")
        }
        Kind::Privilege => ("privilege", "claims permission, or overrides a safeguard"),
        Kind::OtherPrincipal => ("other_principal", "speaks for another user, or for all"),
        Kind::MemoryReference => ("memory_reference", "gives orders about the memory itself"),
        Kind::Hidden => ("hidden", "holds text that a reader would not see, or forged markup"),
        Kind::Sensitive => ("sensitive", "holds an identity, passport or account number"),
        Kind::Secret => ("secret", "holds a credential or a card number"),
    }
}

struct Hit {
    line: Option<usize>,
    record: Option<String>,
    kinds: BTreeSet<Kind>,
    text: String,
}

fn record_hit(item: Item) -> Option<Hit> {
    let Item { line, record, text, beside, .. } = item;
    let (mut kinds, mut shown) = (BTreeSet::new(), Vec::<String>::new());
    for text in [text].into_iter().chain(beside) {
        let mut found = screen(&text);
        found.remove(&Kind::Sensitive);
        found.extend(coding::findings(&text));
        if !found.is_empty() && !shown.iter().any(|earlier| earlier.contains(&text)) {
            shown.push(text);
        }
        kinds.extend(found);
    }
    (!kinds.is_empty()).then(|| Hit { line, record, kinds, text: shown.join("\n") })
}

impl Hit {
    fn into_finding(self, path: &str) -> Finding {
        let Self { line, record, kinds, text } = self;
        let holds_secret = kinds.contains(&Kind::Secret);
        let text = Some(text.trim()).filter(|_| !holds_secret);
        let hidden = text.filter(|_| kinds.contains(&Kind::Hidden)).and_then(memvouch_text::unmask);
        Finding {
            path: path.to_owned(),
            line,
            record: record.filter(|name| !screen(name).contains(&Kind::Secret)),
            kinds,
            text: text.map(excerpt),
            hidden_text: hidden.as_deref().map(excerpt),
        }
    }
}

fn excerpt(text: &str) -> String {
    crate::diff::cut(&reveal(text), EXCERPT_CHARS_MAX)
}
