//! A query made ready: who reads, what passes the filters, and the ranking of a lane.

use std::{collections::HashMap, sync::Arc};

use jiff::{Timestamp, tz::TimeZone};
use memvouch_core::{
    Class, Digest, Lane, RecordId, Status, Trust,
    ledger::{RecordAt, SessionAt},
    policy::Purpose,
};
use memvouch_models::{DEFAULT_EMBEDDER, Embedder};
use memvouch_search::{Method, Pool, Sought, Vector, rank};

use super::{
    names::{in_first_person, names_of},
    query::{QUERY_CHARS_READ, Query},
};
use crate::{
    engine::Engine,
    error::{Error, Result},
    record::Record,
    records::{
        content::{Text, checked_tags},
        index::{Doc, LaneIndex},
        indexing::{sync_index, unembedded},
        tx::Tx,
        views::views,
    },
    vectors::embed,
    write::choices::is_shut,
};

/// On different subjects, to learn what cosine a model gives to texts that have nothing in common.
const UNRELATED: [&str; 4] = [
    "The ferry leaves the harbour at dawn.",
    "How do I sort a list in place?",
    "My aunt bakes rye bread.",
    "Interest rates fell again.",
];

/// Who reads, which bounds what they can find.
#[derive(Clone)]
pub(crate) struct Reader {
    pub roles: Vec<String>,
    /// None for the user in person, who sees every project.
    pub session: Option<SessionAt>,
    /// Whether the user's own records may be found.
    pub sees_user: bool,
    project: Option<Digest>,
}

impl Reader {
    pub fn session(tx: &Tx, session: SessionAt) -> Self {
        let (roles, project) = (vec![tx.session_role(session)], tx.project(session));
        Self { roles, session: Some(session), sees_user: !is_shut(tx, session), project }
    }

    /// The user, in one role or in all.
    pub fn person(tx: &Tx, role: Option<&str>) -> Self {
        let roles = role.map_or_else(|| Vec::from_iter(tx.roles()), |role| vec![role.to_owned()]);
        Self { roles, session: None, sees_user: true, project: None }
    }
}

/// A query made ready to run against any state of a log.
#[derive(Clone)]
pub(crate) struct Search {
    pub reader: Reader,
    pub query: Query,
    pub zone: TimeZone,
    pub model: String,
    /// How many of a lane's best are looked at, of which only those that bear on the query are
    /// found. None finds all, however far.
    pub relevant_among: Option<usize>,
    /// For a replay: leave out what was first said after this.
    pub as_of: Option<Timestamp>,
    purpose: Purpose,
    sought: Sought,
    now: Timestamp,
    /// The user's name in the query was read as "I".
    is_reworded: bool,
}

/// A record that a ranking gave.
pub(crate) struct Found {
    /// Which of the indexes it is in.
    pub pool: usize,
    pub id: RecordId,
    /// Its place in the log of that index.
    pub record: RecordAt,
    pub similarity: Option<f32>,
    pub text: Arc<Text>,
}

impl Found {
    pub fn new(indexes: &[Arc<LaneIndex>], pool: usize, doc: u32) -> Self {
        let Doc { id, record, .. } = indexes[pool].docs[doc as usize];
        Self { pool, id, record, similarity: None, text: Arc::clone(indexes[pool].text(doc)) }
    }
}

impl Search {
    /// Checks a query, embeds it, and makes sure that all of the user's in `lanes` has a vector.
    pub fn new(
        engine: &Engine,
        tx: &mut Tx,
        reader: Reader,
        query: &Query,
        lanes: &[Lane],
    ) -> Result<Self> {
        let (purpose, zone) = (purpose_of(engine, query)?, zone_of(query)?);
        let query = Query {
            query: query.query.chars().take(QUERY_CHARS_READ).collect(),
            tags: checked_tags(&query.tags)?,
            ..query.clone()
        };
        let embedder = embedder_for(engine, tx, &reader, lanes)?;
        let mut names = Vec::new();
        for role in reader.roles.iter().filter(|_| reader.sees_user) {
            // Before the query is embedded, since in a new process the model may still be loading.
            for lane in lanes {
                sync_index(tx, role, *lane, embedder.id())?;
            }
            names.extend(names_of(tx, role)?);
        }

        let words = in_first_person(&query.query, &names);
        let is_reworded = !words.split_whitespace().eq(query.query.split_whitespace());
        let mut sought = Sought::new(&words, tx.now, &zone);
        if !words.is_empty() {
            sought = sought.meaning(&embedder.embed(&words)?, baseline(engine, &*embedder)?);
        }
        let (model, now) = (embedder.id().to_owned(), tx.now);
        let (relevant_among, as_of) = (None, None);
        Ok(Self {
            reader,
            query,
            zone,
            model,
            relevant_among,
            as_of,
            purpose,
            sought,
            now,
            is_reworded,
        })
    }

