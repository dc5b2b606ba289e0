//! Log events, one a line. A backup from another keyring brings these with no signature to check.
#![no_main]

use std::sync::Arc;

use memvouch_core::{
    event::Event,
    ledger::{Ledger, Node},
};

libfuzzer_sys::fuzz_target!(|log: &str| {
    let (mut ledger, writer) = (Ledger::default(), Arc::from(""));
    for event in log.lines().filter_map(|line| serde_json::from_str::<Event>(line).ok()) {
        let written = serde_json::to_string(&event).unwrap();
        let read: Event = serde_json::from_str(&written).unwrap();
        assert_eq!((read.at, &read.changes), (event.at, &event.changes));
        for change in event.changes {
            if ledger.apply(event.at, &writer, change).is_err() {
                return;
            }
        }
    }

    for (place, entry) in ledger.records.iter().enumerate() {
        entry.status(entry.last().at);
        ledger.ancestry(entry.session, entry.first().tick, |_| true);
        assert!(ledger.reach([Node::Record(place)]).records.contains_key(&place));
    }
    for (place, source) in ledger.sources.iter().enumerate() {
        ledger.reach([Node::Source(place)]);
        let tainted = ledger.sessions[source.session].exposure(ledger.tick).tainted;
        assert!(tainted || !source.observed.taints());
    }
});
