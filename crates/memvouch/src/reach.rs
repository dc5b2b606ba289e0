//! The spaces that a user or a session reaches, as of this moment.

use memvouch_core::{ledger::SessionAt, spaces::Rules};
use memvouch_journal::Log;

use crate::{
    engine::Engine,
    error::Result,
    records::{
        membership::{SpaceInfo, info_of, missing_space, rules_for},
        tx::Tx,
    },
    scope::space_log,
};

/// The spaces of a tenant, or those that have this member, by name.
pub(crate) fn spaces_of(
    engine: &Engine,
    tenant: &str,
    member: Option<&str>,
) -> Result<Vec<SpaceInfo>> {
    let mut found = Vec::new();
    for log in engine.vault().logs_of(tenant)?.iter().filter(|log| matches!(log, Log::Space(..))) {
        found.extend(engine.read(log, |tx| Ok(info_of(tx, member).ok()))?);
    }
    Ok(found)
}

/// Refuses any of these spaces of which a log's user is not a member.
pub(crate) fn check_member(engine: &Engine, log: &Log, spaces: &[String]) -> Result<()> {
    spaces.iter().try_for_each(|name| {
        let user = log.user().ok_or_else(|| missing_space(name))?;
        engine.read(&space_log(log.tenant(), name)?, |tx| rules_for(tx, Some(user)).map(drop))
    })
}

/// The spaces that a session names and of which its user is a member at this moment.
pub(crate) fn spaces_read(
    engine: &Engine,
    tx: &Tx,
    session: SessionAt,
) -> Result<Vec<(Log, Rules)>> {
    admitting(engine, tx, tx.spaces.reads.get(&tx[session].opened.id).into_iter().flatten())
}

/// Every space of which a log's user is a member.
pub(crate) fn spaces_joined(engine: &Engine, tx: &Tx) -> Result<Vec<(Log, Rules)>> {
    let joined = tx.log.user().map(|user| spaces_of(engine, tx.log.tenant(), Some(user)));
    admitting(engine, tx, joined.transpose()?.iter().flatten().map(|space| &space.name))
}

fn admitting<'a>(
    engine: &Engine,
    tx: &Tx,
    names: impl Iterator<Item = &'a String>,
) -> Result<Vec<(Log, Rules)>> {
    let (Some(user), mut found) = (tx.log.user(), Vec::new()) else { return Ok(Vec::new()) };
    for name in names {
        let log = space_log(tx.log.tenant(), name)?;
        let rules = engine.read(&log, |space| Ok(rules_for(space, Some(user)).ok()))?;
        found.extend(rules.map(|rules| (log, rules)));
    }
    Ok(found)
}

/// The log of a space that a session reads.
pub(crate) fn space_read(engine: &Engine, tx: &Tx, session: SessionAt, name: &str) -> Result<Log> {
    let mut logs = spaces_read(engine, tx, session)?.into_iter().map(|(log, _)| log);
    logs.find(|log| log.space() == Some(name)).ok_or_else(|| missing_space(name))
}
