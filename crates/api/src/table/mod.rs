//! The table. Each handler turns arguments into one call on the caller's [`memvouch::Bearer`].

mod choices;
mod detection;
mod imports;
mod memories;
mod opening;
mod operator;
mod review;
mod sessions;
mod spaces;
mod turns;

use std::sync::LazyLock;

use memvouch::{Error, Result};

use crate::operation::Operation;

static ALL: LazyLock<Vec<Operation>> = LazyLock::new(|| {
    let parts = [
        opening::operations(),
        sessions::operations(),
        memories::operations(),
        turns::operations(),
        choices::operations(),
        imports::operations(),
        spaces::operations(),
        review::operations(),
        detection::operations(),
        operator::operations(),
    ];
    parts.into_iter().flatten().collect()
});

/// Every operation.
pub fn operations() -> &'static [Operation] {
    &ALL
}

/// The operation with this name.
pub fn operation(name: &str) -> Result<&'static Operation> {
    (ALL.iter().find(|operation| operation.name == name))
        .ok_or_else(|| Error::NotFound(format!("there is no operation {name}")))
}
