//! The rows that every store holds.

/// Names one log. An empty `user` is the tenant's own log; with an empty `tenant` too, the store's.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LogId {
    /// The tenant.
    pub tenant: String,
    /// The user.
    pub user: String,
}

impl LogId {
    /// Names the log of this tenant and user.
    pub fn new(tenant: &str, user: &str) -> Self {
        Self { tenant: tenant.to_owned(), user: user.to_owned() }
    }
}

/// The end of a log. The default is the head of an empty log.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Head {
    /// The last event's place, counted from 1.
    pub seq: u64,
    /// The last event's signature.
    pub mac: Vec<u8>,
}

/// One signed event.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EventRow {
    /// Its place in the log, counted from 1.
    pub seq: u64,
    /// The keyring key behind its signature.
    pub key_id: String,
    /// The agent whose derived key signed it.
    pub agent: String,
    /// The event, as JSON.
    pub payload: String,
    /// The signature, which also covers the one before it.
    pub mac: Vec<u8>,
}

/// Names one body within a log.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BodyKey {
    /// What it holds, such as `text` or `vector`.
    pub kind: String,
    /// The record, source or other thing that it belongs to. All 64 bits are used.
    pub id: u64,
}

/// One erasable body.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BodyRow {
    /// Its name.
    pub key: BodyKey,
    /// The agent role that may read it.
    pub role: String,
    /// Its encrypted content.
    pub sealed: Vec<u8>,
}

/// Selects bodies. A field left as `None` matches all.
#[derive(Debug, Clone, Copy, Default)]
pub struct BodyQuery<'a> {
    /// Only this kind.
    pub kind: Option<&'a str>,
    /// Only this role.
    pub role: Option<&'a str>,
    /// Only these ids; there may be very many.
    pub ids: Option<&'a [u64]>,
}

/// A keyed digest by which a log is found within its tenant.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TagRow {
    /// Deleting this key deletes the tag, whether or not a body has the key.
    pub key: BodyKey,
    /// The digest. All 64 bits are used.
    pub tag: u64,
}

/// Changes to one log that land together, in the order of the fields.
#[derive(Debug, Clone)]
pub struct Batch {
    /// The log.
    pub log: LogId,
    /// The head that the log must still have. `None` deletes all the log's rows first: a restore.
    pub after: Option<Head>,
    /// Events before this place are deleted; 0 for none. It may not exceed the place of `after`.
    /// A PostgreSQL role that awaits its schema's migration leaves them in place.
    pub keep_from: u64,
    /// Bodies to delete, with their tags.
    pub delete: Vec<BodyKey>,
    /// Events to append.
    pub events: Vec<EventRow>,
    /// Bodies to write, over any with the same key.
    pub put: Vec<BodyRow>,
    /// Tags to add; one that is there already is no error.
    pub tags: Vec<TagRow>,
}
