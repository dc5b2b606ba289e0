//! Whether typed words were copied from untrusted text, judged by keyed digests alone.

use std::collections::HashSet;

use memvouch_core::{Channel, event::BodyKind};
use memvouch_text::{Print, prints};

use crate::{Result, book::Book, keys::Digester};

/// Only this much of a source is compared with. The rest still taints.
const SOURCE_BYTES_READ: usize = 4 << 20;

/// The digests of a text's six-word runs, URLs and account numbers, sorted, eight bytes each.
pub(super) fn digest_prints(digester: &Digester, text: &str) -> Vec<u8> {
    let mut digests = Vec::new();
    let read = &text[..text.floor_char_boundary(SOURCE_BYTES_READ)];
    prints(read, |_, print| digests.push(digester.of(&[print]).0.to_be_bytes()));
    digests.sort_unstable();
    digests.dedup();
    digests.into_flattened()
}

fn holds(sorted: &[u8], digest: &[u8; 8]) -> bool {
    sorted.as_chunks::<8>().0.binary_search(digest).is_ok()
}

impl Book {
    /// Whether an outsider could have chosen a source's words: it is untrusted, or a tainted reply.
    pub(super) fn is_suspect(&self, source: usize) -> bool {
        let source = &self.ledger.sources[source];
        let tainted = self.ledger.sessions[source.session].exposure(source.tick).tainted;
        source.observed.taints() || source.observed.channel == Channel::Assistant && tainted
    }

    /// The untrusted source that a statement of this typed turn repeats, unless the user said
    /// those words first.
    pub(super) fn copied_from(
        &mut self,
        turn: usize,
        text: &str,
        explicit: bool,
    ) -> Result<Option<usize>> {
        let (session, tick) = (self.ledger.sources[turn].session, self.ledger.sources[turn].tick);
        if !self.ledger.sessions[session].exposure(tick).tainted {
            return Ok(None);
        }
        let digester = self.digester("print");
        // Each print, and whether a tainted reply counts as its source: people echo ordinary phrases.
        let mut open: Vec<([u8; 8], bool)> = Vec::new();
        prints(text, |kind, print| {
            open.push((
                digester.of(&[print]).0.to_be_bytes(),
                explicit || matches!(kind, Print::Token),
            ));
        });
        if open.is_empty() {
            return Ok(None);
        }

        let mut seen: Vec<usize> = self.ledger.seen_sources(session, tick - 1).collect();
        seen.reverse();
        let ids: Vec<u64> = seen.iter().map(|s| self.ledger.sources[*s].observed.id.0).collect();
        let bodies = self.require(BodyKind::Prints, &ids)?;
        for (source, id) in seen.into_iter().zip(ids) {
            let Some(sorted) = bodies.get(&id) else { continue };
            let channel = self.ledger.sources[source].observed.channel;
            let met = |(digest, from_reply): &mut ([u8; 8], bool)| {
                (*from_reply || channel != Channel::Assistant) && holds(sorted.bytes(), digest)
            };
            let met: HashSet<[u8; 8]> =
                open.extract_if(.., met).map(|(digest, _)| digest).collect();
            if channel != Channel::Typed
                && !met.is_empty()
                && !self.were_remembered(session, source, met)?
            {
                return Ok(Some(source));
            }
        }
        Ok(None)
    }

    /// Whether all these prints stand in memories that the user vouched for before the source came.
    fn were_remembered(
        &mut self,
        session: usize,
        source: usize,
        mut met: HashSet<[u8; 8]>,
    ) -> Result<bool> {
        let (role, before) = (self.session_role(session), self.ledger.sources[source].tick);
        let digester = self.digester("print");
        self.shelf(&role)?;
        for (record, text) in self.shelves[&role].texts() {
            let entry = &self.ledger.records[record];
            let earlier = entry.activation().is_some_and(|step| step.tick < before);
            if earlier && entry.is_memory(self.now) && entry.has_human_vouch() {
                prints(&text.text, |_, print| {
                    _ = met.remove(&digester.of(&[print]).0.to_be_bytes())
                });
                if met.is_empty() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
