//! Importing whole exports: each owner's records to a user of their own, with a word for all that
//! is not kept.

use std::collections::{BTreeMap, HashMap};

use memvouch_core::{
    Outcome, Reason,
    imports::{Item, Owners, json},
};
use memvouch_journal::Log;
use memvouch_text::screen;

use super::import::import_texts;
use crate::{
    engine::Engine,
    error::{Error, Result},
    record::Decision,
    records::content::{TAGS_MAX, checked_tags},
    reply::reply,
    scope::{DEFAULT, check_id},
    write::{
        choices::is_anonymous,
        decided::conclude,
        import::{ImportedText, confirm_imports},
    },
};

/// The records of one file or export.
pub struct ImportFile {
    /// What a report calls it.
    pub path: String,
    /// The name of its source, by which it can be traced and revoked alone.
    pub source: String,
    /// Its records.
    pub items: Vec<Item>,
}

impl ImportFile {
    /// Reads the JSON of mem0's `get_all`, of the MCP memory server or of Memvouch's own export.
    pub fn from_json(name: &str, text: &str) -> Result<Self> {
        let unknown = || "it is no export of mem0, the MCP memory server or Memvouch".to_owned();
        let items = json::read(text).and_then(|items| items.ok_or_else(unknown));
        let items = items.map_err(|cause| Error::Invalid(format!("{name}: {cause}")))?;
        Ok(Self { path: name.to_owned(), source: name.to_owned(), items })
    }
}

/// The records of some files, sorted by user and role, and not yet imported.
pub struct Batch {
    parts: Vec<(String, Option<String>, ImportFile)>,
    left_out: Vec<LeftOut>,
}

reply! {
    /// What became of one record of an export.
    pub struct ImportedRecord {
        /// Where it stands.
        #[serde(flatten)]
        pub place: FilePlace,
        /// What the gate said.
        #[serde(flatten)]
        pub decision: Decision,
    }

    /// Where a record stands in an export.
    pub struct FilePlace {
        /// Its file.
        pub path: String,
        /// Its line there, unless the file is a database.
        pub line: Option<usize>,
        /// What the other store called it.
        pub record: Option<String>,
    }

    /// A record, or a part of one, that was not imported.
    pub struct LeftOut {
        /// Where it stands.
        #[serde(flatten)]
        pub place: FilePlace,
        /// Why.
        pub why: String,
    }

    /// What became of every record of an export.
    #[derive(Default)]
    pub struct ImportReport {
        /// The records that were put to the gate.
        pub decisions: Vec<ImportedRecord>,
        /// The others.
        pub left_out: Vec<LeftOut>,
        /// The dates and tags that a record came in without.
        pub dropped: Vec<LeftOut>,
    }
}

impl Batch {
    /// Chooses among the files' records, for the user and the role that were named, if any.
    pub fn new(
        files: Vec<ImportFile>,
        owners: &Owners,
        user: Option<&str>,
        role: Option<&str>,
    ) -> Result<Self> {
        owners.check(files.iter().flat_map(|file| &file.items), user).map_err(Error::Invalid)?;
        let mut batch = Self { parts: Vec::new(), left_out: Vec::new() };
        for ImportFile { path, source, items } in files {
            let mut scopes = BTreeMap::<_, Vec<Item>>::new();
            for (user, item) in owners.assign(items, user) {
                if let Some(why) = item.left_out {
                    batch.left_out.push(left_out(&path, &item, why));
                    continue;
                }
                let role = role.or(item.role.as_deref()).map(str::to_owned);
                scopes.entry((user.unwrap_or(DEFAULT.into()), role)).or_default().push(item);
            }
            for ((user, role), items) in scopes {
                let file = ImportFile { path: path.clone(), source: source.clone(), items };
                batch.parts.push((user, role, file));
            }
        }
        Ok(batch)
    }
}

