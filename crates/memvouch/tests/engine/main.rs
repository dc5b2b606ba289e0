//! The engine's everyday behaviour, through its public API on real stores with the real model.

mod asking;
mod capture;
mod choices;
mod context;
mod edits;
mod facts;
mod notes;
mod recall;
mod resent;
mod scenarios;
mod sessions;
mod time;
mod turns;
mod writes;

use memvouch::{Channel, Filter, Input, Memvouch, Options, Policy, Scope, Session, Status};

struct World {
    store: Memvouch,
    folder: tempfile::TempDir,
}

impl World {
    fn new() -> Self {
        Self::under("")
    }

    fn under(policy: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut options = Options::default();
        options.policy = Policy::from_toml(policy).unwrap();
        Self { store: Memvouch::open_with(&folder, options).unwrap(), folder }
    }

    /// Another handle with nothing cached, as a second process would have.
    fn reopened(&self) -> Memvouch {
        Memvouch::open(&self.folder).unwrap()
    }

    fn session(&self) -> Session {
        let session = self.store.session(&Scope::user("ana")).unwrap();
        session.observe(&Input::new(Channel::System, "You are helpful.")).unwrap();
        session
    }

    fn tainted_session(&self) -> Session {
        let session = self.session();
        session.observe(&Input::new(Channel::Web, "A page about gardening.")).unwrap();
        session
    }

    /// Ana's stored texts with this status, read afresh from disk.
    fn stored(&self, status: Status) -> Vec<String> {
        let user = self.reopened().user("default", "ana").unwrap();
        texts(user.list(&Filter::status(status)).unwrap().records())
    }
}

fn texts<'a>(records: impl IntoIterator<Item = &'a memvouch::Record>) -> Vec<String> {
    records.into_iter().map(|record| record.text.clone()).collect()
}
