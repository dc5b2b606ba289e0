//! Reading a log back only as far as its signatures hold, and signing what is added.

use std::{collections::HashMap, sync::Arc};

use memvouch_core::event::{Event, FORMAT};
use memvouch_store::{Batch, BodyRow, EventRow, Head, LogId, Reader};

use super::{Book, WRITER, body_key};
use crate::{
    Error, Result,
    checkpoint::Checkpoint,
    keys::{EventKey, Keys},
};

const EVENTS_PER_READ: usize = 4_096;
/// Keeps a row small, since every operation reads the last one again.
const CHANGES_PER_EVENT: usize = 128;
/// The signer of what no agent did.
const NO_AGENT: &str = "memvouch";

/// Hands each event from `from` on to `each`, a page at a time.
pub(crate) fn read_events(
    reader: &dyn Reader,
    log: &LogId,
    mut from: u64,
    mut each: impl FnMut(EventRow) -> Result<()>,
) -> Result<()> {
    loop {
        let page = reader.events(log, from, EVENTS_PER_READ)?;
        let next = page.last().filter(|_| page.len() == EVENTS_PER_READ).map(|row| row.seq);
        page.into_iter().try_for_each(&mut each)?;
        match next.and_then(|seq| seq.checked_add(1)) {
            Some(next) if next > from => from = next,
            _ => return Ok(()),
        }
    }
}

/// Checks the events of one log against the keyring.
pub(crate) struct Chain<'a> {
    keys: &'a Keys,
    log: &'a LogId,
    signers: HashMap<(String, String), Option<EventKey>>,
    /// The last event's release, which its records share.
    writer: Arc<str>,
}

impl<'a> Chain<'a> {
    pub fn new(keys: &'a Keys, log: &'a LogId) -> Self {
        Self { keys, log, signers: HashMap::new(), writer: Arc::clone(&WRITER) }
    }

    /// The event, if it is signed as the one after `head`; otherwise what is wrong with it.
    pub fn open(
        &mut self,
        head: &Head,
        row: &EventRow,
    ) -> Result<std::result::Result<Event, String>> {
        let seq = head.seq.saturating_add(1);
        if row.seq != seq {
            return Ok(Err(format!("event {seq} is missing")));
        }
        let signer = match self.signers.entry((row.key_id.clone(), row.agent.clone())) {
            std::collections::hash_map::Entry::Occupied(known) => known.into_mut(),
            std::collections::hash_map::Entry::Vacant(new) => new.insert(
                self.keys.holding(&row.key_id)?.event_key(&row.key_id, self.log, &row.agent),
            ),
        };
        let Some(signer) = signer else {
            return Ok(Err(format!("event {seq} is signed by a key that is not in the keyring")));
        };
        if !signer.verifies(&head.mac, row) {
            return Ok(Err(format!("event {seq} is altered, forged or out of place")));
        }
        match serde_json::from_str::<Event>(&row.payload) {
            Ok(event) if event.v <= FORMAT => Ok(Ok(event)),
            _ => {
                Err(Error::Storage("a newer release wrote to this store: upgrade memvouch".into()))
            }
        }
    }
}

impl Book {
    /// Catches up with the store, and refuses a log that is altered, cut or older than it was.
    pub fn refresh(&mut self) -> Result<()> {
        let parts = Arc::clone(&self.parts);
        parts.keys.keep_current()?;
        // Before the log, since a checkpoint may lag the log but never leads it.
        let checkpoint = parts.checkpoints.read(&parts.keys, &self.log)?;
        self.refresh_from(&*parts.store, checkpoint.into_iter().collect())?;
        self.check_key()?;
        self.drop_erased()
    }

    /// Catches up with `reader`, which must show all that the checkpoints saw.
    pub fn refresh_from(&mut self, reader: &dyn Reader, mut known: Vec<Checkpoint>) -> Result<()> {
        self.discard();
        self.now = self.parts.now();
        let (head, epoch) = (self.head.clone(), self.ledger.epoch);
        let mut caught_up = self.catch_up(reader, &known);
        if head.seq > 0 && matches!(caught_up, Err(Error::Integrity(_))) {
            // A restore rewrites the log too. Reading from the start tells it from tampering.
            known.push(Checkpoint::new(&self.parts.keys, &self.log, epoch, &head));
            let mut fresh = Self::new(self.log.clone(), Arc::clone(&self.parts));
            caught_up = fresh.catch_up(reader, &known).map(|()| *self = fresh);
        }
        caught_up
    }

