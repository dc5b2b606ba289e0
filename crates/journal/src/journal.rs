//! One log, and the transaction under way on it.

use std::{
    collections::{BTreeSet, HashSet},
    ops::Deref,
    sync::Arc,
};

use jiff::Timestamp;
use memvouch_core::{
    Channel, Digest, IdMap, RecordId, SessionId,
    event::{BodyId, BodyKind, Change, Strand},
    ledger::{Ledger, SessionAt, SourceAt, Stamp},
};
use memvouch_store::TagRow;

use crate::{
    bodies::{Plain, Verified, body},
    chain::{Logged, WRITER},
    checkpoint::Checkpoint,
    error::Result,
    follow::Followed,
    keys::Digester,
    lately::Lately,
    log::Log,
    rows::{Place, Rows},
    staged::Staged,
    strands::Strands,
    tags::{Finder, Origin, Tagger, record_key, session_key},
    vault::Vault,
};

/// A verified log. It reads as its [`Ledger`], which shows the uncommitted changes too.
pub struct Journal {
    /// Which log it is.
    pub log: Log,
    /// One time for all of an operation.
    pub now: Timestamp,
    /// Bodies that the log expects and the store has lost or altered.
    pub damaged: BTreeSet<BodyId>,
    /// Whose derived key signs the operation under way.
    pub agent: Option<String>,
    pub(crate) place: Place,
    pub(crate) followed: Followed,
    /// Places have moved or text has been erased, so what was built from this must go.
    pub(crate) outdates_views: bool,
    /// Reading failed part of the way, so the ledger cannot be relied on.
    pub(crate) torn: bool,
    /// Where it ended before it was refused, which it must reach again to be believed.
    pub(crate) doubted: Option<Checkpoint>,
    pub(crate) lately: Lately,
    pub(crate) staged: Staged,
}

impl Deref for Journal {
    type Target = Ledger;

    fn deref(&self) -> &Ledger {
        &self.followed.strands.ledger
    }
}

impl Journal {
    pub(crate) fn new(place: Place) -> Self {
        Self {
            log: place.log.clone(),
            now: place.vault.now(),
            damaged: BTreeSet::new(),
            agent: None,
            place,
            followed: Followed::default(),
            outdates_views: true,
            torn: false,
            doubted: None,
            lately: Lately::default(),
            staged: Staged::default(),
        }
    }

    /// Reads a copy of a log, which must show all that the checkpoints saw.
    pub fn of_copy(
        vault: &Arc<Vault>,
        log: &Log,
        rows: Arc<Rows>,
        known: &[Checkpoint],
    ) -> Result<Self> {
        let mut journal = Self::new(Place::new(Arc::clone(vault), log.clone(), Some(rows)));
        journal.followed.catch_up(&journal.place, known)?;
        journal.load([Strand::Records]).map(|()| journal)
    }

    /// The database, keyring and checkpoints.
    pub fn vault(&self) -> &Arc<Vault> {
        &self.place.vault
    }

    /// The tick of the last change.
    pub fn tick(&self) -> u64 {
        self.followed.strands.tick
    }

    /// The tick at which the operation under way began.
    pub fn committed_tick(&self) -> u64 {
        self.tick() - self.staged.changes.len() as u64
    }

    /// Rises with each restore.
    pub fn epoch(&self) -> u64 {
        self.followed.strands.epoch
    }

    /// How many events have been committed.
    pub fn seq(&self) -> u64 {
        self.followed.head.seq
    }

    /// The key behind the last event.
    pub fn head_key(&self) -> &str {
        &self.followed.head_key
    }

    /// Whether it is still in format 1, whose tags name no session.
    pub fn is_unmigrated(&self) -> bool {
        self.followed.router.is_some()
    }

    /// Digests for one purpose, which mean nothing in another log.
    pub fn digester(&self, purpose: &str) -> Digester {
        self.vault().keys.get().digester(purpose, &self.log)
    }

    /// Makes its tenant's tags.
    pub fn tagger(&self) -> Tagger {
        Tagger::new(&self.vault().keys, self.log.tenant())
    }

