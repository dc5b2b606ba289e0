//! One log, and the transaction under way on it.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    ops::Deref,
    sync::Arc,
};

use jiff::Timestamp;
use memvouch_core::{
    Channel, Digest, IdMap, RecordId, SessionId, Status,
    event::{BodyId, BodyKind, Change, Strand},
    ledger::{Ledger, SessionAt, SourceAt, Stamp},
};
use memvouch_store::{Batch, BodyKey, BodyRow, EventRow, Head, TagRow};

use crate::{
    bodies::{Plain, Verified, body, body_key},
    chain::{Event, Logged, Seal, WRITER, head_of},
    checkpoint::Checkpoint,
    error::{Error, Result},
    follow::{Caught, Followed},
    keys::Digester,
    log::Log,
    rows::{Place, Rows},
    seal::{Removals, Sealing},
    strands::{Stored, Strands},
    tags::{Finder, Origin, Tagger, quarantine_key, record_key, session_key},
    vault::Vault,
};

/// The tail is sealed when it has this many changes, which bounds what opening a log must read.
const TAIL_CHANGES_MAX: usize = 256;
/// A long session's digests are worth keeping between turns, up to a point.
const CACHED_BYTES_MAX: usize = 64 << 20;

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
    doubted: Option<Checkpoint>,
    cached: IdMap<BodyId, Verified>,
    cached_bytes: usize,
    staged: Staged,
}

