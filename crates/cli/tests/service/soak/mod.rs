//! Two servers on one database under mixed load, while one is killed and PostgreSQL restarts.
//! `MEMVOUCH_SOAK_REQUESTS` sets how long it runs, and `MEMVOUCH_SOAK_SEED` what clients ask.

mod client;

use std::{
    collections::BTreeMap,
    sync::{
        RwLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use memvouch::{Actor, Filter, KeySource, Memvouch, Options, Record, Status, TokenRequest};
use memvouch_store::testing::Database;

use crate::*;
use client::{Client, Ledger};

const CLIENTS: u64 = 64;
const TENANTS: usize = 100;
/// Every tenant has the same users, so a query that forgot its tenant would find something.
const USERS: [&str; 2] = ["ana", "bo"];

struct Tenant {
    name: String,
    host: String,
    reviewer: String,
}

/// What the clients share.
struct Fleet {
    urls: [RwLock<String>; 2],
    tenants: Vec<Tenant>,
    requests: usize,
    answered: AtomicUsize,
    /// Attempts that found no server, and those that found one with no database.
    cut_off: AtomicUsize,
    unavailable: AtomicUsize,
}

struct Cluster(tempfile::TempDir);

impl Cluster {
    fn run(&self, command: &str) -> String {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../.ci/postgres");
        let output = Command::new(script).arg(command).arg(self.0.path()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().into()
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.run("stop");
    }
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect(name))
}

#[test]
#[ignore = "slow: .ci/release runs it"]
fn nothing_acknowledged_is_lost_doubled_or_shown_to_another_tenant() {
    let cluster = Cluster(tempfile::tempdir().unwrap());
    let database = Database::create_on(&cluster.run("start"));
    // As on two machines: with a shared folder, the servers would take turns and never race.
    let homes = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let serve = |server: usize| {
        let home = homes[server].path();
        Serving::start(memvouch(database.writer_url(), home), &home.join("log"), &[])
    };
    let open = |server: usize| {
        let mut options = Options::default();
        options.keyring = Some(KeySource::Text(KEYRING.into()));
        options.checkpoints = Some(homes[server].path().join("checkpoints"));
        Memvouch::open_with(database.writer_url(), options).unwrap()
    };

    let tenants = make_tenants(&open(0));
    let (first, second) = (serve(0), serve(1));
    let fleet = Fleet {
        urls: [&first, &second].map(|server| RwLock::new(server.url.clone())),
        tenants,
        requests: setting("MEMVOUCH_SOAK_REQUESTS", 2_000) as usize,
        answered: AtomicUsize::new(0),
        cut_off: AtomicUsize::new(0),
        unavailable: AtomicUsize::new(0),
    };
    let (seed, started) = (setting("MEMVOUCH_SOAK_SEED", 1), Instant::now());
    let ledgers: Vec<Ledger> = thread::scope(|scope| {
        let clients = (0..CLIENTS).map(|number| Client::new(&fleet, number, seed));
        let clients = Vec::from_iter(clients.map(|client| scope.spawn(|| client.run())));
        let wait = |done: &dyn Fn() -> bool| {
            while !done() && !clients.iter().all(|client| client.is_finished()) {
                thread::sleep(Duration::from_millis(5));
            }
        };
        let fifths =
            |count: usize| wait(&|| fleet.answered.load(Relaxed) * 5 >= fleet.requests * count);
        fifths(1);
        drop(first);
        fifths(2);
        let first = serve(0);
        fleet.urls[0].write().unwrap().clone_from(&first.url);
        fifths(3);
        cluster.run("stop");
        wait(&|| fleet.unavailable.load(Relaxed) > 0);
        cluster.run("start");
        clients.into_iter().map(|client| client.join().unwrap()).collect()
    });

    let [answered, cut_off, unavailable] =
        [&fleet.answered, &fleet.cut_off, &fleet.unavailable].map(|count| count.load(Relaxed));
    println!("{answered} requests answered in {:.0?}", started.elapsed());
    println!("{cut_off} retried for a dead server, {unavailable} for a stopped database");
    assert!(answered >= fleet.requests && cut_off > 0 && unavailable > 0);
    compare(&open(0), &fleet, &ledgers);
    for server in 0..2 {
        let verified = open(server).operator().verify(&[]).unwrap();
        assert!(verified.ok, "{:?}", verified.faults);
    }
}

fn make_tenants(store: &Memvouch) -> Vec<Tenant> {
    let tenant = |number| {
        let name = format!("tenant-{number:03}");
        let [host, reviewer] = [Actor::Host, Actor::Reviewer].map(|actor| {
            store.operator().create_token(&TokenRequest::new(actor, &name)).unwrap().token
        });
        Tenant { name, host, reviewer }
    };
    (0..TENANTS).map(tenant).collect()
}

/// The store must hold each acknowledged write once, as it was left, and nothing else.
fn compare(store: &Memvouch, fleet: &Fleet, ledgers: &[Ledger]) {
    let mut stored: BTreeMap<String, Record> = BTreeMap::new();
    for (tenant, user) in fleet.tenants.iter().flat_map(|t| USERS.map(|user| (&t.name, user))) {
        for status in Status::ALL {
            let listing = store.user(tenant, user).unwrap().list(&Filter::status(*status)).unwrap();
            assert_eq!(listing.withheld, 0);
            stored.extend(listing.records().map(|record| (record.id.to_string(), record.clone())));
        }
    }
    let total = stored.len();
    for write in ledgers.iter().flat_map(|ledger| &ledger.writes) {
        let record = stored.remove(&write.id).unwrap_or_else(|| panic!("lost: {write:?}"));
        assert_eq!((&record.tenant, record.user.as_deref()), (&write.tenant, Some(write.user)));
        assert!(record.text == write.text || record.status == Status::Erased, "{write:?}");
        // A note may have gone with a memory that its session recalled.
        if let Some(status) = write.status {
            assert_eq!(record.status, status, "{write:?}");
            assert!(record.sources.len() <= 1, "doubled: {write:?}");
        }
    }
    let unanswered: usize = ledgers.iter().map(|ledger| ledger.replies_erased).sum();
    assert_eq!(stored.len(), unanswered, "doubled: {stored:?}");
    println!("{total} records, each stored once");
}
