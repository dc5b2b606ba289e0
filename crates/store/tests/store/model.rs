//! Compares a store with a few maps over seeded histories.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use memvouch_store::BodyQuery;

use crate::*;

/// Names that a careless query would confuse.
const NAMES: [&str; 7] = ["", "*", "%", "a", "A", "=a", "é'\"\\{,}"];
const NUMBERS: [u64; 5] = [0, 1, 2, 1 << 63, u64::MAX];

#[derive(Clone, Default)]
struct Log {
    events: Vec<EventRow>,
    bodies: BTreeMap<BodyKey, BodyRow>,
    tags: BTreeSet<TagRow>,
}

impl Log {
    fn head(&self) -> Head {
        self.events.last().map(|e| Head { seq: e.seq, mac: e.mac.clone() }).unwrap_or_default()
    }

    fn apply(&mut self, batch: &Batch) -> bool {
        match &batch.after {
            None => *self = Self::default(),
            Some(head) if *head != self.head() => return false,
            Some(_) => {}
        }
        self.events.retain(|event| event.seq >= batch.keep_from);
        self.bodies.retain(|key, _| !batch.delete.contains(key));
        self.tags.retain(|tag| !batch.delete.contains(&tag.key));
        self.events.extend(batch.events.clone());
        self.bodies.extend(batch.put.iter().map(|body| (body.key.clone(), body.clone())));
        self.tags.extend(batch.tags.clone());
        true
    }

    fn is_empty(&self) -> bool {
        self.events.is_empty() && self.bodies.is_empty() && self.tags.is_empty()
    }
}

type Model = BTreeMap<LogId, Log>;

fn name(rng: &mut Rng) -> &'static str {
    rng.choice(NAMES).unwrap()
}

fn number(rng: &mut Rng) -> u64 {
    rng.choice(NUMBERS).unwrap()
}

fn some<T>(rng: &mut Rng, mut make: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    (0..rng.usize(..5)).map(|_| make(rng)).collect()
}

fn any_key(rng: &mut Rng) -> BodyKey {
    key(NAMES[rng.usize(..3)], number(rng))
}

fn any_batch(rng: &mut Rng, model: &Model) -> Batch {
    let log = LogId::new(name(rng), name(rng));
    let head = model.get(&log).map(Log::head).unwrap_or_default();
    let after = match rng.u8(..12) {
        0 => None,
        1 => Some(Head { seq: head.seq + 1, ..head }),
        2 => Some(Head { mac: vec![0; 9], ..head }),
        _ => Some(head),
    };
    let mut seq = after.as_ref().map_or(0, |head| head.seq);
    let keep_from = if rng.u8(..3) == 0 { rng.u64(..=seq) } else { 0 };
    let events = some(rng, |rng| {
        seq += 1;
        EventRow { payload: name(rng).into(), mac: some(rng, |rng| rng.u8(..)), ..event(seq) }
    });
    let put = some(rng, |rng| BodyRow {
        key: any_key(rng),
        role: name(rng).into(),
        sealed: some(rng, |rng| rng.u8(..)),
    });
    let tags = some(rng, |rng| TagRow { key: any_key(rng), tag: number(rng) });
    Batch { log, after, keep_from, delete: some(rng, any_key), events, put, tags }
}

fn write(store: &dyn Store, model: &mut Model, rng: &mut Rng) {
    let batches = some(rng, |rng| any_batch(rng, model));
    let mut next = model.clone();
    let expected: Vec<bool> = batches
        .iter()
        .map(|batch| next.entry(batch.log.clone()).or_default().apply(batch))
        .collect();
    let landed = |result: Result<()>| match result {
        Err(StoreError::Conflict) => false,
        other => other.map(|()| true).unwrap(),
    };
    if rng.u8(..4) == 0 {
        let all = landed(store.fence(name(rng)).unwrap().commit(&batches));
        assert_eq!(all, !expected.contains(&false));
        if !all {
            return;
        }
    } else {
        let results = store.commit(&batches).unwrap();
        assert_eq!(results.into_iter().map(landed).collect::<Vec<_>>(), expected);
    }
    *model = next;
}

fn compare(store: &dyn Store, model: &Model, rng: &mut Rng) {
    let id = LogId::new(name(rng), name(rng));
    let log = model.get(&id).cloned().unwrap_or_default();

    let (from, limit) = (rng.u64(..6), rng.usize(..20));
    let events: Vec<_> = log.events.iter().filter(|e| e.seq >= from).take(limit).cloned().collect();
    assert_eq!(store.events(&id, from, limit).unwrap(), events);
    assert_eq!(store.last_event(&id).unwrap().as_ref(), log.events.last());

    let ids = some(rng, number);
    let query = BodyQuery {
        kind: rng.bool().then(|| NAMES[rng.usize(..4)]),
        role: rng.bool().then(|| name(rng)),
        ids: rng.bool().then_some(&ids),
    };
    let mut bodies = store.bodies(&id, &query).unwrap();
    bodies.sort_by(|a, b| a.key.cmp(&b.key));
    let matching = log.bodies.into_values().filter(|body| {
        query.kind.is_none_or(|kind| kind == body.key.kind)
            && query.role.is_none_or(|role| role == body.role)
            && query.ids.is_none_or(|ids| ids.contains(&body.key.id))
    });
    assert_eq!(bodies, Vec::from_iter(matching), "{query:?}");

    let mut tags = store.tags(&id).unwrap();
    tags.sort();
    assert_eq!(tags, Vec::from_iter(log.tags));

    let logs = || model.iter().filter(|(_, log)| !log.is_empty());
    let tenants: BTreeSet<_> = logs().map(|(id, _)| id.tenant.clone()).collect();
    assert_eq!(store.tenants().unwrap(), Vec::from_iter(tenants));
    let users = |keep: &dyn Fn(&Log) -> bool| -> Vec<String> {
        let kept = logs().filter(|(other, log)| other.tenant == id.tenant && keep(log));
        kept.map(|(id, _)| id.user.clone()).collect()
    };
    assert_eq!(store.users(&id.tenant).unwrap(), users(&|_| true));
    let digest = number(rng);
    let tagged = users(&|log| log.tags.iter().any(|tag| tag.tag == digest));
    assert_eq!(store.tagged(&id.tenant, digest).unwrap(), tagged);
    let mut keys = store.keys_tagged(&id, digest).unwrap();
    keys.sort();
    let carrying = tags.into_iter().filter(|row| row.tag == digest);
    assert_eq!(keys, Vec::from_iter(carrying.map(|row| row.key)));
}

pub fn agrees_with_the_model(store: &dyn Store) {
    let mut model = Model::new();
    for seed in 0..400 {
        println!("seed {seed}");
        let mut rng = Rng::with_seed(seed);
        write(store, &mut model, &mut rng);
        compare(store, &model, &mut rng);
    }
}
