//! Naming what an investigation starts from, and following it across a tenant's logs.

use std::collections::{BTreeMap, BTreeSet};

use memvouch_core::{
    RecordId, SessionId, SourceId,
    event::BodyKind,
    ledger::{Node, Reach, RecordAt, SourceAt, lineage::descendants},
};
use memvouch_journal::{
    Log, body,
    tags::{Finder, logs_with},
};
use serde::{Deserialize, Serialize};

use crate::{
    engine::{Cascade, Engine},
    error::{Error, Result},
    records::{provenance::origins_of, tx::Tx},
    scope::user_log,
};

/// Where a trace, a revoke or an incident starts. Exactly one of the first three is set.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Target {
    /// A source, by id, name or URL, domain, the SHA-256 of its text, or `writer:` and a writer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// A session.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<SessionId>,
    /// A record.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory: Option<RecordId>,
    /// Look only in this user's sessions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
}

impl Target {
    /// A record or a session if `name` is the id of one, and otherwise a source.
    pub fn named(name: &str) -> Self {
        let (memory, session) = (name.parse().ok(), name.parse().ok());
        let source = (memory.is_none() && session.is_none()).then(|| name.to_owned());
        Self { source, session, memory, user: None }
    }

    /// The same target, looked for only in one user's sessions.
    #[must_use]
    pub fn of_user(self, user: impl Into<String>) -> Self {
        Self { user: Some(user.into()), ..self }
    }

    fn finders(&self) -> Result<Vec<Finder<'_>>> {
        match (&self.source, self.session, self.memory) {
            (Some(name), None, None) => {
                let mut finders = vec![Finder::SourceId(name)];
                finders.extend(source_finders(name));
                Ok(finders)
            }
            (None, Some(id), None) => Ok(vec![Finder::Session(id)]),
            (None, None, Some(id)) => Ok(vec![Finder::Record(id)]),
            _ => Err(Error::Invalid("name exactly one of source, session and memory".into())),
        }
    }
}

/// Every way that a name could mean a source, other than by id.
pub(super) fn source_finders(name: &str) -> [Finder<'_>; 3] {
    [Finder::Name(name), Finder::Domain(name), Finder::Sha256(name.trim_start_matches("sha256:"))]
}

/// For each log, where an investigation starts and all that descends from there.
pub(super) type Spread = BTreeMap<Log, (Vec<Node>, Reach)>;

/// The log that holds a record.
pub(crate) fn owner(engine: &Engine, tenant: &str, id: RecordId) -> Result<Log> {
    let owner = logs_with(engine.vault(), tenant, Finder::Record(id))?.pop();
    owner.ok_or_else(|| Error::missing("record", id))
}

/// The sources among the starting points.
pub(super) fn sources_among(starts: &[Node]) -> Vec<SourceAt> {
    let source = |node: &Node| if let Node::Source(source) = node { Some(*source) } else { None };
    starts.iter().filter_map(source).collect()
}

fn starts(tx: &mut Tx, target: &Target) -> Result<Vec<Node>> {
    let Some(name) = &target.source else {
        let session = target.session.and_then(|id| tx.sessions.find(id)).map(Node::Session);
        let record = target.memory.and_then(|id| tx.records.find(id)).map(Node::Record);
        return Ok(session.into_iter().chain(record).collect());
    };
    let mut found = sources_named(tx, name)?;
    let labelled = tx.sources.rows().filter(|(_, s)| s.observed.label.as_ref() == Some(name));
    found.extend(labelled.map(|(place, _)| place));
    found.extend(name.parse().ok().and_then(|id| tx.sources.find(id)));
    Ok(found.into_iter().map(Node::Source).collect())
}

/// The sources with this name, domain or digest. Tags find their sessions, and origins confirm it.
fn sources_named(tx: &mut Tx, name: &str) -> Result<BTreeSet<SourceAt>> {
    let tagger = tx.tagger();
    let sought = source_finders(name).map(|finder| tagger.tag(finder));
    let mut candidates = BTreeSet::new();
    for tag in sought {
        for id in tx.sessions_tagged(tag)? {
            let session = tx.sessions.by_id(id).into_iter();
            candidates.extend(session.flat_map(|s| s.sources.iter().chain(&s.turns)));
            // A tag of format 1 names the source itself.
            candidates.extend(tx.sources.find(SourceId(id.0)));
        }
    }
    candidates.retain(|source| tx.has(body(BodyKind::Origin, tx[*source].observed.id.0)));
    let origins = origins_of(tx, &Vec::from_iter(candidates.iter().copied()))?;
    // Damaging an origin must not hide its source from a revoke.
    let confirms = |origin| tagger.of_origin(origin).iter().any(|tag| sought.contains(tag));
    candidates.retain(|source| origins.get(source).is_none_or(confirms));
    Ok(candidates)
}

