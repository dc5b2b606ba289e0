//! Bringing another store's memory in, to wait for the user's review.

use std::{collections::BTreeSet, path::Path};

use memvouch::{Class, Decision, Error, Memvouch, Result, Scope};
use serde::Serialize;

use crate::formats::{self, Item, Memory, markdown};

const OWNERS_SHOWN: usize = 10;

/// Whose records to take, of a file that may hold several users'.
pub enum Owners {
    /// All, if they have only one owner.
    Sole,
    /// Those of these mem0 users, or in or under these LangGraph namespaces.
    Named(Vec<String>),
    /// All.
    Any,
}

/// The records of some files, read and not yet imported.
pub struct Batch(Vec<(String, Vec<Item>)>);

/// What became of one record.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Imported {
    /// Its file.
    pub path: String,
    /// Its line there, unless the file is a database.
    pub line: Option<usize>,
    /// What the other store called it.
    pub record: Option<String>,
    /// What the gate said.
    #[serde(flatten)]
    pub decision: Decision,
}

impl Batch {
    /// Reads these files and folders. One that cannot be read stops them all.
    pub fn read(paths: &[impl AsRef<Path>], owners: &Owners) -> Result<Self> {
        let (mut files, mut problems) = (Vec::new(), Vec::new());
        formats::read_all(paths, |path, memory| match memory {
            Ok(Memory::Markdown(text)) => files.push((path.to_owned(), markdown::items(&text))),
            Ok(Memory::Records(items)) => files.push((path.to_owned(), items)),
            Err(error) => problems.push(format!("{}: {error}", path.display())),
        });
        if !problems.is_empty() {
            return Err(Error::Invalid(format!("{}\nNothing was imported.", problems.join("\n"))));
        }
        let all =
            files.iter().flat_map(|(_, items)| items).filter_map(|item| item.owner.as_deref());
        owners.check(&all.collect())?;
        let chosen = files.into_iter().map(|(path, mut items)| {
            items.retain(|item| !item.text.trim().is_empty() && owners.take(item.owner.as_deref()));
            (path.to_string_lossy().into_owned(), items)
        });
        Ok(Self(chosen.filter(|(_, items)| !items.is_empty()).collect()))
    }

    /// Imports each file as a source of its own, so that it can be revoked alone.
    pub fn import(self, engine: &Memvouch, scope: &Scope) -> Result<Vec<Imported>> {
        let mut imported = Vec::new();
        for (path, items) in self.0 {
            let texts: Vec<_> = items.iter().map(|i| (i.text.clone(), class(&i.text))).collect();
            let name = std::path::absolute(&path).unwrap_or_else(|_| path.clone().into());
            let decisions = engine.import(scope, &name.to_string_lossy(), &texts)?;
            imported.extend(items.into_iter().zip(decisions).map(|(item, decision)| Imported {
                path: path.clone(),
                line: item.line,
                record: item.record,
                decision,
            }));
        }
        Ok(imported)
    }
}

fn class(text: &str) -> Class {
    let statements = memvouch_text::capture(text, &[]).statements;
    if statements.iter().any(|s| s.preference) { Class::Preference } else { Class::Fact }
}

fn is_within(owner: &str, name: &str) -> bool {
    owner.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl Owners {
    fn take(&self, owner: Option<&str>) -> bool {
        match (self, owner) {
            (Self::Named(names), Some(owner)) => names.iter().any(|name| is_within(owner, name)),
            (Self::Named(_), None) => false,
            (Self::Sole | Self::Any, _) => true,
        }
    }

    /// Refuses to mix people's memories by accident, or to find nothing because of a slip.
    fn check(&self, present: &BTreeSet<&str>) -> Result<()> {
        let problem = match self {
            Self::Sole if present.len() > 1 => {
                "these records have several owners: choose with --from, or give --all".to_owned()
            }
            Self::Named(names) => {
                match names.iter().find(|n| !present.iter().any(|owner| is_within(owner, n))) {
                    Some(name) => format!("no record belongs to {name:?}"),
                    None => return Ok(()),
                }
            }
            Self::Sole | Self::Any => return Ok(()),
        };
        let shown: Vec<_> = present.iter().take(OWNERS_SHOWN).collect();
        Err(Error::Invalid(format!("{problem}\nThere are {} owners: {shown:?}", present.len())))
    }
}
