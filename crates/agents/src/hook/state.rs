//! What the hooks keep between events, which is not memory.
//!
//! A session's *mark* is a folder, made when it starts afresh. It is clean only while that is
//! there and empty, and a file lies in it for as long as an untrusted input is not yet logged. So
//! a session counts as tainted if it began without the hooks, was forked, or read something that
//! could not be logged. A mark never outweighs taint in the log.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use memvouch::{Result, Timestamp};
use serde::{Deserialize, Serialize};

use super::event::Chat;
use crate::{
    client::Client,
    files::disk::{self, failed},
    setup::Setup,
};

const AGE_MAX: Duration = Duration::from_secs(30 * 24 * 3_600);
const MARKS: &str = "clean";
const HANDED_ON: &str = "handed-on";
const TURNS: &str = "turns";

pub(crate) struct State(PathBuf);

/// When a client's hooks ran.
#[derive(Serialize, Deserialize)]
pub(crate) struct Runs {
    pub first: Timestamp,
    pub last: Timestamp,
}

/// Stands for an untrusted input until it is logged.
pub(super) struct Unlogged(PathBuf);

impl Unlogged {
    pub fn logged(self) {
        _ = fs::remove_file(self.0);
    }
}

impl State {
    pub fn of(setup: &Setup) -> Result<Self> {
        setup.state().map(Self)
    }

    fn path(&self, folder: &str, chat: &Chat) -> PathBuf {
        self.0.join(folder).join(disk::name_for(&[&chat.name()]))
    }

    pub(super) fn is_clean(&self, chat: &Chat) -> bool {
        fs::read_dir(self.path(MARKS, chat)).is_ok_and(|mut unlogged| unlogged.next().is_none())
    }

    pub(super) fn mark(&self, chat: &Chat) -> Result<()> {
        disk::create_folder(&self.path(MARKS, chat))
    }

    pub(super) fn unmark(&self, chat: &Chat) -> Result<()> {
        let mark = self.path(MARKS, chat);
        // Hooks run side by side, so another may be removing it or writing in it.
        match fs::remove_dir_all(&mark) {
            Err(error) if self.is_clean(chat) => Err(failed(&mark)(error)),
            _ => Ok(()),
        }
    }

    pub(super) fn unmark_all(&self) {
        _ = fs::remove_dir_all(self.0.join(MARKS));
    }

    pub(super) fn unlogged(&self, chat: &Chat) -> Result<Unlogged> {
        let name = format!("{} {}", std::process::id(), Timestamp::now().as_nanosecond());
        let file = self.path(MARKS, chat).join(name);
        fs::write(&file, "").or_else(|_| self.unmark(chat)).map(|()| Unlogged(file))
    }

    pub(super) fn turns(&self, chat: &Chat) -> PathBuf {
        self.path(TURNS, chat)
    }

    pub(super) fn all_turns(&self) -> impl Iterator<Item = PathBuf> + use<> {
        files_in(&self.0.join(TURNS))
    }

    fn handed_on(&self, text: &str) -> PathBuf {
        self.0.join(HANDED_ON).join(disk::name_for(&Vec::from_iter(text.split_whitespace())))
    }

    /// Notes, by a digest, words that an agent has scheduled or passed to another client.
    pub(super) fn hand_on(&self, text: &str) -> Result<()> {
        let file = self.handed_on(text);
        disk::create_folder(&self.0.join(HANDED_ON))?;
        fs::write(&file, "-").map_err(failed(&file))
    }

    pub(super) fn was_handed_on(&self, text: &str) -> bool {
        self.handed_on(text).exists()
    }

    pub fn runs(&self, client: Client) -> Option<Runs> {
        serde_json::from_slice(&fs::read(self.0.join("runs").join(client.name())).ok()?).ok()
    }

    /// It only informs `doctor` and `install`, so a failure stops nothing.
    pub(super) fn note_run(&self, client: Client) {
        let (last, folder) = (Timestamp::now(), self.0.join("runs"));
        let runs = Runs { first: self.runs(client).map_or(last, |runs| runs.first), last };
        let written = disk::create_folder(&folder).ok().and_then(|()| {
            let file = tempfile::NamedTempFile::new_in(&folder).ok()?;
            serde_json::to_writer(&file, &runs).ok().map(|()| file)
        });
        _ = written.map(|file| file.persist(folder.join(client.name())));
    }

    /// Drops what belongs to sessions that are long over.
    pub(super) fn prune(&self) {
        let files = [MARKS, HANDED_ON, TURNS, "served"].map(|name| files_in(&self.0.join(name)));
        for old in files.into_iter().flatten().filter(|file| disk::age(file) > Some(AGE_MAX)) {
            _ = fs::remove_file(&old).or_else(|_| fs::remove_dir_all(&old));
        }
    }
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
