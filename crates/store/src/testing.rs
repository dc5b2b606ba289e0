//! Scratch PostgreSQL databases for tests. Everything here panics on failure.

use std::env;
use std::io::{Write, stderr};
use std::sync::{Arc, Once};

use crate::postgres::{Connection, Target, apart};
use crate::{Login, Postgres, Result};

/// Holds a superuser's URL, such as `.ci/postgres start` prints.
const VARIABLE: &str = "MEMVOUCH_TEST_POSTGRES";

/// A fresh database after [`Postgres::setup`], with roles of its own. All go when it is dropped.
pub struct Database {
    server_url: String,
    name: String,
    password: String,
}

impl Database {
    /// Makes one on the server in `MEMVOUCH_TEST_POSTGRES`. When that is unset, this prints a
    /// notice and gives `None`, or panics if `CI` is `true`.
    pub fn create() -> Option<Self> {
        let Some(server_url) = env::var(VARIABLE).ok().filter(|url| !url.is_empty()) else {
            assert!(env::var("CI").as_deref() != Ok("true"), "CI must set {VARIABLE}");
            static NOTICE: Once = Once::new();
            // Written directly, because the test harness hides `eprintln!`.
            NOTICE.call_once(|| {
                let _ = writeln!(stderr(), "skipping PostgreSQL tests: {VARIABLE} is not set");
            });
            return None;
        };
        Some(Self::create_on(&server_url))
    }

    /// Makes one on the server of this superuser URL.
    pub fn create_on(server_url: &str) -> Self {
        let mut rng = fastrand::Rng::new();
        let (name, password) = (
            format!("memvouch_{}_{:x}", std::process::id(), rng.u64(..)),
            format!("{:x}", rng.u128(..)),
        );
        let database = Self { server_url: server_url.to_owned(), name, password };
        let Self { name, password, .. } = &database;
        // The owner is no superuser, so that row-level security binds it as in production.
        let statements = [
            format!("CREATE ROLE {name}_owner LOGIN CREATEROLE PASSWORD '{password}'"),
            format!("CREATE DATABASE {name} OWNER {name}_owner"),
        ];
        run(server_url, &statements).expect("create a test database");
        let login =
            |role| Login { name: format!("{name}_{role}"), password: Some(password.clone()) };
        Postgres::setup(&database.owner_url(), &login("writer"), &login("reader"))
            .expect("set up a test database");
        database
    }

    /// Connects as the owner of the database and its tables.
    pub fn owner_url(&self) -> String {
        self.url(Some("owner"))
    }

    /// Connects as the writer role.
    pub fn writer_url(&self) -> String {
        self.url(Some("writer"))
    }

    /// Connects as the read-only role.
    pub fn reader_url(&self) -> String {
        self.url(Some("reader"))
    }

    /// Runs SQL as the superuser, who sees every row. Tables need no `memvouch.` prefix.
    pub fn execute(&self, sql: &str) {
        run(&self.url(None), &["SET search_path = memvouch", sql]).expect("run SQL");
    }

    fn url(&self, role: Option<&str>) -> String {
        let Self { server_url, name, password } = self;
        let (_, rest) = server_url.split_once("://").expect("a postgres:// URL");
        let (rest, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
        let authority = rest.split('/').next().unwrap_or(rest);
        let host = authority.rsplit('@').next().unwrap_or(authority);
        match role {
            Some(role) => format!("postgres://{name}_{role}:{password}@{host}/{name}{query}"),
            None => format!("postgres://{authority}/{name}{query}"),
        }
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        let name = &self.name;
        let statements = [
            format!("DROP DATABASE IF EXISTS {name} WITH (FORCE)"),
            format!("DROP ROLE IF EXISTS {name}_writer, {name}_reader, {name}_owner"),
        ];
        // The test may have stopped the server.
        let _ = run(&self.server_url, &statements);
    }
}

fn run(url: &str, statements: &[impl AsRef<str> + Sync]) -> Result<()> {
    apart(|| {
        let mut conn = Connection::open(&Arc::new(Target::parse(url)?))?;
        statements.iter().try_for_each(|sql| Ok(conn.batch_execute(sql.as_ref())?))
    })
}
