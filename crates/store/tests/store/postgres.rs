//! Roles, row-level security, migrations and URLs.

use std::process::Command;
use std::{env, thread};

use ::postgres::error::SqlState;
use ::postgres::{Client, NoTls};
use memvouch_store::testing::Database;
use memvouch_store::{Login, Postgres, Reader};

use crate::*;

pub fn raw(url: &str) -> Client {
    Client::connect(url, NoTls).unwrap()
}

#[track_caller]
pub fn assert_denied(client: &mut Client, sql: &str, why: &str) {
    let error = client.batch_execute(sql).unwrap_err();
    assert_eq!(error.code(), Some(&SqlState::INSUFFICIENT_PRIVILEGE), "{sql}");
    assert_says(error, why);
}

pub fn role_of(url: &str) -> String {
    url.parse::<::postgres::Config>().unwrap().get_user().unwrap().to_owned()
}

const INSERT: &str = "SELECT memvouch.enter('acme', 'ana', NULL);
    INSERT INTO memvouch.events VALUES ('acme', 'ana', 9, '', '', '', '')";

pub const DROP: &str = "SELECT memvouch.drop_events('acme', 'ana', 99)";

#[test]
fn the_reader_only_reads() {
    let Some(database) = Database::create() else { return };
    commit(&Postgres::connect(&database.writer_url()).unwrap(), filled(&ana())).unwrap();
    let store = Postgres::connect(&database.reader_url()).unwrap();
    assert_eq!(store.last_event(&ana()).unwrap(), Some(event(1)));
    assert_eq!(store.tenants().unwrap(), ["acme"]);
    assert_says(unusable(commit(&store, append(&ana(), 1, 1))), "permission denied");
    let mut reader = raw(&database.reader_url());
    for sql in [INSERT, DROP, "DELETE FROM memvouch.bodies", "DELETE FROM memvouch.tags"] {
        assert_denied(&mut reader, sql, "permission denied");
    }
}

#[test]
fn the_writer_cannot_rewrite_history() {
    let Some(database) = Database::create() else { return };
    let store = Postgres::connect(&database.writer_url()).unwrap();
    let restore = Batch { after: None, ..filled(&ana()) };
    commit(&store, restore.clone()).unwrap();
    assert_says(unusable(commit(&store, restore)), "owner");
    commit(&store, Batch { put: filled(&ana()).put, ..append(&ana(), 1, 1) }).unwrap();
    commit(&store, Batch { delete: vec![key("text", 1)], ..append(&ana(), 2, 1) }).unwrap();
    assert_eq!(store.tags(&ana()).unwrap(), []);
    let mut writer = raw(&database.writer_url());
    for sql in ["UPDATE % SET agent = ''", "DELETE FROM %", "TRUNCATE %"] {
        assert_denied(&mut writer, &sql.replace('%', "memvouch.events"), "permission denied");
    }
    commit(&store, Batch { keep_from: 2, ..append(&ana(), 3, 0) }).unwrap();
    assert_eq!(store.events(&ana(), 1, 9).unwrap(), [event(2), event(3)]);
    writer.batch_execute(DROP).unwrap();
    assert_eq!(store.events(&ana(), 1, 9).unwrap(), [event(3)]);
}

#[test]
fn a_raw_query_sees_only_its_scope() {
    let Some(database) = Database::create() else { return };
    let logs = [ana(), LogId::new("acme", "bo"), LogId::new("other", "ana"), LogId::new("", "")];
    let store = Postgres::connect(&database.writer_url()).unwrap();
    store.commit(&logs.map(|log| filled(&log))).unwrap();
    let seen = |client: &mut Client, first: &str| {
        client.batch_execute(&format!("BEGIN; {first}")).unwrap();
        let counts = ["events", "bodies", "tags"].map(|table| {
            client.query(&format!("SELECT * FROM memvouch.{table}"), &[]).unwrap().len()
        });
        client.batch_execute("COMMIT").unwrap();
        counts
    };
    for url in [database.writer_url(), database.owner_url()] {
        let client = &mut raw(&url);
        assert_eq!(seen(client, ""), [0, 0, 0]);
        assert_eq!(seen(client, "SELECT memvouch.enter('acme', 'ana', NULL)"), [1, 1, 1]);
        assert_eq!(seen(client, "SELECT memvouch.enter('acme', 'ana', '*')"), [1, 0, 1]);
        assert_eq!(seen(client, "SELECT memvouch.enter('', '', 'default')"), [1, 1, 1]);
        // The settings now read '', which must not match the log named ''.
        assert_eq!(seen(client, ""), [0, 0, 0]);
        assert_eq!(seen(client, "SELECT memvouch.list_tenants()"), [0, 0, 0]);
        assert_denied(client, &INSERT.replacen("acme", "other", 1), "row-level security");
    }
    let writer = &mut raw(&database.writer_url());
    assert_eq!(seen(writer, "SET LOCAL memvouch.listing = 'on'"), [0, 0, 0]);
}

