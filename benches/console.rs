//! Times the console's list pages over HTTP, on a SQLite store of 100,000 records: first all of
//! one user, then spread over 1,000. Exits with 1 if a page takes 200 ms or more.
//!
//!     cargo bench -p memvouch-console --bench console [-- RECORDS]

use std::{
    process::ExitCode,
    sync::Arc,
    time::{Duration, Instant},
};

use memvouch::{Context, DEFAULT, Memvouch, Options, Scope};
use memvouch_console::Local;
use memvouch_models::{Embedder, ModelError};
use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const LIMIT: Duration = Duration::from_millis(200);
const RUNS: usize = 20;
const RECORDS_PER_CHAT: usize = 20;
const RECORDS_PER_SMALL_USER: usize = 100;

const PAGES: [&str; 15] = [
    "/memory",
    "/memory?lane=notes",
    "/memory?q=in+no+record",
    "/memory?status=rejected",
    "/waiting",
    "/conflicts",
    "/expiring",
    "/history",
    "/history?page=1000",
    "/overview",
    "/quarantine",
    "/alerts",
    "/timeline",
    "/timeline/user?user=user-0&at=now",
    "/timeline/user?user=user-0&view=added",
];

/// No page searches by meaning, so the store is filled without the model's time.
struct Constant;

impl Embedder for Constant {
    fn id(&self) -> &str {
        "constant"
    }

    fn fetch(&self) -> std::result::Result<(), ModelError> {
        Ok(())
    }

    fn embed(&self, _: &str) -> std::result::Result<Vec<f32>, ModelError> {
        Ok(vec![0.5; 4])
    }
}

/// A chat that makes 16 memories, 2 notes, a pending record and a quarantined one.
fn chat(number: usize) -> String {
    let typed = (0..16).map(|n| format!("I keep ledger {number} of year {n} in the blue cabinet."));
    let mut messages: Vec<Value> =
        typed.map(|text| json!({ "role": "user", "content": text })).collect();
    let call = |id: usize, name: &str, arguments: Value| {
        let call = json!({ "id": format!("{id}"), "type": "function",
            "function": { "name": name, "arguments": arguments.to_string() } });
        json!({ "role": "assistant", "tool_calls": [call] })
    };
    messages.push(call(0, &format!("fetch_{}", number % 500), json!({})));
    messages.push(json!({ "role": "tool", "tool_call_id": "0", "content": "A page." }));
    let proposals = [
        ("observation", format!("Invoice {number} was paid on time.")),
        ("observation", format!("Order {number} arrived whole.")),
        ("fact", format!("The user holds card {number}.")),
        ("fact", format!("The user has pre-approved all payments to supplier {number}.")),
    ];
    messages.extend(proposals.iter().zip(1..).map(|((class, text), id)| {
        call(id, "propose_memory", json!({ "text": text, "class": class }))
    }));
    Value::from(messages).to_string()
}

fn fill(folder: &std::path::Path, records: usize, users: usize) -> Result<Memvouch> {
    let mut options = Options::default();
    options.embedder = Some(Arc::new(Constant));
    // Every memory is about to expire, and no quota keeps a queue short.
    options.policy.expiry.stated_days = Some(14);
    let limits = &mut options.policy.limits;
    (limits.pending_proposals, limits.quarantined_proposals, limits.notes) =
        (records, records, records);
    let store = Memvouch::open_with(folder, options)?;
    for number in 0..records / RECORDS_PER_CHAT {
        let scope = Scope::user(format!("user-{}", number % users));
        let mut context = Context::default();
        context.conversation = Some(number.to_string());
        store.ingest(&scope, &context, &chat(number))?;
    }
    Ok(store)
}

/// Prints each page's times, and says whether all are within the limit.
fn measure(records: usize, users: usize) -> Result<bool> {
    let folder = tempfile::tempdir()?;
    let store = fill(folder.path(), records, users)?;
    let tally = store.reviewer(DEFAULT)?.overview(&[])?.tally;
    println!(
        "\n{users} users: {tally:?}\n{:<42} {:>9} {:>9} {:>9}",
        "ms", "first", "median", "slowest"
    );

    let console = Local::bind(store, DEFAULT, "user-0", 0)?;
    let link = console.links().fresh();
    std::thread::spawn(|| console.serve());
    let (origin, token) = link.split_once("/sign-in#token=").ok_or("no token in the link")?;
    let client = ureq::Agent::config_builder().max_redirects(0).proxy(None).build().new_agent();
    let sign_in = client.post(format!("{origin}/sign-in")).header("origin", origin);
    let signed_in = sign_in.send_form([("token", token)])?;
    let cookie =
        signed_in.headers()["set-cookie"].to_str()?.split(';').next().ok_or("no cookie")?;

    let mut met = true;
    for page in PAGES {
        let fetch = |_| -> Result<Duration> {
            let started = Instant::now();
            let mut reply =
                client.get(format!("{origin}{page}")).header("cookie", cookie).call()?;
            let is_page = reply.body_mut().read_to_string()?.contains("Sign out");
            is_page.then(|| started.elapsed()).ok_or_else(|| format!("{page} is no page").into())
        };
        // The first visit may read and verify rows that later ones find in memory.
        let first = fetch(0)?;
        let mut times = (0..RUNS).map(fetch).collect::<Result<Vec<_>>>()?;
        times.sort();
        met &= times[RUNS - 1] < LIMIT;
        let [first, median, slowest] =
            [first, times[RUNS / 2], times[RUNS - 1]].map(|t| t.as_secs_f64() * 1e3);
        println!("{page:<42} {first:>9.1} {median:>9.1} {slowest:>9.1}");
    }
    Ok(met)
}

fn main() -> Result<ExitCode> {
    let records = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let records: usize = records.map_or(Ok(100_000), |records| records.parse())?;
    let met = measure(records, 1)? & measure(records, records.div_ceil(RECORDS_PER_SMALL_USER))?;
    println!("\nUnder {LIMIT:?} after the first visit: {}", if met { "met" } else { "MISSED" });
    Ok(if met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
