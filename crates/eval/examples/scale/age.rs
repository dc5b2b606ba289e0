//! What a user's activity costs: the time to open them, the size of the store, and its growth.

use std::{
    fs,
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering::Relaxed},
    },
};

use jiff::SignedDuration;
use memvouch::{Channel, Context, Input, Memvouch, Scope, Timestamp};
use memvouch_eval::Target;

use crate::{
    Prepared, Result,
    corpus::{question, statement},
    figure::{Figure, median},
    one_user::time_process,
    stores::{Place, Stores, type_in, user},
};

const MEMORIES: usize = 500;
const RESULTS_PER_CHAT: usize = 250;
const SMALL_BYTES: usize = 400;
const LARGE_BYTES: usize = 4_000;
const ROUNDS: usize = 21;

/// A tool's result: prose that no other result repeats.
fn result(number: usize, bytes: usize) -> Input {
    let mut text = String::new();
    while text.len() < bytes {
        text += &(statement(number * 64 + text.len() / 64) + " ");
    }
    text.truncate(bytes);
    let name = match number % 4 {
        0 => format!("https://docs.example/page/{number}"),
        tool => ["Read", "Bash", "Grep"][tool - 1].to_owned(),
    };
    Input::new(Channel::Tool, text).named(name)
}

/// Recalls at the start of each chat, and logs each result in a commit of its own, as a coding
/// agent's hooks do.
fn work(store: &Memvouch, results: Range<usize>, bytes: usize) -> Result<()> {
    for start in results.clone().step_by(RESULTS_PER_CHAT) {
        let mut context = Context::default();
        context.conversation = Some(format!("chat-{start}"));
        let session = store.session_with(&Scope::user(user(0)), &context)?;
        session.recall(question(start).as_str())?;
        for number in start..results.end.min(start + RESULTS_PER_CHAT) {
            session.observe(&result(number, bytes))?;
        }
    }
    Ok(())
}

fn aged(stores: &Stores, results: usize, bytes: usize) -> Result<Place> {
    stores.filled(&format!("aged-{results}-{bytes}"), None, |store| {
        type_in(store, &user(0), 0..MEMORIES)?;
        work(store, 0..results, bytes)
    })
}

/// The database with its write-ahead log, in bytes.
fn size(place: &Place) -> Result<f64> {
    let files = fs::read_dir(&place.folder)?.map(|entry| entry?.metadata());
    let files: Vec<fs::Metadata> = files.collect::<std::io::Result<_>>()?;
    Ok(files.iter().filter(|file| file.is_file()).map(|file| file.len() as f64).sum())
}

pub fn opening(stores: &Stores, most: usize) -> Result<Prepared<'_>> {
    let counts = [0, most / 10, most];
    let places = counts.iter().map(|results| aged(stores, *results, SMALL_BYTES));
    let places: Vec<Place> = places.collect::<Result<_>>()?;
    Ok(Box::new(move || {
        // In turns, so that the machine's changes of speed fall on all alike.
        let mut times = [(); 3].map(|()| Vec::new());
        for round in 0..ROUNDS {
            for (place, times) in places.iter().zip(&mut times) {
                times.push(time_process(stores, place, &question(round))?.0);
            }
        }
        let name = format!("cold `memvouch recall`, {MEMORIES} memories");
        let mut figures = vec![Figure::new(format!("{name}: median"), median(&times[0]), "ms")];
        for (results, later) in counts.iter().zip(&times).skip(1) {
            let name = format!("{name}, after {results} tool results");
            let ratio = median(later) / median(&times[0]);
            figures.push(Figure::new(name, ratio, "times").aiming(Target::AtMost(1.2)));
        }
        Ok(figures)
    }))
}

pub fn room(stores: &Stores, results: usize) -> Result<Prepared<'_>> {
    let before = size(&aged(stores, 0, SMALL_BYTES)?)?;
    let mut figures = Vec::new();
    for (results, bytes, most) in [(results, SMALL_BYTES, 2.0), (results / 5, LARGE_BYTES, 1.5)] {
        let ratio = (size(&aged(stores, results, bytes)?)? - before) / (results * bytes) as f64;
        let name = format!("store against text read, {results} results of {bytes} bytes");
        figures.push(Figure::new(name, ratio, "times").aiming(Target::AtMost(most)));
    }
    Ok(Box::new(move || Ok(figures)))
}

/// Works every day for four retention periods. Nobody runs a sweep.
pub fn steady(stores: &Stores, results: usize) -> Result<Vec<Figure>> {
    let ((_folder, place), today) = (stores.scratch()?, Arc::new(AtomicI64::new(0)));
    let (mut options, start) = (place.options(stores.precomputed.clone()), Timestamp::now());
    let period = options.policy.expiry.retention_days as usize;
    let day = Arc::clone(&today);
    options.clock = Arc::new(move || start + SignedDuration::from_hours(24 * day.load(Relaxed)));
    let open = || Memvouch::open_with(&place.folder, options.clone());
    type_in(&open()?, &user(0), 0..MEMORIES)?;

    let daily = results.div_ceil(4 * period);
    let mut sizes = vec![size(&place)?];
    for day in 0..4 * period {
        today.store(day as i64, Relaxed);
        work(&open()?, day * daily..(day + 1) * daily, SMALL_BYTES)?;
        sizes.push(size(&place)?);
    }
    let largest = |days: Range<usize>| sizes[days].iter().copied().fold(0.0, f64::max);
    let (second, fourth) = (largest(period..2 * period), largest(3 * period..4 * period));
    let name = |what| format!("{daily} results a day, kept {period} days: {what}");
    Ok(vec![
        Figure::new(name("store in the second period"), second / 1e6, "MB"),
        Figure::new(name("growth by the fourth"), fourth / second, "times")
            .aiming(Target::AtMost(1.05)),
    ])
}
