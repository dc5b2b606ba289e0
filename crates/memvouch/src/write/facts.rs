//! The host's own facts. Each has a key, and takes the place of the last with that key.

use jiff::Timestamp;
use memvouch_core::{
    Channel, Class, Outcome, Reason, Trust,
    event::{Path, Written},
    gate::{self, Candidate, Quota, Verdict},
    ledger::RecordAt,
};
use memvouch_text::{Finding, screen};

use super::{
    decided::Decided,
    examine::examine_text,
    observe::{Input, add_source},
    sessions::open_own_session,
    store::{draft_of, full_quotas, state_for, supersede, vouched_state, write_record},
};
use crate::{
    error::{Error, Result},
    records::{
        content::Text,
        rivals::{is_forgotten, keyed_facts},
        tx::Tx,
    },
    scope::{DEFAULT, check_id},
};

const LABEL_CHARS_MAX: usize = 40;

/// Keeps a fact on the host's word, in one role or for all. The screen applies, since a host fills
/// its facts with what others wrote.
pub(crate) fn state_fact(
    tx: &mut Tx,
    role: Option<&str>,
    key: &str,
    text: &str,
) -> Result<Decided> {
    check_id("key", key)?;
    let (words, mut facts) = examine_text(text);
    if words.is_empty() {
        return Err(Error::Invalid("text is empty".into()));
    } else if screen(key).contains(&Finding::Secret) {
        return Err(Error::Invalid("key must not hold a credential".into()));
    } else if tx.log.user().is_none() {
        return Err(Error::Forbidden("operators alone write tenant-wide memories".into()));
    }
    let mut earlier = Vec::new();
    for role in role.map_or_else(|| Vec::from_iter(tx.roles()), |role| vec![role.to_owned()]) {
        earlier.extend(keyed_facts(tx, &role, key)?);
    }
    earlier.sort_unstable();
    earlier.dedup();
    if let [record] = earlier[..]
        && tx[record].written.path == Path::Host
        && tx[record].is_memory(tx.now)
        && tx.text(record)?.is_some_and(|kept| kept.text == words)
    {
        return Ok(Decided { outcome: Outcome::Stored, reasons: vec![Reason::Duplicate], record });
    }

    facts.forgotten = !facts.too_long && is_forgotten(tx, &words);
    facts.full = full_quotas(tx);
    facts.full.retain(|quota| *quota == Quota::Memories && earlier.is_empty());
    let Verdict { outcome, reasons } = gate::decide(&tx.policy, Candidate::Capture, &facts);
    let state = state_for(tx, outcome, vouched_state(tx, true, tx.now), Trust::Verified);
    if facts.forgotten {
        // The new value may not come back, and the last one is no longer true.
        supersede(tx, &tx.ids(&earlier))?;
    }
    let session = open_own_session(tx, role.unwrap_or(DEFAULT))?;
    let turn = add_source(tx, session, &Input::new(Channel::System, ""), "")?;
    let written = Written {
        reasons: reasons.clone(),
        turn: Some(tx[turn].observed.id),
        replaces: tx.ids(&earlier),
        ..draft_of(tx, session, Path::Host, Class::Fact, state)
    };
    let text = Text { key: Some(key.to_owned()), ..Text::with_slot(None, words) };
    Ok(Decided { outcome, reasons, record: write_record(tx, written, &text)? })
}

/// What an authoritative tool said, and when.
pub(crate) struct Evidence {
    pub tool: Option<String>,
    pub said_at: Timestamp,
}

/// The key of a tool's fact: "plan" for "Plan: Business". It is read from the tool's own words, so
/// that the agent cannot choose what is retired.
pub(crate) fn key_of(text: &str) -> Option<String> {
    let (label, _) = text.split_once(": ").filter(|_| !text.contains('\n'))?;
    (label.chars().count() <= LABEL_CHARS_MAX).then(|| label.trim().to_lowercase())
}

/// What a tool's fact takes the place of: the host's fact with its key, and the same tool's.
pub(crate) fn earlier_facts(
    tx: &mut Tx,
    role: &str,
    text: &str,
    evidence: &Evidence,
) -> Result<Vec<RecordAt>> {
    let mut earlier = Vec::new();
    for fact in key_of(text).map(|key| keyed_facts(tx, role, &key)).transpose()?.unwrap_or_default()
    {
        let tool = tx.text(fact)?.and_then(|text| text.tool.clone());
        earlier.extend((tool.is_none() || tool == evidence.tool).then_some(fact));
    }
    Ok(earlier)
}
