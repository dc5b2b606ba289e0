//! The parts of a sentence that it takes back: "not X any more", "instead of X", "used to X".

use std::ops::Range;

use super::words::Parsed;
use crate::phrases::phrases;

phrases! {
    ENDED = "
        <am|is|are|get|got|getting|be used to
        no longer need_to|have_to?
        stopped|stop|quit|gave_up|given_up|outgrown|outgrew|grew_out_of|grown_out_of|sold|got_rid_of|recovered_from|cured_of|broke_up_with|divorced|retired_from
        gone|went off
        am so? over
        lost interest|my_taste in|for
        grown|got|am tired|sick|bored of|with
        ya_no|não_mais|non_più|больше_не|不再|tidak_lagi|nicht_mehr|더_이상";
    DONE = "left|dropped|finished|completed|cancelled|canceled|missed|done_with|called_off|not_make_it_to|not_be_able_to|not_going_to";
    SWITCHED = "
        instead of
        switched|switch|switching|moved|changed|migrated|upgraded|went ~4 away? from
        replaced|replace|swapped|ditched
        , not !really|yet|only|that|sure|much|too|even|just|to|because";
    RANKED = "rather_than|over";
    NOT = "not|never|no|ne|n|nicht|kein|keine|non|não";
    /// With a denial in their clause, these say that it was once true.
    SINCE = "anymore|any_more|any_longer|after_all|these_days|nowadays|now|lately|plus|mehr|più|mais";
    /// Marks of the past, other than "-ed".
    PAST = "already|done|just|finally|went|bought|paid|sent|wrote|did|made";
    /// What follows these has not happened.
    UNSURE = "if|unless|whether|once|might|maybe|perhaps|wish|hope|will|would|thinking|considering|almost|nearly";
    TASK = "need_to|needs_to|have_to|has_to|got_to|must|should|plan_to|planning_to|going_to|meaning_to";
}

/// How a sentence takes something back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cue {
    /// A state is over.
    Ended,
    /// Something is done or called off, which need not end anything that lasts.
    Done,
    /// One thing has given way to another.
    Switched,
    /// One thing is only liked less than another.
    Ranked,
}

pub(super) struct Withdrawn {
    pub cue: Cue,
    /// Where the cue stands.
    pub at: usize,
    pub span: Range<usize>,
}

pub(super) fn withdrawn(sentence: &Parsed) -> Vec<Withdrawn> {
    let (tokens, mut found) = (&sentence.tokens, Vec::<Withdrawn>::new());
    let cues = [
        (&ENDED, Cue::Ended),
        (&DONE, Cue::Done),
        (&SWITCHED, Cue::Switched),
        (&RANKED, Cue::Ranked),
    ];
    for at in 0..sentence.asked_from() {
        let clause = sentence.clause(at);
        let cued = cues.iter().find_map(|(phrases, cue)| Some((phrases.at(tokens, at)?, *cue)));
        let prefers =
            || (clause.start..at.saturating_sub(1)).any(|at| sentence.word(at) == "prefer");
        let ranked = (sentence.word(at) == "to" && prefers()).then_some((at + 1, Cue::Ranked));
        let denied = || {
            let since = NOT.starts(&tokens[at..]) && SINCE.within(&tokens[clause.clone()]);
            since.then_some((at + 1, Cue::Ended))
        };
        // "Over 50" is an amount.
        let cued = cued.filter(|(start, cue)| {
            *cue != Cue::Ranked || sentence.words.get(*start).is_some_and(|word| !word.number)
        });
        let Some((start, cue)) = cued.or(ranked).or_else(denied) else { continue };
        // "I haven't quit" and "I should quit" take nothing back.
        let lead = &tokens[clause.start..at];
        let wished = TASK.within(lead) || (at > 0 && sentence.word(at - 1) == "to");
        let unreal = cue != Cue::Switched && cue != Cue::Ranked && (wished || NOT.within(lead));
        let unreal = unreal || cue != Cue::Ranked && UNSURE.within(lead);
        if unreal || start >= clause.end || found.last().is_some_and(|last| last.span.contains(&at))
        {
            continue;
        }
        let yields = |at: &usize| match sentence.word(*at) {
            "to" | "with" | "for" => cue == Cue::Switched,
            word => matches!(word, "and" | "now" | "when" | "after") && *at > start,
        };
        let end = (start..clause.end).find(yields).unwrap_or(clause.end);
        found.push(Withdrawn { cue, at, span: start..end });
    }
    found
}

/// What a sentence says is still to be done.
pub(super) fn task(sentence: &Parsed) -> Option<Range<usize>> {
    let modal = TASK.matches(&sentence.tokens).next()?;
    let clause = sentence.clause(modal.start);
    (!sentence.is_negative(clause.start..modal.start))
        .then_some(modal.end..clause.end.max(modal.end))
}

/// Whether a sentence says that its speaker has done something.
pub(super) fn reports_done(sentence: &Parsed) -> bool {
    sentence.all().any(|at| {
        let (clause, own) = (|| sentence.clause(at), |at| matches!(sentence.word(at), "i" | "we"));
        (sentence.word(at).ends_with("ed") || PAST.starts(&sentence.tokens[at..]))
            && (at.saturating_sub(3)..at).any(own)
            && !sentence.is_negative(clause())
            && !TASK.within(&sentence.tokens[clause()])
    })
}
