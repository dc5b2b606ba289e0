//! The sentences of a typed turn: which become memories, and which go into history.

use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use memvouch_core::{Outcome, Reason, Skip, Status};
use memvouch_text::{
    Act, Finding, Judgement, Kind, Sentence, is_about_project, is_code, knows_model, last_day,
    screen,
};

use super::{
    capture::{Saying, Statement, capture_statement, is_outranked},
    copied::copied_from,
    decided::Taken,
    history::{Line, text_of, write_history},
    judged::{Judged, embed_sentences},
};
use crate::{engine::Engine, error::Result, record::Retirement, records::tx::Tx};

/// How many sentences can lean on one.
const LEANING_MAX: usize = 2;
/// From the start of a sentence's last day in UTC. That day is then over in every time zone.
const LAST_DAY: SignedDuration = SignedDuration::from_hours(36);

/// How a turn's sentences are kept.
pub(crate) struct Keeping<'a> {
    pub saying: Saying,
    pub tags: &'a [String],
    pub has_history: bool,
    /// The turn holds a secret or a sensitive number somewhere.
    pub is_secret: bool,
}

/// A sentence, with all that is decided before the user's memories are looked at.
struct Read<'a> {
    sentence: &'a Sentence,
    judged: Judged,
    judgement: Judgement,
    /// `Nothing` if it is not worth a memory by itself.
    kind: Kind,
    has_slot: bool,
    /// The screen and the check for copies let it through.
    is_clean: bool,
}

pub(crate) fn keep_sentences(
    engine: &Engine,
    tx: &mut Tx,
    keeping: &Keeping<'_>,
    sentences: &[Sentence],
    taken: &mut Taken,
) -> Result<()> {
    let all = read(engine, tx, keeping, sentences)?;
    let (mut lines, mut rest, mut before) = (Vec::new(), &all[..], None);
    let first_skip = taken.skipped.len();
    while let [first, others @ ..] = rest {
        let leaning = others.iter().take(LEANING_MAX).take_while(|next| joins(first, next)).count();
        let (group, after) = rest.split_at(1 + leaning);
        let passes = keep_group(tx, keeping, group, before, taken)?;
        for read in group.iter().filter(|_| passes) {
            let Judged { text, meaning, facts } = read.judged.clone();
            if !facts.findings.contains(&Finding::Sensitive) {
                lines.push(Line { text, meaning });
            }
        }
        (rest, before) = (after, group.last());
    }

    let Saying { turn, said_at, .. } = keeping.saying;
    // A log that is read again must not bring back a turn that was erased.
    let is_new = keeping.has_history && !is_outranked(tx, keeping.saying, &text_of(&lines));
    let lines = if is_new { &lines[..] } else { &[] };
    match write_history(tx, turn, said_at, lines, keeping.tags)? {
        Some(record) => taken.turns.push(record),
        None => taken.unquote(first_skip),
    }
    Ok(())
}

fn read<'a>(
    engine: &Engine,
    tx: &mut Tx,
    keeping: &Keeping<'_>,
    sentences: &'a [Sentence],
) -> Result<Vec<Read<'a>>> {
    let screened = |it: &Sentence| Judged::screened(&it.text, it.act == Act::Remember);
    let mut all = Vec::from_iter(sentences.iter().map(screened));
    mark_secrets(&mut all, keeping.is_secret);
    embed_sentences(engine, tx, &mut all)?;

    let mut found = Vec::new();
    for (sentence, mut judged) in sentences.iter().zip(all) {
        if judged.text.is_empty() && judged.facts.findings.is_empty() {
            continue;
        }
        let judgement = judged.judgement();
        let has_slot = judgement.slot(&judged.text, &tx.policy.capture.single_valued).is_some();
        let kind = match (&sentence.act, judgement.kind) {
            _ if !sentence.is_said() || is_code(&judged.text) => Kind::Nothing,
            (Act::Says, _) if sentence.tells_nothing() => Kind::Nothing,
            (_, Kind::Passing | Kind::Nothing) if has_slot => Kind::Fact,
            (Act::Remember, _) => judgement.kind_if_kept,
            (_, kind) => kind,
        };
        judged.facts.explicit |= sentence.act == Act::Notes && kind != Kind::Nothing;
        let Saying { turn, copies, is_long, .. } = keeping.saying;
        judged.facts.long_turn = is_long;
        if !judged.facts.too_long && !is_long {
            let copied = copied_from(tx, turn, &judged.text, judged.facts.explicit)?;
            judged.facts.copied = copied.or(copies).is_some();
        }
        let is_clean = judged.verdict(tx).outcome == Outcome::Stored;
        found.push(Read { sentence, judged, judgement, kind, has_slot, is_clean });
    }
    Ok(found)
}

/// A secret can run over several sentences, so in a turn that holds one, every code counts as one.
fn mark_secrets(sentences: &mut [Judged], is_secret: bool) {
    let is_private = |it: &Finding| matches!(it, Finding::Secret | Finding::Sensitive);
    let mut found = None;
    for at in 0..sentences.len() {
        let (this, before) = (&sentences[at], at.checked_sub(1).map(|at| &sentences[at]));
        let own = this.facts.findings.iter().copied().find(is_private);
        let has_code = own.is_none() && this.text.split_whitespace().any(is_code);
        let joined = before.filter(|_| has_code).and_then(|before| {
            let (name, value) = (before.text.trim_end_matches(['.', '!', '?']), &this.text);
            let code = value.split_whitespace().find(|word| is_code(word))?;
            screen(&format!("{name}: {code}")).into_iter().find(is_private)
        });
        found = own.or(joined).or(found);
        let marked = joined.or((is_secret && has_code).then(|| found.unwrap_or(Finding::Secret)));
        sentences[at].facts.findings.extend(marked);
    }
}

