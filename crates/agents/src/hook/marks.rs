//! Marks on the sessions that may still be clean.
//!
//! A mark is made when a session starts afresh, and removed before anything untrusted is logged.
//! So a session counts as tainted if it began without the hooks, was forked, or read something
//! that could not be logged. A mark never outweighs taint in the log.

use std::{fs, path::PathBuf, time::Duration};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use memvouch::Result;

use crate::{
    Setup,
    files::disk::{self, failed},
};

const AGE_MAX: Duration = Duration::from_secs(30 * 24 * 3_600);

pub(super) struct Marks(PathBuf);

impl Marks {
    pub fn of(setup: &Setup) -> Result<Self> {
        Ok(Self(setup.state()?.join("clean")))
    }

    fn path(&self, session: &str) -> PathBuf {
        self.0.join(BASE64_URL_SAFE_NO_PAD.encode(session))
    }

    pub fn has(&self, session: &str) -> bool {
        self.path(session).exists()
    }

    pub fn make(&self, session: &str) -> Result<()> {
        let is_old = |mark: &fs::DirEntry| {
            let made = mark.metadata().and_then(|mark| mark.modified());
            made.is_ok_and(|made| made.elapsed().is_ok_and(|age| age > AGE_MAX))
        };
        let marks = fs::read_dir(&self.0).into_iter().flatten().flatten();
        marks.filter(is_old).try_for_each(|mark| disk::remove(&mark.path()))?;
        let made = fs::create_dir_all(&self.0).and_then(|()| fs::write(self.path(session), ""));
        made.map_err(failed(&self.0))
    }

    pub fn clear(&self, session: &str) -> Result<()> {
        disk::remove(&self.path(session))
    }

    pub fn clear_all(&self) {
        _ = fs::remove_dir_all(&self.0);
    }
}
