//! Recall among the memories of one user, warm and from a new process, at two sizes.

use memvouch::{Query, Recall, Record, Scope, Session};
use memvouch_eval::Target;
use memvouch_models::Embedder;

use crate::{
    Prepared, Result,
    corpus::{dot, question, request},
    figure::{Figure, GROWTH, median, percentile, timed},
    stores::{Place, Stores, type_in, user},
};

const RECALLS: usize = 1_000;
const PROBES: usize = 50;
const PROCESSES: usize = 7;
const TOP: usize = 10;

fn store(stores: &Stores, size: usize) -> Result<Place> {
    stores.filled(&format!("one-user-{size}"), None, |store| type_in(store, &user(0), 0..size))
}

/// The milliseconds that one recall takes, embedding and the durable log entry included.
pub fn time_recall(session: &Session, number: usize) -> Result<f64> {
    let question = question(number);
    let (found, took) = timed(|| Ok(session.recall(question.as_str())?))?;
    expect_full(&found).map(|()| took)
}

fn expect_full(found: &Recall) -> Result<()> {
    match found.memories.len() {
        TOP => Ok(()),
        count => Err(format!("a recall gave {count} memories, not {TOP}").into()),
    }
}

pub fn warm(stores: &Stores, size: usize) -> Result<Prepared<'_>> {
    let (small, large) = (store(stores, size / 10)?, store(stores, size)?);
    Ok(Box::new(move || {
        let run = |place| -> Result<(Session, Vec<f64>)> {
            let session = stores.open(place)?.session(&Scope::user(user(0)))?;
            time_recall(&session, RECALLS)?;
            let times = (0..RECALLS).map(|number| time_recall(&session, number));
            let times = times.collect::<Result<_>>()?;
            Ok((session, times))
        };
        let before = median(&run(&small)?.1);
        let (session, times) = run(&large)?;
        let recall = |query| Ok(session.recall(query)?.memories);
        let exact = agreement(stores, (size, TOP), request, recall)?;
        let name = |what| format!("recall, {size} memories of one user: {what}");
        Ok(vec![
            Figure::new(
                format!("recall, {} memories of one user: median", size / 10),
                before,
                "ms",
            ),
            Figure::new(name("median"), median(&times), "ms"),
            Figure::new(name("p99"), percentile(&times, 0.99), "ms").aiming(Target::AtMost(20.0)),
            Figure::new(name("share of the exact top ten"), exact, "")
                .aiming(Target::AtLeast(0.99)),
            Figure::new("recall, growth of the median", median(&times) / before, "times")
                .aiming(GROWTH),
        ])
    }))
}

/// The share of each probe's `top` nearest texts, by brute force in float32, that a recall gives when
/// it is asked for those at least as near as the last. That floor keeps words from having a say.
pub fn agreement(
    stores: &Stores,
    (size, top): (usize, usize),
    text: impl Fn(usize) -> String,
    recall: impl Fn(Query) -> Result<Vec<Record>>,
) -> Result<f64> {
    let probes = (0..PROBES).map(|number| Ok(stores.model.embed(&question(number))?));
    let probes: Vec<Vec<f32>> = probes.collect::<Result<_>>()?;
    let mut cosines = vec![Vec::new(); PROBES];
    for number in 0..size {
        let vector = stores.precomputed.embed(&text(number))?;
        for (cosines, probe) in cosines.iter_mut().zip(&probes) {
            cosines.push((dot(probe, &vector), number));
        }
    }
    let mut agreed = 0;
    for (number, mut cosines) in cosines.into_iter().enumerate() {
        cosines.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let mut query = Query::new(question(number));
        query.min_similarity = Some(cosines[top - 1].0.midpoint(cosines[top].0));
        let (found, exact) = (recall(query)?, cosines[..top].iter().map(|it| text(it.1)));
        agreed += exact.filter(|text| found.iter().any(|record| record.text == *text)).count();
    }
    Ok(agreed as f64 / (PROBES * top) as f64)
}

pub fn cold(stores: &Stores, size: usize) -> Result<Prepared<'_>> {
    let (small, large) = (store(stores, size)?, store(stores, size * 10)?);
    Ok(Box::new(move || {
        let (small, large) = (processes(stores, &small)?, processes(stores, &large)?);
        let name = |size, what| format!("cold `memvouch recall`, {size} memories: {what}");
        Ok(vec![
            Figure::new(name(size, "median"), small.0, "ms").aiming(Target::AtMost(150.0)),
            Figure::new(name(size, "peak memory"), small.1, "MB").aiming(Target::AtMost(150.0)),
            Figure::new(name(size * 10, "median"), large.0, "ms"),
            Figure::new(name(size * 10, "peak memory"), large.1, "MB"),
            Figure::new("cold recall, growth of time", large.0 / small.0, "times").aiming(GROWTH),
            Figure::new("cold recall, growth of memory", large.1 / small.1, "times").aiming(GROWTH),
        ])
    }))
}

/// The median milliseconds and the peak megabytes of whole `memvouch recall` commands.
fn processes(stores: &Stores, place: &Place) -> Result<(f64, f64)> {
    let (mut times, mut peak) = (Vec::new(), 0.0_f64);
    for number in 0..PROCESSES {
        let (took, megabytes) = time_process(stores, place, &question(number))?;
        peak = peak.max(megabytes);
        times.push(took);
    }
    Ok((median(&times), peak))
}

/// The milliseconds and the peak megabytes of one.
pub fn time_process(stores: &Stores, place: &Place, question: &str) -> Result<(f64, f64)> {
    let (found, took, megabytes) = run_recall(stores, place, question, &[])?;
    expect_full(&found).map(|()| (took, megabytes))
}

/// What one finds with these flags, its milliseconds and its peak megabytes.
pub fn run_recall(
    stores: &Stores,
    place: &Place,
    question: &str,
    flags: &[&str],
) -> Result<(Recall, f64, f64)> {
    let mut command = stores.command(&["time", "--format=%M"], place);
    command.args(["recall", question, "--user", &user(0)]).args(flags);
    let (output, took) =
        timed(|| Ok(command.output().map_err(|error| format!("GNU time: {error}"))?))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() {
        return Err(format!("`memvouch recall` failed: {complaint}").into());
    }

    let kibibytes: f64 = complaint.lines().last().unwrap_or_default().parse()?;
    Ok((serde_json::from_slice(&output.stdout)?, took, kibibytes * 1024.0 / 1e6))
}
