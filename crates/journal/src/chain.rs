//! Events: their stored form, and the signatures that chain them.

use std::{collections::HashMap, sync::Arc};

use jiff::Timestamp;
use memvouch_core::{
    event::{Change, FORMAT, Strand},
    ledger::Stamp,
};
use memvouch_store::{EventRow, Head};
use serde::{Deserialize, Serialize};

use crate::{
    bodies::Pointer,
    error::{Error, Result},
    keys::EventKey,
    rows::Place,
};

/// The release that signs new events.
pub(crate) const WRITER: &str = env!("CARGO_PKG_VERSION");
/// The signer of what no agent did.
const NO_AGENT: &str = "memvouch";

/// One change, with when and under which key it was made.
#[derive(Debug, Clone, PartialEq)]
pub struct Logged {
    /// Its tick, time and release.
    pub stamp: Stamp,
    /// The key that first signed it.
    pub key: Arc<str>,
    /// The change.
    pub change: Change,
}

/// One signed entry of a log. It holds ids, codes and commitments, and never anyone's text.
#[derive(Serialize, Deserialize)]
pub(crate) struct Event {
    pub v: u32,
    pub at: Timestamp,
    pub writer: String,
    /// The last seal's event, from which a reader starts; 0 if there is none.
    #[serde(default)]
    pub base: u64,
    /// The tick before its first change.
    #[serde(default)]
    pub tick: u64,
    /// What happened, in order, strand by strand.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub runs: Vec<(Strand, Vec<Change>)>,
    /// The same in format 1, which has no strands.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seal: Option<Seal>,
}

/// Stands for all the events before it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Seal {
    pub root: Pointer,
    pub epoch: u64,
    pub restores: Vec<u64>,
    /// Rises when changes are dropped, so that a reader who has them starts again.
    pub generation: u64,
}

impl Event {
    pub fn new(at: Timestamp, base: u64, tick: u64) -> Self {
        let (writer, runs, changes) = (WRITER.to_owned(), Vec::new(), Vec::new());
        Self { v: FORMAT, at, writer, base, tick, runs, changes, seal: None }
    }

    /// Signs it as the one after `head`.
    pub fn sign(&self, place: &Place, head: &Head, agent: Option<&str>) -> EventRow {
        let (keys, agent) = (place.vault.keys.get(), agent.unwrap_or(NO_AGENT));
        let key_id = keys.signing_id();
        let key = keys.event_key(key_id, &place.id, agent).expect("the signing key is in its set");
        let payload = serde_json::to_string(self).expect("an event is plain data");
        let (seq, mac) = (head.seq + 1, key.sign(&head.mac, head.seq + 1, &payload));
        EventRow { seq, key_id: key_id.into(), agent: agent.into(), payload, mac }
    }
}

pub(crate) fn head_of(row: &EventRow) -> Head {
    Head { seq: row.seq, mac: row.mac.clone() }
}

/// Checks the events of one log against the keyring.
#[derive(Default)]
pub(crate) struct Checker(HashMap<(String, String), Option<EventKey>>);

impl Checker {
    /// The event, if it is signed as the one after `head`.
    pub fn open(&mut self, place: &Place, head: &Head, row: &EventRow) -> Result<Event> {
        let seq = head.seq.saturating_add(1);
        let broken = |cause: &str| Err(place.log.broken(&format!("event {seq} is {cause}")));
        if row.seq != seq {
            return broken("missing");
        }
        let name = (row.key_id.clone(), row.agent.clone());
        if !self.0.contains_key(&name) {
            let keys = place.vault.keys.holding(&row.key_id)?;
            self.0.insert(name.clone(), keys.event_key(&row.key_id, &place.id, &row.agent));
        }
        match &self.0[&name] {
            None => broken("signed by a key that is not in the keyring"),
            Some(key) if !key.verifies(&head.mac, row) => broken("altered, forged or out of place"),
            Some(_) => (serde_json::from_str::<Event>(&row.payload).ok())
                .filter(|event| event.v <= FORMAT)
                .ok_or_else(Error::too_new),
        }
    }
}
