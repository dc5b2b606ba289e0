//! Naming what an investigation starts from, and following it across a tenant's logs.

use std::collections::{BTreeMap, BTreeSet};

use memvouch_core::{
    RecordId, SessionId, SourceId,
    event::BodyKind,
    ledger::{Node, Reach},
};
use serde::{Deserialize, Serialize};

use crate::{
    Error, Result,
    book::{Book, Finder, body},
    cascade::Cascade,
    scope::check_id,
};

/// Where a trace, a revoke or an incident starts. Exactly one of the first three is set.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Target {
    /// A source, by id, name or URL, domain, or the SHA-256 of its text.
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

    pub(super) fn finders(&self) -> Result<Vec<Finder<'_>>> {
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

/// For each user, where an investigation starts and all that descends from there.
pub(super) type Spread = BTreeMap<String, (Vec<Node>, Reach)>;

/// The sources among the starting points.
pub(super) fn sources_among(starts: &[Node]) -> Vec<usize> {
    let source = |node: &Node| if let Node::Source(source) = node { Some(*source) } else { None };
    starts.iter().filter_map(source).collect()
}

impl Book {
    fn starts(&mut self, target: &Target) -> Result<Vec<Node>> {
        let Some(name) = &target.source else {
            let session =
                target.session.and_then(|id| self.ledger.sessions.find(id)).map(Node::Session);
            let record =
                target.memory.and_then(|id| self.ledger.records.find(id)).map(Node::Record);
            return Ok(session.into_iter().chain(record).collect());
        };
        let sources = self.ledger.sources.iter().enumerate();
        let labelled = sources.filter(|(_, source)| source.observed.label.as_ref() == Some(name));
        let mut found: BTreeSet<usize> = labelled.map(|(place, _)| place).collect();
        found.extend(name.parse().ok().and_then(|id| self.ledger.sources.find(id)));
        found.extend(self.sources_named(name)?);
        Ok(found.into_iter().map(Node::Source).collect())
    }

    /// The sources with this name, domain or digest. Tags find them, and their origins confirm it.
    fn sources_named(&mut self, name: &str) -> Result<Vec<usize>> {
        let tagger = self.tagger();
        let sought = source_finders(name).map(|finder| tagger.tag(finder));
        let mut tagged = Vec::new();
        for tag in sought {
            let keys = self.parts.store.keys_tagged(&self.log, tag.0)?.into_iter();
            let origins = keys.filter(|key| self.has(body(BodyKind::Origin, key.id)));
            tagged.extend(origins.filter_map(|key| self.ledger.sources.find(SourceId(key.id))));
        }
        let origins = self.origins(&tagged)?;
        // Damaging an origin must not hide its source from a revoke.
        let confirms = |origin| tagger.of_origin(origin).iter().any(|tag| sought.contains(tag));
        tagged.retain(|source| origins.get(source).is_none_or(confirms));
        Ok(tagged)
    }
}

impl Cascade<'_> {
    /// Finds the target, and all that descends from it in any log of the tenant.
    pub fn spread(&mut self, target: &Target) -> Result<Spread> {
        let mut users = BTreeSet::new();
        for finder in target.finders()? {
            match &target.user {
                Some(user) => check_id("user", user).map(|()| _ = users.insert(user.clone()))?,
                None => users.extend(self.engine.users_with(self.tenant, finder)?),
            }
        }
        // A source that has the host's id is tagged by that one alone.
        if users.is_empty() && target.source.as_ref().is_some_and(|s| s.parse::<SourceId>().is_ok())
        {
            users.extend(self.users()?);
        }
        let mut starts = BTreeMap::new();
        for user in users {
            let found = self.sound_book(&user)?.map(|book| book.starts(target)).transpose()?;
            starts.extend(found.filter(|found| !found.is_empty()).map(|found| (user, found)));
        }
        match self.damaged.first() {
            Some(user) if starts.is_empty() => {
                Err(self.book(&user.clone()).err().unwrap_or(Error::Busy))
            }
            _ if starts.is_empty() => Err(Error::NotFound(
                "nothing in this tenant has that id, name, domain or digest".into(),
            )),
            _ => self.follow(starts),
        }
    }

    /// Like [`Cascade::spread`], for a target whose name a forget may have erased since.
    pub fn spread_if_known(&mut self, target: &Target) -> Result<Spread> {
        match self.spread(target) {
            Err(Error::NotFound(_)) => Ok(Spread::new()),
            spread => spread,
        }
    }

    /// Walks down from the starting points, through tenant-wide memory into other users' logs.
    pub fn follow(&mut self, mut starts: BTreeMap<String, Vec<Node>>) -> Result<Spread> {
        let mut spread = Spread::new();
        let mut shared_seen: BTreeSet<RecordId> = BTreeSet::new();
        loop {
            for (user, nodes) in std::mem::take(&mut starts) {
                let (all, reach) = spread.entry(user.clone()).or_default();
                all.extend(nodes);
                *reach = self.book(&user)?.ledger.reach(all.iter().copied());
            }
            let fresh = self.shared_reached(&spread)?;
            let fresh: Vec<(usize, RecordId)> =
                fresh.into_iter().filter(|(_, id)| shared_seen.insert(*id)).collect();
            if fresh.is_empty() {
                return Ok(spread);
            }
            starts.insert(
                String::new(),
                fresh.iter().map(|(record, _)| Node::Record(*record)).collect(),
            );
            for user in self.users()?.into_iter().filter(|user| !user.is_empty()) {
                let Some(book) = self.sound_book(&user)? else { continue };
                let recalled = fresh.iter().filter(|(_, id)| book.ledger.recalls.contains_key(id));
                let nodes: Vec<Node> = recalled.map(|(_, id)| Node::Shared(*id)).collect();
                starts.extend((!nodes.is_empty()).then_some((user, nodes)));
            }
        }
    }

    /// The tenant-wide records that are reached, or were approved from one that is.
    pub(super) fn shared_reached(&mut self, spread: &Spread) -> Result<Vec<(usize, RecordId)>> {
        let Some(shared) = self.sound_book("")? else { return Ok(Vec::new()) };
        let entries = shared.ledger.records.iter().enumerate();
        let copies: Vec<_> =
            entries.map(|(place, e)| (place, e.id(), e.extra().shared_from.clone())).collect();
        let mut reached = Vec::new();
        for (place, id, from) in copies {
            let mut hit =
                spread.get("").is_some_and(|(_, reach)| reach.records.contains_key(&place));
            if let Some((user, original)) = from
                && let Some((_, reach)) = spread.get(&user)
            {
                hit |= self
                    .book(&user)?
                    .ledger
                    .records
                    .find(original)
                    .is_some_and(|r| reach.records.contains_key(&r));
            }
            reached.extend(hit.then_some((place, id)));
        }
        Ok(reached)
    }
}