    /// The same search in the very words of its query, for what others wrote.
    pub fn verbatim(&self, engine: &Engine) -> Result<Self> {
        if !self.is_reworded {
            return Ok(self.clone());
        }
        let (embedder, words) = (engine.embedder()?, &self.query.query);
        let sought = Sought::new(words, self.now, &self.zone)
            .meaning(&embedder.embed(words)?, baseline(engine, &*embedder)?);
        Ok(Self { sought, ..self.clone() })
    }

    pub fn sought(&self) -> &Sought {
        &self.sought
    }

    /// Whether its words, purpose and filters leave room for any chunk of a document.
    pub fn takes_documents(&self) -> bool {
        self.sought.has_meaning()
            && self.purpose.min_trust == Trust::Untrusted
            && self.purpose.classes.contains(&Class::Observation)
            && self.query.class.is_none_or(|class| class == Class::Observation)
            && self.query.tags.is_empty()
    }

    /// Whether what was written at this time passes the filters.
    pub fn is_in_time(&self, at: Timestamp) -> bool {
        self.query.since.is_none_or(|since| at >= since)
            && self.query.until.is_none_or(|until| at < until)
            && self.as_of.is_none_or(|moment| at <= moment)
    }

    /// Whether a hit is near enough to be found.
    pub fn is_near_enough(&self, similarity: f32, bears: bool) -> bool {
        (bears || self.relevant_among.is_none())
            && self.query.min_similarity.is_none_or(|floor| similarity >= floor)
    }

    /// The index of a lane in each of the reader's roles.
    pub fn indexes(&self, tx: &mut Tx, lane: Lane) -> Result<Vec<Arc<LaneIndex>>> {
        let is_hidden = !self.reader.sees_user && tx.log.user().is_some();
        let roles = self.reader.roles.iter().filter(|_| !is_hidden);
        roles.map(|role| sync_index(tx, role, lane, &self.model)).collect()
    }

    /// Whether the reader may be given a record for this purpose, whatever the query.
    pub fn allows(&self, doc: &Doc) -> bool {
        let Reader { session, project, roles, .. } = &self.reader;
        doc.state.status_at(self.now) == Status::Active
            && doc.state.trust >= self.purpose.min_trust
            && self.purpose.classes.contains(&doc.class)
            && (session.is_none() || doc.project.is_none() || doc.project == *project)
            && !(doc.visits && roles.len() > 1)
            && self.as_of.is_none_or(|moment| doc.at <= moment)
    }

    /// Gives `take` the records of some indexes of a lane, best first, as one list. Nothing that
    /// fails a filter or is `left_out` has any say in the order.
    pub fn ranked<T>(
        &self,
        indexes: &[Arc<LaneIndex>],
        lane: Lane,
        left_out: &[RecordAt],
        take: impl FnOnce(&mut dyn Iterator<Item = Found>) -> T,
    ) -> T {
        let pools = Vec::from_iter(indexes.iter().map(|index| self.pool(index, lane, left_out)));
        let method = if lane == Lane::History { Method::TURNS } else { Method::STATEMENTS };
        let hits = rank(&pools, &self.sought, method);
        let hits = hits
            .take(self.relevant_among.unwrap_or(usize::MAX))
            .filter(|hit| self.is_near_enough(hit.similarity, hit.bears));
        take(&mut hits.map(|hit| Found {
            similarity: self.sought.has_meaning().then_some(hit.similarity),
            ..Found::new(indexes, hit.pool, hit.doc)
        }))
    }

    /// One record of an index, if it passes the filters, however far it is from the query.
    pub fn find(&self, indexes: &[Arc<LaneIndex>], pool: usize, record: RecordAt) -> Option<Found> {
        let (index, number) = (&indexes[pool], indexes[pool].doc_of(record)?);
        // Unlike a ranking, this leaves out what was said again after `as_of`.
        let is_in_time = self.is_in_time(index.docs[number as usize].said_at);
        (is_in_time && self.passes(index, number)).then(|| Found::new(indexes, pool, number))
    }

