//! `explain`: what would become of a typed turn.

use std::io::{self, Write};

use memvouch::{Decision, Observation, Outcome, Reason, Result, Retirement, reveal};

use crate::{
    Exit, Global,
    global::Whose,
    style::{DIM, WARN},
    wording::{day, text, verdict, write_reasons},
};

#[derive(clap::Args)]
pub struct Explain {
    /// The turn, as the user would type it
    #[arg(required = true)]
    text: Vec<String>,
    #[command(flatten)]
    whose: Whose,
}

impl Explain {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let (store, turn) = (global.open_existing()?, self.text.join(" "));
        store.prepare_model()?;
        let observed = self.whose.user(&store)?.explain(&turn)?;
        global.show(&observed, |out| write_fates(out, &turn, &observed))?;
        Ok(Exit::Done)
    }
}

/// Each part in the order of the turn, and then what it would retire.
fn write_fates(out: &mut dyn Write, turn: &str, observed: &Observation) -> io::Result<()> {
    let mut parts = Vec::new();
    for decision in &observed.decisions {
        let mut lines = Vec::new();
        write_decision(&mut lines, decision)?;
        parts.push((
            turn.find(&decision.memory.text).filter(|_| !decision.memory.text.is_empty()),
            lines,
        ));
    }
    for skipped in &observed.skipped {
        let (words, mut lines) = (skipped.text.as_deref().unwrap_or_default(), Vec::new());
        let fate = if skipped.in_history { "history only" } else { "not kept" };
        writeln!(lines, "{}\n    {DIM}{fate}{DIM:#}: {}", text(words), skipped.why)?;
        parts.push((turn.find(words), lines));
    }
    parts.sort_by_key(|(place, _)| place.unwrap_or(usize::MAX));
    parts.iter().try_for_each(|(_, lines)| out.write_all(lines))?;
    for retired in &observed.retired {
        let verb = if retired.why == Retirement::Replaced { "replace" } else { "forget" };
        let (lane, words) = (retired.record.lane, text(&retired.record.text));
        writeln!(out, "{WARN}It would {verb}{WARN:#}, in {lane}: {words}")?;
    }
    writeln!(out, "{DIM}Nothing was stored.{DIM:#}")
}

fn write_decision(out: &mut dyn Write, decision: &Decision) -> io::Result<()> {
    let record = &decision.memory;
    write!(out, "{}\n    {}", text(&record.text), verdict(decision))?;
    if decision.outcome == Outcome::Stored {
        record.kind.map_or(Ok(()), |kind| write!(out, ", {}", kind.describe()))?;
        record.expires_at.map_or(Ok(()), |end| write!(out, ", until {}", day(end)))?;
    }
    if let Some((predicate, value)) = record.predicate.as_ref().zip(record.value.as_ref()) {
        write!(out, ", {} = {}", reveal(predicate), reveal(value))?;
    }
    writeln!(out)?;
    let reasons = decision.reasons.iter().copied().filter(|it| *it != Reason::Duplicate);
    write_reasons(out, "    ", &Vec::from_iter(reasons))
}
