//! A collection's documents. Each version is a source, and its chunks are that source's records.

use jiff::Timestamp;
use memvouch_core::{
    Digest, Status,
    ledger::{RecordAt, SourceAt},
};

use super::{provenance::origins_of, tx::Tx};
use crate::{
    error::Result,
    reply::{Time, reply},
};

reply! {
    /// A document of a space.
    pub struct DocumentInfo {
        /// The id of its source, to trace or revoke.
        pub id: String,
        /// Its URL or path.
        pub name: String,
        /// Its version.
        pub version: Option<String>,
        /// Whoever controls its content.
        pub writer: String,
        /// When this version was indexed.
        #[schemars(with = "Time")]
        pub indexed_at: Timestamp,
        /// How many of its chunks can be recalled.
        pub chunks: usize,
        /// How many wait for a reviewer.
        pub held: usize,
        /// Whether it has been revoked.
        pub revoked: bool,
    }
}

pub(crate) fn name_digest(tx: &Tx, name: &str) -> Digest {
    tx.digester("document").of(&[name])
}

pub(crate) fn writer_digest(tx: &Tx, writer: &str) -> Digest {
    tx.digester("writer").of(&[writer])
}

/// A document's versions, oldest first.
pub(crate) fn versions_of(tx: &Tx, name: Digest) -> Vec<SourceAt> {
    tx.spaces.named.get(&name).into_iter().flatten().filter_map(|id| tx.sources.find(*id)).collect()
}

/// A version's chunks that have one of these statuses.
pub(crate) fn chunks_of(tx: &Tx, version: SourceAt, statuses: &[Status]) -> Vec<RecordAt> {
    let chunks = tx[version].captures.iter().copied();
    chunks.filter(|chunk| statuses.contains(&tx[*chunk].state().status)).collect()
}

/// The statuses of the chunks of the version that is in use.
pub(crate) const IN_USE: [Status; 2] = [Status::Active, Status::Quarantined];

pub(crate) fn version_in_use(tx: &Tx, name: Digest) -> Option<SourceAt> {
    versions_of(tx, name).into_iter().rfind(|it| !chunks_of(tx, *it, &IN_USE).is_empty())
}

pub(crate) fn is_revoked(tx: &Tx, version: SourceAt) -> bool {
    tx.revoked_sources.contains(&tx[version].observed.id)
}

pub(crate) fn described(tx: &mut Tx, versions: &[SourceAt]) -> Result<Vec<DocumentInfo>> {
    let mut origins = origins_of(tx, versions)?;
    let info = |&version: &SourceAt| {
        let origin = origins.remove(&version).unwrap_or_default();
        DocumentInfo {
            id: tx[version].public_id(),
            name: origin.name.unwrap_or_default(),
            version: origin.version,
            writer: origin.writer.unwrap_or_default(),
            indexed_at: tx[version].at,
            chunks: chunks_of(tx, version, &[Status::Active]).len(),
            held: chunks_of(tx, version, &[Status::Quarantined]).len(),
            revoked: is_revoked(tx, version),
        }
    };
    Ok(versions.iter().map(info).collect())
}

/// Each document as it is in use, or else as it was revoked, by name.
pub(crate) fn list_documents(tx: &mut Tx) -> Result<Vec<DocumentInfo>> {
    let revoked = |name| {
        let is_kept = |it: &SourceAt| !chunks_of(tx, *it, &[Status::Disabled]).is_empty();
        versions_of(tx, name).into_iter().rfind(|it| is_revoked(tx, *it) && is_kept(it))
    };
    let shown = |name: &Digest| version_in_use(tx, *name).or_else(|| revoked(*name));
    let shown = Vec::from_iter(tx.spaces.named.keys().filter_map(shown));
    let mut documents = described(tx, &shown)?;
    documents.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(documents)
}
