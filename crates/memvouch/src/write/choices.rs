//! When memory is off: a pause, the user's capture mode, temporary chats and anonymous visitors.

use jiff::Timestamp;
use memvouch_core::{
    Digest,
    event::{Change, Choices},
    ledger::SessionAt,
    policy::CaptureMode,
};
use memvouch_journal::Log;

use crate::{
    error::{Error, Result},
    records::tx::Tx,
    scope::ANONYMOUS,
};

/// What the user has chosen last.
pub(crate) fn choices(tx: &Tx) -> Choices {
    tx.choices.last().map(|(_, choices)| *choices).unwrap_or_default()
}

/// Changes the user's choices, and gives them.
pub(crate) fn choose(tx: &mut Tx, change: impl Fn(&mut Choices)) -> Result<Choices> {
    if tx.log.user().is_none() || is_anonymous(&tx.log) {
        return Err(Error::Invalid("only a named user has choices".into()));
    }
    let mut chosen = choices(tx);
    change(&mut chosen);
    if chosen != choices(tx) {
        tx.append(Change::Chose(tx.now, chosen))?;
    }
    Ok(chosen)
}

pub(crate) fn is_anonymous(log: &Log) -> bool {
    log.user() == Some(ANONYMOUS)
}

/// Whether a session may neither keep nor recall anything of the user's.
pub(crate) fn is_shut(tx: &Tx, session: SessionAt) -> bool {
    tx[session].opened.incognito || choices(tx).paused
}

/// Whether a session's queries and calls may be logged, which can repeat what the user typed.
pub(crate) fn logs_calls(tx: &Tx, session: SessionAt) -> bool {
    !tx[session].opened.incognito && !tx[session].hushed
}

/// The most that the user's choices let be captured, now and when a turn was said.
pub(crate) fn chosen_mode(tx: &Tx, said_at: Option<Timestamp>) -> CaptureMode {
    let then = said_at.and_then(|said| tx.choices.iter().rfind(|(at, _)| *at <= said));
    let mode = |chosen: Choices| if chosen.paused { CaptureMode::Off } else { chosen.capture };
    mode(choices(tx)).max(then.map_or(CaptureMode::All, |(_, chosen)| mode(*chosen)))
}

/// How much of a typed turn may be captured. Call it once for each turn, since it also sees to it
/// that one typed while memory is off is known again in any later list or log.
pub(crate) fn capture_mode(
    tx: &mut Tx,
    session: SessionAt,
    text: &str,
    said_at: Option<Timestamp>,
    is_now: bool,
    is_known: bool,
) -> Result<CaptureMode> {
    let (id, incognito) = (tx[session].opened.id, tx[session].opened.incognito);
    let mut mode = if incognito { CaptureMode::Off } else { chosen_mode(tx, said_at) };
    if mode != CaptureMode::All || !tx.typed_while_off.is_empty() {
        let visitors = Log::within(tx.log.tenant(), Some(ANONYMOUS));
        let words = tx.vault().keys.get().digester("turn", &visitors).of(&[text.trim()]);
        let digest = own_digest(tx, words);
        let was_off = tx.typed_while_off.contains(&digest);
        if was_off && !is_now {
            mode = CaptureMode::Off;
        }
        let is_off = mode != CaptureMode::All;
        if is_anonymous(&tx.log) {
            // With the session, so that it goes when the visit does.
            tx.append(Change::Marked(id, vec![words]))?;
        } else if is_off != was_off && !is_known {
            tx.append(Change::TypedWhileOff(digest, is_off))?;
        }
        if is_off && !tx[session].hushed {
            tx.append(Change::Hushed(id))?;
        }
    }
    Ok(mode.max(tx.policy.capture.mode))
}

/// Takes over the digests of what the user typed before they signed in.
pub(crate) fn adopt_turns(tx: &mut Tx, turns: &[Digest]) -> Result<()> {
    for words in turns {
        let digest = own_digest(tx, *words);
        if !tx.typed_while_off.contains(&digest) {
            tx.append(Change::TypedWhileOff(digest, true))?;
        }
    }
    Ok(())
}

/// Keyed again for each user, so that no two logs show the same words by the same digest.
fn own_digest(tx: &Tx, words: Digest) -> Digest {
    tx.digester("off").of(&[&words.to_string()])
}
