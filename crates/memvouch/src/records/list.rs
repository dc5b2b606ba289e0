//! Listing a log's records.

use jiff::Timestamp;
use memvouch_core::{
    Class, Lane, Status,
    ledger::{Cut, RecordAt},
};
use serde::{Deserialize, Serialize};

use super::{tx::Tx, views::views};
use crate::{
    error::{Error, Result},
    record::Listing,
    reply::Time,
};

/// Which records to list.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Filter {
    /// Only this status; `active` if left out.
    pub status: Status,
    /// As things stood at this moment. Text erased since is never shown.
    #[schemars(with = "Option<Time>")]
    pub as_of: Option<Timestamp>,
    /// Only this lane. Past turns are listed only if it is `history`.
    pub lane: Option<Lane>,
    /// Only this class.
    pub class: Option<Class>,
    /// Only texts that contain this, in any case.
    pub contains: Option<String>,
    /// Only records that have all of these tags.
    pub tags: Vec<String>,
    /// Newest first, instead of oldest.
    pub newest_first: bool,
    /// At most this many.
    #[schemars(range(min = 1))]
    pub limit: Option<usize>,
    /// Go on from the `next` of an earlier page.
    pub cursor: Option<String>,
}

impl Filter {
    /// Every record with this status.
    pub fn status(status: Status) -> Self {
        Self { status, ..Self::default() }
    }
}

pub(crate) fn list(
    tx: &mut Tx,
    filter: &Filter,
    role: Option<&str>,
    as_of: Option<Cut>,
) -> Result<Listing> {
    let limit = filter.limit.unwrap_or(usize::MAX);
    if limit == 0 {
        return Err(Error::Invalid("limit must be at least 1".into()));
    }
    let bad_cursor = || Error::Invalid("cursor is not the `next` of an earlier page".into());
    let from = filter.cursor.as_ref().map(|cursor| {
        cursor.parse().ok().and_then(|id| tx.find(id, role).ok()).ok_or_else(bad_cursor)
    });
    let (from, all) = (from.transpose()?, tx.records.places());
    let places: Box<dyn Iterator<Item = RecordAt>> = match filter.newest_first {
        false => Box::new(all.skip(from.map_or(0, usize::from))),
        true => {
            Box::new(all.rev().skip_while(move |record| from.is_some_and(|from| *record > from)))
        }
    };

    let needle = filter.contains.as_deref().map(str::to_lowercase);
    let (mut listing, mut page) = (Listing::default(), Vec::new());
    for record in places {
        if !passes(tx, record, filter, as_of) || !tx.is_in_role(record, role) {
            continue;
        }
        if let Some(needle) = &needle
            && !tx.text(record)?.is_some_and(|text| text.text.to_lowercase().contains(needle))
        {
            continue;
        }
        if !filter.tags.is_empty() && !tx.text(record)?.is_some_and(|it| it.has_tags(&filter.tags))
        {
            continue;
        }
        if page.len() == limit {
            listing.next = Some(tx.records[record].id().to_string());
            break;
        }
        page.push(record);
    }
    let found = views(tx, &page, as_of)?;
    listing.withheld = page.len() - found.len();
    found.into_iter().for_each(|record| listing.push(record));
    Ok(listing)
}

fn passes(tx: &Tx, record: RecordAt, filter: &Filter, as_of: Option<Cut>) -> bool {
    let entry = &tx.records[record];
    let step = as_of.map_or(Some(entry.last()), |moment| entry.step_at(moment));
    step.is_some_and(|step| {
        step.state.status_at(as_of.map_or(tx.now, |cut| cut.at)) == filter.status
            && (entry.state().status != Status::Erased || filter.status == Status::Erased)
            && filter.lane.map_or(entry.lane() != Lane::History, |lane| {
                lane == tx.lane_in(record, step.state)
            })
            && filter.class.is_none_or(|class| class == entry.written.class)
    })
}
