//! Steps 1 to 4, which change the store: disabling, blocking and erasing.

use std::collections::BTreeSet;

use memvouch_core::{
    Channel, IncidentId, Status,
    event::{BodyKind, Cause, Change},
};
use memvouch_journal::{
    body,
    keys::{random_id, sha256_hex},
    tags::Finder,
};

use super::progress::{CONTAINED, PURGED, Progress};
use crate::{
    engine::{Cascade, Engine},
    error::Result,
    records::provenance::origins_of,
    recover::{
        erase::{blank_answers, erase_all, erase_record},
        report::report,
        revoke::{block_in, revoke_all},
        target::{Spread, Target, sources_among, spread, spread_if_known},
    },
};

/// Steps 1 to 3, in one transaction: find, disable and block.
pub(super) fn contain(
    engine: &Engine,
    cascade: &mut Cascade<'_>,
    target: &Target,
    erase: bool,
) -> Result<IncidentId> {
    let spread = spread(cascade, target)?;
    revoke_all(cascade, &spread)?;
    let progress = Progress {
        target: target.clone(),
        erase,
        steps_done: CONTAINED,
        disabled: report(cascade).held_to_preview(engine)?.changes,
        blocked: block_sources(cascade, target, &spread)?,
        bodies_erased: 0,
    };
    let (id, home) = (IncidentId(random_id()), cascade.home_tx()?);
    home.append(Change::IncidentOpened(id))?;
    progress.keep(home, id).map(|()| id)
}

/// Blocks what the reviewer named. For a source named by id, that is its text, URL and name, but
/// not a tool's name, which would stop every later result of the tool.
fn block_sources(
    cascade: &mut Cascade<'_>,
    target: &Target,
    spread: &Spread,
) -> Result<Vec<String>> {
    let Some(named) = &target.source else { return Ok(Vec::new()) };
    let (mut names, mut digests) = (BTreeSet::new(), BTreeSet::new());
    for (log, (starts, _)) in spread {
        let tx = cascade.tx(log)?;
        for (source, origin) in origins_of(tx, &sources_among(starts))? {
            let channel = tx[source].observed.channel;
            if !tx[source].answers_to(named) {
                names.insert(named.clone());
            } else if channel.is_untrusted() {
                names.extend(origin.name.filter(|_| channel != Channel::Tool));
                names.extend(origin.url);
                digests.extend(origin.digest);
            }
        }
    }
    let home = cascade.home_tx()?;
    names.iter().try_for_each(|name| block_in(home, name, true).map(drop))?;
    // Every empty source has this digest, and none of them is the attack.
    digests.remove(&home.tagger().tag(Finder::Sha256(&sha256_hex(b""))));
    digests.iter().try_for_each(|digest| home.append(Change::Blocked(*digest, true)))?;
    let by_text = (!digests.is_empty()).then(|| format!("the exact text of source {named}"));
    Ok(names.into_iter().chain(by_text).collect())
}

/// Step 4: erases the vectors of what was disabled, and its texts too if asked.
pub(super) fn purge(cascade: &mut Cascade<'_>, id: IncidentId, erase: bool) -> Result<Progress> {
    let mut progress = Progress::read(cascade.home_tx()?, id)?.1;
    progress.erase |= erase;
    for (log, (_, reach)) in &spread_if_known(cascade, &progress.target)? {
        let tx = cascade.tx(log)?;
        for &record in reach.records.keys() {
            let derived =
                [BodyKind::Vector, BodyKind::Sketch].map(|kind| body(kind, tx[record].id().0));
            match tx[record].state().status {
                Status::Disabled | Status::Rejected if progress.erase => {
                    erase_record(tx, record, Cause::Revoked)?;
                }
                Status::Disabled => erase_all(tx, derived.to_vec())?,
                _ => {}
            }
        }
        if progress.erase {
            blank_answers(tx, |_, answer| answer.may_quote())?;
        }
    }
    progress.steps_done = PURGED;
    progress.bodies_erased += report(cascade).bodies_erased;
    progress.keep(cascade.home_tx()?, id).map(|()| progress)
}
