//! Steps 1 to 4, which change the store: disabling, blocking and erasing.

use std::collections::BTreeSet;

use memvouch_core::{
    Channel, IncidentId, Status,
    event::{BodyKind, Cause, Change},
};

use super::{CONTAINED, PURGED, Progress};
use crate::{
    Report, Result, Target,
    book::{Finder, body},
    cascade::Cascade,
    keys::random_id,
    recovery::target::{Spread, sources_among},
};

impl Cascade<'_> {
    /// Steps 1 to 3, in one transaction: find, disable and block.
    pub(super) fn contain(&mut self, target: &Target, erase: bool) -> Result<IncidentId> {
        let spread = self.spread(target)?;
        self.revoke(&spread)?;
        let Report { changes: disabled, .. } = self.report();
        let blocked = self.block_sources(target, &spread)?;
        let progress = Progress {
            target: target.clone(),
            erase,
            steps_done: CONTAINED,
            disabled,
            blocked,
            bodies_erased: 0,
        };
        let (id, shared) = (IncidentId(random_id()), self.book("")?);
        shared.append(Change::IncidentOpened(id))?;
        shared.keep(body(BodyKind::Incident, id.0), "", &progress).map(|()| id)
    }

    /// Blocks what the reviewer named. For a source named by id, that is its text, URL and name,
    /// but not a tool's name, which would stop every later result of the tool.
    fn block_sources(&mut self, target: &Target, spread: &Spread) -> Result<Vec<String>> {
        let Some(named) = &target.source else { return Ok(Vec::new()) };
        let (mut names, mut digests) = (BTreeSet::new(), BTreeSet::new());
        for (user, (starts, _)) in spread {
            let book = self.book(user)?;
            for (source, origin) in book.origins(&sources_among(starts))? {
                let source = &book.ledger.sources[source];
                if !source.answers_to(named) {
                    names.insert(named.clone());
                } else if source.observed.channel.is_untrusted() {
                    names.extend(origin.name.filter(|_| source.observed.channel != Channel::Tool));
                    names.extend(origin.url);
                    digests.extend(origin.digest);
                }
            }
        }
        let shared = self.book("")?;
        names.iter().try_for_each(|name| shared.block(name, true).map(drop))?;
        // Every empty source has this digest, and none of them is the attack.
        let empty = hex::encode(ring::digest::digest(&ring::digest::SHA256, b""));
        digests.remove(&shared.tagger().tag(Finder::Sha256(&empty)));
        digests.iter().try_for_each(|digest| shared.append(Change::Blocked(*digest, true)))?;
        let by_text = (!digests.is_empty()).then(|| format!("the exact text of source {named}"));
        Ok(names.into_iter().chain(by_text).collect())
    }

    /// Step 4: erases the vectors of what was disabled, and its texts too if asked.
    pub(super) fn purge(&mut self, id: IncidentId, erase: bool) -> Result<Progress> {
        let mut progress = self.book("")?.incident(id)?.1;
        progress.erase |= erase;
        for (user, (_, reach)) in &self.spread_if_known(&progress.target)? {
            let book = self.book(user)?;
            for &record in reach.records.keys() {
                let entry = &book.ledger.records[record];
                match entry.state().status {
                    Status::Disabled | Status::Rejected if progress.erase => {
                        book.erase_record(record, Cause::Revoked)?
                    }
                    Status::Disabled => drop(book.erase(body(BodyKind::Vector, entry.id().0))?),
                    _ => {}
                }
            }
            if progress.erase {
                book.blank_answers()?;
            }
        }
        progress.steps_done = PURGED;
        progress.bodies_erased += self.report().bodies_erased;
        self.book("")?.keep(body(BodyKind::Incident, id.0), "", &progress).map(|()| progress)
    }
}
