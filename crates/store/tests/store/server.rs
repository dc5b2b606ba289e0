//! Tests that need a server of their own, to restart it or to know its certificates.

use std::net::TcpListener;
use std::process::Command;

use memvouch_store::testing::Database;
use memvouch_store::{Postgres, Reader};
use tempfile::TempDir;

use crate::*;

struct Cluster(TempDir);

impl Cluster {
    /// Skipped whenever the other PostgreSQL tests are.
    fn start() -> Option<(Self, Database)> {
        Database::create()?;
        let cluster = Self(tempfile::tempdir().unwrap());
        let database = Database::create_on(&cluster.run("start"));
        Some((cluster, database))
    }

    fn run(&self, command: &str) -> String {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../.ci/postgres");
        let output = Command::new(script).arg(command).arg(self.0.path()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    fn file(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.run("stop");
    }
}

#[test]
fn the_store_outlives_a_restart() {
    let Some((cluster, database)) = Cluster::start() else { return };
    let store = Postgres::connect(&database.writer_url()).unwrap();
    commit(&store, filled(&ana())).unwrap();
    assert_eq!(store.last_event(&ana()).unwrap(), Some(event(1)));

    let fence = store.fence("acme").unwrap();
    cluster.run("restart");
    assert!(matches!(fence.commit(&[append(&ana(), 1, 5)]), Err(StoreError::Failed(_))));
    commit(&store, append(&ana(), 1, 1)).unwrap();
    assert_eq!(store.last_event(&ana()).unwrap(), Some(event(2)));

    cluster.run("stop");
    assert!(matches!(store.tenants(), Err(StoreError::Failed(_))));
    assert!(matches!(commit(&store, append(&ana(), 2, 5)), Err(StoreError::Failed(_))));
    assert!(matches!(Postgres::connect(&database.writer_url()).err(), Some(StoreError::Failed(_))));

    cluster.run("start");
    store.fence("acme").unwrap().commit(&[append(&ana(), 2, 1)]).unwrap();
    assert_eq!(store.events(&ana(), 1, 9).unwrap(), append(&ana(), 0, 3).events);
}

#[test]
fn tls_is_verified_as_the_url_asks() {
    let Some((cluster, database)) = Cluster::start() else { return };
    let stranger = cluster.file("stranger.crt");
    let made = Command::new("openssl")
        .args(["req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=Stranger"])
        .args(["-keyout", &cluster.file("stranger.key"), "-out", &stranger])
        .output();
    assert!(made.unwrap().status.success());
    let authority = cluster.file("ca.crt");

    // The certificate names localhost, and not 127.0.0.1.
    let connect = |host: &str, mode: &str, roots: &str| {
        let url = database.reader_url().replace("127.0.0.1", host);
        Postgres::connect(&format!("{url}?hostaddr=127.0.0.1&sslmode={mode}&sslrootcert={roots}"))
            .and_then(|store| store.tenants())
    };
    let serve = |hba: &str, ssl: &str| {
        database.execute(&format!("ALTER SYSTEM SET ssl = {ssl}"));
        let rule = format!("{hba} all all 127.0.0.1/32 scram-sha-256\n");
        std::fs::write(cluster.file("data/pg_hba.conf"), rule).unwrap();
        cluster.run("restart");
    };

    serve("hostssl", "on");
    assert_says(connect("localhost", "disable", ""), "no encryption");
    connect("127.0.0.1", "prefer", "").unwrap();
    connect("127.0.0.1", "require", "").unwrap();
    connect("127.0.0.1", "verify-ca", &authority).unwrap();
    connect("localhost", "verify-full", &authority).unwrap();
    assert_says(connect("127.0.0.1", "verify-full", &authority), "not valid for name");
    for mode in ["prefer", "require", "verify-ca", "verify-full"] {
        assert_says(connect("127.0.0.1", mode, &stranger), "UnknownIssuer");
    }
    assert!(connect("localhost", "verify-full", "system").is_err());
    assert_says(connect("localhost", "require", "system"), "needs sslmode=verify-full");
    assert_says(connect("localhost", "verify-full", ""), "needs sslrootcert");
    assert_says(connect("localhost", "require", &cluster.file("missing")), "cannot read");

    serve("host", "off");
    connect("localhost", "prefer", "").unwrap();
    assert_says(connect("localhost", "require", ""), "does not support TLS");
}

#[test]
fn a_silent_server_is_given_up_on() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("postgres://ana@{}/db?connect_timeout=1", listener.local_addr().unwrap());
    assert_says(Postgres::connect(&url).err(), "did not answer");
}
