//! Taking in one input. Of a typed turn: its sources, its requests, and then its sentences.

use jiff::SignedDuration;
use memvouch_core::{
    Channel, Skip,
    event::Aside,
    ledger::{
        SessionAt,
        lineage::{NOW, seen_sources},
    },
    policy::CaptureMode,
};
use memvouch_text::{Act, Finding, Forget, Sentence, read_turn, screen};

use super::{
    answer::{hold_question, note_answer, take_question},
    asking::Request,
    capture::Saying,
    choices::{capture_mode, is_shut},
    decided::Taken,
    observe::{Input, Turn, add_source, add_turn},
    sentences::{Keeping, keep_sentences},
    unkept::mark_unkept,
};
use crate::{
    engine::Engine,
    error::Result,
    records::{content::checked_tags, tx::Tx},
    scope::check_id,
};

/// A game of role-play that nobody ends is over after this many turns, or this long.
const GAME_TURNS_MAX: usize = 40;
const GAME_LASTS: SignedDuration = SignedDuration::from_hours(6);

/// Takes in one input, and captures from a typed turn.
pub(crate) fn observe(
    engine: &Engine,
    tx: &mut Tx,
    session: SessionAt,
    input: &Input,
    turn: Turn,
    taken: &mut Taken,
) -> Result<()> {
    input.id.iter().try_for_each(|id| check_id("a source's id", id))?;
    let (tags, is_shut) = (checked_tags(&input.tags)?, is_shut(tx, session));
    let has_history = !is_shut && tx.policy.history_days() > 0;
    if input.channel != Channel::Typed {
        let source = add_source(tx, session, input, &input.text)?;
        taken.sources.push(source);
        if input.channel == Channel::Assistant && has_history && !tx[session].hushed {
            hold_question(tx, source, &input.text)?;
        }
        return Ok(());
    }

    let (is_now, is_known) = (turn == Turn::Now, turn == Turn::Known);
    let mode = capture_mode(tx, session, &input.text, input.said_at, is_now, is_known)?;
    let has_history = has_history && mode == CaptureMode::All;
    let read = read_turn(&input.text);
    let in_game = read.plays.is_none() && is_playing(tx, session);
    // The pasted part goes first: what the user types beside it may be copied from it.
    if !read.pasted.is_empty() {
        let pasted = Input::new(Channel::Pasted, read.pasted.join("\n"));
        let pasted = Input { id: input.id.clone(), ..pasted };
        let words = if read.off_record.is_some() { "" } else { &pasted.text };
        taken.sources.push(add_source(tx, session, &pasted, words)?);
    }
    // Even a keyed digest of a card number is more than should be kept.
    let found = screen(&read.own);
    let is_secret = [Finding::Secret, Finding::Sensitive].iter().any(|it| found.contains(it));
    let asks_to_forget = |sentence: &Sentence| matches!(&sentence.act, Act::Forget(forget) if !matches!(forget, Forget::Perhaps(_)));
    let is_unkept = read.off_record.is_some() || read.sentences.iter().any(asks_to_forget);
    let own = if is_secret || is_unkept { "" } else { &read.own };
    let unknown =
        input.unproven.then(|| add_source(tx, session, &Input::new(Channel::Unknown, ""), own));
    let copies = unknown.transpose()?;
    let game = read.plays.map(|plays| if plays { Aside::Plays } else { Aside::StopsPlaying });
    let aside = read.off_record.map(|_| Aside::OffRecord).or(game);
    let source = add_turn(tx, session, input, own, aside)?;
    taken.sources.extend(copies.into_iter().chain([source]));
    let question = take_question(tx, source)?;

    let said_at = input.said_at.filter(|at| *at < tx.now);
    let is_long = read.too_long;
    let saying = Saying { turn: source, said_at, is_now, is_long, edits: None, copies };
    let request = |text| Request { saying, text, is_unkept: read.off_record.is_some() };
    if is_shut {
        if !is_known {
            taken.skip(Skip::CaptureOff, &input.text, false);
        }
        return Ok(());
    }
    if is_known {
        let unkept = read.off_record.map(|_| mark_unkept(tx, source, &read.own));
        return unkept.unwrap_or(Ok(()));
    }
    // A request to forget is obeyed even where nothing is captured.
    let mut said = Vec::new();
    for sentence in &read.sentences {
        match &sentence.act {
            Act::Forget(forget) if request(&sentence.text).forget(engine, tx, forget, taken)? => {}
            Act::Forget(_) => said.push(Sentence { act: Act::Says, ..sentence.clone() }),
            Act::TakesBack if !in_game => {
                request(&sentence.text).take_back(tx, taken)?;
                taken.skip(Skip::MakeBelieve, &sentence.text, false);
            }
            _ => said.push(sentence.clone()),
        }
    }
    if let Some(covers) = read.off_record {
        taken.skip(Skip::OffTheRecord, &input.text, false);
        return request(&read.own).keep_off(tx, covers, taken);
    }
    if is_long {
        taken.skip(Skip::LongTurn, "", false);
    } else {
        read.pasted.iter().for_each(|it| taken.skip(Skip::Pasted, it, false));
    }
    // Without the turn that began the game, these would read as true in history.
    for sentence in said.extract_if(.., |sentence| match mode {
        CaptureMode::All => in_game,
        CaptureMode::Explicit => in_game || !matches!(sentence.act, Act::Remember | Act::Notes),
        CaptureMode::Off => true,
    }) {
        taken.skip(
            if in_game { Skip::MakeBelieve } else { Skip::CaptureOff },
            &sentence.text,
            false,
        );
    }

    let turns = taken.turns.len();
    let keeping = Keeping { saying, tags: &tags, has_history, is_secret };
    keep_sentences(engine, tx, &keeping, &said, taken)?;
    let answer = read.short_answer().filter(|_| taken.turns.len() > turns);
    match question.as_deref().zip(answer) {
        Some(pair) => note_answer(engine, tx, source, pair, taken),
        None => Ok(()),
    }
}

fn is_playing(tx: &Tx, session: SessionAt) -> bool {
    let seen = seen_sources(tx, session, NOW).map(|source| &tx[source]);
    let typed = seen.filter(|source| source.observed.channel == Channel::Typed);
    let recent = typed.take(GAME_TURNS_MAX).filter(|it| tx.now.duration_since(it.at) <= GAME_LASTS);
    let mut asides = recent.filter_map(|turn| turn.observed.aside);
    asides.find(|aside| *aside != Aside::OffRecord) == Some(Aside::Plays)
}
