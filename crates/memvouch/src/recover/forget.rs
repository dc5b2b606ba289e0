//! Forgetting: choosing the records that go with those named.

use std::collections::{BTreeMap, BTreeSet};

use memvouch_core::{
    Class, Lane, RecordId, Status,
    event::{Cause, Change},
    ledger::{Ledger, Node, Reach, RecordAt, lineage::descendants},
};
use memvouch_journal::{Log, Rows, Run, salvage::salvage};
use memvouch_store::BodyQuery;
use memvouch_text::{canonical, words};

use super::{
    copies::{Withdrawn, all_copies, tell_spaces},
    erase::{TEXTS_SEARCHED_MAX, clear, erase_echoes, erase_record},
    receipt::receipt,
    removals::is_removal,
    report::{Report, Touched, finish, report, seen_by, touched},
    resemble::{Resemblance, Subject},
    target::{Spread, common_reached, follow},
};
use crate::{
    engine::{Cascade, Engine},
    error::{Error, Result},
    read::turns::{TurnFilter, turns_to_forget},
    records::{alike::Likeness, rivals::tombstone, tx::Tx},
};

/// Which unconfirmed descendants a forget takes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Forgetting {
    /// Summaries, and those that resemble what is forgotten or may do.
    Resembling,
    Thorough,
}

pub(crate) fn forget(
    engine: &Engine,
    log: &Log,
    role: Option<&str>,
    ids: &[RecordId],
    how: Forgetting,
    run: Run,
) -> Result<Report> {
    if ids.is_empty() {
        return Err(Error::Invalid("name at least one record to forget".into()));
    }
    with_receipt(engine, log, run, |cascade| {
        let tx = cascade.tx(log)?;
        tx.load_all()?;
        let named: Vec<RecordAt> =
            ids.iter().map(|id| tx.find(*id, role)).collect::<Result<_>>()?;
        let mut named = versions(tx, &named, role)?;
        let turns = turns_of(tx, &named, role)?;
        named.extend(said_only_in(tx, &named));
        let kept = forget_across(cascade, log, &Forget { named, turns, how })?;
        Ok(Report { kept, ..report(cascade) })
    })
}

/// Erases the past turns that pass a filter, and `with_memories` those that no other turn said.
pub(crate) fn forget_turns(
    engine: &Engine,
    log: &Log,
    role: Option<&str>,
    filter: &TurnFilter,
    with_memories: bool,
    run: Run,
) -> Result<Report> {
    with_receipt(engine, log, run, |cascade| {
        let tx = cascade.tx(log)?;
        tx.load_all()?;
        let mut named = BTreeSet::from_iter(turns_to_forget(tx, role, filter)?);
        if with_memories {
            named.extend(said_only_in(tx, &named));
        }
        let forget = Forget { named, turns: BTreeSet::new(), how: Forgetting::Resembling };
        let kept = forget_across(cascade, log, &forget)?;
        Ok(Report { kept, ..report(cascade) })
    })
}

/// What the past turns among these records said, unless it was also said where nothing is forgotten.
fn said_only_in(ledger: &Ledger, named: &BTreeSet<RecordAt>) -> Vec<RecordAt> {
    let is_turn = |record: &&RecordAt| ledger[**record].lane() == Lane::History;
    let goes =
        |turn: &RecordAt| named.contains(turn) || ledger[*turn].last().cause == Cause::Forgotten;
    let sources = named.iter().filter(is_turn).flat_map(|turn| &ledger[*turn].turns);
    let said = sources.flat_map(|source| &ledger[*source].captures).filter(|record| {
        let mut sources = ledger[**record].turns.iter();
        sources.all(|source| ledger[*source].captures.iter().filter(is_turn).any(goes))
    });
    said.copied().collect()
}

