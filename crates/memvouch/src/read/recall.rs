//! Recall: finding a scope's memories, and its notes if asked, for a query.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use memvouch_core::{
    Channel, Digest, IdMap, Lane, Status,
    ledger::{RecordAt, SessionAt, SourceAt},
    policy::Purpose,
};
use memvouch_text::terms;
use simsimd::f16;

use super::{
    actions::{QUERY_CHARS_READ, log_recall},
    prompt::render,
    query::{Query, Recall},
    rank::{Hit, Pool, best_hits},
};
use crate::{
    embedding::halves,
    engine::Engine,
    error::{Error, Result},
    record::Record,
    records::{
        alike::Likeness,
        index::{Doc, Index},
        indexing::{sync_index, unembedded},
        provenance::{load_writers, origins_of, parents_of},
        tx::Tx,
        views::{views, withheld},
    },
    scope::DEFAULT,
    vectors::embed,
};

const LIMIT_DEFAULT: usize = 10;

const LIMIT_MAX: usize = 1_000;

/// A query made ready to run against any state of a log.
pub(crate) struct Search {
    query: Query,
    purpose: Purpose,
    model: String,
    stems: Vec<String>,
    vector: Option<Vec<f16>>,
    project: Option<Digest>,
    /// For a replay: leave out what became active after this.
    pub until: Option<Timestamp>,
}

impl Search {
    fn admits(&self, doc: &Doc, now: Timestamp) -> bool {
        doc.state.status_at(now) == Status::Active
            && doc.state.trust >= self.purpose.min_trust
            && self.until.is_none_or(|until| doc.at <= until)
            && doc.project.is_none_or(|project| Some(project) == self.project)
            && self.purpose.classes.contains(&doc.class)
            && self.query.class.is_none_or(|wanted| wanted == doc.class)
    }

    fn pool<'a>(&self, index: &'a Index, now: Timestamp) -> Pool<'a> {
        let mut docs = Vec::with_capacity(index.docs.len());
        docs.extend((0..index.docs.len()).filter(|doc| self.admits(&index.docs[*doc], now)));
        Pool { index, docs }
    }

    fn best(&self, pools: &[Pool<'_>], count: usize, wanted: impl Fn(&Hit) -> bool) -> Vec<Hit> {
        best_hits(pools, &self.stems, self.vector.as_deref(), count, |hit| {
            self.query.min_similarity.is_none_or(|floor| hit.similarity >= floor) && wanted(hit)
        })
    }

    /// The records of these hits, best first.
    fn in_order(&self, hits: &[Hit], records: Vec<Record>) -> Vec<Record> {
        let mut records = IdMap::from_iter(records.into_iter().map(|record| (record.id, record)));
        let dress = |hit: &Hit| {
            let similarity = self.vector.is_some().then_some(hit.similarity);
            Some(Record { similarity, extracted: None, ..records.remove(&hit.record)? })
        };
        hits.iter().filter_map(dress).collect()
    }

    fn limit(&self) -> usize {
        self.query.limit.unwrap_or(LIMIT_DEFAULT)
    }
}

/// Recalls for a session, and logs what it was given.
pub(crate) fn recall(
    engine: &Engine,
    tx: &mut Tx,
    session: SessionAt,
    query: &Query,
) -> Result<Recall> {
    let role = tx.session_role(session);
    let search = prepare_search(engine, tx, session, query)?;
    let found = find_records(engine, tx, &role, &search)?;
    log_recall(tx, session, found.memories.iter().chain(&found.notes), Some(query))?;
    Ok(found)
}

/// The best of these notes, which are in order of writing, for a query.
pub(crate) fn rank_notes(
    engine: &Engine,
    tx: &mut Tx,
    session: SessionAt,
    query: &Query,
    notes: &[RecordAt],
    limit: usize,
) -> Result<Vec<Record>> {
    let (role, search) = (tx.session_role(session), prepare_search(engine, tx, session, query)?);
    let index = sync_index(tx, &role, Lane::Notes, &search.model)?;
    let is_listed =
        |hit: &Hit| tx.records.find(hit.record).is_some_and(|r| notes.binary_search(&r).is_ok());
    let hits = search.best(&[search.pool(&index, tx.now)], limit, is_listed);
    Ok(search.in_order(&hits, active_views(tx, &hits)?))
}

