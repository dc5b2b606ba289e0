//! Whether typed words were copied from untrusted text, judged by keyed digests alone.

use std::collections::HashSet;

use memvouch_core::{
    Channel,
    event::BodyKind,
    ledger::{SessionAt, SourceAt, lineage::seen_sources},
};
use memvouch_journal::keys::Digester;
use memvouch_text::{Print, prints};

use crate::{error::Result, records::tx::Tx};

/// Only this much of a source is compared with. The rest still taints.
const SOURCE_BYTES_READ: usize = 4 << 20;

/// Bytes kept of each digest. A chance match needs about a million million pairs.
const PRINT_BYTES: usize = 5;
type Short = [u8; PRINT_BYTES];

fn short(digester: &Digester, print: &str) -> Short {
    digester.of(&[print]).0.to_be_bytes().first_chunk().copied().unwrap_or_default()
}

/// The digests of a text's six-word runs, URLs and account numbers, sorted. They are padded to an
/// odd length, which tells them from format 1's, of eight bytes each.
pub(crate) fn digest_prints(digester: &Digester, text: &str) -> Vec<u8> {
    let mut digests = Vec::new();
    let read = &text[..text.floor_char_boundary(SOURCE_BYTES_READ)];
    prints(read, |_, print| digests.push(short(digester, print)));
    packed(digests)
}

/// The digests of single words, in the same form.
pub(crate) fn digest_words(digester: &Digester, words: &[String]) -> Vec<u8> {
    packed(words.iter().map(|word| short(digester, word)).collect())
}

pub(crate) fn holds_any(digester: &Digester, sorted: &[u8], words: &[String]) -> bool {
    words.iter().any(|word| holds(sorted, &short(digester, word)))
}

fn packed(mut digests: Vec<Short>) -> Vec<u8> {
    digests.sort_unstable();
    digests.dedup();
    let mut bytes = digests.into_flattened();
    bytes.extend((!bytes.is_empty() && bytes.len().is_multiple_of(2)).then_some(0));
    bytes
}

fn holds(sorted: &[u8], digest: &Short) -> bool {
    match sorted.len() % 2 {
        0 => sorted.as_chunks::<8>().0.binary_search_by(|d| d[..PRINT_BYTES].cmp(digest)).is_ok(),
        _ => sorted.as_chunks().0.binary_search(digest).is_ok(),
    }
}

/// Whether an outsider could have chosen a source's words: it is untrusted, or a tainted reply.
pub(crate) fn is_suspect(tx: &Tx, source: SourceAt) -> bool {
    let source = &tx.sources[source];
    let tainted = tx.sessions[source.session].exposure(source.tick).tainted;
    source.observed.taints() || source.observed.channel == Channel::Assistant && tainted
}

/// The untrusted source that a statement of this typed turn repeats, unless the user said
/// those words first.
pub(crate) fn copied_from(
    tx: &mut Tx,
    turn: SourceAt,
    text: &str,
    explicit: bool,
) -> Result<Option<SourceAt>> {
    let (session, tick) = (tx.sources[turn].session, tx.sources[turn].tick);
    if !tx.sessions[session].exposure(tick).tainted {
        return Ok(None);
    }
    let digester = tx.digester("print");
    // Each print, and whether a tainted reply counts as its source: people echo ordinary phrases.
    let mut open: Vec<(Short, bool)> = Vec::new();
    prints(text, |kind, print| {
        open.push((short(&digester, print), explicit || matches!(kind, Print::Token)));
    });
    if open.is_empty() {
        return Ok(None);
    }

    let mut seen: Vec<SourceAt> = seen_sources(tx, session, tick - 1).collect();
    seen.reverse();
    let ids: Vec<u64> = seen.iter().map(|s| tx.sources[*s].observed.id.0).collect();
    let bodies = tx.require(BodyKind::Prints, &ids)?;
    for (source, id) in seen.into_iter().zip(ids) {
        let Some(sorted) = bodies.get(&id) else { continue };
        let channel = tx.sources[source].observed.channel;
        let met = |(digest, from_reply): &mut (Short, bool)| {
            (*from_reply || channel != Channel::Assistant) && holds(sorted.bytes(), digest)
        };
        let met: HashSet<Short> = open.extract_if(.., met).map(|(digest, _)| digest).collect();
        if channel != Channel::Typed
            && !met.is_empty()
            && !were_remembered(tx, session, source, met)?
        {
            return Ok(Some(source));
        }
    }
    Ok(None)
}

/// Whether all these prints stand in memories that the user vouched for before the source came.
fn were_remembered(
    tx: &mut Tx,
    session: SessionAt,
    source: SourceAt,
    mut met: HashSet<Short>,
) -> Result<bool> {
    let (role, before) = (tx.session_role(session), tx.sources[source].tick);
    let digester = tx.digester("print");
    tx.shelf(&role)?;
    for (record, text) in tx.shelves[&role].texts() {
        let entry = &tx.records[record];
        let earlier = entry.activation().is_some_and(|step| step.tick < before);
        if earlier && entry.is_memory(tx.now) && entry.has_human_vouch() {
            prints(&text.text, |_, print| _ = met.remove(&short(&digester, print)));
            if met.is_empty() {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
