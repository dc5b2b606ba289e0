//! The context block: the profile, then what bears on a query, within a budget.
//!
//! The shares of the other lanes are fixed by the request alone, so nothing in them can change the
//! user's part.

use std::collections::HashSet;

use memvouch_core::{
    Channel, Lane, Status,
    ledger::{RecordAt, SessionAt},
};

use super::{
    actions::log_recall,
    lanes,
    profile::profile_of,
    query::{Block, ContextQuery, Query},
    search::{Found, Reader, Search, served},
    section::{Frame, Section},
    spaces::Spaces,
};
use crate::{
    engine::Engine,
    error::{Error, Result},
    record::Record,
    records::{tx::Tx, views::withheld},
};

const BUDGET_DEFAULT: usize = 1_000;
const BUDGET_MAX: usize = 100_000;
const RECENT_DEFAULT: usize = 20;
/// In hundredths of the budget.
const SHARED_PART: usize = 15;
const NOTES_PART: usize = 25;
/// Documents have this, less what notes then have.
const UNTRUSTED_PART: usize = 35;
const NOTES_PART_BESIDE_DOCUMENTS: usize = 10;
/// The hundredths of the user's room that memories may take before history has had its turn.
const MEMORIES_PART: usize = 35;
/// A lane's ranking is looked at this far down, and one place further for each few tokens.
const LOOKED_AT_MIN: usize = 50;
const TOKENS_PER_RECORD_MIN: usize = 8;
const TOKENS_PER_CHUNK_MIN: usize = 50;

/// Makes a session's block, and logs what it was given. The query is the user's turn, which only
/// history may keep, so it is not logged.
pub(crate) fn context(
    engine: &Engine,
    tx: &mut Tx,
    session: SessionAt,
    query: &ContextQuery,
) -> Result<Block> {
    let block = assemble(engine, tx, Reader::session(tx, session), query)?;
    log_recall(tx, session, block.records(), None).map(|()| block)
}

/// Makes a block, and logs nothing.
pub(crate) fn assemble(
    engine: &Engine,
    tx: &mut Tx,
    reader: Reader,
    query: &ContextQuery,
) -> Result<Block> {
    let budget = query.budget.unwrap_or(BUDGET_DEFAULT);
    if budget > BUDGET_MAX {
        return Err(Error::Invalid(format!("budget must be at most {BUDGET_MAX} tokens")));
    }
    let has_words = !query.query.trim().is_empty();
    let asked = [(Lane::Memories, true), (Lane::History, has_words), (Lane::Notes, query.notes)];
    let lanes = Vec::from_iter(asked.into_iter().filter(|lane| lane.1).map(|lane| lane.0));
    let mut search = Search::new(engine, tx, reader, &query.filters(), &lanes)?;
    search.relevant_among = Some(LOOKED_AT_MIN + budget / TOKENS_PER_RECORD_MIN);

    let (mut block, mut shown) = (Block::default(), Shown::default());
    let mut profile = Section::new(Frame::PROFILE, &search.zone, None);
    if query.profile {
        let mut standing = profile_of(tx, &search)?;
        block.profile = shown.fill(tx, &mut profile, &mut standing, budget / 2)?;
        block.omitted = standing.len();
    }
    block.tokens = profile.tokens();
    profile.write(&mut block.prompt);

    if has_words {
        let shared_room = budget * SHARED_PART / 100;
        let notes_part = if query.documents { NOTES_PART_BESIDE_DOCUMENTS } else { NOTES_PART };
        let notes_room = if query.notes { budget * notes_part / 100 } else { 0 };
        let documents_room =
            if query.documents { budget * UNTRUSTED_PART / 100 - notes_room } else { 0 };
        let own_room = budget - block.tokens - shared_room - notes_room - documents_room;
        let left_out = recent_records(tx, &search.reader, query.recent.unwrap_or(RECENT_DEFAULT));
        add_own(tx, &search, &left_out, own_room, &mut shown, &mut block)?;

        let limit = |room: usize| room / TOKENS_PER_RECORD_MIN;
        let mut spaces = Spaces::of(engine, tx, &search)?;
        let shared = spaces.shared(tx, limit(shared_room))?;
        block.shared = add_others(&search, Frame::SHARED, shared, shared_room, &mut block);
        if query.notes {
            let notes = lanes::notes(tx, &search, limit(notes_room))?;
            let notes = spaces.with_notes(notes, limit(notes_room))?;
            block.notes = add_others(&search, Frame::NOTES, notes, notes_room, &mut block);
        }
        if query.documents {
            let chunks = spaces.documents((documents_room / TOKENS_PER_CHUNK_MIN).max(1))?;
            block.documents =
                add_others(&search, Frame::DOCUMENTS, chunks, documents_room, &mut block);
        }
        block.withheld = spaces.withheld;
    }
    Ok(Block { withheld: block.withheld + withheld(tx), ..block })
}

