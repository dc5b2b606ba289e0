//! Log events, one a line. A backup from another keyring brings these with no signature to check.
#![no_main]

use jiff::Timestamp;
use memvouch_core::{
    event::{Change, Strand},
    ledger::{
        Ledger, Node, Stamp,
        lineage::{NOW, ancestry, descendants},
    },
};

/// The changes of an event of either format.
#[derive(serde::Deserialize)]
struct Event {
    at: Timestamp,
    #[serde(default)]
    changes: Vec<Change>,
    #[serde(default)]
    runs: Vec<(Strand, Vec<Change>)>,
}

libfuzzer_sys::fuzz_target!(|log: &str| {
    let (mut ledger, mut tick) = (Ledger::default(), 0);
    for event in log.lines().filter_map(|line| serde_json::from_str::<Event>(line).ok()) {
        let runs = event.runs.into_iter().flat_map(|(_, changes)| changes);
        for change in event.changes.into_iter().chain(runs) {
            let written = serde_json::to_string(&change).unwrap();
            assert_eq!(serde_json::from_str::<Change>(&written).unwrap(), change);
            tick += 1;
            if ledger.apply(&Stamp { tick, at: event.at, writer: "".into() }, change).is_err() {
                return;
            }
        }
    }

    for (place, entry) in ledger.records.rows() {
        entry.status(entry.last().at);
        ancestry(&ledger, [(entry.session, entry.first().tick)], |_| true);
        assert!(descendants(&ledger, [Node::Record(place)]).records.contains_key(&place));
    }
    for session in ledger.sessions.iter() {
        for source in &session.sources {
            descendants(&ledger, [Node::Source(*source)]);
            assert!(session.exposure(NOW).tainted || !ledger[*source].observed.taints());
        }
    }
});
