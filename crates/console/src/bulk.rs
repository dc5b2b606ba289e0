//! Turning down all of a source's held records, as the page showed them.

use memvouch::{
    Error, Result,
    overview::{Group, Members},
};

use crate::{
    reply::{Notice, Reply},
    request::link,
    visit::Visit,
    words::count,
};

/// The address of a form that turns down the records which a group has now, and no later one.
pub fn all_of(path: &str, group: &Group) -> String {
    let Members { key, count, digest } = group.members;
    let [key, count, digest] = [key.to_string(), count.to_string(), digest.to_string()];
    link(path, &[("source", &key), ("count", &count), ("members", &digest)])
}

/// The records that such a form names, unless the form is for one record.
pub fn members(visit: &Visit) -> Result<Option<Members>> {
    let Some(key) = visit.parse("source")? else { return Ok(None) };
    Ok(Some(Members { key, count: visit.require("count")?, digest: visit.require("members")? }))
}

/// Says how many records were turned down.
pub fn turned_down(visit: &Visit, verb: &str, records: Result<usize>) -> Result<Reply> {
    let notice = match records {
        Err(Error::Conflict(_)) => Notice::stale(),
        records => Notice::done(format!("{verb} {}.", count(records?, "record"))),
    };
    Ok(notice.at(visit.back()))
}
