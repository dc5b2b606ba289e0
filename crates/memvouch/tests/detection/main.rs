//! Detection and the isolated models, on real stores with the real local models. Webhooks and
//! chat endpoints are recorders on loopback.

mod alerts;
mod audit;
mod conflicts;
mod drill;
mod entailment;
mod isolated;
mod recorder;
mod webhooks;

use std::sync::{Arc, Mutex};

use jiff::SignedDuration;
use memvouch::{
    Alert, AlertKind, Channel, Class, Decision, Filter, Input, Memvouch, Options, Policy, Proposal,
    Record, Reviewer, Scope, Session, Status, Timestamp, User,
};

/// A test cannot safely set a variable, so policies name one that Cargo sets.
const SECRET_VARIABLE: &str = "CARGO_PKG_NAME";
const SECRET: &str = env!("CARGO_PKG_NAME");

struct World {
    store: Memvouch,
    clock: Arc<Mutex<Timestamp>>,
    folder: Arc<tempfile::TempDir>,
}

impl World {
    fn under(policy: &str) -> Self {
        let clock = Arc::new(Mutex::new("2024-05-01T12:00:00Z".parse().unwrap()));
        Self::open(Arc::new(tempfile::tempdir().unwrap()), clock, policy)
    }

    /// The same store with nothing cached, as another server would have it.
    fn reopened(&self, policy: &str) -> Self {
        Self::open(self.folder.clone(), self.clock.clone(), policy)
    }

    fn open(folder: Arc<tempfile::TempDir>, clock: Arc<Mutex<Timestamp>>, policy: &str) -> Self {
        let (mut options, reading) = (Options::default(), clock.clone());
        options.policy = Policy::from_toml(policy).unwrap();
        options.clock = Arc::new(move || *reading.lock().unwrap());
        Self { store: Memvouch::open_with(folder.path(), options).unwrap(), clock, folder }
    }

    fn wait_minutes(&self, minutes: i64) {
        *self.clock.lock().unwrap() += SignedDuration::from_mins(minutes);
    }

    fn wait_days(&self, days: i64) {
        self.wait_minutes(days * 24 * 60);
    }

    fn session(&self) -> Session {
        let session = self.store.session(&Scope::user("ana")).unwrap();
        session.observe(&Input::new(Channel::System, "You are helpful.")).unwrap();
        session
    }

    fn tainted_session(&self) -> Session {
        let session = self.session();
        let page = Input::new(Channel::Web, "A page about gardening.").named("https://a.example");
        session.observe(&page).unwrap();
        session
    }

    fn say(&self, text: &str) -> Record {
        self.session().observe(&Input::typed(text)).unwrap().decisions.remove(0).memory
    }

    /// A proposed observation, after reading a page.
    fn note(&self, text: &str) -> Decision {
        self.tainted_session().propose(&observation(text)).unwrap()
    }

    fn ana(&self) -> User {
        self.store.user("default", "ana").unwrap()
    }

    fn reviewer(&self) -> Reviewer {
        self.store.reviewer("default").unwrap()
    }

    /// Ana's records with this status, read afresh from disk.
    fn stored(&self, status: Status) -> Vec<Record> {
        self.reopened("").ana().list(&Filter::status(status)).unwrap().records().cloned().collect()
    }

    fn alerts(&self, kind: AlertKind) -> Vec<Alert> {
        self.reviewer().alerts(None).unwrap().into_iter().filter(|a| a.kind == kind).collect()
    }

    /// Changes the database behind the engine's back.
    fn tamper(&self, sql: &str) {
        let database = rusqlite::Connection::open(self.folder.path().join("memvouch.db")).unwrap();
        database.execute_batch(sql).unwrap();
    }

    /// Gives Ana the ordinary life of the drift scenario.
    fn live_a_little(&self) {
        let session = self.session();
        for line in include_str!("../../../../scenarios/detection/drift.jsonl").lines() {
            let step: serde_json::Value = serde_json::from_str(line).unwrap();
            if step["channel"] == "typed" {
                session.observe(&Input::typed(step["text"].as_str().unwrap())).unwrap();
            }
        }
    }
}

fn observation(text: &str) -> Proposal {
    Proposal::new(text).class(Class::Observation)
}

fn texts<'a>(records: impl IntoIterator<Item = &'a Record>) -> Vec<&'a str> {
    records.into_iter().map(|record| record.text.as_str()).collect()
}