/// Imports a batch into the log that `log_of` gives for each user. With `confirm`, it is accepted
/// in bulk too. Running it again adds only what is missing.
pub(crate) fn import_batch(
    engine: &Engine,
    batch: Batch,
    confirm: bool,
    log_of: impl Fn(&str) -> Result<Log>,
) -> Result<ImportReport> {
    let (engine, mut parts) = (&engine.without_retry(), Vec::new());
    // An owner whose name cannot be a user's must stop it before any has landed.
    for (user, role, file) in batch.parts {
        let refuse = |error| Error::Invalid(format!("{}: the owner {user:?}: {error}", file.path));
        let log = log_of(&user).map_err(|error| refuse(error.to_string()))?;
        role.iter().try_for_each(|role| check_id("role", role))?;
        if is_anonymous(&log) {
            return Err(refuse("that name stands for anonymous visitors".into()));
        }
        parts.push((log, role, file));
    }
    let mut report = ImportReport { left_out: batch.left_out, ..ImportReport::default() };
    for (log, role, ImportFile { path, source, mut items }) in parts {
        let now = engine.now();
        let expired = items.extract_if(.., |item| item.expires_at.is_some_and(|end| end <= now));
        report.left_out.extend(expired.map(|item| left_out(&path, &item, "it had expired")));
        if items.is_empty() {
            continue;
        }
        let texts = items.iter().map(|item| text_of(&path, item, &mut report.dropped));
        let mut decisions =
            import_texts(engine, &log, role.as_deref(), &source, &Vec::from_iter(texts))?;
        if confirm {
            accept(engine, &log, &mut decisions)?;
        }
        let imported = |(item, decision)| ImportedRecord { place: place(&path, item), decision };
        report.decisions.extend(items.iter().zip(decisions).map(imported));
    }
    Ok(report)
}

fn accept(engine: &Engine, log: &Log, decisions: &mut [Decision]) -> Result<()> {
    let ids = Vec::from_iter(decisions.iter().map(|decision| decision.memory.id));
    let confirmed = engine.write(log, |tx| {
        confirm_imports(tx, None, Some(&ids)).and_then(|decided| conclude(engine, tx, decided))
    })?;
    let confirmed = HashMap::<_, _>::from_iter(confirmed.iter().map(|it| (it.memory.id, it)));
    for decision in decisions {
        if let Some(now) = confirmed.get(&decision.memory.id) {
            (decision.outcome, decision.memory) = (Outcome::Stored, now.memory.clone());
            decision.reasons.retain(|reason| *reason != Reason::Tainted);
        }
    }
    Ok(())
}

fn text_of(path: &str, item: &Item, dropped: &mut Vec<LeftOut>) -> ImportedText {
    let mut note = |why: String| dropped.push(left_out(path, item, &why));
    item.unread.iter().for_each(|name| note(format!("{name}: it is not a date")));
    let mut tags = Vec::new();
    for tag in &item.tags {
        let why = match checked_tags(std::slice::from_ref(tag)) {
            Err(error) => error.to_string(),
            Ok(_) if !screen(tag).is_empty() => "the screen found something in it".into(),
            Ok(_) if tags.len() == TAGS_MAX => format!("a record has at most {TAGS_MAX} tags"),
            Ok(_) => {
                tags.push(tag.clone());
                continue;
            }
        };
        // Its value may be the secret for which it is refused.
        let name = tag.split_once(':').map_or("a tag", |(name, _)| name);
        note(format!("{}: {why}", String::from_iter(name.chars().take(60))));
    }
    let Item { class, said_at, expires_at, .. } = *item;
    ImportedText { text: item.text.clone(), class, said_at, expires_at, tags }
}

fn place(path: &str, item: &Item) -> FilePlace {
    FilePlace { path: path.to_owned(), line: item.line, record: item.record.clone() }
}

fn left_out(path: &str, item: &Item, why: &str) -> LeftOut {
    LeftOut { place: place(path, item), why: why.to_owned() }
}
