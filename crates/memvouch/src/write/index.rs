//! Indexing: a document's new version takes the place of the old in one transaction.

use std::collections::{HashMap, HashSet};

use memvouch_core::{
    Class, Lane, Outcome, Reason, Status, Trust,
    event::{BodyKind, Cause, Path, State, Written},
    ledger::SourceAt,
    spaces::{Spaced, Version},
};
use memvouch_journal::{
    Log,
    tags::{Finder, Origin},
};
use memvouch_search::Vector;

use super::{
    document::{Document, Parsed},
    store::{draft_of, write_record},
};
use crate::{
    engine::Engine,
    error::{Error, Result},
    records::{
        documents::{
            DocumentInfo, IN_USE, chunks_of, described, is_revoked, name_digest, version_in_use,
            versions_of, writer_digest,
        },
        membership::{SPACE_ROLE, rules_for},
        provenance::origins_of,
        tx::Tx,
    },
    reply::reply,
    vectors::{embed_all, keep_vectors},
};

/// The most chunks that one space has in use.
pub const CHUNKS_MAX: usize = 250_000;
/// The most documents in one call.
pub const DOCUMENTS_PER_CALL_MAX: usize = 1_000;

reply! {
    /// What became of a document.
    pub struct Indexed {
        /// The version that is now in use.
        #[serde(flatten)]
        pub document: DocumentInfo,
        /// False if this very version was in use already.
        pub changed: bool,
        /// How many chunks were new, and so were embedded.
        pub embedded: usize,
        /// How many chunks were left out, for holding a credential.
        pub refused: usize,
    }
}

/// The vector of each text.
type Vectors = HashMap<String, Vec<f32>>;

/// Indexes all of these documents, or none.
pub(crate) fn index(engine: &Engine, space: &Log, documents: &[Document]) -> Result<Vec<Indexed>> {
    if documents.len() > DOCUMENTS_PER_CALL_MAX {
        let limit = format!("index at most {DOCUMENTS_PER_CALL_MAX} documents in one call");
        return Err(Error::Invalid(limit));
    }
    let (rules, log) = (engine.read(space, |tx| rules_for(tx, None))?, space.collection());
    let parsed = documents.iter().map(Document::parse).collect::<Result<Vec<_>>>()?;
    let work = Vec::from_iter(documents.iter().zip(&parsed));
    if let Some((_, Parsed { writer, .. })) = work.iter().find(|it| !rules.admits(&it.1.writer)) {
        return Err(Error::Forbidden(format!("this space does not list the writer {writer:?}")));
    }
    engine
        .read(&log.above(), |tenant| work.iter().try_for_each(|it| check_unblocked(tenant, *it)))?;

    // The model runs with no log held.
    let embedder = engine.embedder()?;
    let mut vectors = engine.read(&log, |tx| {
        check_room(tx, &work)?;
        known_vectors(tx, documents, embedder.id())
    })?;
    let mut met = HashSet::new();
    let new = Vec::from_iter(parsed.iter().map(|parsed| {
        let kept = parsed.chunks.iter().filter(|(_, it)| it.outcome != Outcome::Rejected);
        let texts = kept.map(|(text, _)| text.text.as_str());
        Vec::from_iter(texts.filter(|text| !vectors.contains_key(*text) && met.insert(*text)))
    }));
    let texts = new.concat();
    vectors.extend(texts.iter().map(|it| (*it).to_owned()).zip(embed_all(&*embedder, &texts)?));

    engine.write_once(&log, |tx| {
        check_room(tx, &work)?;
        let one = |(&(document, parsed), new): (&(&Document, &Parsed), &Vec<&str>)| {
            let (version, changed) = put(tx, document, parsed, embedder.id(), &vectors)?;
            let refused = chunks_of(tx, version, &[Status::Rejected]).len();
            let document = described(tx, &[version])?.remove(0);
            Ok(Indexed { document, changed, embedded: new.len(), refused })
        };
        work.iter().zip(&new).map(one).collect()
    })
}

fn origin_of(tx: &Tx, document: &Document, parsed: &Parsed) -> Origin {
    Origin {
        name: Some(document.name.clone()),
        version: document.version.clone(),
        writer: Some(parsed.writer.clone()),
        digest: Some(tx.tagger().tag(Finder::Sha256(&parsed.sha256))),
        ..Origin::default()
    }
}

fn check_unblocked(tenant: &Tx, (document, parsed): (&Document, &Parsed)) -> Result<()> {
    let tags = tenant.tagger().of_origin(&origin_of(tenant, document, parsed));
    match tags.iter().any(|tag| tenant.blocked.contains(tag)) {
        true => Err(Error::Forbidden(format!("a reviewer has blocked {:?}", document.name))),
        false => Ok(()),
    }
}

fn check_room(tx: &Tx, work: &[(&Document, &Parsed)]) -> Result<()> {
    let added: usize = work.iter().map(|(_, parsed)| parsed.chunks.len()).sum();
    if tx.records.len() + added <= CHUNKS_MAX {
        return Ok(());
    }
    let names = HashSet::<_>::from_iter(work.iter().map(|(it, _)| name_digest(tx, &it.name)));
    let replaced = names.into_iter().filter_map(|name| version_in_use(tx, name));
    let replaced: usize = replaced.map(|version| chunks_of(tx, version, &IN_USE).len()).sum();
    let in_use = tx.records.iter().filter(|entry| IN_USE.contains(&entry.state().status)).count();
    match in_use - replaced + added {
        ..=CHUNKS_MAX => Ok(()),
        total => Err(Error::Invalid(format!(
            "a space holds at most {CHUNKS_MAX} chunks, and this would make {total}: remove \
             documents, or use another space"
        ))),
    }
}

