//! What the changes that concern spaces add up to.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::{
    Digest, IdMap, RecordId, SessionId, SourceId, Status,
    spaces::{Rules, Spaced, Version},
};

/// The part of a ledger that concerns spaces.
#[derive(Debug, Default)]
pub struct Spaces {
    /// A space's rules, while it exists.
    pub rules: Option<Rules>,
    /// Its members.
    pub members: BTreeSet<String>,
    /// Everyone who has ever been one, and so may have read it.
    pub readers: BTreeSet<String>,
    /// The members who have confirmed each shared record.
    pub approvers: IdMap<RecordId, BTreeSet<String>>,
    /// The shared records whose originals have changed.
    pub outdated: HashSet<RecordId>,
    /// A collection's versions of each document, oldest first, by the digest of its name.
    pub named: IdMap<Digest, Vec<SourceId>>,
    /// What each of those is a version of, and whose.
    pub versions: IdMap<SourceId, Version>,
    /// The spaces that each of a user's sessions names.
    pub reads: IdMap<SessionId, Vec<String>>,
    /// The spaces that hold a copy of a user's record, with the status that each knows it by.
    pub copies: BTreeMap<(RecordId, String), Status>,
}

impl Spaces {
    pub(super) fn note(&mut self, change: Spaced) {
        match change {
            Spaced::Ruled(rules) => self.rules = Some(rules),
            Spaced::Closed => (self.rules, self.members) = Default::default(),
            Spaced::Joined(user) => {
                self.readers.insert(user.clone());
                self.members.insert(user);
            }
            Spaced::Left(user) => _ = self.members.remove(&user),
            Spaced::Approved(id, user) => _ = self.approvers.entry(id).or_default().insert(user),
            Spaced::Outdated(id, true) => _ = self.outdated.insert(id),
            Spaced::Outdated(id, false) => _ = self.outdated.remove(&id),
            Spaced::Indexed(version) => {
                self.named.entry(version.name).or_default().push(version.source);
                self.versions.insert(version.source, version);
            }
            Spaced::Uncopied(id, space) => _ = self.copies.remove(&(id, space)),
            Spaced::Reads(session, spaces) => _ = self.reads.insert(session, spaces),
            Spaced::Copied(id, space, status) => _ = self.copies.insert((id, space), status),
        }
    }

    /// Whether a space may have a copy of this record in use.
    pub fn is_copied(&self, record: RecordId) -> bool {
        self.copies
            .range((record, String::new())..)
            .next()
            .is_some_and(|((id, _), _)| *id == record)
    }

    /// Whether the members who have confirmed a record, and still are members, are enough.
    pub fn has_quorum(&self, record: RecordId) -> bool {
        let approvers = self.approvers.get(&record).into_iter().flatten();
        let count = approvers.filter(|user| self.members.contains(*user)).count();
        self.rules.as_ref().is_some_and(|rules| count >= rules.approvals)
    }
}
