//! Backing up.

use std::path::Path;

use jiff::Timestamp;

use crate::{
    engine::Engine,
    error::{Error, Result},
    reply::{Time, reply},
};

reply! {
    /// What a backup holds.
    pub struct BackedUp {
        /// When it was taken.
        #[schemars(with = "Time")]
        pub at: Timestamp,
        /// How many logs.
        pub logs: usize,
        /// How many records.
        pub records: usize,
    }
}

pub(crate) fn backup(engine: &Engine, path: &Path) -> Result<BackedUp> {
    if path.exists() {
        return Err(Error::Invalid(format!(
            "{} is there already: name a new file",
            path.display()
        )));
    }
    let at = engine.now();
    let (logs, records) = memvouch_journal::backup::write(engine.vault(), path, at)?;
    Ok(BackedUp { at, logs, records })
}
