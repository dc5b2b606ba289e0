//! Recall: finding a scope's memories, and its notes if asked, for a query.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use memvouch_core::{
    ActionId, Channel, Class, Digest, Lane, Status,
    event::{Act, Acted, BodyKind, Change},
    policy::Purpose,
};
use memvouch_text::{Finding, screen, terms};
use serde::{Deserialize, Serialize};
use simsimd::f16;

use super::{
    index::Doc,
    prompt,
    rank::{self, Hit, Pool},
};
use crate::{
    Error, Memvouch, Record, Result,
    book::{Book, Call, Likeness, body},
    embedding::halves,
    keys::random_id,
    record::reply,
};

const LIMIT_DEFAULT: usize = 10;
const LIMIT_MAX: usize = 1_000;
/// A host may pass a whole turn as the query. Only this much of it is searched for and logged.
const QUERY_CHARS_READ: usize = 2_000;

/// What to recall.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Query {
    /// What to look for, in any words. If empty, the newest come first.
    pub query: String,
    /// How many of each lane, at most 1,000; 10 if left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(max = 1000))]
    pub limit: Option<usize>,
    /// Whether to return notes too. Recalling one taints the session.
    #[serde(default)]
    pub notes: bool,
    /// A purpose from the policy. `high_impact` returns only verified memories.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub purpose: Option<String>,
    /// Only this class.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<Class>,
    /// Only records whose cosine with the query is at least this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min_similarity: Option<f32>,
}

impl Query {
    /// The ten best memories for these words.
    pub fn new(query: impl Into<String>) -> Self {
        Self { query: query.into(), ..Self::default() }
    }

    /// The same query, for notes too.
    #[must_use]
    pub fn with_notes(self) -> Self {
        Self { notes: true, ..self }
    }
}

impl From<&str> for Query {
    fn from(query: &str) -> Self {
        Self::new(query)
    }
}

reply! {
    /// What a recall found.
    #[derive(Default)]
    pub struct Recall {
        /// What someone vouches for, best first.
        pub memories: Vec<Record>,
        /// What the agent wrote, best first, if asked for.
        pub notes: Vec<Record>,
        /// Both, escaped and labelled, for the model's context. Empty if nothing was found.
        pub prompt: String,
        /// How many records failed verification and are left out.
        pub withheld: usize,
    }
}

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

    fn pool<'a>(&self, book: &'a Book, role: &str, lane: Lane) -> Pool<'a> {
        let index = &book.shelves[role].indexes[&lane];
        let mut docs = Vec::with_capacity(index.docs.len());
        docs.extend((0..index.docs.len()).filter(|doc| self.admits(&index.docs[*doc], book.now)));
        Pool { index, docs }
    }

    fn best(&self, pools: &[Pool<'_>], count: usize, wanted: impl Fn(&Hit) -> bool) -> Vec<Hit> {
        rank::best(pools, &self.stems, self.vector.as_deref(), count, |hit| {
            self.query.min_similarity.is_none_or(|floor| hit.similarity >= floor) && wanted(hit)
        })
    }

    fn limit(&self) -> usize {
        self.query.limit.unwrap_or(LIMIT_DEFAULT)
    }
}

impl Memvouch {
    /// Recalls for a session, and logs what it was given.
    pub(crate) fn recall(&self, book: &mut Book, session: usize, query: &Query) -> Result<Recall> {
        let role = book.session_role(session);
        let search = self.search(book, session, query)?;
        let found = self.find(book, &role, &search)?;
        let id = book.log_recall(session, found.memories.iter().chain(&found.notes))?;
        if !screen(&search.query.query).contains(&Finding::Secret) {
            book.keep(body(BodyKind::Call, id.0), &role, &Call::Recall(search.query))?;
        }
        Ok(found)
    }