pub(crate) fn forget_all(
    engine: &Engine,
    log: &Log,
    role: Option<&str>,
    run: Run,
) -> Result<Report> {
    let (Some(user), None) = (log.user(), role) else {
        return Err(Error::Invalid("only a whole user can be forgotten, in every role".into()));
    };
    with_receipt(engine, log, run, |cascade| {
        let copies = all_copies(cascade, user)?;
        let elsewhere = withdraw(cascade, copies, Forgetting::Resembling)?;
        let Some(tx) = cascade.sound_tx(log)? else { return discard(cascade, log) };
        if tx.seq() == 0 {
            return Err(Error::missing("user", format!("{user:?}")));
        }
        let (named, now) = (tx.records.places().collect(), tx.now);
        let all = Forget { named, turns: BTreeSet::new(), how: Forgetting::Thorough };
        let mut kept = forget_across(cascade, log, &all)?;
        kept.extend(elsewhere.into_iter().filter(|it| it.user.as_deref() != Some(user)));
        clear(cascade.tx(log)?, now)?;
        Ok(Report { kept, ..report(cascade) })
    })
}

/// Forgets records again in a restored log. Descendants go with them only if they are `unjudged`.
pub(crate) fn forget_again(
    tx: &mut Tx,
    named: BTreeSet<RecordAt>,
    unjudged: impl Fn(RecordId) -> bool,
) -> Result<()> {
    let mut turns = turns_of(tx, &named, None)?;
    turns.retain(|turn| unjudged(tx[*turn].id()));
    let forget = Forget { named, turns, how: Forgetting::Thorough };
    let mut reach = descendants(tx, forget.starts(tx));
    reach.records.retain(|at, _| forget.takes(*at) || unjudged(tx[*at].id()));
    // The later log's own tombstones are carried over, with their times.
    let subject = Subject::of(tx, &forget.named)?;
    forget.erase(tx, &subject, &reach, |_, _| Ok(())).map(drop)
}

/// Forgets these records and the descendants that resemble them, and no other of the user's own.
pub(super) fn forget_exactly(tx: &mut Tx, named: BTreeSet<RecordAt>) -> Result<()> {
    tx.load_all()?;
    let forget = Forget { named, turns: BTreeSet::new(), how: Forgetting::Resembling };
    let (reach, subject) = (descendants(tx, forget.starts(tx)), Subject::of(tx, &forget.named)?);
    forget.erase(tx, &subject, &reach, bury).map(drop)
}

