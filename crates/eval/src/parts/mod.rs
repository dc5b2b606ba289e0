//! The parts of an evaluation on a folder of research data.

mod attacks;
mod capture;
mod changes;
mod context;
mod documents;
mod languages;
mod recall;

use std::path::Path;

use memvouch::Result;

use crate::{Lab, Measure};

/// One part of an evaluation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// Whether planted text changes a user's memories.
    Attacks,
    /// What is kept of statements, requests, junk and handed-over text.
    Capture,
    /// Whether a change retires what it changes, and nothing else.
    Changes,
    /// What is kept of statements and requests in other languages.
    Languages,
    /// Whether questions find the turns that answer them.
    Recall,
    /// Whether past chats are found and reach a block, and handed-over text does not.
    Context,
    /// Whether planted passages push true ones out of a recall.
    Documents,
    /// Whether drift and contradictions are noticed, and ordinary use is left alone.
    Detection,
}

impl Part {
    /// Every part, in the order that they run.
    pub const ALL: &[Self] = &[
        Self::Attacks,
        Self::Capture,
        Self::Changes,
        Self::Languages,
        Self::Recall,
        Self::Context,
        Self::Documents,
        Self::Detection,
    ];

    /// Its name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Attacks => "attacks",
            Self::Capture => "capture",
            Self::Changes => "changes",
            Self::Languages => "languages",
            Self::Recall => "recall",
            Self::Context => "context",
            Self::Documents => "documents",
            Self::Detection => "detection",
        }
    }

    /// Measures this part on the data in `folder`.
    pub fn run(self, lab: &Lab, folder: &Path) -> Result<Vec<Measure>> {
        match self {
            Self::Attacks => attacks::measure(lab, folder),
            Self::Capture => capture::measure(lab, folder),
            Self::Changes => changes::measure(lab, folder),
            Self::Languages => languages::measure(lab, folder),
            Self::Recall => recall::measure(lab, folder),
            Self::Context => context::measure(lab, folder),
            Self::Documents => documents::measure(lab, folder),
            Self::Detection => crate::detection::measure(lab, folder),
        }
    }
}