    /// Where it ends, signed.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint::new(&self.vault().keys, &self.log, self.epoch(), &self.followed.head)
    }

    /// Whoever stole a key can extend a log with it, so a log must end under a sound one.
    pub fn check_key(&self) -> Result<()> {
        let (keys, key) = (self.vault().keys.get(), self.head_key());
        keys.find(key).and_then(|key| key.compromised_from).map_or(Ok(()), |from| {
            Err(self.log.broken(&format!(
                "it ends with an event signed by the compromised key {key}. Run `memvouch keys \
                 compromised {key} --from {from}`"
            )))
        })
    }

    /// Runs a read of the strands. A failure may leave the ledger half way.
    fn reading<T>(&mut self, read: impl FnOnce(&mut Strands, &Place) -> Result<T>) -> Result<T> {
        let result = read(&mut self.followed.strands, &self.place);
        self.torn |= result.is_err();
        self.drop_replaced();
        result
    }

    /// Reads strands into the ledger, with the sessions that they continue.
    pub fn load(&mut self, wanted: impl IntoIterator<Item = Strand>) -> Result<()> {
        self.reading(|strands, place| strands.load(place, wanted))
    }

    /// Reads all activity into the ledger. This costs what the sessions did.
    pub fn load_all(&mut self) -> Result<()> {
        let mut all = self.strands(None)?;
        all.retain(|strand| !matches!(strand, Strand::Trail(_)));
        self.load(all)
    }

    /// The strands that have changes; with `before`, only those with unswept activity by then.
    pub fn strands(&mut self, before: Option<Timestamp>) -> Result<Vec<Strand>> {
        let mut found = self.reading(|strands, place| strands.list(place, before))?;
        found.retain(|strand| match strand {
            Strand::Trail(trail) => before.is_none() || !self.followed.is_recent_trail(*trail),
            _ => !self.staged.removals.strands.contains_key(strand),
        });
        Ok(found)
    }

    /// Whether a strand had activity that has been dropped.
    pub fn was_dropped(&mut self, strand: Strand) -> Result<bool> {
        let listing = self.reading(|strands, place| strands.archive.listing(place, strand))?;
        Ok(listing.is_some_and(|listing| listing.chunks.is_empty()))
    }

    /// Every change of a strand that a seal keeps or that came since, oldest first.
    pub fn changes(&mut self, strand: Strand) -> Result<Vec<Logged>> {
        self.reading(|strands, place| strands.changes(place, strand))
    }

    /// The changes of the operation under way.
    pub fn staged(&self) -> impl Iterator<Item = &Change> {
        self.staged.changes.iter().map(|(_, change)| change)
    }

    /// Makes a change: at once in the ledger, and in the store on commit.
    pub fn append(&mut self, change: Change) -> Result<()> {
        let strand = change.strand();
        self.load([strand])?;
        for pin in self.pins_for(&change) {
            self.append_to(strand, pin)?;
        }
        self.append_to(strand, change)?;
        let tagger = || Tagger::new(&self.place.vault.keys, self.log.tenant());
        self.staged.tag_last(&self.followed.strands.ledger, tagger);
        Ok(())
    }

    /// Like [`Journal::append`], for a change that does not say which strand it is for.
    pub fn append_to(&mut self, strand: Strand, change: Change) -> Result<()> {
        self.load([strand])?;
        self.staged.changes.push((strand, change.clone()));
        let logged = self.stamped(self.tick() + 1, change);
        self.reading(|strands, place| strands.push(place, strand, logged))
    }

    pub(crate) fn stamped(&self, tick: u64, change: Change) -> Logged {
        let stamp = Stamp { tick, at: self.now, writer: WRITER.into() };
        Logged { stamp, key: self.vault().keys.get().signing_id().into(), change }
    }

    /// Drops a strand whole, with its bodies and tags. A `known` one can still be told from a
    /// strand that never was.
    pub fn drop_strand(&mut self, strand: Strand, known: bool) -> Result<()> {
        self.staged.removals.strands.insert(strand, known);
        let Strand::Session(id) = strand else { return Ok(()) };
        self.staged.untag(session_key(id));
        let Some(session) = self.sessions.find(id).filter(|s| self[*s].pinned) else {
            return Ok(());
        };
        let tags = self.session_tags(session, &self[session].turns.clone())?;
        self.staged.tags.extend(tags);
        Ok(())
    }

    /// Drops changes on record, by their ticks, and the tags of these records and sessions.
    pub fn prune(&mut self, ticks: HashSet<u64>, records: &[RecordId], sessions: &[SessionId]) {
        self.staged.removals.changes.extend(ticks);
        records.iter().for_each(|id| self.staged.untag(record_key(*id)));
        sessions.iter().for_each(|id| self.staged.untag(session_key(*id)));
    }

    /// Whether a body is there, among the strands that have been read.
    pub fn has(&self, id: BodyId) -> bool {
        self.followed.strands.bodies.contains_key(&id)
    }

    /// Every body of the strands that have been read, with its strand.
    pub fn bodies(&self) -> impl Iterator<Item = (BodyId, Strand)> {
        self.followed.strands.bodies.iter().map(|(id, holding)| (*id, holding.strand))
    }

    /// Writes a body in a strand, or over any of the same name.
    pub fn keep(&mut self, strand: Strand, id: BodyId, role: &str, bytes: &[u8]) -> Result<()> {
        self.load([strand])?;
        let old = self.followed.strands.bodies.get(&id);
        let strand = old.map_or(strand, |old| self.staged.displace(id, old));
        let plain = Plain::new(role, bytes);
        self.append_to(strand, Change::Kept(id, plain.commitment()))?;
        self.staged.put.insert(id, plain);
        Ok(())
    }

    /// Deletes a body. Returns whether there was one.
    pub fn erase(&mut self, id: BodyId) -> Result<bool> {
        let Some(old) = self.followed.strands.bodies.get(&id) else { return Ok(false) };
        let strand = self.staged.displace(id, old);
        self.append_to(strand, Change::Erased(id)).map(|()| true)
    }

    /// Takes what was erased or written over out of memory.
    pub(crate) fn drop_replaced(&mut self) {
        for id in self.followed.strands.replaced.drain(..) {
            self.damaged.remove(&id);
            self.lately.bodies.remove(&id);
            let is_gone = !self.followed.strands.bodies.contains_key(&id);
            self.outdates_views |= is_gone && matches!(id.0, BodyKind::Text | BodyKind::Vector);
        }
    }

    /// Reads bodies of one kind. An erased one is left out; so is a damaged one, which is noted.
    pub fn fetch(
        &mut self,
        kind: BodyKind,
        role: Option<&str>,
        ids: impl IntoIterator<Item = u64>,
    ) -> Result<IdMap<u64, Verified>> {
        let (mut found, mut wanted) = (IdMap::default(), Vec::new());
        for id in ids.into_iter().filter(|id| self.has(body(kind, *id))) {
            let staged = self.staged.put.get(&body(kind, id)).map(|plain| &plain.body);
            match staged.or(self.lately.bodies.get(&body(kind, id))) {
                Some(body) => drop(found.insert(id, body.clone())),
                None => wanted.push(id),
            }
        }
        found.reserve(wanted.len());
        let keep = |id, _: &str, body| drop(found.insert(id, body));
        self.followed.strands.read_bodies(&self.place, kind, role, wanted.iter().copied(), keep)?;
        let lost = wanted.into_iter().filter(|id| !found.contains_key(id));
        self.damaged.extend(lost.map(|id| body(kind, id)));
        Ok(found)
    }

    /// Like [`Journal::fetch`], and keeps what it read for next time.
    pub fn fetch_cached(
        &mut self,
        kind: BodyKind,
        ids: impl IntoIterator<Item = u64>,
    ) -> Result<IdMap<u64, Verified>> {
        let found = self.fetch(kind, None, ids)?;
        self.lately.keep(found.iter().map(|(id, found)| (body(kind, *id), found)));
        Ok(found)
    }

    /// Writes a source's origin, with its tags. A typed turn's stays on record, as a document's does.
    pub fn keep_origin(&mut self, source: SourceAt, origin: &Origin) -> Result<()> {
        let (tagger, role) = (self.tagger(), self.session_role(self[source].session));
        let observed = self[source].observed.clone();
        let rows = tagger.of_origin(origin).into_iter();
        self.staged.tags.extend(rows.map(|tag| tagger.session_row(observed.session, tag)));
        let strand = match observed.channel {
            _ if self.log.space().is_some() => Strand::Records,
            Channel::Typed => Strand::Records,
            _ => Strand::Session(observed.session),
        };
        let json = serde_json::to_vec(origin).expect("an origin is plain data");
        self.keep(strand, body(BodyKind::Origin, observed.id.0), &role, &json)
    }

    /// The sessions that carry a tag.
    pub fn sessions_tagged(&self, tag: Digest) -> Result<Vec<SessionId>> {
        let keys = self.vault().store.keys_tagged(&self.place.id, tag.0)?.into_iter();
        Ok(keys.map(|key| SessionId(key.id)).collect())
    }

    /// The tags of a session and of these sources of it.
    pub(crate) fn session_tags(
        &mut self,
        session: SessionAt,
        sources: &[SourceAt],
    ) -> Result<Vec<TagRow>> {
        let (tagger, id) = (self.tagger(), self[session].opened.id);
        let mut tags = vec![tagger.tag(Finder::Session(id))];
        let ids = Vec::from_iter(sources.iter().map(|source| self[*source].observed.id.0));
        for origin in self.fetch(BodyKind::Origin, None, ids)?.values() {
            tags.extend(tagger.of_origin(&origin.parse()?));
        }
        let by_id = sources.iter().filter_map(|source| tagger.source_row(&self[*source]));
        Ok(tags.into_iter().map(|tag| tagger.session_row(id, tag)).chain(by_id).collect())
    }

    /// Roughly how many bytes this holds, for the cache's budget.
    pub(crate) fn weight(&self) -> usize {
        4_096 + self.followed.strands.weight() + self.lately.bytes
    }

    /// Forgets everything; the next refresh reads the log anew.
    pub(crate) fn reset(&mut self) {
        *self = Self::new(Place { copy: None, ..self.place.clone() });
    }

    /// Undoes an operation that was not committed.
    pub(crate) fn discard(&mut self) {
        if self.staged.is_dirty()
            || self.torn
            || self.place.copy.is_some()
            || self.staged.seal.is_some()
        {
            self.reset();
        }
        (self.staged, self.agent) = Default::default();
    }
}