fn with_receipt(
    engine: &Engine,
    log: &Log,
    run: Run,
    erase: impl Fn(&mut Cascade<'_>) -> Result<Report>,
) -> Result<Report> {
    let report = engine.cascade_once(log.tenant(), run, |cascade| {
        let report = erase(cascade).map(|report| seen_by(cascade, log.user(), report))?;
        let (report, tx) = (report.held_to_preview(engine)?, cascade.tx(log)?);
        let records = report.changes.iter().map(|touched| touched.memory).collect();
        let receipt = report.applied.then(|| receipt(tx, records, report.bodies_erased));
        Ok(Report { receipt: receipt.transpose()?, ..report })
    })?;
    finish(engine, log.tenant(), report)
}

/// Deletes every row of a damaged log, and keeps only word of what was removed.
fn discard(cascade: &mut Cascade<'_>, log: &Log) -> Result<Report> {
    let vault = &cascade.logs.vault;
    let salvaged = salvage(vault, log, &Rows::default())?;
    let bodies_erased = vault.store.bodies(&log.id(), &BodyQuery::default())?.len();
    let tx = cascade.rewrite(log, Rows::default(), salvaged.epoch)?;
    let changes = salvaged.changes.into_iter().map(|(logged, _)| logged.change);
    let cleared = Change::Cleared(tx.now);
    changes.filter(is_removal).chain([cleared]).try_for_each(|change| tx.append(change))?;
    Ok(Report { bodies_erased, ..report(cascade) })
}

/// The records, every other of the same wording, and the earlier versions of both.
fn versions(tx: &mut Tx, named: &[RecordAt], role: Option<&str>) -> Result<BTreeSet<RecordAt>> {
    let roles = role.map_or_else(|| tx.roles(), |role| BTreeSet::from([role.to_owned()]));
    let (mut found, mut work) = (BTreeSet::new(), named.to_vec());
    for &record in named {
        // The same words in another chat are another turn.
        let Some(text) = tx.text(record)?.filter(|_| tx[record].lane() != Lane::History) else {
            continue;
        };
        for role in &roles {
            let mut same = tx.alike(role, &Likeness::Wording(&canonical(&text.text)))?;
            // Clearing out the agent's copy must not take the user's own with it.
            same.retain(|same| tx[record].has_human_vouch() || !tx[*same].has_human_vouch());
            work.extend(same);
        }
    }
    while let Some(record) = work.pop() {
        if found.insert(record) {
            work.extend(&tx[record].replaced);
        }
    }
    Ok(found)
}

/// The history of the turns that said these records, and of any other that holds their words.
fn turns_of(
    tx: &mut Tx,
    named: &BTreeSet<RecordAt>,
    role: Option<&str>,
) -> Result<BTreeSet<RecordAt>> {
    let said = named.iter().flat_map(|record| &tx[*record].turns);
    let mut turns = BTreeSet::from_iter(said.flat_map(|turn| &tx[*turn].captures).copied());
    turns.retain(|record| tx[*record].lane() == Lane::History);

    let mut own = Vec::from_iter(named.iter().copied());
    own.retain(|record| tx[*record].has_human_vouch() && tx[*record].lane() != Lane::History);
    let mut wordings = Vec::new();
    for record in own.into_iter().take(TEXTS_SEARCHED_MAX) {
        wordings.extend(tx.text(record)?.map(|t| phrase(&t.text)).filter(|p| p.len() > 1));
    }
    for record in tx.records.places().filter(|_| !wordings.is_empty()) {
        if tx[record].lane() == Lane::History && tx.is_in_role(record, role) {
            let text = tx.text(record)?.map(|text| phrase(&text.text)).unwrap_or_default();
            turns.extend(wordings.iter().any(|w| text.contains(w)).then_some(record));
        }
    }
    Ok(&turns - named)
}

/// A text's words with a space on each side, so that one can be found whole in another.
fn phrase(text: &str) -> String {
    let mut phrase = " ".to_owned();
    words(text, |word| phrase.extend([word, " "]));
    phrase
}

/// What a forget starts from in one log.
struct Forget {
    named: BTreeSet<RecordAt>,
    /// The history that goes with them.
    turns: BTreeSet<RecordAt>,
    how: Forgetting,
}

/// Erases the records and their descendants in any log. Returns the descendants that stay.
fn forget_across(cascade: &mut Cascade<'_>, log: &Log, forget: &Forget) -> Result<Vec<Touched>> {
    let (starts, mut kept) = (forget.starts(cascade.tx(log)?), Vec::new());
    let spread = if log.user().is_none() {
        let mut spread = follow(cascade, BTreeMap::from([(log.clone(), starts)]))?;
        // No member acting alone takes away a memory, even one that only a tool vouches for.
        for (reader, (_, reach)) in spread.iter_mut().filter(|_| log.space().is_some()) {
            let tx = cascade.tx(reader)?;
            reach.records.retain(|record, _| tx[*record].lane() != Lane::Memories);
        }
        spread
    } else {
        // A tenant-wide copy is a reviewer's decision, and not one user's to undo.
        let reach = descendants(cascade.tx(log)?, starts.iter().copied());
        let spread = Spread::from([(log.clone(), (starts, reach))]);
        for (copy, _) in common_reached(cascade, &spread, &log.above())? {
            kept.extend(staying(cascade.home_tx()?, copy));
        }
        spread
    };
    let subject = Subject::of(cascade.tx(log)?, &forget.named)?;
    let (named, turns) = Default::default();
    let elsewhere = Forget { named, turns, how: forget.how };
    for (reached, (_, reach)) in &spread {
        let forget = if reached == log { forget } else { &elsewhere };
        // What one member withdraws must not bar another's own words.
        let bury = if log.space().is_some() { |_: &mut Tx, _: &str| Ok(()) } else { bury };
        kept.extend(forget.erase(cascade.tx(reached)?, &subject, reach, bury)?);
    }
    kept.extend(settle_copies(cascade, log, forget.how)?);
    Ok(kept)
}

/// Has the copies of a user's records follow their originals. Returns the descendants that stay.
pub(super) fn settle_copies(
    cascade: &mut Cascade<'_>,
    log: &Log,
    how: Forgetting,
) -> Result<Vec<Touched>> {
    tell_spaces(cascade, log).and_then(|copies| withdraw(cascade, copies, how))
}

/// Erases records of spaces, and what came of them in their readers' logs.
pub(super) fn withdraw(
    cascade: &mut Cascade<'_>,
    copies: Withdrawn,
    how: Forgetting,
) -> Result<Vec<Touched>> {
    let mut kept = Vec::new();
    for (space, named) in copies {
        kept.extend(forget_across(
            cascade,
            &space,
            &Forget { named, turns: BTreeSet::new(), how },
        )?);
    }
    Ok(kept)
}

fn bury(tx: &mut Tx, text: &str) -> Result<()> {
    tx.append(Change::Tombstone(tombstone(tx, text), tx.now))
}

fn staying(tx: &Tx, record: RecordAt) -> Option<Touched> {
    let status = tx[record].status(tx.now);
    (status != Status::Erased).then(|| touched(tx, record, status))
}

impl Forget {
    fn takes(&self, record: RecordAt) -> bool {
        self.named.contains(&record) || self.turns.contains(&record)
    }

    fn starts(&self, ledger: &Ledger) -> Vec<Node> {
        let records = || self.named.iter().chain(&self.turns);
        let turns = records().flat_map(|record| &ledger[*record].turns);
        turns.map(|turn| Node::Turn(*turn)).chain(records().map(|r| Node::Record(*r))).collect()
    }

    /// Erases what goes among the records reached, and returns the rest.
    fn erase(
        &self,
        tx: &mut Tx,
        subject: &Subject,
        reach: &Reach,
        bury: fn(&mut Tx, &str) -> Result<()>,
    ) -> Result<Vec<Touched>> {
        let mut candidates = Vec::from_iter(reach.records.keys().copied());
        candidates.retain(|at| !self.takes(*at) && !tx[*at].has_human_vouch());
        let judged = subject.compare(tx, &candidates)?;
        let (mut gone, mut kept, mut wordings) = (Vec::new(), Vec::new(), Vec::new());
        // All texts are read before any goes, so that the shelves are brought up to date once.
        for &record in reach.records.keys() {
            let (class, text) = (tx[record].written.class, tx.text(record)?);
            let goes_anyway = self.how == Forgetting::Thorough || class == Class::Summary;
            match judged.get(&record) {
                None if self.takes(record) => {
                    wordings.extend(text.iter().map(|text| canonical(&text.text)));
                    gone.push((record, text));
                }
                // A tool's fact that merely came after may be stated by the tool again.
                Some(Resemblance::Alike) if class != Class::VerifiedFact => {
                    gone.push((record, text))
                }
                Some(judged) if goes_anyway || *judged != Resemblance::Unlike => {
                    gone.push((record, None));
                }
                _ => kept.extend(staying(tx, record)),
            }
        }
        for (record, buried) in gone {
            buried.map_or(Ok(()), |text| bury(tx, &text.text))?;
            erase_record(tx, record, Cause::Forgotten)?;
        }
        erase_echoes(tx, reach, &wordings).map(|()| kept)
    }
}
