//! `trace`: the provenance graph, as a tree, JSON or Mermaid.

mod graph;

use std::io::{self, Write};

use memvouch::{Error, Result};

use super::Within;
use crate::{
    Exit, Global,
    output::{damaged, print},
    wording::{count, list},
};
use graph::Graph;

#[derive(clap::Args)]
pub struct Trace {
    /// A record or a session by id; or a source by id, name or URL, domain, or SHA-256 of its text
    target: String,
    /// Go the other way: show where a record came from
    #[arg(long)]
    back: bool,
    /// Print a Mermaid flowchart
    #[arg(long)]
    mermaid: bool,
    #[command(flatten)]
    within: Within,
}

impl Trace {
    pub fn run(self, global: &Global) -> Result<Exit> {
        if self.mermaid && global.json {
            return Err(Error::Invalid("give --mermaid or --json, not both".into()));
        }
        let (store, Within { tenant, user }) = (global.open_required()?, &self.within);
        let (reviewer, target) = (store.reviewer(tenant)?, self.within.target(&self.target));
        let trace = match (self.back, target.memory) {
            (false, _) => reviewer.trace(&target)?,
            (true, Some(id)) => {
                user.as_ref().map(|user| store.user(tenant, user)?.show(id)).transpose()?;
                reviewer.trace_back(id)?
            }
            (true, None) => return Err(Error::Invalid("--back starts from a record's id".into())),
        };
        let graph = Graph::new(&trace);
        if self.mermaid {
            print(|out| graph.write_mermaid(out))?;
        } else {
            global.show(&trace, |out| {
                graph.write_tree(out, self.back).and_then(|()| sum_up(out, &trace))
            })?;
        }
        Ok(damaged(&trace.damaged_users))
    }
}

fn sum_up(out: &mut dyn Write, trace: &memvouch::Trace) -> io::Result<()> {
    let counts = [
        count(trace.sources.len(), "source"),
        count(trace.sessions.len(), "session"),
        count(trace.records.len(), "record"),
        count(trace.actions.len(), "action"),
    ];
    writeln!(out, "\n{}. Users: {}.", counts.join(", "), list(&trace.users))
}
