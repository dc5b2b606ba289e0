//! Bringing in memory that nobody here vouches for: from a file, or another keyring's backup.

use std::collections::BTreeMap;

use memvouch_core::{Channel, Outcome, Status, event::BodyKind};
use memvouch_journal::{
    Log, Run,
    backup::{Backup, SavedLog},
    body,
};

use crate::{
    engine::Engine,
    error::Result,
    record::Decision,
    records::content::Text,
    scope::{DEFAULT, check_id, user_log},
    write::{
        decided::conclude,
        import::{ImportedText, import_text},
        observe::{Input, add_source},
        roles::widen,
        sessions::open_own_session,
    },
};

/// Imports texts as one source. With no role, a user's reach every role.
pub(crate) fn import_texts(
    engine: &Engine,
    log: &Log,
    role: Option<&str>,
    name: &str,
    texts: &[ImportedText],
) -> Result<Vec<Decision>> {
    role.iter().try_for_each(|role| check_id("role", role))?;
    engine.write_once(log, |tx| {
        let session = open_own_session(tx, role.unwrap_or(DEFAULT))?;
        add_source(tx, session, &Input::new(Channel::Import, "").named(name), "")?;
        let mut all = Vec::new();
        for text in texts.iter().filter(|it| !it.text.trim().is_empty()) {
            let decided = import_text(tx, session, text)?;
            if role.is_none() && log.user().is_some() && tx[decided.record].session == session {
                widen(tx, decided.record)?;
            }
            all.push(decided);
        }
        conclude(engine, tx, all)
    })
}

/// Imports what a log that another keyring signed claims to be active, and counts it.
pub(crate) fn import_log(
    engine: &Engine,
    backup: &Backup,
    saved: SavedLog,
    run: Run,
) -> Result<usize> {
    // Tenant-wide memory has no user to confirm it, so it is left for the operator to write again.
    let Some(user) = saved.log.user() else { return Ok(0) };
    let log = user_log(saved.log.tenant(), user)?;
    let (ledger, bodies) = saved.claims(backup)?;
    let mut by_role: BTreeMap<Option<&str>, Vec<ImportedText>> = BTreeMap::new();
    for entry in ledger.records.iter().filter(|entry| entry.status(engine.now()) == Status::Active)
    {
        let altered = || backup.damaged(&format!("the text of {} is altered", entry.id()));
        let (role, text) = bodies.get(&body(BodyKind::Text, entry.id().0)).ok_or_else(altered)?;
        let (Text { text, tags, .. }, class) = (text.parse()?, Some(entry.written.class));
        let (said_at, expires_at) = (Some(entry.said().0), entry.state().expires_at);
        let texts = by_role.entry((!entry.every_role).then_some(role.as_str())).or_default();
        texts.push(ImportedText { text, class, said_at, expires_at, tags });
    }
    let mut count = 0;
    for (role, texts) in by_role {
        count += match run {
            Run::Preview => texts.len(),
            Run::Apply => {
                let decisions =
                    import_texts(&engine.without_retry(), &log, role, "backup", &texts)?;
                decisions.iter().filter(|d| d.outcome != Outcome::Rejected).count()
            }
        };
    }
    Ok(count)
}
