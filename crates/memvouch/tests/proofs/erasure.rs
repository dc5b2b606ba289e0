//! After a forget, no file of the store holds the words, the vector or their ciphertext.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
    sync::Arc,
};

use memvouch::{Context, Record, RecordId, Run, Scope};
use memvouch_models::Embedder;
use serde_json::{Value, json};
use simsimd::f16;

use crate::support::{Acts, World, embedders::Hashed};

const FORGOTTEN: usize = 10_000;
/// Every so many records one stays, so that the forgotten share their pages with live rows.
const STAYS_EVERY: usize = 6;
const MODEL: Hashed = Hashed { width: 384 };
const PIECE: usize = 16;

/// Byte strings to look for, each by a few pieces, since a row can be split across pages.
struct Needles {
    pieces: HashMap<[u8; PIECE], usize>,
    /// By their first three bytes, which spares most positions a hash.
    starts: Vec<bool>,
}

fn start(bytes: &[u8]) -> usize {
    (bytes[0] as usize) << 16 | (bytes[1] as usize) << 8 | bytes[2] as usize
}

impl Needles {
    fn new(needles: impl Iterator<Item = Vec<u8>>) -> Self {
        let mut all = Self { pieces: HashMap::new(), starts: vec![false; 1 << 24] };
        for (number, needle) in needles.enumerate() {
            for at in [0, (needle.len() - PIECE) / 2, needle.len() - PIECE] {
                all.starts[start(&needle[at..])] = true;
                all.pieces.insert(needle[at..at + PIECE].try_into().unwrap(), number);
            }
        }
        all
    }

    /// How many of the needles have a piece in the bytes.
    fn found_in(&self, bytes: &[u8]) -> usize {
        let mut found = HashSet::new();
        for window in bytes.windows(PIECE) {
            if self.starts[start(window)] {
                found.extend(self.pieces.get(window).copied());
            }
        }
        found.len()
    }
}

fn every_file(folder: &Path) -> Vec<u8> {
    let read = |entry: std::io::Result<std::fs::DirEntry>| match entry.unwrap().path() {
        path if path.is_dir() => every_file(&path),
        path => std::fs::read(path).unwrap(),
    };
    std::fs::read_dir(folder).unwrap().map(read).collect::<Vec<_>>().concat()
}

/// Read with plain SQL, since opening the file as a store would empty its WAL.
fn ciphertexts(world: &World, ids: &[RecordId]) -> Vec<Vec<u8>> {
    let database = rusqlite::Connection::open(world.home().join("memvouch.db")).unwrap();
    // Every body starts with the id of its key.
    let sql = "SELECT substr(sealed, 9) FROM bodies WHERE id IN (SELECT value FROM json_each(?1))
        OR kind = 'pack'";
    let ids = Value::from_iter(ids.iter().map(|id| id.0.cast_signed())).to_string();
    let mut query = database.prepare(sql).unwrap();
    query.query_map([ids], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

fn word(text: &str) -> Vec<u8> {
    text.split(' ').find(|word| word.len() == PIECE).unwrap().into()
}

fn vector(text: &str) -> Vec<u8> {
    MODEL.embed(text).unwrap().iter().flat_map(|x| f16::from_f32(*x).0.to_le_bytes()).collect()
}

#[test]
fn nothing_of_ten_thousand_forgotten_records_is_left_in_any_file() {
    let world = World::with(None, |options| options.embedder = Some(Arc::new(MODEL)));
    let mut rng = fastrand::Rng::with_seed(1);
    let mut records: Vec<Record> = Vec::new();
    // In many commits, so that some rows are in the database and some only in its WAL.
    for _ in 0..FORGOTTEN / (STAYS_EVERY - 1) * STAYS_EVERY / 200 {
        let turn = |_| {
            let word: String = (0..PIECE).map(|_| rng.lowercase()).collect();
            json!({ "role": "user", "content": format!("I keep a {word} in my shed.") })
        };
        let log = Value::from_iter((0..200).map(turn)).to_string();
        let ingested = world.ingest(&Scope::user("ana"), &Context::default(), &log).unwrap();
        records.extend(ingested.observation.decisions.into_iter().map(|decision| decision.memory));
    }
    let numbered = records.into_iter().enumerate();
    let (gone, stay): (Vec<_>, Vec<_>) = numbered.partition(|(n, _)| n % STAYS_EVERY > 0);
    let ids: Vec<RecordId> = gone.iter().map(|(_, record)| record.id).collect();
    assert_eq!(ids.len(), FORGOTTEN);

    let texts = || gone.iter().map(|(_, record)| record.text.as_str());
    let plain = Needles::new(texts().map(word).chain(texts().map(vector)));
    let mut rows = ciphertexts(&world, &ids);
    let sealed = Needles::new(rows.iter().cloned());
    assert!(std::fs::metadata(world.home().join("memvouch.db-wal")).unwrap().len() > 0);
    assert_eq!(sealed.found_in(&every_file(&world.home())), rows.len());
    assert_eq!(plain.found_in(&world.plain("ana")), 2 * FORGOTTEN);

    let report = world.of("ana").forget(&ids, Run::Apply).unwrap();

    assert_eq!((report.changes.len(), report.remains), (2 * FORGOTTEN, None));
    // The packs that are still in use held nothing forgotten, as their plain text shows below.
    let (files, live) = (every_file(&world.home()), ciphertexts(&world, &[]));
    rows.retain(|row| !live.contains(row));
    assert!(rows.iter().map(Vec::len).sum::<usize>() > FORGOTTEN * 2 * MODEL.width);
    let sealed = Needles::new(rows.into_iter());
    assert_eq!((sealed.found_in(&files), plain.found_in(&files)), (0, 0));
    assert_eq!(plain.found_in(&world.plain("ana")), 0);
    world.assert_sound();
    assert_eq!(world.active("ana").len(), stay.len());
}

#[test]
fn a_small_forget_empties_the_wal_or_says_that_a_long_read_kept_it() {
    let world = World::sqlite();
    let ids = ["I collect stamps.", "I keep bees."].map(|text| world.say("ana", text));
    let [stamps, bees] = ids.map(|id| Needles::new(ciphertexts(&world, &[id]).into_iter()));
    let left = || [&stamps, &bees].map(|sealed| sealed.found_in(&every_file(&world.home())));
    assert_eq!(left(), [2, 2]);
    let forget = |id| world.of("ana").forget(&[id], Run::Apply).unwrap().remains;
    assert_eq!((forget(ids[0]), left()), (None, [0, 2]));

    let reader = rusqlite::Connection::open(world.home().join("memvouch.db")).unwrap();
    reader.execute_batch("BEGIN").unwrap();
    reader.query_row("SELECT count(*) FROM bodies", [], |_| Ok(())).unwrap();
    assert_eq!((forget(ids[1]).is_some(), left()), (true, [0, 2]));
    drop(reader);
    assert_eq!((world.operator().sweep(Run::Apply).unwrap().remains, left()), (None, [0, 0]));
}
