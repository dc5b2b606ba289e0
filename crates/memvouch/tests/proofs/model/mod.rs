//! Random histories of writes, recovery and storage failures, against a small model.
//!
//! After every step the store must equal the model. A step that fails either landed whole or not
//! at all, so that no cascade is left half done.

mod memory;
mod steps;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use fastrand::Rng;
use jiff::SignedDuration;
use memvouch::{Error, Memvouch, Status, Timestamp};
use memvouch_store::testing::Database;

use crate::support::{
    Acts, World,
    faults::{Failure, Faults},
    for_seeds,
};
use memory::{Memory, Node, Removed};

const USERS: [&str; 2] = ["ana", "bob"];
const STEPS: usize = 160;

#[test]
fn sqlite_follows_the_model() {
    let Some(covered) = for_seeds(0..20, |seed| History::new(seed, None).run()) else { return };
    for step in ["confirm", "forget", "restore", "revoke", "rollback"] {
        for ending in [Ending::Done, Ending::Failed, Ending::LandedUnanswered] {
            assert!(covered.contains(&(step, ending)), "no {step} ended {ending:?}");
        }
    }
}

#[test]
fn postgres_follows_the_model() {
    let run = |seed| Database::create().map(|database| History::new(seed, Some(database)).run());
    for_seeds(100..106, |seed| run(seed).unwrap_or_default());
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ending {
    Done,
    Failed,
    LandedUnanswered,
}

struct History {
    rng: Rng,
    /// Two handles that stay open, as two servers would.
    handles: [Memvouch; 2],
    world: World,
    faults: Faults,
    now: Timestamp,
    memory: Memory,
    removed: Removed,
    backups: Vec<(PathBuf, Memory)>,
    /// Makes every text and page unique.
    serial: usize,
    last: Option<(&'static str, Ending)>,
    covered: BTreeSet<(&'static str, Ending)>,
}

impl History {
    fn new(seed: u64, database: Option<Database>) -> Self {
        let faults = Faults::default();
        let world = World::with(database, |options| faults.wrap(options));
        // Every backup then has every log.
        USERS.iter().for_each(|user| drop(world.chat(user)));
        Self {
            rng: Rng::with_seed(seed),
            handles: [world.store.clone(), world.open()],
            now: world.now(),
            world,
            faults,
            memory: Memory::default(),
            removed: Removed::default(),
            backups: Vec::new(),
            serial: 0,
            last: None,
            covered: BTreeSet::new(),
        }
    }

    fn run(mut self) -> BTreeSet<(&'static str, Ending)> {
        for step in 0..STEPS {
            self.world.pass(SignedDuration::from_secs(2));
            self.now = self.world.now();
            self.step();
            self.compare(step);
        }
        self.world.assert_sound();
        self.covered
    }

    fn store(&mut self) -> Memvouch {
        self.handles[self.rng.usize(..2)].clone()
    }

    /// Runs an operation, often with a failure at its Nth storage call. Says whether it landed.
    fn attempt<T>(
        &mut self,
        name: &'static str,
        operation: impl FnOnce(&Memvouch) -> memvouch::Result<T>,
    ) -> bool {
        let store = self.store();
        let calls = if name == "restore" { 16 } else { 8 };
        let failure = match self.rng.u8(..6) {
            0 | 1 => Some(Failure::After(self.rng.usize(..calls))),
            2 => Some(Failure::Unanswered),
            _ => None,
        };
        self.faults.arm(failure);
        let result = operation(&store);
        let tally = self.faults.disarm();
        let ending = match result {
            Ok(_) => Ending::Done,
            Err(Error::Storage(_)) if tally.failed && tally.landed => Ending::LandedUnanswered,
            Err(Error::Storage(_)) if tally.failed => Ending::Failed,
            Err(error) => panic!("{name}: {error}"),
        };
        self.last = Some((name, ending));
        self.covered.insert((name, ending));
        ending != Ending::Failed
    }

    fn compare(&mut self, step: usize) {
        let store = self.store();
        let mut stored = BTreeMap::new();
        for (user, status) in USERS.iter().flat_map(|u| Status::ALL.iter().map(move |s| (u, *s))) {
            let records = store.records(user, status).into_iter();
            // A refused proposal keeps no text, and the model leaves it out.
            let kept = records.filter(|r| !r.reasons.contains(&memvouch::Reason::SourceNotAllowed));
            stored.extend(kept.map(|record| (record.id, (record.text, status))));
        }
        let last = self.last;
        for (text, record) in &self.memory.records {
            let shown = if record.status() == Status::Erased { "" } else { text };
            let found = stored.remove(&record.id);
            assert_eq!(found, Some((shown.into(), record.status())), "{text}: {step} {last:?}");
            // Whatever the model's rules say:
            let is_live = matches!(record.status(), Status::Active | Status::Pending);
            assert!(shown.is_empty() || !self.removed.forgotten.contains(text), "{text} is back");
            assert!(!is_live || !self.removed.revoked.contains(&Node::Record(text.clone())));
        }
        assert_eq!(stored, BTreeMap::new(), "not in the model: {step} {last:?}");
    }
}