/// What the operation under way has done.
#[derive(Default)]
struct Staged {
    changes: Vec<(Strand, Change)>,
    put: BTreeMap<BodyId, Plain>,
    /// Rows to write again just as they were.
    rows: Vec<BodyRow>,
    delete: Vec<BodyKey>,
    tags: BTreeSet<TagRow>,
    removals: Removals,
    seal: Option<Seal>,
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
            cached: IdMap::default(),
            cached_bytes: 0,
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
        self.tag_last();
        Ok(())
    }

    /// Like [`Journal::append`], for a change that does not say which strand it is for.
    pub fn append_to(&mut self, strand: Strand, change: Change) -> Result<()> {
        self.load([strand])?;
        self.staged.changes.push((strand, change.clone()));
        let logged = self.stamped(self.tick() + 1, change);
        self.reading(|strands, place| strands.push(place, strand, logged))
    }

    fn stamped(&self, tick: u64, change: Change) -> Logged {
        let stamp = Stamp { tick, at: self.now, writer: WRITER.into() };
        Logged { stamp, key: self.vault().keys.get().signing_id().into(), change }
    }

    /// Drops a strand whole, with its bodies and tags. A `known` one can still be told from a
    /// strand that never was.
    pub fn drop_strand(&mut self, strand: Strand, known: bool) -> Result<()> {
        self.staged.removals.strands.insert(strand, known);
        let Strand::Session(id) = strand else { return Ok(()) };
        self.untag(session_key(id));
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
        records.iter().for_each(|id| self.untag(record_key(*id)));
        sessions.iter().for_each(|id| self.untag(session_key(*id)));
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
        let strand = self.unstage(id).unwrap_or(strand);
        let plain = Plain::new(role, bytes);
        self.append_to(strand, Change::Kept(id, plain.commitment()))?;
        self.staged.put.insert(id, plain);
        Ok(())
    }

    /// Deletes a body. Returns whether there was one.
    pub fn erase(&mut self, id: BodyId) -> Result<bool> {
        let Some(strand) = self.unstage(id) else { return Ok(false) };
        self.append_to(strand, Change::Erased(id)).map(|()| true)
    }

    /// Deletes a body's row, and gives its strand. A packed one goes when its pack is sealed anew.
    fn unstage(&mut self, id: BodyId) -> Option<Strand> {
        let holding = self.followed.strands.bodies.get(&id)?;
        self.staged.put.remove(&id);
        self.staged.rows.retain(|row| row.key != body_key(id));
        self.staged.delete.extend(matches!(holding.stored, Stored::Row(_)).then(|| body_key(id)));
        Some(holding.strand)
    }

    /// Takes what was erased or written over out of memory.
    fn drop_replaced(&mut self) {
        for id in self.followed.strands.replaced.drain(..) {
            self.damaged.remove(&id);
            self.cached.remove(&id);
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
            match staged.or(self.cached.get(&body(kind, id))) {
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
        if self.cached_bytes > CACHED_BYTES_MAX {
            (self.cached, self.cached_bytes) = Default::default();
        }
        for (id, found) in &found {
            self.cached.entry(body(kind, *id)).or_insert_with(|| {
                self.cached_bytes += found.bytes().len() + 128;
                found.alone()
            });
        }
        Ok(found)
    }

    /// Writes a source's origin, with its tags. A typed turn's stays on record.
    pub fn keep_origin(&mut self, source: SourceAt, origin: &Origin) -> Result<()> {
        let (tagger, role) = (self.tagger(), self.session_role(self[source].session));
        let observed = self[source].observed.clone();
        let rows = tagger.of_origin(origin).into_iter();
        self.staged.tags.extend(rows.map(|tag| tagger.session_row(observed.session, tag)));
        let strand = match observed.channel {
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

    /// Stages the tags that the change just made calls for.
    fn tag_last(&mut self) {
        let tagger = self.tagger();
        let record = match self.staged.changes.last().map(|(_, change)| change) {
            Some(Change::Opened(opened)) => {
                let row = tagger.session_row(opened.id, tagger.tag(Finder::Session(opened.id)));
                return self.staged.tags.extend([row]);
            }
            Some(Change::Observed(observed)) => {
                let row = self.sources.by_id(observed.id).and_then(|s| tagger.source_row(s));
                return self.staged.tags.extend(row);
            }
            Some(Change::Written(written)) => written.id,
            Some(Change::Moved(moved)) => moved.id,
            _ => return,
        };
        let Some(entry) = self.records.by_id(record) else { return };
        let before = entry.steps.iter().nth_back(1).map(|step| step.state.status);
        let rows = tagger.record_rows(entry).skip(usize::from(before.is_some()));
        if before == Some(Status::Quarantined) {
            self.untag(quarantine_key(record));
        }
        self.staged.tags.extend(rows);
    }

    /// Deletes the rows under a key: its tags, and any body.
    pub(crate) fn untag(&mut self, key: BodyKey) {
        let [first, last] = [0, u64::MAX].map(|tag| TagRow { key: key.clone(), tag });
        self.staged.tags.extract_if(first..=last, |_| true).for_each(drop);
        self.staged.delete.push(key);
    }

    pub(crate) fn put_back(&mut self, rows: impl IntoIterator<Item = BodyRow>) {
        self.staged.rows.extend(rows);
    }

    pub(crate) fn add_tags(&mut self, tags: impl IntoIterator<Item = TagRow>) {
        self.staged.tags.extend(tags);
    }

    /// The tags of a session and of these sources of it.
    fn session_tags(&mut self, session: SessionAt, sources: &[SourceAt]) -> Result<Vec<TagRow>> {
        let (tagger, id) = (self.tagger(), self[session].opened.id);
        let mut tags = vec![tagger.tag(Finder::Session(id))];
        let ids = Vec::from_iter(sources.iter().map(|source| self[*source].observed.id.0));
        for origin in self.fetch(BodyKind::Origin, None, ids)?.values() {
            tags.extend(tagger.of_origin(&origin.parse()?));
        }
        let by_id = sources.iter().filter_map(|source| tagger.source_row(&self[*source]));
        Ok(tags.into_iter().map(|tag| tagger.session_row(id, tag)).chain(by_id).collect())
    }

    /// Every tag that the log should have.
    pub(crate) fn expected_tags(&mut self) -> Result<BTreeSet<TagRow>> {
        self.load_all()?;
        let tagger = self.tagger();
        let mut rows = BTreeSet::from_iter(self.records.iter().flat_map(|e| tagger.record_rows(e)));
        for session in self.sessions.places() {
            let (entry, dropped) = (&self[session], &self.staged.removals.strands);
            let stays = !dropped.contains_key(&Strand::Session(entry.opened.id));
            let sources = entry.sources.iter().filter(|_| stays).chain(&entry.turns).copied();
            let sources = Vec::from_iter(sources);
            if stays || entry.pinned {
                rows.extend(self.session_tags(session, &sources)?);
            }
        }
        Ok(rows)
    }

    /// Replaces every tag with those that the log should have.
    pub fn retag(&mut self) -> Result<()> {
        let stored = match self.place.copy {
            Some(_) => Vec::new(),
            None => self.vault().store.tags(&self.place.id)?,
        };
        let keys = BTreeSet::from_iter(stored.into_iter().map(|row| row.key));
        // Format 1 files an origin's tags under its body's key. They go when that is packed.
        self.staged.delete.extend(keys.into_iter().filter(|key| key.kind != "origin"));
        self.staged.tags = self.expected_tags()?;
        Ok(())
    }

    /// Roughly how many bytes this holds, for the cache's budget.
    pub(crate) fn weight(&self) -> usize {
        4_096 + self.followed.strands.weight() + self.cached_bytes
    }

    pub(crate) fn is_dirty(&self) -> bool {
        !self.staged.changes.is_empty() || !self.staged.removals.is_empty()
    }

    /// Forgets everything; the next refresh reads the log anew.
    fn reset(&mut self) {
        *self = Self::new(Place { copy: None, ..self.place.clone() });
    }

    /// Undoes an operation that was not committed.
    pub(crate) fn discard(&mut self) {
        if self.is_dirty() || self.torn || self.place.copy.is_some() || self.staged.seal.is_some() {
            self.reset();
        }
        (self.staged, self.agent) = Default::default();
    }

    /// Catches up with the store, and refuses a log that is altered, cut or older than it was.
    pub(crate) fn refresh(&mut self) -> Result<()> {
        let (vault, mut seen) = (Arc::clone(self.vault()), None);
        vault.keys.keep_current()?;
        // Before the log, since a checkpoint may lag the log but never leads it.
        let mut known = Vec::from_iter(vault.checkpoints.read(&vault.keys, &self.log)?);
        known.extend(self.doubted.take());
        self.discard();
        self.now = vault.now();
        loop {
            let (before, epoch): (Head, _) = (self.followed.head.clone(), self.epoch());
            match self.followed.catch_up(&self.place, &known) {
                Ok(Caught::Up) => break,
                Ok(Caught::PastSeal) => {
                    (self.cached, self.cached_bytes, self.damaged) = Default::default();
                    break;
                }
                Ok(Caught::Outrun) => {}
                // A restore rewrites the log too. Reading it anew tells that from tampering.
                Err(Error::Integrity(_)) if before.seq > 0 => {}
                Err(error) => {
                    self.reset();
                    // A seal by another process takes rows from under a reader.
                    let head = Some(vault.head_of(&self.log)?);
                    if !matches!(error, Error::Integrity(_)) || seen == head {
                        self.doubted = known.pop();
                        return Err(error);
                    }
                    seen = head;
                }
            }
            known.extend(
                (before.seq > 0).then(|| Checkpoint::new(&vault.keys, &self.log, epoch, &before)),
            );
            self.reset();
        }
        self.drop_replaced();
        Ok(())
    }

    /// Drops what it holds, and reads these rows, which replace the store's on commit.
    pub(crate) fn start_over(&mut self, rows: Rows) -> Result<()> {
        self.reset();
        *self = Self::of_copy(self.vault(), &self.log, Arc::new(rows), &[])?;
        Ok(())
    }

    /// Signs the staged changes. The journal stays dirty until [`Journal::settle`].
    pub(crate) fn batch(&mut self) -> Result<Batch> {
        if self.is_unmigrated() {
            self.retag()?;
        }
        let strands = &self.followed.strands;
        let seals = self.is_unmigrated()
            || strands.tail_len() >= TAIL_CHANGES_MAX
            || !strands.outdated.is_empty()
            || !self.staged.removals.is_empty();
        let head = self.followed.head.clone();
        let mut event = Event::new(self.now, self.followed.base, self.committed_tick());
        let (mut put, mut delete) = (Vec::new(), std::mem::take(&mut self.staged.delete));
        let displaced = delete.len();
        if seals {
            for (strand, trail) in self.followed.trail() {
                let logged = self.stamped(self.tick(), trail);
                self.followed.strands.tail.entry(strand).or_default().push(logged);
            }
            let (place, Staged { put: staged, removals, .. }) = (&self.place, &mut self.staged);
            let strands = &mut self.followed.strands;
            let mut sealing = Sealing { place, strands, staged, removals, put, delete };
            let root = sealing.run().inspect_err(|_| self.torn = true)?;
            Sealing { put, delete, .. } = sealing;
            let generation = strands.generation + u64::from(!removals.is_empty());
            let (epoch, restores) = (strands.epoch, strands.ledger.restores.clone());
            self.staged.seal = Some(Seal { root, epoch, restores, generation });
            (event.base, event.tick, event.seal) =
                (head.seq + 1, self.tick(), self.staged.seal.clone());
        } else {
            let runs = self.staged.changes.chunk_by(|a, b| a.0 == b.0);
            event.runs =
                runs.map(|run| (run[0].0, run.iter().map(|c| c.1.clone()).collect())).collect();
        }
        let retired = BTreeSet::from_iter(&delete[displaced..]);
        let stays = |row: &BodyRow| !retired.contains(&row.key);
        put.extend(std::mem::take(&mut self.staged.rows).into_iter().filter(stays));
        put.extend(self.staged.put.iter().map(|(id, plain)| plain.row(&self.place, *id)));
        let mut batch = Batch {
            log: self.place.id.clone(),
            events: vec![event.sign(&self.place, &head, self.agent.as_deref())],
            // The event before a seal stays, since the seal's signature covers that one's.
            keep_from: if seals { head.seq } else { 0 },
            after: Some(head),
            delete,
            put,
            tags: std::mem::take(&mut self.staged.tags).into_iter().collect(),
        };
        if let Some(copy) = &self.place.copy {
            let gone = BTreeSet::from_iter(std::mem::take(&mut batch.delete));
            let events = copy.events.iter().filter(|row| row.seq >= batch.keep_from);
            batch.events.splice(..0, events.cloned().collect::<Vec<EventRow>>());
            batch.put.extend(copy.bodies.values().filter(|row| !gone.contains(&row.key)).cloned());
            (batch.after, batch.keep_from) = (None, 0);
        }
        Ok(batch)
    }

    /// Notes that the batch is durable, and returns the log's new checkpoint and the changes.
    pub(crate) fn settle(&mut self, batch: &Batch) -> (Checkpoint, Vec<Change>) {
        let Staged { seal, removals, changes, .. } = std::mem::take(&mut self.staged);
        let last = batch.events.last().expect("a batch has an event");
        if let Some(seal) = seal {
            let tick = self.tick();
            self.followed.strands.adopt(seal, tick);
            self.followed.passed_seal(last);
        }
        self.followed.passed(last);
        let checkpoint =
            Checkpoint::new(&self.vault().keys, &self.log, self.epoch(), &head_of(last));
        if !removals.is_empty() || self.place.copy.is_some() {
            self.reset();
        }
        (checkpoint, changes.into_iter().map(|(_, change)| change).collect())
    }
}