/// Finds the target, and all that descends from it in any log of the tenant.
pub(super) fn spread(cascade: &mut Cascade<'_>, target: &Target) -> Result<Spread> {
    let (tenant, mut logs) = (cascade.home.tenant(), BTreeSet::new());
    for finder in target.finders()? {
        match &target.user {
            Some(user) => logs.extend([user_log(tenant, user)?]),
            None => logs.extend(logs_with(&cascade.logs.vault, tenant, finder)?),
        }
    }
    // A source that has the host's id is tagged by that one alone.
    if logs.is_empty() && target.source.as_ref().is_some_and(|s| s.parse::<SourceId>().is_ok()) {
        logs.extend(cascade.all()?);
    }
    let mut all = BTreeMap::new();
    for log in logs {
        let found = cascade.sound_tx(&log)?.map(|tx| starts(tx, target)).transpose()?;
        all.extend(found.filter(|found| !found.is_empty()).map(|found| (log, found)));
    }
    match cascade.damaged.first() {
        _ if !all.is_empty() => follow(cascade, all),
        Some(log) => Err(log.broken("`memvouch verify` names the fault").into()),
        None => Err(Error::NotFound(
            "nothing in this tenant has that id, name, domain or digest".into(),
        )),
    }
}

/// Like [`spread`], for a target that may have been forgotten or swept since.
pub(super) fn spread_if_known(cascade: &mut Cascade<'_>, target: &Target) -> Result<Spread> {
    match spread(cascade, target) {
        Err(Error::NotFound(_)) => Ok(Spread::new()),
        spread => spread,
    }
}

/// Walks down from the starting points, through spaces and tenant-wide memory into others' logs.
pub(super) fn follow(
    cascade: &mut Cascade<'_>,
    mut starts: BTreeMap<Log, Vec<Node>>,
) -> Result<Spread> {
    let (mut spread, mut seen) = (Spread::new(), BTreeSet::new());
    loop {
        for (log, nodes) in std::mem::take(&mut starts) {
            let (all, reach) = spread.entry(log.clone()).or_default();
            all.extend(nodes);
            *reach = descendants(cascade.tx(&log)?, all.iter().copied());
        }
        for log in common_logs(cascade, &spread)? {
            let mut fresh = common_reached(cascade, &spread, &log)?;
            fresh.retain(|(_, id)| seen.insert(*id));
            if fresh.is_empty() {
                continue;
            }
            let is_new =
                |at: &RecordAt| spread.get(&log).is_none_or(|it| !it.1.records.contains_key(at));
            for copy in fresh.iter().map(|(at, _)| *at).filter(is_new) {
                starts.entry(log.clone()).or_default().push(Node::Record(copy));
            }
            for reader in readers_of(cascade, &log)? {
                let Some(tx) = cascade.sound_tx(&reader)? else { continue };
                for (_, id) in fresh.iter().filter(|(_, id)| tx.recalls.contains_key(id)) {
                    starts.entry(reader.clone()).or_default().push(Node::Shared(*id));
                }
            }
        }
        if starts.is_empty() {
            return Ok(spread);
        }
    }
}

/// The logs that many users read, and that are reached or may hold a copy of something that is.
fn common_logs(cascade: &mut Cascade<'_>, spread: &Spread) -> Result<BTreeSet<Log>> {
    let mut logs = BTreeSet::from([cascade.home.clone()]);
    for log in spread.keys() {
        let spaces = cascade.tx(log)?.spaces.copies.keys().map(|(_, space)| space.clone());
        logs.extend(spaces.map(|space| Log::Space(log.tenant().to_owned(), space)));
        logs.extend(log.space().map(|_| log.clone()));
    }
    Ok(logs)
}

/// The logs of the users who may have read such a log.
fn readers_of(cascade: &mut Cascade<'_>, log: &Log) -> Result<Vec<Log>> {
    let (tenant, mut logs) = (log.tenant(), cascade.all()?);
    let space = log.space().map(|space| Log::Space(tenant.to_owned(), space.to_owned()));
    let space = space.map(|space| cascade.sound_tx(&space)).transpose()?.flatten();
    let may_have =
        |user: &str| space.as_ref().is_none_or(|space| space.spaces.readers.contains(user));
    logs.retain(|log| log.user().is_some_and(may_have));
    Ok(logs)
}

/// Such a log's records that are reached, or are copies of one that is.
pub(super) fn common_reached(
    cascade: &mut Cascade<'_>,
    spread: &Spread,
    common: &Log,
) -> Result<Vec<(RecordAt, RecordId)>> {
    let mut reached = BTreeSet::new();
    for (log, (_, reach)) in spread {
        let tx = cascade.tx(log)?;
        reached.extend(reach.records.keys().map(|record| tx[*record].id()));
    }
    let Some(common) = cascade.sound_tx(common)? else { return Ok(Vec::new()) };
    let hits = common.records.rows().filter(|(_, entry)| {
        let original = entry.extra().shared_from.iter().map(|(_, id)| *id);
        original.chain([entry.id()]).any(|id| reached.contains(&id))
    });
    Ok(hits.map(|(place, entry)| (place, entry.id())).collect())
}
