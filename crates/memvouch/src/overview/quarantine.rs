//! The quarantine of a whole tenant, a page at a time.

use memvouch_core::Status;
use memvouch_journal::tags::Finder;

use crate::{
    engine::Engine,
    error::{Error, Result},
    record::Listing,
    records::list::{Filter, list},
    recover::target::owner,
};

pub(crate) fn quarantine(
    engine: &Engine,
    tenant: &str,
    limit: Option<usize>,
    cursor: Option<&str>,
) -> Result<Listing> {
    let bad_cursor = |_| Error::Invalid("cursor is not the `next` of an earlier page".into());
    let first = cursor.map(|c| {
        c.parse()
            .map_err(Error::Invalid)
            .and_then(|id| owner(engine, tenant, id))
            .map_err(bad_cursor)
    });
    let first = first.transpose()?;
    let mut logs = engine.logs_with(tenant, Finder::Quarantine)?;
    logs.retain(|log| first.as_ref().is_none_or(|first| log >= first));

    let (mut all, mut room) = (Listing::default(), limit.unwrap_or(usize::MAX).max(1));
    for log in logs {
        let cursor = cursor.filter(|_| first.as_ref() == Some(&log)).map(str::to_owned);
        let filter =
            Filter { limit: Some(room.max(1)), cursor, ..Filter::status(Status::Quarantined) };
        let page = match engine.read(&log, |tx| list(tx, &filter, None, None)) {
            Err(Error::Integrity(_)) => Listing { withheld: 1, ..Listing::default() },
            page => page?,
        };
        if room == 0 {
            all.next = page.records().next().map(|record| record.id.to_string());
        } else {
            room -= page.records().count();
            all.withheld += page.withheld;
            all.next = page.next;
            page.memories.into_iter().chain(page.notes).for_each(|record| all.push(record));
        }
        if all.next.is_some() {
            break;
        }
    }
    Ok(all)
}
