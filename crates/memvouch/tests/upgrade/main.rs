//! What the last release stored opens whole, and moves to the current format without being asked.

mod processes;
mod whole;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use memvouch::{Channel, Input, KeySource, Memvouch, Options, Run, Scope, Timestamp};
use memvouch_store::testing::Database;
use tempfile::TempDir;

use whole::{assert_goes_on, assert_whole};

const USERS: [(&str, &str); 3] = [("acme", "ana"), ("acme", "bo"), ("globex", "cy")];
/// The morning after the sample was written.
const NEXT_DAY: &str = "2026-12-30T09:00:00Z";

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/upgrade/v1").join(name)
}

fn read(name: &str) -> String {
    fs::read_to_string(sample(name)).unwrap()
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match to.join(entry.file_name()) {
            below if entry.path().is_dir() => copy_folder(&entry.path(), &below),
            file => drop(fs::copy(entry.path(), file).unwrap()),
        }
    }
}

fn open(home: &Path, location: &str, now: &str) -> Memvouch {
    let (mut options, now): (_, Timestamp) = (Options::default(), now.parse().unwrap());
    options.keyring = Some(KeySource::File(home.join("keyring.json")));
    options.checkpoints = Some(home.join("checkpoints"));
    options.clock = Arc::new(move || now);
    Memvouch::open_with(location, options).unwrap()
}

/// A copy of the sample, or a place to restore it to.
struct Old {
    home: TempDir,
    location: String,
    database: Option<Database>,
}

impl Old {
    fn empty(database: Option<Database>) -> Self {
        let home = tempfile::tempdir().unwrap();
        fs::copy(sample("store/keyring.json"), home.path().join("keyring.json")).unwrap();
        let folder = || home.path().to_str().unwrap().to_owned();
        Self {
            location: database.as_ref().map_or_else(folder, Database::owner_url),
            home,
            database,
        }
    }

    fn sqlite() -> Self {
        let old = Self::empty(None);
        copy_folder(&sample("store"), old.home.path());
        old
    }

    fn postgres() -> Option<Self> {
        let database = Database::create()?;
        let url = database.owner_url();
        let name = url.split(['/', ':']).nth(3).unwrap().strip_suffix("_owner").unwrap();
        let dump =
            ["owner", "writer", "reader"].iter().fold(read("postgres/dump.sql"), |sql, role| {
                sql.replace(&format!("memvouch_{role}"), &format!("{name}_{role}"))
            });
        database.execute(&format!("DROP SCHEMA memvouch CASCADE; {dump}"));
        let old = Self::empty(Some(database));
        copy_folder(&sample("postgres/checkpoints"), &old.home.path().join("checkpoints"));
        Some(old)
    }

    fn each() -> impl Iterator<Item = Self> {
        [Self::sqlite()].into_iter().chain(Self::postgres())
    }

    fn open(&self) -> Memvouch {
        open(self.home.path(), &self.location, NEXT_DAY)
    }

    /// The events of format 1 that the users' logs still hold. The one before a seal stays.
    fn old_events(&self) -> usize {
        use memvouch_store::{LogId, Postgres, Reader, Sqlite};
        let store: Box<dyn Reader> = match self.database {
            Some(_) => Box::new(Postgres::connect(&self.location).unwrap()),
            None => Box::new(Sqlite::open(&self.home.path().join("memvouch.db")).unwrap()),
        };
        let events = |(tenant, user)| store.events(&LogId::new(tenant, user), 1, 999).unwrap();
        let backup = read("backup.jsonl");
        let is_old = |mac: &[u8]| backup.contains(&hex::encode(mac));
        USERS.into_iter().flat_map(events).filter(|event| is_old(&event.mac)).count()
    }
}

/// Writes to every log of a tenant or user, and to no record. `done` hears of each page once read.
fn use_every_log(store: &Memvouch, mark: &str, done: impl Fn(&str, &str)) {
    for (tenant, user) in USERS {
        let page = format!("https://{user}.example/{mark}");
        let session = store.session(&Scope::user(user).tenant(tenant)).unwrap();
        session.observe(&Input::new(Channel::Web, "Tide tables.").named(&page)).unwrap();
        done(tenant, &page);
        store.reviewer(tenant).unwrap().block(&format!("{mark}.example"), true).unwrap();
    }
}