/// Checks a query, embeds it, and makes sure that all it could find has a vector.
pub(crate) fn prepare_search(
    engine: &Engine,
    tx: &mut Tx,
    session: SessionAt,
    query: &Query,
) -> Result<Search> {
    let role = &tx.session_role(session);
    if query.limit.is_some_and(|limit| limit > LIMIT_MAX) {
        return Err(Error::Invalid(format!("limit must be at most {LIMIT_MAX}")));
    }
    let purposes = &engine.policy.purposes;
    let purpose = match &query.purpose {
        None => Purpose::default(),
        Some(name) => purposes.get(name).cloned().ok_or_else(|| {
            let known: Vec<&str> = purposes.keys().map(String::as_str).collect();
            Error::Invalid(format!("the policy has only the purposes {}", known.join(", ")))
        })?,
    };
    let query =
        Query { query: query.query.chars().take(QUERY_CHARS_READ).collect(), ..query.clone() };

    let mut embedder = engine.embedder()?;
    let lanes = &[Lane::Memories, Lane::Notes][..1 + usize::from(query.notes)];
    let lacking = |tx: &Tx, model: &str| -> Vec<RecordAt> {
        lanes.iter().flat_map(|lane| unembedded(tx, role, *lane, model)).collect()
    };
    let mut missing = lacking(tx, embedder.id());
    if missing.iter().any(|record| tx.records[*record].model.is_some()) {
        // Another model made these: the store may have been reindexed since this one was chosen.
        engine.model_choice()?;
        engine.embedding.choose(None);
        embedder = engine.embedder()?;
        missing = lacking(tx, embedder.id());
    }
    embed(engine, tx, &missing)?;
    // Before the query is embedded, since in a new process the model may still be loading.
    sync_index(tx, role, Lane::Memories, embedder.id())?;

    let words = in_first_person(&query.query, &names_of(tx, role)?);
    let mut stems = Vec::new();
    terms(&words, |stem| stems.push(stem.to_owned()));
    stems.sort_unstable();
    stems.dedup();
    let vector = (!words.is_empty()).then(|| embedder.embed(&words)).transpose()?;
    Ok(Search {
        query,
        purpose,
        model: embedder.id().to_owned(),
        stems,
        vector: vector.map(|v| halves(&v)),
        project: tx.project(session),
        until: None,
    })
}

/// Runs a search on the log and its tenant's, and logs nothing.
pub(crate) fn find_records(
    engine: &Engine,
    tx: &mut Tx,
    role: &str,
    search: &Search,
) -> Result<Recall> {
    let own = sync_index(tx, role, Lane::Memories, &search.model)?;
    let tenant = tx.log.tenant().to_owned();
    // The tenant's log is held only to take its index, so that its users can rank at once.
    let (shared, mut damaged) = engine.read_tenant(&tenant, |shared| {
        Ok((sync_index(shared, role, Lane::Memories, &search.model)?, withheld(shared)))
    })?;
    let pools = [&own, &shared].map(|index| search.pool(index, tx.now));
    let hits = search.best(&pools, search.limit(), |_| true);
    let mut found = active_views(tx, &hits)?;
    if hits.iter().any(|hit| hit.pool > 0) {
        found.extend(engine.read_tenant(&tenant, |shared| active_views(shared, &hits))?);
    }
    let memories = search.in_order(&hits, found);

    let mut notes = Vec::new();
    if search.query.notes {
        let index = sync_index(tx, role, Lane::Notes, &search.model)?;
        let hits = search.best(&[search.pool(&index, tx.now)], usize::MAX, |_| true);
        let hits = spread_over_sources(tx, hits, search.limit())?;
        notes = search.in_order(&hits, active_views(tx, &hits)?);
    }
    damaged += withheld(tx);
    Ok(Recall { prompt: render(&memories, &notes), memories, notes, withheld: damaged })
}

