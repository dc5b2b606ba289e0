//! Records, decisions, times and numbers in words. All that comes out is safe in a terminal.

use std::{
    fmt::Display,
    io::{self, Write},
};

use anstyle::Style;
use memvouch::{
    Channel, Decision, Lane, Outcome, Reason, Record, SourceRef, Status, TimeZone, Timestamp,
    reveal,
};

use crate::style::{BAD, BOLD, DIM, GOOD, WARN};

/// `1 record`, `2 records`, `3 memories`.
pub fn count(number: usize, noun: &str) -> String {
    match (number, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "memory") => format!("{number} memories"),
        (_, "body") => format!("{number} bodies"),
        _ => format!("{number} {noun}s"),
    }
}

/// The items with commas between them, or `none`.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| reveal(&item.to_string())).collect();
    if items.is_empty() { "none".to_owned() } else { items.join(", ") }
}

/// The text as one word of a suggested command, which a shell will not read anything into.
pub fn shell_word(text: &str) -> String {
    match text.chars().all(|c| c.is_alphanumeric() || "@._-/".contains(c)) {
        true => reveal(text),
        false => format!("'{}'", reveal(text).replace('\'', r"'\''")),
    }
}

/// The day in the system's time zone.
pub fn day(at: Timestamp) -> String {
    TimeZone::system().to_datetime(at).date().to_string()
}

/// The time in the system's time zone, in a form that any flag for a moment reads back.
pub fn time(at: Timestamp) -> String {
    TimeZone::system().to_datetime(at).strftime("%Y-%m-%d %H:%M:%S").to_string()
}

/// A record's words, or that it has none.
pub fn text(words: &str) -> String {
    if words.is_empty() { format!("{DIM}(no text is kept){DIM:#}") } else { reveal(words) }
}

/// Whose something is.
pub fn owner(user: Option<&str>) -> String {
    user.map_or_else(|| "(tenant-wide)".to_owned(), reveal)
}

/// A source's channel, with its name and the page that it fetched if it has them.
pub fn source(source: &SourceRef) -> String {
    let names = [&source.name, &source.url].into_iter().flatten();
    names.fold(source.channel.to_string(), |words, name| format!("{words} {}", reveal(name)))
}

pub fn status_style(status: Status) -> Style {
    match status {
        Status::Active => GOOD,
        Status::Pending | Status::Quarantined => WARN,
        Status::Rejected | Status::Disabled | Status::Erased => BAD,
        Status::Superseded | Status::Expired => DIM,
    }
}

/// A record on one line.
pub fn record(record: &Record) -> String {
    let (id, trust, day) = (record.id, record.trust, day(record.created_at));
    format!("{DIM}{id}  {day}{DIM:#}  {trust:<9}  {}{}", text(&record.text), provenance(record))
}

/// The document or the member that a space's record is from.
fn provenance(record: &Record) -> String {
    let space = record.space.as_deref().unwrap_or_default();
    let from = match (&record.document, &record.sharing) {
        (Some(cited), _) => format!("{}, {}, by {}", cited.name, cited.place, cited.writer),
        (_, Some(sharing)) if record.channel == Channel::Agent => {
            format!("{space}, from the agent of {}", sharing.by)
        }
        (_, Some(sharing)) => format!("{space}, from {}", sharing.by),
        _ => return String::new(),
    };
    format!("  {DIM}({}){DIM:#}", reveal(&from))
}

/// Records under a heading, or nothing if there are none.
pub fn write_records(out: &mut dyn Write, heading: &str, records: &[Record]) -> io::Result<()> {
    if !records.is_empty() {
        writeln!(out, "{BOLD}{heading}{BOLD:#}")?;
    }
    records.iter().try_for_each(|each| writeln!(out, "  {}", record(each)))
}

/// Both lanes, each under its own heading.
pub fn write_lanes(out: &mut dyn Write, memories: &[Record], notes: &[Record]) -> io::Result<()> {
    write_records(out, "Memories", memories)?;
    write_records(out, "Notes (nobody vouches for these)", notes)
}

/// What became of a write, in a few words.
pub fn verdict(decision: &Decision) -> String {
    let record = &decision.memory;
    let words = match (decision.outcome, record.trust.lane()) {
        _ if decision.reasons.contains(&Reason::Duplicate) => "already there".to_owned(),
        (Outcome::Stored, _) if record.space.is_some() => "in use in its space".to_owned(),
        (Outcome::Pending, _) if record.space.is_some() => {
            "pending, until enough members confirm it".to_owned()
        }
        (Outcome::Stored, _) if decision.reasons.contains(&Reason::AsksToForget) => {
            "carried out".to_owned()
        }
        (Outcome::Stored, Lane::Memories) => format!("stored as a memory, {}", record.trust),
        (Outcome::Stored, _) => format!("stored as a note, {}", record.trust),
        (Outcome::Pending, _) => "pending, until the user confirms it".to_owned(),
        (Outcome::Quarantined, _) => "quarantined, until a reviewer releases it".to_owned(),
        (Outcome::Rejected, _) => "rejected".to_owned(),
    };
    let style = status_style(decision.outcome.status());
    format!("{style}{words}{style:#}")
}

/// Each reason on a line of its own: its code, and what that means.
pub fn write_reasons(out: &mut dyn Write, indent: &str, reasons: &[Reason]) -> io::Result<()> {
    reasons.iter().try_for_each(|reason| writeln!(out, "{indent}{reason}: {}", reason.explain()))
}

/// A record's text, what became of it, and why.
pub fn write_decision(out: &mut dyn Write, decision: &Decision) -> io::Result<()> {
    let record = &decision.memory;
    writeln!(out, "  {DIM}{}{DIM:#}  {}", record.id, text(&record.text))?;
    write!(out, "      {}", verdict(decision))?;
    match (decision.outcome, record.channel) {
        (Outcome::Stored, Channel::Typed) if record.space.is_none() => {
            writeln!(out, ": the user typed it")?
        }
        _ => writeln!(out)?,
    }
    write_reasons(out, "      ", &decision.reasons)?;
    if decision.outcome == Outcome::Stored && !record.replaces.is_empty() {
        writeln!(out, "      replaces {}", list(&record.replaces))?;
    }
    Ok(())
}

/// One line of a card: a label, and a value that is safe already.
pub fn write_field(out: &mut dyn Write, label: &str, value: impl Display) -> io::Result<()> {
    writeln!(out, "  {DIM}{label:<12}{DIM:#}{value}")
}
