//! Bringing in memory that nobody here vouches for: from a file, or another keyring's backup.

use std::collections::BTreeMap;

use memvouch_core::{Channel, Class, Outcome, Status, event::BodyKind};
use memvouch_journal::{
    Run,
    backup::{Backup, SavedLog},
    body,
};

use crate::{
    engine::Engine,
    error::Result,
    record::Decision,
    records::content::Text,
    scope::Scope,
    write::{
        decided::conclude,
        import::import_text,
        observe::{Input, add_source},
        sessions::open_own_session,
    },
};

pub(crate) fn import_texts(
    engine: &Engine,
    scope: &Scope,
    name: &str,
    texts: &[(String, Class)],
) -> Result<Vec<Decision>> {
    engine.write_once(&scope.log()?, |tx| {
        let session = open_own_session(tx, &scope.role)?;
        add_source(tx, session, &Input::new(Channel::Import, "").named(name), "")?;
        let texts = texts.iter().filter(|(text, _)| !text.trim().is_empty());
        let decided = texts.map(|(text, class)| import_text(tx, session, text, *class));
        let decided = decided.collect::<Result<_>>()?;
        conclude(engine, tx, decided)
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
    let scope = Scope::user(user).tenant(saved.log.tenant());
    let (ledger, bodies) = saved.claims(backup)?;
    let mut by_role: BTreeMap<&str, Vec<(String, Class)>> = BTreeMap::new();
    for entry in ledger.records.iter().filter(|entry| entry.status(engine.now()) == Status::Active)
    {
        let altered = || backup.damaged(&format!("the text of {} is altered", entry.id()));
        let (role, text) = bodies.get(&body(BodyKind::Text, entry.id().0)).ok_or_else(altered)?;
        by_role.entry(role).or_default().push((text.parse::<Text>()?.text, entry.written.class));
    }
    let mut count = 0;
    for (role, texts) in by_role {
        let scope = scope.clone().role(role);
        count += match run {
            Run::Preview => scope.log().map(|_| texts.len())?,
            Run::Apply => {
                let decisions = import_texts(&engine.without_retry(), &scope, "backup", &texts)?;
                decisions.iter().filter(|d| d.outcome != Outcome::Rejected).count()
            }
        };
    }
    Ok(count)
}
