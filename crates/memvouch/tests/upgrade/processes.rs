//! The migration under `kill -9`, and by several processes at once.

use std::{
    env,
    io::{BufRead, BufReader},
    process::{Child, ChildStdout, Command, Stdio},
    thread,
    time::Instant,
};

use memvouch::Target;

use crate::{NEXT_DAY, Old, USERS, open, use_every_log, whole::assert_whole};

const KILLS: u32 = 12;

/// This test program, run again to write to every log.
struct Writer(Child, BufReader<ChildStdout>);

#[test]
#[ignore = "the other tests run it as a process of its own"]
fn writer() {
    let [home, location, mark] =
        ["HOME", "STORE", "MARK"].map(|name| env::var(format!("MEMVOUCH_TEST_{name}")).unwrap());
    println!("\nopening");
    let store = open(home.as_ref(), &location, NEXT_DAY);
    use_every_log(&store, &mark, |tenant, page| println!("read {tenant} {page}"));
}

impl Writer {
    fn start(old: &Old, mark: &str) -> Self {
        let mut child = Command::new(env::current_exe().unwrap())
            .args(["processes::writer", "--exact", "--ignored", "--nocapture"])
            .env("MEMVOUCH_TEST_HOME", old.home.path())
            .envs([("MEMVOUCH_TEST_STORE", &*old.location), ("MEMVOUCH_TEST_MARK", mark)])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let out = BufReader::new(child.stdout.take().unwrap());
        Self(child, out)
    }

    fn until_it_opens(mut self) -> Self {
        assert!((&mut self.1).lines().any(|line| line.unwrap() == "opening"));
        self
    }

    /// Waits for its end, and gives the tenant and page of each write that was acknowledged.
    fn writes(mut self) -> Vec<String> {
        let lines = self.1.lines().map(Result::unwrap);
        let writes = lines.filter_map(|line| Some(line.strip_prefix("read ")?.into())).collect();
        self.0.wait().unwrap();
        writes
    }
}

fn assert_kept(old: &Old, writes: &[String]) {
    let store = old.open();
    assert_whole(&store);
    for (tenant, page) in writes.iter().map(|write| write.split_once(' ').unwrap()) {
        let trace = store.reviewer(tenant).unwrap().trace(&Target::named(page)).unwrap();
        assert!(serde_json::to_string(&trace).unwrap().contains("ses_"), "lost {page}");
    }
}

fn survives_kills(copy: impl Fn() -> Option<Old>) {
    let Some(timed) = copy() else { return };
    let (writer, start) = (Writer::start(&timed, "timed").until_it_opens(), Instant::now());
    assert_eq!(writer.writes().len(), USERS.len());
    let whole_run = start.elapsed();

    for kill in 0..KILLS {
        let old = copy().unwrap();
        let mut writer = Writer::start(&old, "killed").until_it_opens();
        thread::sleep(whole_run * kill / KILLS);
        writer.0.kill().unwrap();
        assert_kept(&old, &writer.writes());
        use_every_log(&old.open(), "next", |_, _| {});
        assert!(old.old_events() <= USERS.len());
        assert_whole(&old.open());
    }
}

#[test]
fn sqlite_survives_a_kill_at_any_moment() {
    survives_kills(|| Some(Old::sqlite()));
}

#[test]
fn postgres_survives_a_kill_at_any_moment() {
    survives_kills(Old::postgres);
}

#[test]
fn several_processes_migrate_at_once_and_lose_nothing() {
    for old in Old::each() {
        let writers = Vec::from_iter((0..8).map(|n| Writer::start(&old, &format!("racer{n}"))));
        let writes = Vec::from_iter(writers.into_iter().flat_map(Writer::writes));
        assert_eq!(writes.len(), 8 * USERS.len());
        assert_kept(&old, &writes);
        assert!(old.old_events() <= USERS.len());
    }
}
