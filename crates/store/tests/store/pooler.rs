//! The real PgBouncer, in transaction mode.

use std::io::{Write, stderr};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use memvouch_store::testing::Database;
use memvouch_store::{Login, Postgres, Reader};
use tempfile::TempDir;

use crate::postgres::{raw, role_of};
use crate::*;

pub struct Pooler {
    process: Child,
    address: String,
    pub database: Database,
    _folder: TempDir,
}

fn server_of(url: &str) -> &str {
    url.split(['@', '/']).nth(3).unwrap()
}

impl Pooler {
    pub fn start() -> Option<Self> {
        let database = Database::create()?;
        let runs = |program: &&str| Command::new(program).arg("--version").output().is_ok();
        let Some(program) = ["pgbouncer", "/usr/sbin/pgbouncer"].into_iter().find(runs) else {
            assert!(env::var("CI").as_deref() != Ok("true"), "CI must install pgbouncer");
            _ = writeln!(stderr(), "skipping a test: pgbouncer is not installed");
            return None;
        };
        let folder = tempfile::tempdir().unwrap();
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        configure(folder.path(), &database, address.port());
        let mut command = Command::new(program);
        // It refuses to run as root.
        if Command::new("id").arg("-u").output().unwrap().stdout == b"0\n" {
            command.args(["-u", "nobody"]);
        }
        command.arg("pgbouncer.ini").current_dir(&folder).stderr(Stdio::null());
        let process = command.spawn().unwrap();
        let mut pooler = Self { process, address: address.to_string(), database, _folder: folder };
        while TcpStream::connect(address).is_err() {
            assert_eq!(pooler.process.try_wait().unwrap(), None, "pgbouncer did not start");
            thread::sleep(Duration::from_millis(10));
        }
        Some(pooler)
    }

    /// The same URL, by way of the pooler.
    pub fn before(&self, url: &str) -> String {
        url.replace(server_of(url), &self.address)
    }
}

/// Sessions take turns, so that a client seldom meets the same one twice.
fn configure(folder: &Path, database: &Database, port: u16) {
    let urls = [database.owner_url(), database.writer_url()];
    let (host, server_port) = server_of(&urls[0]).split_once(':').unwrap();
    let password = urls[0].split([':', '@']).nth(2).unwrap();
    let users = urls.each_ref().map(|url| format!("\"{}\" \"{password}\"\n", role_of(url)));
    fs::write(folder.join("users"), users.concat()).unwrap();
    let settings = format!(
        "[databases]\n* = host={host} port={server_port}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n\
         listen_port = {port}\nunix_socket_dir =\nauth_type = scram-sha-256\nauth_file = users\n\
         pool_mode = transaction\ndefault_pool_size = 10\nserver_round_robin = 1\n"
    );
    fs::write(folder.join("pgbouncer.ini"), settings).unwrap();
}

impl Drop for Pooler {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

#[test]
fn many_clients_set_up_and_write_and_leave_nothing_in_a_session() {
    let Some(pooler) = Pooler::start() else { return };
    let database = &pooler.database;
    let [owner, writer] = [database.owner_url(), database.writer_url()].map(|u| pooler.before(&u));
    database.execute("DROP SCHEMA memvouch CASCADE");
    let login = |url: &str| Login { name: role_of(url), password: None };
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| Postgres::connect(&owner).unwrap());
        }
    });
    Postgres::setup(&owner, &login(&writer), &login(&database.reader_url())).unwrap();
    thread::scope(|scope| {
        for _ in 0..12 {
            scope.spawn(|| append_racing(&Postgres::connect(&writer).unwrap(), &ana()));
        }
    });
    let store = Postgres::connect(&writer).unwrap();
    store
        .fence("acme")
        .unwrap()
        .commit(&[Batch { keep_from: 12, ..append(&ana(), 12, 1) }])
        .unwrap();
    assert_eq!(store.events(&ana(), 1, 99).unwrap(), [event(12), event(13)]);

    let left =
        "SELECT name FROM pg_prepared_statements UNION ALL SELECT user_id FROM memvouch.events
                UNION ALL SELECT name FROM pg_settings WHERE source = 'session'
                AND name <> 'application_name'";
    let mut other = raw(&writer);
    for _ in 0..10 {
        let rows = other.query_typed(left, &[]).unwrap();
        assert_eq!(Vec::from_iter(rows.iter().map(|row| row.get::<_, &str>(0))), [""; 0]);
    }
}