#[test]
fn a_store_is_whole_before_and_after_its_first_writes() {
    for old in Old::each() {
        let (store, bystander) = (old.open(), old.open());
        assert_whole(&bystander);
        assert!(old.old_events() > 40);
        use_every_log(&store, "first", |_, _| {});
        assert!(old.old_events() <= USERS.len());
        [&store, &bystander, &old.open()].into_iter().for_each(assert_whole);
        assert_goes_on(&old.open());
    }
}

#[test]
fn an_open_alert_is_not_raised_again() {
    let old = Old::sqlite();
    let store = old.open();
    use_every_log(&store, "first", |_, _| {});
    let alerts = store.reviewer("acme").unwrap().alerts(None).unwrap();
    let ids = Vec::from_iter(alerts.iter().map(|alert| alert.id.to_string()));
    assert_eq!(ids, ["alt_4b11db795e837e2c"]);
}

#[test]
fn any_operation_can_be_the_first() {
    Old::each().for_each(|old| assert_goes_on(&old.open()));
}

#[test]
fn a_writer_works_before_the_owner_has_migrated_the_schema() {
    let Some(old) = Old::postgres() else { return };
    let writer = open(old.home.path(), &old.database.as_ref().unwrap().writer_url(), NEXT_DAY);
    use_every_log(&writer, "before", |_, _| {});
    assert_whole(&writer);
    assert_whole(&old.open());
    assert_goes_on(&writer);
}

#[test]
fn a_backup_restores_to_a_new_store() {
    for new in [Old::empty(None)].into_iter().chain(Database::create().map(|d| Old::empty(Some(d))))
    {
        new.open().operator().restore(&sample("backup.jsonl"), Run::Apply).unwrap();
        assert_whole(&new.open());
        assert_goes_on(&new.open());
    }
}

#[test]
fn a_backup_restores_over_the_migrated_store() {
    for old in Old::each() {
        let store = old.open();
        use_every_log(&store, "later", |_, _| {});
        store.operator().restore(&sample("backup.jsonl"), Run::Apply).unwrap();
        assert_whole(&store);
        assert_goes_on(&old.open());
    }
}

#[test]
fn a_new_backup_of_an_old_store_restores() {
    let (old, new) = (Old::sqlite(), Old::empty(None));
    let file = old.home.path().join("backup");
    old.open().operator().backup(&file).unwrap();
    new.open().operator().restore(&file, Run::Apply).unwrap();
    assert_whole(&new.open());
}

#[test]
fn the_old_database_cannot_be_put_back_after_the_migration() {
    let old = Old::sqlite();
    use_every_log(&old.open(), "first", |_, _| {});
    let file = |end: &str| old.home.path().join(format!("memvouch.db{end}"));
    ["", "-wal", "-shm"].into_iter().for_each(|end| fs::remove_file(file(end)).unwrap());
    fs::copy(sample("store/memvouch.db"), file("")).unwrap();
    let refusal = old.open().user("acme", "ana").unwrap().export().unwrap_err();
    assert!(matches!(refusal, memvouch::Error::Integrity(_)), "{refusal}");
}

#[test]
fn what_users_said_is_still_there_years_later() {
    for old in Old::each() {
        let open = || open(old.home.path(), &old.location, "2030-01-01T00:00:00Z");
        open().operator().sweep(Run::Apply).unwrap();
        let found = open().session(&Scope::user("ana").tenant("acme")).unwrap();
        let found = found.recall("what can Ana not eat").unwrap();
        assert_eq!(found.memories[0].text, "I'm allergic to peanuts.");
        let kept = open().user("acme", "ana").unwrap().export().unwrap();
        assert!(!serde_json::to_string(&kept).unwrap().contains("Northgate"));
        assert!(open().operator().verify(&[]).unwrap().ok);
    }
}
