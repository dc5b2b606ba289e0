//! What a text repeats, replaces or is barred by.

use memvouch_core::{
    Digest, Lane, Status,
    event::Path,
    ledger::{RecordAt, SessionAt},
};
use memvouch_text::{Claim, canonical};

use super::{
    alike::Likeness,
    changes::{Standpoint, kind_of, would_change},
    content::Text,
    tx::Tx,
};
use crate::error::Result;

/// What confirming a pending record would do, as it is shown to the user.
pub(crate) struct Terms {
    /// The text with a proposed subject, predicate, value and fields discarded.
    pub text: Text,
    pub replaces: Vec<RecordAt>,
    pub digest: Digest,
}

/// The user's own active memories on the same subject and single-valued predicate. Whoever else
/// vouches for one, the user's words do not retire it.
pub(crate) fn rivals_of(tx: &mut Tx, role: &str, text: &Text) -> Result<Vec<RecordAt>> {
    let Some((subject, predicate)) = text.slot() else { return Ok(Vec::new()) };
    let mut rivals = Vec::new();
    for rival in tx.memories_alike(role, &Likeness::Slot(subject, predicate))? {
        // "I live in Oslo and I am deaf" is only marked as outdated by a move.
        let says_more = tx.text(rival)?.is_some_and(|held| {
            let claim = Claim::new(&held.text, kind_of(&held));
            held.value.as_deref().is_some_and(|value| claim.says_more_than(value))
        });
        rivals.extend((tx[rival].is_users_word() && !says_more).then_some(rival));
    }
    Ok(rivals)
}

/// What a held record would retire by becoming a memory: its rivals, what it changes, and what it
/// is an edit of. For a request to forget, what it names.
pub(crate) fn displaced_by(tx: &mut Tx, record: RecordAt, text: &Text) -> Result<Vec<RecordAt>> {
    if tx[record].lane() == Lane::History {
        return Ok(Vec::new());
    }
    if tx[record].extra().forgets.is_some() {
        let mut named = tx.places_of(&tx[record].written.replaces);
        named.retain(|it| tx[*it].state().status != Status::Erased && tx[*it].goes_at().is_none());
        return Ok(named);
    }
    let mut displaced = Vec::new();
    for role in roles_of(tx, record) {
        displaced.extend(match tx[record].written.path {
            Path::Host => {
                let key = tx.text(record)?.and_then(|text| text.key.clone());
                keyed_facts(tx, &role, &key.unwrap_or_default())?
            }
            _ => {
                let changed = would_change(tx, &role, text, Standpoint::of(tx, record))?;
                [rivals_of(tx, &role, text)?, changed.clear].concat()
            }
        });
    }
    displaced.retain(|other| *other != record);
    // A typed sentence was also compared by meaning when it was said.
    let found_then = tx.places_of(&tx[record].written.replaces).into_iter();
    let is_typed = !tx[record].written.path.is_derived();
    displaced.extend(found_then.filter(|it| is_typed && tx[*it].is_memory(tx.now)));
    let edited = tx[record].extra().edits.and_then(|id| tx.records.find(id));
    displaced.extend(edited.filter(|old| EDITABLE.contains(&tx[*old].status(tx.now))));
    displaced.sort_unstable();
    displaced.dedup();
    Ok(displaced)
}

/// The roles that a record reaches.
pub(crate) fn roles_of(tx: &Tx, record: RecordAt) -> Vec<String> {
    match tx[record].every_role {
        true => Vec::from_iter(tx.roles()),
        false => vec![tx.role_of(record).to_owned()],
    }
}

/// The facts of the host and its tools that have this key and are in use or held, oldest first.
pub(crate) fn keyed_facts(tx: &mut Tx, role: &str, key: &str) -> Result<Vec<RecordAt>> {
    let mut found = tx.alike(role, &Likeness::Key(key))?;
    found.retain(|record| {
        let (entry, status) = (&tx[*record], tx[*record].status(tx.now));
        let is_held = matches!(status, Status::Pending | Status::Quarantined);
        entry.is_memory(tx.now) || is_held && entry.written.path == Path::Host
    });
    Ok(found)
}

/// The statuses in which a record can be given a new version.
pub(crate) const EDITABLE: [Status; 3] = [Status::Active, Status::Pending, Status::Expired];

/// The active memories with this wording.
pub(crate) fn twins_of(tx: &mut Tx, role: &str, text: &str) -> Result<Vec<RecordAt>> {
    tx.memories_alike(role, &Likeness::Wording(&canonical(text)))
}

pub(crate) fn is_forgotten(tx: &Tx, text: &str) -> bool {
    tx.tombstones.contains_key(&tombstone(tx, text))
}

/// The digest under which a forgotten text is blocked.
pub(crate) fn tombstone(tx: &Tx, text: &str) -> Digest {
    tx.digester("tombstone").of(&[&canonical(text)])
}

pub(crate) fn kept_text(tx: &mut Tx, record: RecordAt) -> Result<String> {
    let id = tx.records[record].id();
    let missing = tx.broken(&format!("the text of {id} is altered or missing"));
    Ok(tx.text(record)?.ok_or(missing)?.text.clone())
}

pub(crate) fn terms_of(tx: &mut Tx, record: RecordAt) -> Result<Terms> {
    let words = kept_text(tx, record)?;
    terms_with(tx, record, words)
}

pub(crate) fn terms_with(tx: &mut Tx, record: RecordAt, words: String) -> Result<Terms> {
    let mut text = Text::derived(words, &tx.policy.capture.single_valued);
    // What the host filed it under stays. Nothing of the agent's does.
    if let Some(kept) = tx.text(record)?.filter(|_| tx[record].written.path != Path::Proposal) {
        (text.key, text.tags) = (kept.key.clone(), kept.tags.clone());
        text.kind = kept.kind;
    }
    let replaces = displaced_by(tx, record, &text)?;
    let entry = &tx[record];
    let (class, extra) = (entry.written.class, entry.extra());
    let shown = (entry.id(), &text.text, class, extra.audience, extra.ttl_days, tx.ids(&replaces));
    let shown = serde_json::to_string(&shown).expect("terms are plain data");
    Ok(Terms { digest: tx.digester("terms").of(&[&shown]), text, replaces })
}

/// The active notes of the session's role and project that have this key, or any key.
pub(crate) fn keyed_notes(
    tx: &mut Tx,
    session: SessionAt,
    key: Option<&str>,
) -> Result<Vec<RecordAt>> {
    let role = tx.session_role(session);
    let mut found = match key {
        Some(key) => tx.alike(&role, &Likeness::Key(key))?,
        None => {
            let keyed = tx.shelf(&role)?.texts().filter(|(_, text)| text.key.is_some());
            keyed.map(|(record, _)| record).collect()
        }
    };
    found.retain(|record| {
        let entry = &tx.records[*record];
        entry.status(tx.now) == Status::Active
            && entry.lane() == Lane::Notes
            && tx.project(entry.session) == tx.project(session)
    });
    found.sort_unstable();
    Ok(found)
}