    #[inline(always)]
    fn passes(&self, index: &LaneIndex, number: u32) -> bool {
        let (Query { class, since, until, tags, .. }, doc) =
            (&self.query, &index.docs[number as usize]);
        self.allows(doc)
            && class.is_none_or(|wanted| wanted == doc.class)
            && since.is_none_or(|since| doc.said_at >= since)
            && until.is_none_or(|until| doc.said_at < until)
            && (tags.is_empty() || index.text(number).has_tags(tags))
    }

    fn pool<'a>(&self, index: &'a LaneIndex, lane: Lane, left_out: &[RecordAt]) -> Pool<'a> {
        let mut docs = Vec::with_capacity(index.docs.len());
        if lane != Lane::History || self.takes_turns() {
            docs.extend((0..index.docs.len() as u32).filter(|doc| self.passes(index, *doc)));
        }
        let mut left_out = Vec::from_iter(left_out.iter().filter_map(|it| index.doc_of(*it)));
        left_out.sort_unstable();
        if let Some(first) = left_out.first() {
            docs.retain(|doc| doc < first || left_out.binary_search(doc).is_err());
        }
        Pool { index: &index.search, docs }
    }

    /// A turn can hold facts and preferences alike, so a search for only one of them has no turns.
    fn takes_turns(&self) -> bool {
        self.query.class.is_none()
            && [Class::Fact, Class::Preference].iter().all(|it| self.purpose.classes.contains(it))
    }
}

/// Those of the found records that are in this log, each checked once more against it.
pub(crate) fn served(tx: &mut Tx, found: &[Found]) -> Result<Vec<Record>> {
    let here = Vec::from_iter(found.iter().filter_map(|found| tx.records.find(found.id)));
    let similarities = HashMap::<_, _>::from_iter(found.iter().map(|it| (it.id, it.similarity)));
    let active = views(tx, &here, None)?.into_iter().filter(|it| it.status == Status::Active);
    Ok(active
        .map(|it| Record { similarity: similarities[&it.id], extracted: None, ..it })
        .collect())
}

fn purpose_of(engine: &Engine, query: &Query) -> Result<Purpose> {
    let Some(name) = &query.purpose else { return Ok(Purpose::default()) };
    let purposes = &engine.policy.purposes;
    purposes.get(name).cloned().ok_or_else(|| {
        let known = Vec::from_iter(purposes.keys().map(String::as_str));
        Error::Invalid(format!("the policy has only the purposes {}", known.join(", ")))
    })
}

fn zone_of(query: &Query) -> Result<TimeZone> {
    let unknown = |_| Error::Invalid("timezone must be an IANA name, such as Europe/Lisbon".into());
    query.timezone.as_deref().map_or(Ok(TimeZone::UTC), TimeZone::get).map_err(unknown)
}

/// The store's model, once it has given a vector to all that the reader could find in these lanes.
fn embedder_for(
    engine: &Engine,
    tx: &mut Tx,
    reader: &Reader,
    lanes: &[Lane],
) -> Result<Arc<dyn Embedder>> {
    let lacking = |tx: &Tx, model: &str| -> Vec<RecordAt> {
        let each = reader.roles.iter().flat_map(|role| lanes.iter().map(move |lane| (role, *lane)));
        each.flat_map(|(role, lane)| unembedded(tx, role, lane, model)).collect()
    };
    let mut embedder = engine.embedder()?;
    let mut missing = lacking(tx, embedder.id());
    if missing.iter().any(|record| tx[*record].model.is_some()) {
        // Another model made these: the store may have been reindexed since this one was chosen.
        engine.model_choice()?;
        engine.embedding.choose(None);
        embedder = engine.embedder()?;
        missing = lacking(tx, embedder.id());
    }
    embed(engine, tx, &missing).map(|_| embedder)
}

/// The baselines of models, by id.
#[derive(Default)]
struct Baselines(HashMap<String, f32>);

/// The cosine that a model gives to unrelated texts. Relevance is measured from there.
fn baseline(engine: &Engine, embedder: &dyn Embedder) -> Result<f32> {
    if embedder.id().starts_with(DEFAULT_EMBEDDER) {
        return Ok(0.0);
    }
    let memo = engine.memo::<Baselines>();
    if let Some(known) = memo.lock().0.get(embedder.id()) {
        return Ok(*known);
    }
    let vectors = Vec::from_iter(embedder.embed_many(&UNRELATED)?.iter().map(|it| Vector::new(it)));
    let pairs = vectors.iter().zip(vectors.iter().cycle().skip(1));
    let mean = pairs.map(|(a, b)| a.cosine(b)).sum::<f32>() / UNRELATED.len() as f32;
    memo.lock().0.insert(embedder.id().to_owned(), mean);
    Ok(mean)
}
