//! A store of many users against a store of one such user, and a server on the large one.

use memvouch::{Memvouch, Scope, Session};
use memvouch_eval::Target;

use crate::{
    Prepared, Result,
    corpus::question,
    figure::{Figure, median, timed},
    one_user::time_recall,
    server::Server,
    stores::{Place, Stores, in_parallel, type_in, user},
};

const MEMORIES_EACH: usize = 100;
/// How many users of the large store take turns at recalling.
const WARM_USERS: usize = 100;
const RECALLS: usize = 500;

pub fn prepare<'a>(
    stores: &'a Stores,
    size: usize,
    postgres: Option<&str>,
) -> Result<Prepared<'a>> {
    let (kind, users) = (postgres.map_or("sqlite", |_| "postgres"), size / MEMORIES_EACH);
    let store = |users: usize| {
        let fill = |store: &Memvouch, n| {
            type_in(store, &user(n), n * MEMORIES_EACH..(n + 1) * MEMORIES_EACH)
        };
        let name = format!("{kind}-{users}-users");
        stores.filled(&name, postgres, |store| in_parallel(users, |n| fill(store, n)))
    };
    let (small, large) = (store(1)?, store(users)?);
    Ok(Box::new(move || {
        let name = |what| format!("{kind}, {size} memories over {users} users: {what}");
        let (alone, among, first) = recalls(stores, &small, &large, users)?;
        Ok(vec![
            Figure::new(format!("{kind}, one such user: warm recall"), alone, "ms"),
            Figure::new(name("warm recall"), among, "ms"),
            Figure::new(name("against one user"), among / alone, "times")
                .aiming(Target::AtMost(1.5)),
            Figure::new(name("a user's first recall"), first, "ms"),
            Figure::new(name("server's peak memory"), serve_all(stores, &large, users)?, "MB")
                .aiming(Target::AtMost(1_000.0)),
        ])
    }))
}

/// The medians of warm recalls in each store, taken in turn so that noise hits both alike, and of
/// loading a user of the large one and recalling.
fn recalls(stores: &Stores, small: &Place, large: &Place, users: usize) -> Result<(f64, f64, f64)> {
    let (small, large) = (stores.open(small)?, stores.open(large)?);
    let warm_up = |store: &Memvouch, number| -> Result<(Session, f64)> {
        timed(|| {
            let session = store.session(&Scope::user(user(number)))?;
            time_recall(&session, number).map(|_| session)
        })
    };
    let only = warm_up(&small, 0)?.0;
    let warmed = (0..WARM_USERS).map(|place| warm_up(&large, place * users / WARM_USERS));
    let (sessions, first): (Vec<Session>, Vec<f64>) = warmed.collect::<Result<_>>()?;
    let pairs = (0..RECALLS).zip(sessions.iter().cycle());
    let pairs = pairs.map(|(n, session)| Ok((time_recall(&only, n)?, time_recall(session, n)?)));
    let (alone, among): (Vec<f64>, Vec<f64>) = pairs.collect::<Result<_>>()?;
    Ok((median(&alone), median(&among), median(&first)))
}

/// The peak megabytes of a server that has recalled once for every user.
fn serve_all(stores: &Stores, place: &Place, users: usize) -> Result<f64> {
    let server = Server::start(stores, place)?;
    in_parallel(users, |number| match server.recall(&user(number), &question(number))? {
        found if found.memories.is_empty() => Err("the server recalled nothing".into()),
        _ => Ok(()),
    })?;
    server.peak_megabytes()
}