#[test]
fn queries_filter_without_row_level_security_too() {
    let Some(database) = Database::create() else { return };
    for table in ["events", "bodies", "tags"] {
        database.execute(&format!("ALTER TABLE {table} DISABLE ROW LEVEL SECURITY"));
    }
    model::agrees_with_the_model(&Postgres::connect(&database.owner_url()).unwrap());
}

#[test]
fn a_fence_leaves_other_tenants_free() {
    let Some(database) = Database::create() else { return };
    let store = Postgres::connect(&database.writer_url()).unwrap();
    let _fence = store.fence("other").unwrap();
    commit(&store, filled(&ana())).unwrap();
    assert_eq!(store.tenants().unwrap(), ["acme"]);
}

#[test]
fn connecting_migrates_if_the_role_may() {
    let Some(database) = Database::create() else { return };
    database.execute("DROP SCHEMA memvouch CASCADE");
    assert_says(unusable(Postgres::connect(&database.writer_url())), "memvouch setup");
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                append_racing(&Postgres::connect(&database.owner_url()).unwrap(), &ana())
            });
        }
    });
    assert_says(unusable(Postgres::connect(&database.writer_url())), "memvouch setup");
    database.execute("INSERT INTO migrations VALUES (99)");
    assert_says(unusable(Postgres::connect(&database.owner_url())), "upgrade");
    database.execute("DROP TABLE migrations");
    assert_says(unusable(Postgres::connect(&database.owner_url())), "not a Memvouch store");
}

#[test]
fn setup_is_repeatable_and_quotes_what_it_is_given() {
    let Some(database) = Database::create() else { return };
    let (admin, usual) = (database.owner_url(), role_of(&database.writer_url()));
    let password = "p'\"\\; --@/é";
    let odd = Login { name: format!("{usual}\"; --"), password: Some(password.into()) };
    let reader = Login { name: role_of(&database.reader_url()), password: None };
    for _ in 0..2 {
        Postgres::setup(&admin, &odd, &reader).unwrap();
    }
    let encode =
        |text| percent_encoding::utf8_percent_encode(text, percent_encoding::NON_ALPHANUMERIC);
    let place = admin.split_once('@').unwrap().1;
    let url = format!("postgres://{}:{}@{place}", encode(&odd.name), encode(password));
    commit(&Postgres::connect(&url).unwrap(), filled(&ana())).unwrap();
    assert_eq!(Postgres::connect(&database.reader_url()).unwrap().tenants().unwrap(), ["acme"]);
    let quoted = postgres_protocol::escape::escape_identifier(&odd.name);
    database.execute(&format!("DROP OWNED BY {quoted}; DROP ROLE {quoted}"));

    let named = |name: &str| Login { name: name.into(), password: None };
    assert_says(unusable(Postgres::setup(&admin, &reader, &reader)), "different");
    assert_says(unusable(Postgres::setup(&admin, &named(&"x".repeat(64)), &reader)), "63");
    unusable(Postgres::setup(&admin, &named(&role_of(&admin)), &reader));
    database.execute(&format!("GRANT {usual} TO {}", reader.name));
    assert_says(unusable(Postgres::setup(&admin, &named(&usual), &reader)), "wider rights");
}

#[test]
fn errors_hold_no_password() {
    let Some(database) = Database::create() else { return };
    let url = database.writer_url();
    let (role, place) = (role_of(&url), url.split_once('@').unwrap().1);
    for url in [
        format!("postgres://{role}:hunter2@{place}"),
        format!("postgres://{role}:x@hunter2@{place}"),
        format!("postgres://{role}:x/hunter2?@{place}"),
        format!("postgres://{role}:hunter2@{place}?sslmode=maybe"),
        format!("postgres://{role}:hunter2@{place}?colour=red"),
        format!("postgres://{role}@{place}?password=x&hunter2=y"),
        format!("mysql://{role}:hunter2@{place}"),
    ] {
        let why = unusable(Postgres::connect(&url));
        assert!(!why.contains("hunter2"), "{why}");
    }
}

