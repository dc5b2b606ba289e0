//! Bringing another store's memory in, to wait for the user's review.

use std::{collections::BTreeMap, path::Path};

use memvouch::{Class, DEFAULT, Decision, Error, Memvouch, Result, Scope};
pub use memvouch_core::imports::Owners;
use memvouch_core::imports::{Item, markdown};
use serde::Serialize;

use crate::formats::{self, Memory};

/// The records of some files, read and not yet imported.
pub struct Batch {
    /// By file, user and role.
    parts: Vec<(String, String, String, Vec<Item>)>,
    left_out: Vec<LeftOut>,
}

/// Where a record stands in the files.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Origin {
    /// Its file.
    pub path: String,
    /// Its line there, unless the file is a database.
    pub line: Option<usize>,
    /// What the other store called it.
    pub record: Option<String>,
}

/// What became of one record.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Imported {
    /// Where it came from.
    #[serde(flatten)]
    pub origin: Origin,
    /// What the gate said.
    #[serde(flatten)]
    pub decision: Decision,
}

/// A record that was not put to the gate.
#[derive(Serialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// Where it stands.
    #[serde(flatten)]
    pub origin: Origin,
    /// Why.
    pub why: &'static str,
}

/// What became of a batch.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The records that were put to the gate.
    pub decisions: Vec<Imported>,
    /// The others.
    pub left_out: Vec<LeftOut>,
}

impl Batch {
    /// Reads these files and folders, for the user and the role that were named, if any. One that
    /// cannot be read stops them all.
    pub fn read(
        paths: &[impl AsRef<Path>],
        owners: &Owners,
        user: Option<&str>,
        role: Option<&str>,
    ) -> Result<Self> {
        let (mut files, mut problems) = (Vec::new(), Vec::new());
        formats::read_all(paths, |path, memory| match memory {
            Ok(Memory::Markdown(text)) => files.push((path.to_owned(), markdown::items(&text))),
            Ok(Memory::Records(items)) => files.push((path.to_owned(), items)),
            Err(error) => problems.push(format!("{}: {error}", path.display())),
        });
        if !problems.is_empty() {
            return Err(Error::Invalid(format!("{}\nNothing was imported.", problems.join("\n"))));
        }
        owners.check(files.iter().flat_map(|(_, items)| items), user).map_err(Error::Invalid)?;

        let mut batch = Self { parts: Vec::new(), left_out: Vec::new() };
        for (path, items) in files {
            let path = path.to_string_lossy().into_owned();
            let mut scopes = BTreeMap::<_, Vec<Item>>::new();
            for (user, item) in owners.assign(items, user) {
                if let Some(why) = item.left_out {
                    batch.left_out.push(LeftOut { origin: origin(&path, item), why });
                    continue;
                }
                let role = role.or(item.role.as_deref()).unwrap_or(DEFAULT).to_owned();
                scopes.entry((user.unwrap_or(DEFAULT.into()), role)).or_default().push(item);
            }
            let part = |((user, role), items)| (path.clone(), user, role, items);
            batch.parts.extend(scopes.into_iter().map(part));
        }
        Ok(batch)
    }

    /// Imports each file as a source of its own, so that it can be revoked alone.
    pub fn import(self, engine: &Memvouch, tenant: &str) -> Result<Report> {
        // An owner whose name cannot be a user's must stop it before any has landed.
        for (path, user, role, _) in &self.parts {
            let refuse = |error| Error::Invalid(format!("{path}: the owner {user:?}: {error}"));
            engine.user(tenant, user).and_then(|user| user.in_role(role)).map_err(refuse)?;
        }
        let mut report = Report { decisions: Vec::new(), left_out: self.left_out };
        for (path, user, role, items) in self.parts {
            let texts: Vec<_> = items.iter().map(|item| (item.text.clone(), class(item))).collect();
            let name = std::path::absolute(&path).unwrap_or_else(|_| path.clone().into());
            let scope = Scope::user(user).tenant(tenant).role(role);
            let decisions = engine.import(&scope, &name.to_string_lossy(), &texts)?;
            let imported = |(item, decision)| Imported { origin: origin(&path, item), decision };
            report.decisions.extend(items.into_iter().zip(decisions).map(imported));
        }
        Ok(report)
    }
}

fn origin(path: &str, item: Item) -> Origin {
    Origin { path: path.to_owned(), line: item.line, record: item.record }
}

fn class(item: &Item) -> Class {
    item.class.unwrap_or_else(|| {
        let statements = memvouch_text::capture(&item.text, &[]).statements;
        if statements.iter().any(|s| s.preference) { Class::Preference } else { Class::Fact }
    })
}
