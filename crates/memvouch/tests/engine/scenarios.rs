//! Every file under `scenarios/`, on each store.

use std::{fs, path::Path};

use memvouch::{
    Options,
    scenario::{self, Replay},
};
use memvouch_store::testing::Database;

fn play_all(mut start: impl FnMut(&mut dyn FnMut(Replay))) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scenarios");
    let folders = fs::read_dir(root).unwrap().map(|folder| folder.unwrap().path());
    let files = folders.filter(|path| path.is_dir()).flat_map(|path| fs::read_dir(path).unwrap());
    let (mut played, mut failures) = (0, Vec::new());
    for path in files.map(|file| file.unwrap().path()) {
        if path.extension().is_none_or(|extension| extension != "jsonl") {
            continue;
        }
        let steps = scenario::parse(&fs::read_to_string(&path).unwrap()).unwrap();
        start(&mut |mut replay| {
            for (line, step) in &steps {
                let failed = replay.run(step).failures;
                failures
                    .extend(failed.iter().map(|why| format!("{}:{line}: {why}", path.display())));
            }
            let report = replay.store().operator().verify(&[]).unwrap();
            assert!(report.faults.is_empty(), "{}: {report:?}", path.display());
        });
        played += 1;
    }
    assert!(played >= 17, "only {played} scenarios were found");
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_scenario_passes_on_sqlite() {
    play_all(|play| play(Replay::new(Options::default()).unwrap()));
}

#[test]
fn every_scenario_passes_on_postgresql() {
    play_all(|play| {
        let Some(database) = Database::create() else { return };
        play(Replay::on(Some(database.writer_url().as_ref()), Options::default()).unwrap());
    });
}