/// The vectors that this model gave to the versions in use.
fn known_vectors(tx: &mut Tx, documents: &[Document], model: &str) -> Result<Vectors> {
    let versions = documents.iter().filter_map(|it| version_in_use(tx, name_digest(tx, &it.name)));
    let mut chunks = Vec::from_iter(versions.flat_map(|version| chunks_of(tx, version, &IN_USE)));
    chunks.retain(|chunk| tx[*chunk].model.as_deref() == Some(model));
    let ids = Vec::from_iter(chunks.iter().map(|chunk| tx[*chunk].id().0));
    tx.fetch_cached(BodyKind::Text, ids.iter().copied())?;
    let (stored, mut vectors) = (tx.fetch(BodyKind::Vector, None, ids.clone())?, Vectors::new());
    for (chunk, id) in chunks.into_iter().zip(ids) {
        if let Some((text, vector)) = tx.text(chunk)?.zip(stored.get(&id)) {
            vectors.insert(text.text.clone(), Vector::from_bytes(vector.bytes()).to_floats());
        }
    }
    Ok(vectors)
}

/// Writes a version unless it is the one in use, and says whether it did.
fn put(
    tx: &mut Tx,
    document: &Document,
    parsed: &Parsed,
    model: &str,
    vectors: &Vectors,
) -> Result<(SourceAt, bool)> {
    let (name, origin) = (name_digest(tx, &document.name), origin_of(tx, document, parsed));
    let (earlier, in_use) = (versions_of(tx, name), version_in_use(tx, name));
    let origins = origins_of(tx, &earlier)?;
    let has_text = |it: &SourceAt| origins.get(it).is_some_and(|o| o.digest == origin.digest);
    let is_same = |it: &SourceAt| {
        origins.get(it) == Some(&origin)
            && (document.id.is_none() || tx[*it].observed.label == document.id)
    };
    if let Some(version) = in_use.filter(is_same) {
        return Ok((version, false));
    } else if earlier.iter().any(|version| is_revoked(tx, *version) && has_text(version)) {
        let name = &document.name;
        return Err(Error::Forbidden(format!("a reviewer has revoked this very text of {name:?}")));
    }

    let judged = Judged::among(tx, &earlier)?;
    for old in earlier.iter().flat_map(|it| chunks_of(tx, *it, &IN_USE)).collect::<Vec<_>>() {
        let state = State { expires_at: Some(tx.now), ..tx[old].state() };
        tx.shift(old, state.with(Status::Superseded), Cause::Replaced)?;
    }
    let version = tx.pin_source(SPACE_ROLE, parsed.channel, document.id.clone(), Some(&origin))?;
    let (source, writer) = (tx[version].observed.id, writer_digest(tx, &parsed.writer));
    tx.space(Spaced::Indexed(Version { source, name, writer }))?;
    let mut embedded = Vec::new();
    for (text, verdict) in &parsed.chunks {
        let (outcome, mut reasons) = (verdict.outcome, verdict.reasons.clone());
        let outcome = judged.overrule(&text.text, outcome, &mut reasons);
        let expires_at = None;
        let state = State { status: outcome.status(), trust: Trust::Untrusted, expires_at };
        let draft = draft_of(tx, tx[version].session, Path::Indexed, Class::Observation, state);
        let written = Written { lane: Some(Lane::Documents), turn: Some(source), reasons, ..draft };
        let record = write_record(tx, written, text)?;
        let vector = vectors.get(&text.text).filter(|_| outcome != Outcome::Rejected);
        embedded.extend(vector.map(|vector| (record, vector.clone())));
    }
    keep_vectors(tx, model, embedded).map(|()| (version, true))
}

/// What reviewers made of the chunks of a document's earlier versions.
#[derive(Default)]
struct Judged {
    /// The chunks in use, with what the screen had found in each.
    accepted: HashMap<String, Vec<Reason>>,
    refused: HashSet<String>,
}

impl Judged {
    fn among(tx: &mut Tx, versions: &[SourceAt]) -> Result<Self> {
        let mut judged = Self::default();
        for chunk in Vec::from_iter(versions.iter().flat_map(|it| &tx[*it].captures).copied()) {
            let (last, reasons) = (*tx[chunk].last(), tx[chunk].written.reasons.clone());
            let mut words = || tx.text(chunk).map(|text| text.map(|text| text.text.clone()));
            if last.state.status == Status::Active {
                judged.accepted.extend(words()?.map(|words| (words, reasons)));
            } else if matches!(last.cause, Cause::Revoked | Cause::Declined) {
                judged.refused.extend(words()?);
            }
        }
        Ok(judged)
    }

    /// A reviewer's word on a chunk holds for as long as its text stays the same.
    fn overrule(&self, text: &str, outcome: Outcome, reasons: &mut Vec<Reason>) -> Outcome {
        match (outcome, self.accepted.get(text)) {
            (Outcome::Quarantined, Some(cleared)) if cleared == reasons => Outcome::Stored,
            (Outcome::Stored, None) if self.refused.contains(text) => {
                reasons.push(Reason::RefusedBefore);
                Outcome::Quarantined
            }
            _ => outcome,
        }
    }
}