    fn catch_up(&mut self, reader: &dyn Reader, known: &[Checkpoint]) -> Result<()> {
        let (parts, log) = (Arc::clone(&self.parts), self.log.clone());
        let mut chain = Chain::new(&parts.keys, &log);
        let mut disputed: Vec<&Checkpoint> =
            known.iter().filter(|c| c.disputes(&self.head)).collect();
        let mut anchor = Some(self.head.clone()).filter(|head| head.seq > 0);
        read_events(reader, &log, self.head.seq, |row| {
            if let Some(Head { seq, mac }) = anchor.take() {
                let holds = row.seq == seq && row.mac == mac;
                return holds.then_some(()).ok_or_else(|| self.broken("its history was replaced"));
            }
            self.follow_row(&mut chain, row)?;
            disputed.extend(known.iter().filter(|c| c.disputes(&self.head)));
            Ok(())
        })?;

        let (epoch, end) = (self.ledger.epoch, self.head.seq);
        if anchor.is_some() {
            return Err(self.broken("it was cut"));
        }
        if let Some(ahead) = known.iter().find(|c| (c.epoch, c.seq) > (epoch, end)) {
            return Err(self.broken(&format!(
                "it ends at event {end}, and its checkpoint saw event {}: it was cut, or an older \
                 copy was put back",
                ahead.seq
            )));
        }
        if let Some(fork) = disputed.iter().find(|c| c.epoch == epoch) {
            let error =
                self.broken(&format!("event {} is not the one in its checkpoint", fork.seq));
            self.reset();
            return Err(error);
        }
        Ok(())
    }

    /// Adds the next event of the log, if its signature holds.
    pub fn follow_row(&mut self, chain: &mut Chain<'_>, row: EventRow) -> Result<()> {
        let event = chain.open(&self.head, &row)?.map_err(|cause| self.broken(&cause))?;
        if *chain.writer != *event.writer {
            chain.writer = event.writer.into();
        }
        for change in event.changes {
            self.follow(event.at, &chain.writer, change).inspect_err(|_| self.reset())?;
        }
        (self.head, self.head_key) = (Head { seq: row.seq, mac: row.mac }, row.key_id);
        Ok(())
    }

    /// Whoever stole a key can extend a log with it, so a log must end under a sound one.
    pub fn check_key(&self) -> Result<()> {
        let keys = self.parts.keys.get();
        match keys.find(&self.head_key).and_then(|key| key.compromised_from) {
            None => Ok(()),
            Some(from) => Err(self.broken(&format!(
                "it ends with an event signed by the compromised key {0}. Run `memvouch keys \
                 compromised {0} --from {from}`",
                self.head_key
            ))),
        }
    }

    /// Signs the staged changes. The book stays dirty until [`Book::settle`].
    pub fn batch(&self) -> Batch {
        let keys = self.parts.keys.get();
        let agent = self.staged.agent.as_deref().unwrap_or(NO_AGENT);
        let key_id = keys.signing_id();
        let signer =
            keys.event_key(key_id, &self.log, agent).expect("the signing key is in its set");
        let mut events: Vec<EventRow> = Vec::new();
        for (changes, seq) in self.staged.changes.chunks(CHANGES_PER_EVENT).zip(self.head.seq + 1..)
        {
            let (writer, changes) = (WRITER.to_string(), changes.to_vec());
            let payload =
                serde_json::to_string(&Event { v: FORMAT, at: self.now, writer, changes })
                    .expect("an event is plain data");
            let mac = signer.sign(events.last().map_or(&self.head.mac, |e| &e.mac), seq, &payload);
            events.push(EventRow { seq, key_id: key_id.into(), agent: agent.into(), payload, mac });
        }
        let put = self.staged.put.iter().map(|(id, (role, body))| BodyRow {
            key: body_key(*id),
            role: role.clone(),
            sealed: keys.seal(&self.log, body.salted()),
        });
        Batch {
            log: self.log.clone(),
            after: Some(self.head.clone()),
            keep_from: 0,
            delete: self.staged.delete.clone(),
            events,
            put: put.collect(),
            tags: self.staged.tags.iter().cloned().collect(),
        }
    }

    /// Notes that the batch is durable, and returns the log's new checkpoint.
    pub fn settle(&mut self, batch: &Batch) -> Checkpoint {
        if let Some(last) = batch.events.last() {
            self.head = Head { seq: last.seq, mac: last.mac.clone() };
            self.head_key.clone_from(&last.key_id);
        }
        self.staged = Default::default();
        self.checkpoint()
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint::new(&self.parts.keys, &self.log, self.ledger.epoch, &self.head)
    }
}
