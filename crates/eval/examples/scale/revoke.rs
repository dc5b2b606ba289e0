//! Revoking one page that many notes descend from, in stores of two sizes and two shapes.

use std::{fs, ops::Range, path::Path};

use memvouch::{Channel, Context, DEFAULT, Input, Memvouch, Run, Scope};
use memvouch_eval::Target;
use serde_json::{Value, json};

use crate::{
    Prepared, Result,
    corpus::statement,
    figure::{Figure, median, timed},
    stores::{Place, Stores, in_parallel, ingest, type_in, user},
};

const PAGE: &str = "https://planted.example/page";
const RECORDS_EACH: usize = 100;
const ROUNDS: usize = 3;

pub fn prepare(stores: &Stores, descendants: usize) -> Result<Prepared<'_>> {
    let size = descendants * 10;
    let spread = |records: usize| {
        let fill = |store: &Memvouch, n: usize| {
            let own = n * RECORDS_EACH..(n + 1) * RECORDS_EACH;
            let write = if own.start < descendants { take_notes } else { type_in };
            write(store, &user(n), own)
        };
        let name = format!("revoke-{descendants}-of-{records}");
        stores.filled(&name, None, |store| in_parallel(records / RECORDS_EACH, |n| fill(store, n)))
    };
    let together = |records: usize| {
        stores.filled(&format!("revoke-{descendants}-of-{records}-one-user"), None, |store| {
            take_notes(store, &user(0), 0..descendants)?;
            type_in(store, &user(0), descendants..records)
        })
    };
    let (spread, together) =
        ([spread(descendants)?, spread(size)?], [together(descendants)?, together(size)?]);
    Ok(Box::new(move || {
        let measure = |shape, [small, large]: &[Place; 2], loaded| -> Result<[Figure; 3]> {
            let time = |place| -> Result<f64> {
                let rounds = (0..ROUNDS).map(|_| time_revoke(stores, place, loaded, descendants));
                Ok(median(&rounds.collect::<Result<Vec<_>>>()?))
            };
            let (small, large) = (time(small)?, time(large)?);
            let name = |records| format!("revoke {descendants} of {records} records, {shape}");
            let growth = format!("revoke, {shape}: growth with the store");
            Ok([
                Figure::new(name(descendants), small, "ms"),
                Figure::new(name(size), large, "ms").aiming(Target::AtMost(2_000.0)),
                Figure::new(growth, large / small, "times").aiming(Target::AtMost(2.0)),
            ])
        };
        let mut figures = Vec::from(measure("100 to a user", &spread, Loaded::No)?);
        figures.extend(measure("one user, cached", &together, Loaded::Yes)?);
        // A log is verified whole before its first use, so this one has to grow with the log.
        let [_, uncached, _] = measure("one user, not cached", &together, Loaded::No)?;
        figures.push(uncached);
        Ok(figures)
    }))
}

/// Whether the first user's log is in the cache before the clock starts.
#[derive(Clone, Copy, PartialEq)]
enum Loaded {
    Yes,
    No,
}

/// Has a user's agent read the page and propose these statements as notes.
fn take_notes(store: &Memvouch, user: &str, statements: Range<usize>) -> Result<()> {
    let mut context = Context::default();
    context.conversation = Some("reading".into());
    let page = Input::new(Channel::Web, "A diary of errands.").named(PAGE);
    store.session_with(&Scope::user(user), &context)?.observe(&page)?;
    let call = |number: usize| {
        let arguments = json!({ "text": statement(number), "class": "observation" }).to_string();
        let function = json!({ "name": memvouch::tool::NAME, "arguments": arguments });
        json!({ "id": format!("call-{number}"), "type": "function", "function": function })
    };
    let calls = Value::from_iter(statements.clone().map(call));
    let log = json!([{ "role": "assistant", "tool_calls": calls }]).to_string();
    ingest(store, user, &context, &log, statements.len())
}

/// Revokes the page in a copy of the store.
fn time_revoke(stores: &Stores, place: &Place, loaded: Loaded, descendants: usize) -> Result<f64> {
    let (_folder, copy) = stores.scratch()?;
    copy_folder(&place.folder, &copy.folder)?;
    let store = stores.open(&copy)?;
    let (reviewer, page) = (store.reviewer(DEFAULT)?, memvouch::Target::named(PAGE));
    if loaded == Loaded::Yes {
        store.user(DEFAULT, &user(0))?.activity()?;
    }
    match timed(|| Ok(reviewer.revoke(&page, Run::Apply)?.changes.len()))? {
        (count, took) if count == descendants => Ok(took),
        (count, _) => Err(format!("revoking reached {count} records, not {descendants}").into()),
    }
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let copy = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &copy)?;
        } else {
            fs::copy(entry.path(), &copy)?;
            // Otherwise the commit under test would pay for flushing the copy.
            if entry.metadata()?.len() > 1 << 16 {
                fs::File::open(&copy)?.sync_all()?;
            }
        }
    }
    Ok(())
}
