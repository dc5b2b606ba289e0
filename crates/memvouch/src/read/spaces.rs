//! The lanes of the spaces that a session reads. They are ranked apart from the user's own.

use std::collections::{HashMap, HashSet};

use memvouch_core::{Digest, Lane, RecordId, Status, event::BodyKind, spaces::Rules};
use memvouch_journal::Log;
use memvouch_search::{Guesses, Vector, Weighed};

use super::search::{Search, served};
use crate::{
    engine::Engine,
    error::Result,
    reach::{spaces_joined, spaces_read},
    record::Record,
    records::{
        catalogue::Card,
        content::Text,
        documents::writer_digest,
        indexing::sync_index,
        links::opposites,
        membership::SPACE_ROLE,
        tx::Tx,
        views::{views, withheld},
    },
};

/// No writer takes more than this many of each five places, while others have something relevant.
const PLACES_OF_FIVE: usize = 2;
/// How many chunks have their vectors read, beyond those asked for.
const SHORTLIST_BEYOND: usize = 96;
/// How many writers who fill a shortlist are looked past.
const CROWDS_MAX: usize = 8;

/// The spaces that a search may read.
pub(super) struct Spaces<'a> {
    engine: &'a Engine,
    /// With the tenant's own log, which is the space of which everyone is a member.
    open: Vec<(Log, Rules)>,
    /// None if there are no spaces.
    search: Option<Search>,
    /// How many of their records have been found damaged.
    pub withheld: usize,
}

/// A candidate for a place.
struct Contender<T> {
    item: T,
    writer: String,
    bears: bool,
}

impl<'a> Spaces<'a> {
    pub fn of(engine: &'a Engine, tx: &Tx, search: &Search) -> Result<Self> {
        let mut open = match search.reader.session {
            Some(session) => spaces_read(engine, tx, session)?,
            None => spaces_joined(engine, tx)?,
        };
        let everyones = tx.log.above();
        if tx.log != everyones
            && engine.read(&everyones, |tenant| Ok(!tenant.records.is_empty()))?
        {
            open.insert(0, (everyones, Rules::default()));
        }
        let search = (!open.is_empty()).then(|| search.verbatim(engine)).transpose()?;
        Ok(Self { engine, open, search, withheld: 0 })
    }

    /// The best shared memories, each with those of the user's that say otherwise.
    pub fn shared(&mut self, tx: &mut Tx, limit: usize) -> Result<Vec<Record>> {
        let mut records = self.best(Lane::Shared, limit)?;
        let reader = self.search.as_ref().map(|it| &it.reader).filter(|reader| reader.sees_user);
        for role in reader.iter().flat_map(|reader| &reader.roles) {
            for record in &mut records {
                let text = Text::derived(record.text.clone(), &tx.policy.capture.single_valued);
                let own = opposites(tx, role, &text)?.into_iter().map(|(own, _)| &tx[own]);
                let own = own.filter(|entry| entry.is_memory(tx.now)).map(|entry| entry.id());
                if let Some(sharing) = &mut record.sharing {
                    sharing.differs_from.extend(own);
                }
            }
        }
        Ok(records)
    }

    /// The user's `own` best notes, and the best that other agents have left, by turns. Each member's
    /// agents count as one writer.
    pub fn with_notes(&mut self, own: Vec<Record>, limit: usize) -> Result<Vec<Record>> {
        let left = self.best(Lane::Notes, limit + SHORTLIST_BEYOND)?;
        if left.is_empty() {
            return Ok(own);
        }
        let mut met = HashSet::new();
        let mut all = Vec::from_iter(own.into_iter().chain(left));
        all.retain(|note| met.insert(note.text.clone()) || note.space.is_none());
        all.sort_by(|a, b| b.similarity.unwrap_or(0.0).total_cmp(&a.similarity.unwrap_or(0.0)));
        let contender = |item: Record| {
            let writer = item.user.as_ref().or(item.sharing.as_ref().map(|it| &it.by)).cloned();
            Contender { writer: writer.unwrap_or_default(), bears: true, item }
        };
        Ok(rationed(all.into_iter().map(contender).collect(), limit))
    }

    /// The best of one lane in all the spaces, of which none has more than `limit`.
    fn best(&mut self, lane: Lane, limit: usize) -> Result<Vec<Record>> {
        let Some(search) = &self.search else { return Ok(Vec::new()) };
        let mut indexes = Vec::new();
        // A log is held only to take its index, so that its members can rank at once.
        for (log, _) in &self.open {
            indexes.extend(self.engine.read(log, |tx| match (log, lane) {
                (Log::Tenant(_), Lane::Shared) => search.indexes(tx, Lane::Memories),
                (Log::Tenant(_), _) => Ok(Vec::new()),
                _ => Ok(vec![sync_index(tx, SPACE_ROLE, lane, &search.model)?]),
            })?);
        }
        let found = search.ranked(&indexes, lane, &[], |all| Vec::from_iter(all.take(limit)));
        let mut records = Vec::new();
        for (log, _) in &self.open {
            let (more, damaged) =
                self.engine.read(log, |tx| Ok((served(tx, &found)?, withheld(tx))))?;
            records.extend(more);
            self.withheld += if lane == Lane::Shared { damaged } else { 0 };
        }
        records.sort_by_cached_key(|record| found.iter().position(|it| it.id == record.id));
        Ok(records)
    }