    /// The best of these notes, which are in order of writing, for a query.
    pub(crate) fn rank_notes(
        &self,
        book: &mut Book,
        session: usize,
        query: &Query,
        notes: &[usize],
        limit: usize,
    ) -> Result<Vec<Record>> {
        let (role, search) = (book.session_role(session), self.search(book, session, query)?);
        book.sync_index(&role, Lane::Notes, &search.model)?;
        let is_listed = |hit: &Hit| notes.binary_search(&hit.record).is_ok();
        let hits = search.best(&[search.pool(book, &role, Lane::Notes)], limit, is_listed);
        serve(&mut [book], &hits, &search)
    }

    /// Checks a query, embeds it, and makes sure that all it could find has a vector.
    pub(crate) fn search(&self, book: &mut Book, session: usize, query: &Query) -> Result<Search> {
        let role = &book.session_role(session);
        if query.limit.is_some_and(|limit| limit > LIMIT_MAX) {
            return Err(Error::Invalid(format!("limit must be at most {LIMIT_MAX}")));
        }
        let purposes = &self.parts.policy.purposes;
        let purpose = match &query.purpose {
            None => Purpose::default(),
            Some(name) => purposes.get(name).cloned().ok_or_else(|| {
                let known: Vec<&str> = purposes.keys().map(String::as_str).collect();
                Error::Invalid(format!("the policy has only the purposes {}", known.join(", ")))
            })?,
        };
        let query =
            Query { query: query.query.chars().take(QUERY_CHARS_READ).collect(), ..query.clone() };

        let mut embedder = self.embedder()?;
        let lanes = if query.notes { Lane::ALL } else { &[Lane::Memories] };
        let lacking = |book: &Book, model: &str| -> Vec<usize> {
            lanes.iter().flat_map(|lane| book.unembedded(role, *lane, model)).collect()
        };
        let mut missing = lacking(book, embedder.id());
        if missing.iter().any(|record| book.ledger.records[*record].model.is_some()) {
            // Another model made these: the store may have been reindexed since this one was chosen.
            self.model_choice()?;
            self.parts.embedding.choose(None);
            embedder = self.embedder()?;
            missing = lacking(book, embedder.id());
        }
        self.embed(book, &missing)?;
        // Before the query is embedded, since in a new process the model may still be loading.
        book.sync_index(role, Lane::Memories, embedder.id())?;

        let words = in_first_person(&query.query, &book.names(role)?);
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
            project: book.project(session),
            until: None,
        })
    }

    /// Runs a search on the log and its tenant's, and logs nothing.
    pub(crate) fn find(&self, book: &mut Book, role: &str, search: &Search) -> Result<Recall> {
        book.sync_index(role, Lane::Memories, &search.model)?;
        let tenant = book.log.tenant.clone();
        let (memories, withheld) = self.read_tenant(&tenant, |shared| {
            shared.sync_index(role, Lane::Memories, &search.model)?;
            let pools = [&*book, &*shared].map(|book| search.pool(book, role, Lane::Memories));
            let hits = search.best(&pools, search.limit(), |_| true);
            Ok((serve(&mut [&mut *book, &mut *shared], &hits, search)?, shared.withheld()))
        })?;

        let mut notes = Vec::new();
        if search.query.notes {
            book.sync_index(role, Lane::Notes, &search.model)?;
            let hits = search.best(&[search.pool(book, role, Lane::Notes)], usize::MAX, |_| true);
            let hits = book.spread_over_sources(hits, search.limit())?;
            notes = serve(&mut [&mut *book], &hits, search)?;
        }
        let prompt = prompt::render(&memories, &notes);
        Ok(Recall { memories, notes, prompt, withheld: withheld + book.withheld() })
    }
}

