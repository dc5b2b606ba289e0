//! Ingesting one long chat log, against the time that its embeddings alone take.

use memvouch::Context;
use memvouch_eval::Target;

use crate::{
    Result,
    corpus::{chat, request},
    figure::{Figure, GROWTH, median, timed},
    stores::{Stores, in_parallel, ingest, user},
};

const ROUNDS: usize = 5;
const BATCH: usize = 32;

pub fn measure(stores: &Stores, turns: usize) -> Result<Vec<Figure>> {
    let texts: Vec<String> = (0..turns).map(request).collect();
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
    let batches: Vec<&[&str]> = texts.chunks(BATCH).collect();
    let time_ingest = |turns| -> Result<f64> {
        let (_folder, place) = stores.scratch()?;
        let (store, log) = (stores.open(&place)?, chat(0..turns));
        Ok(timed(|| ingest(&store, &user(0), &Context::default(), &log, turns))?.1)
    };
    let embed_batch = |n: usize| Ok(stores.model.embed_many(batches[n]).map(drop)?);
    let embed_singly = || in_parallel(turns, |n| Ok(stores.model.embed(texts[n]).map(drop)?));

    let mut rounds: [Vec<f64>; 4] = Default::default();
    for _ in 0..ROUNDS {
        rounds[0].push(timed(|| in_parallel(batches.len(), embed_batch))?.1);
        rounds[1].push(timed(embed_singly)?.1);
        rounds[2].push(time_ingest(turns)?);
        rounds[3].push(time_ingest(turns / 10)?);
    }
    let [in_batches, singly, whole, tenth] = rounds.map(|times| median(&times));
    let name = |what| format!("bulk ingest, {turns} turns: {what}");
    Ok(vec![
        Figure::new(name("embedding alone, in batches"), in_batches, "ms"),
        Figure::new(name("embedding alone, one text at a time"), singly, "ms"),
        Figure::new(name("all of it"), whole, "ms"),
        Figure::new(name("against the faster embedding"), whole / in_batches.min(singly), "times")
            .aiming(Target::AtMost(1.3)),
        Figure::new("bulk ingest, growth", whole / tenth, "times").aiming(GROWTH),
    ])
}