    /// The best chunks of their documents.
    pub fn documents(&mut self, limit: usize) -> Result<Vec<Record>> {
        let search = self.search.as_ref().filter(|search| search.takes_documents());
        let Some(search) = search else { return Ok(Vec::new()) };
        let mut all = Vec::new();
        for (log, rules) in self.open.iter().filter(|(log, _)| log.space().is_some()) {
            let (more, damaged) = self.engine.read(&log.collection(), |tx| {
                Ok((best_chunks(tx, search, rules, limit)?, withheld(tx)))
            })?;
            all.extend(more);
            self.withheld += damaged;
        }
        all.sort_by(|a, b| b.0.score.total_cmp(&a.0.score));
        let mut met = HashSet::new();
        all.retain(|(_, chunk)| met.insert(chunk.text.clone()));
        let contender = |(Weighed { bears, .. }, item): (Weighed, Record)| {
            let writer = item.document.as_ref().map(|cited| cited.writer.clone());
            Contender { writer: writer.unwrap_or_default(), bears, item }
        };
        Ok(rationed(all.into_iter().map(contender).collect(), limit))
    }
}

/// The chunks of one collection that could have a place.
fn best_chunks(
    tx: &mut Tx,
    search: &Search,
    rules: &Rules,
    limit: usize,
) -> Result<Vec<(Weighed, Record)>> {
    let listed = HashSet::<Digest>::from_iter(rules.writers.iter().map(|it| writer_digest(tx, it)));
    let Tx { journal, catalogue, .. } = tx;
    catalogue.follow(journal, &search.model)?;
    let admits = |card: &Card| {
        card.is_active
            && (listed.is_empty() || listed.contains(&card.writer))
            && search.is_in_time(card.at)
    };
    let (cards, admitted) = (&catalogue.cards, Vec::from_iter(catalogue.cards.iter().map(admits)));
    let mut guesses = catalogue.sketches.guess(search.sought(), &admitted);
    let shortlist = shortlist(&mut guesses, cards, limit + SHORTLIST_BEYOND);

    let id = |number: &usize| journal[cards[*number].record].id();
    let ids = Vec::from_iter(shortlist.iter().map(id));
    let vectors = journal.fetch(BodyKind::Vector, None, ids.iter().map(|id| id.0))?;
    let mut weighed = Vec::from_iter(shortlist.iter().zip(ids).filter_map(|(number, id)| {
        let vector = vectors.get(&id.0)?.bytes();
        Some((guesses.weigh(*number, &Vector::from_bytes(vector)), id, &cards[*number], vector))
    }));
    weighed.sort_by(|a, b| b.0.score.total_cmp(&a.0.score).then(a.2.record.cmp(&b.2.record)));
    // The same words are told once, as whoever had them first.
    let mut met = HashSet::new();
    weighed.retain(|(it, .., vector)| {
        search.is_near_enough(it.similarity, it.bears) && met.insert(*vector)
    });
    let contender = |(weighed, id, card, _): (Weighed, RecordId, &Card, _)| Contender {
        item: (id, weighed),
        writer: card.writer.to_string(),
        bears: weighed.bears,
    };
    let chosen = rationed(weighed.into_iter().map(contender).collect(), limit);

    let ids = Vec::from_iter(chosen.iter().map(|(id, _)| *id));
    tx.fetch_cached(BodyKind::Text, ids.iter().map(|id| id.0))?;
    let (places, weights) = (tx.places_of(&ids), HashMap::<_, _>::from_iter(chosen));
    let chunks = views(tx, &places, None)?.into_iter().filter(|it| it.status == Status::Active);
    let weighed = chunks.map(|chunk| (weights[&chunk.id], chunk));
    Ok(weighed
        .map(|(it, chunk)| (it, Record { similarity: Some(it.similarity), ..chunk }))
        .collect())
}

/// The most promising sketches and, for as long as a writer has a third of those, the most promising
/// of the other writers'. So no flood keeps the rest from being weighed.
fn shortlist(guesses: &mut Guesses<'_>, cards: &[Card], mut count: usize) -> Vec<usize> {
    let mut chosen = Vec::new();
    for _ in 0..=CROWDS_MAX {
        let (best, mut shares) = (guesses.best(count), HashMap::<Digest, usize>::new());
        best.iter().for_each(|number| *shares.entry(cards[*number].writer).or_default() += 1);
        chosen.extend(&best);
        shares.retain(|_, share| *share * 3 >= count);
        if shares.is_empty() || best.len() < count {
            break;
        }
        guesses.pass_over(|number| shares.contains_key(&cards[number].writer));
        count = count.min(SHORTLIST_BEYOND / 2).max(count / 2);
    }
    chosen.sort_unstable();
    chosen.dedup();
    chosen
}

/// The first `limit` of a ranking, in which a writer who has had their share waits behind any other's
/// that is relevant.
fn rationed<T>(mut waiting: Vec<Contender<T>>, limit: usize) -> Vec<T> {
    let (mut placed, mut taken) = (Vec::new(), HashMap::<String, usize>::new());
    while placed.len() < limit && !waiting.is_empty() {
        let share = PLACES_OF_FIVE * (placed.len() / 5 + 1);
        let has_room = |it: &Contender<T>| taken.get(&it.writer).is_none_or(|had| *had < share);
        let next = match has_room(&waiting[0]) {
            true => 0,
            false => waiting.iter().position(|it| it.bears && has_room(it)).unwrap_or(0),
        };
        let Contender { item, writer, .. } = waiting.remove(next);
        *taken.entry(writer).or_default() += 1;
        placed.push(item);
    }
    placed
}