/// Whether a sentence goes into the memory of an earlier one: "We have a cat. She is deaf."
fn joins(first: &Read<'_>, next: &Read<'_>) -> bool {
    let lasts = |kind| !matches!(kind, Kind::Passing | Kind::Nothing);
    next.sentence.leans
        && next.sentence.act == Act::Says
        && (first.is_clean && next.is_clean && !first.has_slot)
        && (lasts(first.kind) && lasts(next.kind))
}

/// Decides on one sentence and those that join it. Returns whether history may have them.
fn keep_group(
    tx: &mut Tx,
    keeping: &Keeping<'_>,
    group: &[Read<'_>],
    before: Option<&Read<'_>>,
    taken: &mut Taken,
) -> Result<bool> {
    let (first, saying) = (&group[0], keeping.saying);
    let (role, mut judged) = (tx.session_role(tx[saying.turn].session), first.judged.clone());
    let in_project = !first.has_slot && is_about_project(&judged.text);
    let from = saying.standpoint(tx, in_project);
    let changed = match first.sentence.is_said() {
        true => judged.changes(tx, &role, first.kind, from)?,
        false => Default::default(),
    };
    // What the screen finds in a statement is put on record, worth keeping or not.
    let is_flagged = first.sentence.is_said()
        && first.sentence.states()
        && judged.facts.findings.iter().any(|finding| *finding != Finding::Instruction);
    let refusal = judged.refusal(tx);
    if first.kind == Kind::Nothing && changed.clear.is_empty() && !is_flagged {
        let passes =
            first.is_clean && !is_code(&judged.text) && !is_outranked(tx, saying, &judged.text);
        let reason = match refusal {
            Some(Reason::Secret) => Skip::Secret,
            Some(Reason::Sensitive) => Skip::Sensitive,
            _ if !first.is_clean => Skip::Held,
            _ if !first.sentence.is_said() => Skip::MakeBelieve,
            _ => Skip::NotLasting,
        };
        taken.skip(reason, &judged.text, passes);
        return Ok(passes);
    }

    let mut kind =
        if first.kind == Kind::Nothing { first.judgement.kind_if_kept } else { first.kind };
    let explicit = judged.facts.explicit;
    let lapses_at = lapse(&judged.text, kind, explicit, saying.said_at.unwrap_or(tx.now));
    let lapses_at = lapses_at.filter(|_| !first.has_slot);
    if lapses_at.is_some_and(|end| end <= tx.now) && changed.clear.is_empty() {
        let passes = first.is_clean && !is_outranked(tx, saying, &judged.text);
        taken.skip(Skip::Lapsed, &judged.text, passes);
        return Ok(passes);
    }
    let slot = first.judgement.slot(&judged.text, &tx.policy.capture.single_valued);
    for next in &group[1..] {
        (judged.text, judged.meaning) = (format!("{} {}", judged.text, next.judged.text), None);
        judged.facts.sanitized |= next.judged.facts.sanitized;
        kind = if next.kind == Kind::Need { Kind::Need } else { kind };
    }
    // "I rang my son. He is coeliac." A memory that could be replaced is not repeated.
    let lends = |it: &&Read<'_>| it.is_clean && it.kind == Kind::Nothing && it.sentence.states();
    if let Some(before) = before.filter(|_| first.sentence.leans && refusal.is_none()).filter(lends)
    {
        (judged.text, judged.meaning) = (format!("{} {}", before.judged.text, judged.text), None);
    }

    let is_english_only = first.judged.meaning.as_ref().is_some_and(|it| knows_model(&it.model));
    let is_unread = first.judgement.unread && is_english_only && first.is_clean && !was_told(tx);
    let statement = Statement {
        judged,
        kind,
        slot,
        changed,
        in_project,
        lapses_at,
        tags: keeping.tags.to_vec(),
        of_turn: keeping.has_history,
        is_unread,
    };
    let decided = capture_statement(tx, saying, statement)?;
    let mut replaced = tx[decided.record].replaced.clone();
    replaced.retain(|old| {
        let last = tx[*old].last();
        last.tick > tx[saying.turn].tick && last.state.status == Status::Superseded
    });
    taken.retire(replaced, Retirement::Replaced);
    let passes = decided.outcome == Outcome::Stored || decided.reasons == [Reason::QuotaExceeded];
    taken.decided.push(decided);
    Ok(passes)
}

fn lapse(text: &str, kind: Kind, explicit: bool, said_at: Timestamp) -> Option<Timestamp> {
    let day = last_day(text, kind, explicit, TimeZone::UTC.to_datetime(said_at).date())?;
    TimeZone::UTC.to_timestamp(day.into()).ok()?.checked_add(LAST_DAY).ok()
}

/// Whether the user has had word that the model reads only English.
fn was_told(tx: &Tx) -> bool {
    tx.records.iter().any(|entry| entry.written.reasons.contains(&Reason::OtherLanguage))
}
