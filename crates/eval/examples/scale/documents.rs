//! Recall among the chunks of one space, warm and from a new process, at two sizes.

use memvouch::{
    Context, DEFAULT, Document, Memvouch, Query, Recall, Scope, Session, SpaceSettings,
};
use memvouch_eval::Target;

use crate::{
    Prepared, Result,
    corpus::{question, statement},
    figure::{Figure, GROWTH, median, percentile, timed},
    one_user::{agreement, run_recall},
    stores::{Place, Stores, user},
};

const SPACE: &str = "library";
const HEADING: &str = "Diary";
const CHUNKS_PER_DOCUMENT: usize = 20;
const STATEMENTS_PER_CHUNK: usize = 6;
const DOCUMENTS_PER_CALL: usize = 100;
const WRITERS: usize = 50;
const RECALLS: usize = 200;
const PROCESSES: usize = 5;
const TOP: usize = 5;

/// About 550 characters.
fn passage(chunk: usize) -> String {
    let statements = (0..STATEMENTS_PER_CHUNK).map(|n| statement(chunk * STATEMENTS_PER_CHUNK + n));
    Vec::from_iter(statements).join(", ")
}

/// Each section is one chunk.
fn document(number: usize) -> Document {
    let section = |chunk| format!("# {HEADING}\n\n{}\n\n", passage(chunk));
    let chunks = number * CHUNKS_PER_DOCUMENT..(number + 1) * CHUNKS_PER_DOCUMENT;
    Document::new(format!("{number}.md"), String::from_iter(chunks.map(section)))
        .by(format!("writer {}", number % WRITERS))
}

fn store(stores: &Stores, chunks: usize, postgres: Option<&str>) -> Result<Place> {
    let database = if postgres.is_some() { "postgres" } else { "sqlite" };
    stores.filled(&format!("documents-{database}-{chunks}"), postgres, |store| {
        let space = store.space(DEFAULT, SPACE)?;
        space.configure(&SpaceSettings::members([user(0)]))?;
        let (numbers, mut indexed) = (Vec::from_iter(0..chunks / CHUNKS_PER_DOCUMENT), 0);
        for some in numbers.chunks(DOCUMENTS_PER_CALL) {
            let done = space.index(&Vec::from_iter(some.iter().copied().map(document)))?;
            indexed += done.iter().map(|it| it.document.chunks).sum::<usize>();
        }
        let complete = indexed == numbers.len() * CHUNKS_PER_DOCUMENT;
        complete.then_some(()).ok_or_else(|| format!("{indexed} chunks were indexed").into())
    })
}

/// On SQLite, and on PostgreSQL too if there is a server.
pub fn prepare<'a>(
    stores: &'a Stores,
    chunks: usize,
    postgres: Option<&str>,
) -> Result<Prepared<'a>> {
    let mut pairs = Vec::new();
    for server in [None].into_iter().chain(postgres.map(Some)) {
        pairs.push([store(stores, chunks / 10, server)?, store(stores, chunks, server)?]);
    }
    Ok(Box::new(move || {
        let mut figures = Vec::new();
        for [small, large] in &pairs {
            let database = if large.url.is_some() { "PostgreSQL" } else { "SQLite" };
            let name = |size, what| format!("recall, {size} chunks, {database}: {what}");
            let (before, times) = (median(&warm(stores, small)?), warm(stores, large)?);
            let (cold_before, cold) = (cold(stores, small)?, cold(stores, large)?);
            figures.extend([
                Figure::new(name(chunks / 10, "median"), before, "ms"),
                Figure::new(name(chunks / 10, "a new process"), cold_before.0, "ms"),
                Figure::new(name(chunks / 10, "its peak memory"), cold_before.1, "MB"),
                Figure::new(name(chunks, "median"), median(&times), "ms")
                    .aiming(Target::AtMost(30.0)),
                Figure::new(name(chunks, "p99"), percentile(&times, 0.99), "ms"),
                Figure::new(name(chunks, "a new process"), cold.0, "ms"),
                Figure::new(name(chunks, "its peak memory"), cold.1, "MB")
                    .aiming(Target::AtMost(500.0)),
                Figure::new(name(chunks, "growth"), median(&times) / before, "times")
                    .aiming(GROWTH),
            ]);
        }
        let (large, name) = (&pairs[0][1], |what| format!("recall, {chunks} chunks: {what}"));
        let (session, text) =
            (reader(&stores.open(large)?)?, |it| format!("{HEADING}\n{}", passage(it)));
        let exact = agreement(stores, (chunks, TOP), text, |it| Ok(ask(&session, it)?.documents))?;
        figures.extend([
            Figure::new(name("share of the exact top five"), exact, ""),
            Figure::new(
                name("share of the file that the first reads"),
                read_share(stores, large)?,
                "",
            ),
        ]);
        Ok(figures)
    }))
}

fn reader(store: &Memvouch) -> Result<Session> {
    let mut context = Context::default();
    context.spaces = vec![SPACE.into()];
    Ok(store.session_with(&Scope::user(user(0)), &context)?)
}

fn ask(session: &Session, mut query: Query) -> Result<Recall> {
    query.limit = Some(TOP);
    Ok(session.recall(query.with_documents())?)
}

/// How much of a SQLite file is read for a first recall, by Linux's count.
fn read_share(stores: &Stores, place: &Place) -> Result<f64> {
    let bytes_read = || -> Result<f64> {
        let counts = std::fs::read_to_string("/proc/self/io")?;
        Ok(counts.lines().find_map(|it| it.strip_prefix("rchar: ")).unwrap_or_default().parse()?)
    };
    let before = bytes_read()?;
    expect_full(&ask(&reader(&stores.open(place)?)?, Query::new(question(0)))?)?;
    Ok((bytes_read()? - before) / place.folder.join("memvouch.db").metadata()?.len() as f64)
}

fn expect_full(found: &Recall) -> Result<()> {
    match found.documents.len() {
        TOP => Ok(()),
        count => Err(format!("a recall gave {count} chunks, not {TOP}").into()),
    }
}

/// The milliseconds of each recall, embedding and the durable log entry included.
fn warm(stores: &Stores, place: &Place) -> Result<Vec<f64>> {
    let store = stores.open(place)?;
    let time = |number| {
        let session = reader(&store)?;
        let (found, took) = timed(|| ask(&session, Query::new(question(number))))?;
        expect_full(&found).map(|()| took)
    };
    time(RECALLS)?;
    (0..RECALLS).map(time).collect()
}

/// The median milliseconds and the peak megabytes of whole `memvouch recall` commands.
fn cold(stores: &Stores, place: &Place) -> Result<(f64, f64)> {
    let (mut times, mut peak) = (Vec::new(), 0.0_f64);
    for number in 0..PROCESSES {
        let flags = ["--space", SPACE, "--documents", "--limit", &TOP.to_string()];
        let (found, took, megabytes) = run_recall(stores, place, &question(number), &flags)?;
        expect_full(&found)?;
        peak = peak.max(megabytes);
        times.push(took);
    }
    Ok((median(&times), peak))
}