#[test]
fn a_renumbered_event_is_damage() {
    let Some(database) = Database::create() else { return };
    let store = Postgres::connect(&database.writer_url()).unwrap();
    commit(&store, filled(&ana())).unwrap();
    database.execute("UPDATE events SET seq = -1");
    assert!(matches!(store.events(&ana(), 1, 9), Err(StoreError::Corrupt(_))));
    assert!(matches!(commit(&store, filled(&ana())), Err(StoreError::Corrupt(_))));
}

#[test]
fn a_refused_statement_is_not_damage() {
    let Some(database) = Database::create() else { return };
    let store = Postgres::connect(&database.writer_url()).unwrap();
    database.execute("ALTER TABLE events ADD CHECK (seq > 5); DROP FUNCTION list_users");
    assert_says(unusable(commit(&store, filled(&ana()))), "check constraint");
    assert_says(unusable(store.users("acme")), "does not exist");
}

#[test]
fn a_database_that_takes_no_writes_says_so() {
    let Some(database) = Database::create() else { return };
    let reader = Postgres::connect(&database.reader_url()).unwrap();
    assert_says(unusable(reader.check_writable()), "may not write");

    let store = Postgres::connect(&database.writer_url()).unwrap();
    store.check_writable().unwrap();
    database.execute(
        "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql
         AS 'BEGIN RAISE disk_full; END';
         CREATE TRIGGER no_room BEFORE INSERT ON bodies EXECUTE FUNCTION no_room()",
    );
    assert_says(commit(&store, filled(&ana())), "disk_full");
    assert_says(store.check_writable(), "disk_full");
    database.execute("DROP TRIGGER no_room ON bodies");
    store.check_writable().unwrap();
    assert_eq!(store.tenants().unwrap(), [""; 0]);

    let role = role_of(&database.writer_url());
    database.execute(&format!("ALTER ROLE {role} SET default_transaction_read_only = on"));
    let replica = Postgres::connect(&database.writer_url()).unwrap();
    assert_says(unusable(replica.check_writable()), "read-only");
}

#[test]
fn writers_race_safely_whatever_isolation_the_server_prefers() {
    let Some(database) = Database::create() else { return };
    let role = role_of(&database.writer_url());
    database
        .execute(&format!("ALTER ROLE {role} SET default_transaction_isolation = serializable"));
    conformance::racing_writers_lose_nothing(&Postgres::connect(&database.writer_url()).unwrap());
}

#[test]
fn the_usual_variables_are_enough_to_connect() {
    if env::var_os("MEMVOUCH_TEST_CHILD").is_some() {
        return commit(&Postgres::connect("postgres://").unwrap(), filled(&ana())).unwrap();
    }
    let Some(database) = Database::create() else { return };
    let config: ::postgres::Config = database.writer_url().parse().unwrap();
    let ::postgres::config::Host::Tcp(host) = &config.get_hosts()[0] else { panic!("not TCP") };
    let child = Command::new(env::current_exe().unwrap())
        .arg("the_usual_variables")
        .env("MEMVOUCH_TEST_CHILD", "1")
        .env("PGHOST", host)
        .env("PGPORT", config.get_ports()[0].to_string())
        .env("PGUSER", config.get_user().unwrap())
        .env("PGPASSWORD", str::from_utf8(config.get_password().unwrap()).unwrap())
        .env("PGDATABASE", config.get_dbname().unwrap())
        .output();
    assert!(child.as_ref().unwrap().status.success(), "{child:?}");
    assert_eq!(Postgres::connect(&database.reader_url()).unwrap().tenants().unwrap(), ["acme"]);
}

#[test]
fn it_opens_and_drops_inside_an_async_runtime() {
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
        let Some(database) = Database::create() else { return };
        let store = Postgres::connect(&database.writer_url()).unwrap();
        let work = move || commit(&store, filled(&ana())).map(|()| store);
        drop(tokio::task::spawn_blocking(work).await.unwrap().unwrap());
    });
}
