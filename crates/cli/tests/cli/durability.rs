//! No acknowledged write is lost, to other writers or to a crash.

use std::{
    collections::BTreeSet,
    io::{BufRead, BufReader, Read},
    process::Stdio,
    time::Duration,
};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, field};

const LOGS_PER_ROUND: usize = 12;

#[test]
fn twenty_processes_writing_to_one_new_store_lose_nothing() {
    let s = Sandbox::new();
    let texts: BTreeSet<String> =
        (0..20).map(|n| format!("My hive number {n} is healthy.")).collect();
    let spawn = |text| {
        let mut command = s.command(&format!("remember '{text}' --user ana"));
        command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let writers: Vec<_> = texts.iter().map(spawn).collect();
    for output in writers.into_iter().map(|writer| writer.wait_with_output().unwrap()) {
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    assert_eq!(BTreeSet::from_iter(s.texts("list --user ana")), texts);
    s.ok("verify");
}

/// Writes chat logs of two statements each, and returns their names.
fn write_logs(s: &Sandbox, round: u64) -> Vec<String> {
    let write = |log| {
        let turn = |animal| json!({ "role": "user", "content": format!("I keep {animal} on farm {round}-{log}.") });
        s.write(&format!("{log}.json"), json!([turn("bees"), turn("goats")]).to_string());
        format!("{log}.json")
    };
    (0..LOGS_PER_ROUND).map(write).collect()
}

#[test]
fn a_kill_after_an_acknowledged_write_loses_nothing() {
    let s = Sandbox::new();
    let mut acknowledged = BTreeSet::new();
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut command = s.command(&format!("ingest --json {}", write_logs(&s, seed).join(" ")));
        let mut writer = command.stdout(Stdio::piped()).spawn().unwrap();
        let (mut out, mut replies) = (BufReader::new(writer.stdout.take().unwrap()), Vec::new());
        for _ in 0..random.usize(1..LOGS_PER_ROUND / 2) {
            assert!(out.read_until(b'\n', &mut replies).unwrap() > 0, "seed {seed}");
        }
        std::thread::sleep(Duration::from_micros(random.u64(..30_000)));
        writer.kill().unwrap();
        writer.wait().unwrap();
        out.read_to_end(&mut replies).unwrap();

        // The last reply may be cut short, and then acknowledges nothing.
        for reply in serde_json::Deserializer::from_slice(&replies)
            .into_iter::<Value>()
            .map_while(Result::ok)
        {
            let decisions = reply["decisions"].as_array().unwrap();
            assert_eq!(decisions.len(), 2, "seed {seed}");
            acknowledged
                .extend(decisions.iter().map(|decision| field(&decision["memory"], "text")));
        }
        let kept = BTreeSet::from_iter(s.texts("list"));
        assert!(kept.is_superset(&acknowledged), "seed {seed} lost a write");
        assert_eq!(kept.len() % 2, 0, "seed {seed} left half a log");
        s.ok("verify");
    }
}

#[test]
fn a_kill_while_the_store_is_being_made_leaves_it_usable() {
    for seed in 0..8 {
        let s = Sandbox::new();
        let mut writer =
            s.command("remember 'I keep bees.'").stdout(Stdio::null()).spawn().unwrap();
        while !s.path("store").exists() && writer.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(200));
        }
        std::thread::sleep(Duration::from_micros(fastrand::Rng::with_seed(seed).u64(..20_000)));
        writer.kill().unwrap();
        writer.wait().unwrap();
        s.remember("ana", "I play chess.");
        assert_eq!(s.json("verify")["ok"], true, "seed {seed}");
    }
}
