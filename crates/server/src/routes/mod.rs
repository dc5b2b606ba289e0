//! The API. Each handler turns arguments into one call on the caller's [`memvouch::Bearer`].

mod detection;
mod memories;
mod opening;
mod operator;
mod review;
mod sessions;
mod whose;

use memvouch::Run;

use crate::route::Route;

pub(crate) fn all() -> Vec<Route> {
    let tables = [
        opening::routes(),
        sessions::routes(),
        memories::routes(),
        review::routes(),
        detection::routes(),
        operator::routes(),
    ];
    tables.into_iter().flatten().collect()
}

fn run(dry_run: bool) -> Run {
    if dry_run { Run::Preview } else { Run::Apply }
}