/// All of the profile, whatever room it takes.
pub(crate) fn whole_profile(engine: &Engine, tx: &mut Tx, reader: Reader) -> Result<Vec<Record>> {
    let search = Search::new(engine, tx, reader, &Query::default(), &[Lane::Memories])?;
    profile_of(tx, &search).and_then(|found| served(tx, &found))
}

/// Adds the memories and turns that bear on the query, as one timeline.
fn add_own(
    tx: &mut Tx,
    search: &Search,
    left_out: &[RecordAt],
    room: usize,
    shown: &mut Shown,
    block: &mut Block,
) -> Result<()> {
    let (memories, turns) =
        (search.indexes(tx, Lane::Memories)?, search.indexes(tx, Lane::History)?);
    let relevant = |indexes, lane| search.ranked(indexes, lane, left_out, |it| Vec::from_iter(it));
    let mut turns = relevant(&turns, Lane::History);
    let with_corrections = |found: Found| {
        let later = corrections(tx, found.record).filter(|later| !left_out.contains(later));
        let mut told =
            Vec::from_iter(later.filter_map(|it| search.find(&memories, found.pool, it)));
        told.push(found);
        told
    };
    let mut memories =
        Vec::from_iter(relevant(&memories, Lane::Memories).into_iter().flat_map(with_corrections));

    let mut section = Section::new(Frame::OWN, &search.zone, Some(tx.now));
    block.memories = shown.fill(tx, &mut section, &mut memories, room * MEMORIES_PART / 100)?;
    block.history = shown.fill(tx, &mut section, &mut turns, room)?;
    block.memories.extend(shown.fill(tx, &mut section, &mut memories, room)?);
    block.tokens += section.tokens();
    section.write(&mut block.prompt);
    Ok(())
}

/// What the user has said against a memory since, without which it would mislead.
fn corrections(tx: &Tx, memory: RecordAt) -> impl Iterator<Item = RecordAt> {
    let is_later = |rival: &RecordAt| tx[*rival].said() > tx[memory].said();
    let later = tx.watch.open_rivals(memory).filter(is_later);
    let mut later = Vec::from_iter(later.filter(|rival| tx[*rival].is_users_word()));
    later.sort_by_key(|rival| tx[*rival].said());
    later.into_iter()
}

/// Adds a section of as many of these records as fit, best first, and gives those back.
fn add_others(
    search: &Search,
    frame: Frame,
    mut records: Vec<Record>,
    room: usize,
    block: &mut Block,
) -> Vec<Record> {
    let mut section = Section::new(frame, &search.zone, None);
    records.retain(|record| section.add(record, 0, None, room));
    block.tokens += section.tokens();
    section.write(&mut block.prompt);
    records
}

/// The sentences that the block holds so far, so that nothing is told twice for no gain.
#[derive(Default)]
struct Shown(HashSet<String>);

impl Shown {
    /// Adds those of the user's records that fit and say something new. What does not fit is left.
    fn fill(
        &mut self,
        tx: &mut Tx,
        section: &mut Section,
        waiting: &mut Vec<Found>,
        room: usize,
    ) -> Result<Vec<Record>> {
        let mut added = Vec::new();
        for found in std::mem::take(waiting) {
            let (text, entry) = (&found.text.text, &tx[found.record]);
            if text.lines().all(|sentence| self.0.contains(sentence)) {
                continue;
            }
            let is_stale = entry.lane() == Lane::History && has_changed(tx, found.record);
            let (order, remark) = (entry.said().1, is_stale.then_some("since changed"));
            let record = match section.may_hold(text, room) {
                true => served(tx, std::slice::from_ref(&found))?.pop(),
                false => None,
            };
            match record.filter(|record| section.add(record, order, remark, room)) {
                Some(record) => {
                    self.0.extend(text.lines().map(str::to_owned));
                    added.push(record);
                }
                None => waiting.push(found),
            }
        }
        Ok(added)
    }
}

/// Whether a turn said something that the user has replaced or taken back since.
fn has_changed(tx: &Tx, turn: RecordAt) -> bool {
    let mut said = tx[turn].turns.iter().flat_map(|source| &tx[*source].captures);
    said.any(|record| tx[*record].state().status == Status::Superseded)
}

/// What the session's last typed turns said, which the model has before it already.
fn recent_records(tx: &Tx, reader: &Reader, turns: usize) -> Vec<RecordAt> {
    let sources = reader.session.iter().flat_map(|session| tx[*session].sources.iter().rev());
    let typed =
        sources.map(|source| &tx[*source]).filter(|it| it.observed.channel == Channel::Typed);
    typed.take(turns).flat_map(|turn| &turn.captures).copied().collect()
}