/// Those of the hits that are in this log, each checked once more against it.
fn active_views(tx: &mut Tx, hits: &[Hit]) -> Result<Vec<Record>> {
    let own = Vec::from_iter(hits.iter().filter_map(|hit| tx.records.find(hit.record)));
    let mut found = views(tx, &own, None)?;
    found.retain(|record| record.status == Status::Active);
    Ok(found)
}

/// What counts as one source when notes are rationed.
#[derive(PartialEq, Eq, Hash)]
enum Outlet {
    /// A URL or path, in whichever session it was read.
    Named(String),
    /// One tool result or unnamed input.
    Single(SourceAt),
}

/// The names that a query may call the user by.
fn names_of(tx: &mut Tx, role: &str) -> Result<Vec<String>> {
    let mut names = vec!["the user".to_owned()];
    names.extend(tx.user().filter(|user| user != DEFAULT));
    for record in tx.memories_alike(role, &Likeness::Slot("user", "name"))? {
        let name = tx.text(record)?.and_then(|text| text.value.clone()).unwrap_or_default();
        let first = name.split(' ').next().map(str::to_owned);
        names.extend([name].into_iter().chain(first));
    }
    Ok(names)
}

/// The best notes, with no more than the policy's few from any one untrusted source.
fn spread_over_sources(tx: &mut Tx, ranked: Vec<Hit>, limit: usize) -> Result<Vec<Hit>> {
    let share = tx.policy.limits.notes_per_source;
    let mut used: HashMap<Outlet, usize> = HashMap::new();
    // Notes written between the same two inputs have the same sources, so one refusal serves.
    let mut spent: HashSet<(SessionAt, usize, usize)> = HashSet::new();
    let mut kept = Vec::new();
    for hit in ranked {
        if kept.len() == limit {
            break;
        }
        let record = tx.find(hit.record, None)?;
        load_writers(tx, &[record])?;
        let (ledger, entry) = (&*tx, &tx[record]);
        let (session, tick) = (&ledger.sessions[entry.session], entry.first().tick);
        let context = (
            entry.session,
            session.sources.partition_point(|s| ledger.sources[*s].tick <= tick),
            session.actions.partition_point(|a| ledger.actions[*a].tick <= tick),
        );
        if spent.contains(&context) {
            continue;
        }
        let mut parents = parents_of(tx, context.0, tick)?;
        parents.retain(|source| tx[*source].observed.taints());
        let mut names = origins_of(tx, &parents)?;
        let origin = |source: SourceAt| match names.remove(&source).and_then(|origin| origin.name) {
            Some(name) if tx.sources[source].observed.channel != Channel::Tool => {
                Outlet::Named(name)
            }
            _ => Outlet::Single(source),
        };
        let origins: HashSet<Outlet> = parents.into_iter().map(origin).collect();
        if origins.iter().any(|origin| used.get(origin).copied().unwrap_or(0) >= share) {
            spent.insert(context);
        } else {
            origins.into_iter().for_each(|origin| *used.entry(origin).or_default() += 1);
            kept.push(hit);
        }
    }
    Ok(kept)
}

/// Memories are in the user's own words, so "Ana's diet" is searched for as "my diet".
fn in_first_person(query: &str, names: &[String]) -> String {
    let words: Vec<&str> = query.split_whitespace().collect();
    let (mut rewritten, mut at) = (Vec::new(), 0);
    while at < words.len() {
        let called = names.iter().find_map(|name| {
            let span = name.split_whitespace().count();
            let said = words.get(at..at + span).filter(|_| span > 0)?.join(" ").to_lowercase();
            let rest = said.strip_prefix(&name.to_lowercase())?;
            let (pronoun, rest) = match rest.strip_prefix("'s").or(rest.strip_prefix("’s")) {
                Some(rest) => ("my", rest),
                None => ("I", rest),
            };
            (!rest.contains(char::is_alphanumeric)).then(|| (format!("{pronoun}{rest}"), span))
        });
        let (word, span) = called.unwrap_or_else(|| (words[at].to_owned(), 1));
        rewritten.push(word);
        at += span;
    }
    rewritten.join(" ")
}