/// The hits as records, each checked once more against its log.
fn serve(books: &mut [&mut Book], hits: &[Hit], search: &Search) -> Result<Vec<Record>> {
    let mut views = HashMap::new();
    for (pool, book) in books.iter_mut().enumerate() {
        let own = hits.iter().filter(|hit| hit.pool == pool).map(|hit| hit.record);
        let active = book
            .views(&own.collect::<Vec<_>>(), None)?
            .into_iter()
            .filter(|r| r.status == Status::Active);
        views.extend(active.map(|record| (record.id, record)));
    }
    let dress = |hit: &Hit| {
        let record = views.remove(&books[hit.pool].ledger.records[hit.record].id())?;
        let similarity = search.vector.is_some().then_some(hit.similarity);
        Some(Record { similarity, extracted: None, ..record })
    };
    Ok(hits.iter().filter_map(dress).collect())
}

/// What counts as one source when notes are rationed.
#[derive(PartialEq, Eq, Hash)]
enum Origin {
    /// A URL or path, in whichever session it was read.
    Named(String),
    /// One tool result or unnamed input.
    Single(usize),
}

impl Book {
    /// Logs what a session was given, which is what taints it.
    pub fn log_recall<'a>(
        &mut self,
        session: usize,
        given: impl Iterator<Item = &'a Record>,
    ) -> Result<ActionId> {
        let (id, session) = (ActionId(random_id()), self.ledger.sessions[session].opened.id);
        let act = Act::Recall(given.map(|record| record.id).collect());
        self.append(Change::Acted(Acted { id, session, act })).map(|()| id)
    }

    /// The names that a query may call the user by.
    fn names(&mut self, role: &str) -> Result<Vec<String>> {
        let mut names = vec!["the user".to_owned()];
        if self.log.user != crate::scope::DEFAULT {
            names.push(self.log.user.clone());
        }
        for record in self.memories_alike(role, &Likeness::Slot("user", "name"))? {
            let name = self.text(record)?.and_then(|text| text.value.clone()).unwrap_or_default();
            let first = name.split(' ').next().map(str::to_owned);
            names.extend([name].into_iter().chain(first));
        }
        Ok(names)
    }

    /// The best notes, with no more than the policy's few from any one untrusted source.
    fn spread_over_sources(&mut self, ranked: Vec<Hit>, limit: usize) -> Result<Vec<Hit>> {
        let share = self.parts.policy.limits.notes_per_source;
        let mut used: HashMap<Origin, usize> = HashMap::new();
        // Notes written between the same two inputs have the same sources, so one refusal serves.
        let mut spent: HashSet<(usize, usize, usize)> = HashSet::new();
        let mut kept = Vec::new();
        for hit in ranked {
            if kept.len() == limit {
                break;
            }
            let (ledger, entry) = (&self.ledger, &self.ledger.records[hit.record]);
            let (session, tick) = (&ledger.sessions[entry.session], entry.first().tick);
            let context = (
                entry.session,
                session.sources.partition_point(|s| ledger.sources[*s].tick <= tick),
                session.actions.partition_point(|a| ledger.actions[*a].tick <= tick),
            );
            if spent.contains(&context) {
                continue;
            }
            let is_note =
                |record: usize| ledger.records[record].state().trust.lane() == Lane::Notes;
            let parents = ledger.ancestry(entry.session, tick, is_note).sources.into_iter();
            let parents: Vec<usize> =
                parents.filter(|s| ledger.sources[*s].observed.taints()).collect();
            let mut names = self.origins(&parents)?;
            let origin = |source: usize| match names.remove(&source).and_then(|origin| origin.name)
            {
                Some(name) if self.ledger.sources[source].observed.channel != Channel::Tool => {
                    Origin::Named(name)
                }
                _ => Origin::Single(source),
            };
            let origins: HashSet<Origin> = parents.into_iter().map(origin).collect();
            if origins.iter().any(|origin| used.get(origin).copied().unwrap_or(0) >= share) {
                spent.insert(context);
            } else {
                origins.into_iter().for_each(|origin| *used.entry(origin).or_default() += 1);
                kept.push(hit);
            }
        }
        Ok(kept)
    }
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
