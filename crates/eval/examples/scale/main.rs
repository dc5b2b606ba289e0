//! Benchmarks of large stores. docs/benchmarks.md gives the methods.
//!
//!     cargo build --release --workspace --bin memvouch --example scale
//!     target/release/examples/scale --size 10000

mod age;
mod context;
mod corpus;
mod documents;
mod figure;
mod ingest;
mod many_users;
mod one_user;
mod revoke;
mod server;
mod stores;

use std::{path::PathBuf, process::ExitCode};

use clap::{Parser, ValueEnum};

use figure::Figure;
use stores::Stores;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// The size at which the targets are set.
const FULL_SIZE: usize = 1_000_000;

/// Measures Memvouch on large stores. Exits with 1 if a target is missed.
#[derive(Parser)]
struct Arguments {
    /// Memories in the largest store. Every other store shrinks in proportion
    #[arg(long, default_value_t = FULL_SIZE as u32, value_parser = clap::value_parser!(u32).range(10_000..))]
    size: u32,
    /// Run only these benchmarks
    #[arg(long, value_delimiter = ',')]
    only: Vec<Benchmark>,
    /// Where filled stores are kept and found again. Delete a store to have it filled anew
    #[arg(long, default_value = "target/scale")]
    stores: PathBuf,
    /// Fill the stores and measure nothing
    #[arg(long)]
    fill_only: bool,
    /// A superuser's URL for the `postgres` benchmark, which makes two databases and leaves them
    #[arg(long, env = "MEMVOUCH_TEST_POSTGRES", hide_env_values = true)]
    postgres: Option<String>,
    /// The memvouch command [default: the one built with this]
    #[arg(long)]
    binary: Option<PathBuf>,
    /// Also write the figures to this file as JSON
    #[arg(long)]
    json: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Benchmark {
    /// Recall among a tenth of SIZE memories of one user, and growth from a tenth of that
    Recall,
    /// `memvouch recall` in a new process, among a hundredth of SIZE memories, and growth
    Cold,
    /// `context` against a recall, with a hundredth of SIZE memories and five times as many turns
    Context,
    /// `memvouch recall` in a new process, after a tenth of SIZE tool results and after SIZE
    Age,
    /// The store's size against the text of a tenth of SIZE tool results
    Room,
    /// The store's growth while a tenth of SIZE tool results come in over four retention periods
    Steady,
    /// Recall among a tenth of SIZE chunks of one space, in PostgreSQL too if there is a server
    Documents,
    /// Bulk ingest against embedding alone
    Ingest,
    /// Revoking a source with a hundredth of SIZE descendants
    Revoke,
    /// SIZE memories, 100 to a user, in SQLite
    Sqlite,
    /// The same in PostgreSQL
    Postgres,
}

/// A benchmark whose stores are filled.
type Prepared<'a> = Box<dyn FnOnce() -> Result<Vec<Figure>> + 'a>;

impl Benchmark {
    fn prepare<'a>(self, stores: &'a Stores, arguments: &Arguments) -> Result<Prepared<'a>> {
        let size = arguments.size as usize;
        match (self, &arguments.postgres) {
            (Self::Recall, _) => one_user::warm(stores, size / 10),
            (Self::Cold, _) => one_user::cold(stores, size / 100),
            (Self::Context, _) => context::prepare(stores, size / 100),
            (Self::Age, _) => age::opening(stores, size),
            (Self::Room, _) => age::room(stores, size / 10),
            (Self::Steady, _) => Ok(Box::new(move || age::steady(stores, size / 10))),
            (Self::Documents, server) => documents::prepare(stores, size / 10, server.as_deref()),
            (Self::Ingest, _) => Ok(Box::new(move || ingest::measure(stores, size / 500))),
            (Self::Revoke, _) => revoke::prepare(stores, size / 100),
            (Self::Sqlite, _) => many_users::prepare(stores, size, None),
            (Self::Postgres, Some(server)) => many_users::prepare(stores, size, Some(server)),
            (Self::Postgres, None) => {
                Err("give --postgres URL, or leave that benchmark out with --only".into())
            }
        }
    }
}

fn run(arguments: &Arguments) -> Result<bool> {
    let own = std::env::current_exe()?;
    let beside = own.ancestors().nth(2).unwrap_or(&own).join("memvouch");
    let stores = Stores::new(&arguments.stores, arguments.binary.clone().unwrap_or(beside))?;
    let chosen = match &arguments.only[..] {
        [] => Benchmark::value_variants(),
        only => only,
    };
    let prepared = chosen.iter().map(|benchmark| benchmark.prepare(&stores, arguments));
    let prepared: Vec<Prepared<'_>> = prepared.collect::<Result<_>>()?;
    if arguments.fill_only {
        return Ok(true);
    }

    let mut notes = vec![
        "Large stores are filled through the engine with precomputed vectors. Queries, and the \
         ingest benchmark, use the real model.",
    ];
    if arguments.size as usize != FULL_SIZE {
        notes.push("The targets are set for the full size, and this run has another.");
    }
    if cfg!(debug_assertions) {
        notes.push("This build is not optimised, so its timings mean little.");
    }
    println!("{}", notes.join("\n"));
    let mut figures = Vec::new();
    for measure in prepared {
        let measured = measure()?;
        println!();
        measured.iter().for_each(|figure| println!("{figure}"));
        figures.extend(measured);
    }
    if let Some(path) = &arguments.json {
        let report = serde_json::json!({
            "size": arguments.size, "cores": stores::cores(), "notes": notes, "figures": figures,
        });
        std::fs::write(path, format!("{report:#}\n"))?;
    }
    Ok(figures.iter().all(|figure| figure.met))
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(met) => ExitCode::from(u8::from(!met)),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(4)
        }
    }
}
