//! `show`: one record in full.

use std::io::{self, Write};

use memvouch::{Explanation, Record, RecordId, Result, Status, reveal};

use crate::{
    Exit, Global,
    global::Owner,
    output::{BOLD, DIM, WARN},
    wording::{self, list, status_style, time, write_field},
};

#[derive(clap::Args)]
pub struct Show {
    /// The record
    id: RecordId,
    #[command(flatten)]
    owner: Owner,
}

impl Show {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let explanation = self.owner.records(&global.open_required()?)?.show(self.id)?;
        global.show(&explanation, |out| explain(out, &explanation))?;
        Ok(Exit::Done)
    }
}

/// A record's text and standing. For a pending one, this is all that its digest binds.
pub fn write_card(out: &mut dyn Write, record: &Record) -> io::Result<()> {
    let (status, style) = (record.status, status_style(record.status));
    writeln!(out, "{DIM}{}{DIM:#}  {BOLD}{}{BOLD:#}", record.id, wording::text(&record.text))?;
    let until = record.expires_at.map(|at| format!(", until {}", time(at)));
    let until = until.filter(|_| matches!(status, Status::Active | Status::Pending));
    write_field(out, "status", format!("{style}{status}{style:#}{}", until.unwrap_or_default()))?;
    write_field(out, "class", record.class)?;
    write_field(out, "trust", record.trust)?;
    let (user, role) = (wording::owner(record.user.as_deref()), reveal(&record.role));
    write_field(out, "owner", format!("{user}, role {role}, tenant {}", reveal(&record.tenant)))?;
    write_field(out, "audience", record.audience)?;
    if !record.replaces.is_empty() {
        write_field(out, "replaces", list(&record.replaces))?;
    }
    if let Some(digest) = record.digest {
        let life =
            record.ttl_days.map(|days| format!("for {}", wording::count(days as usize, "day")));
        write_field(
            out,
            "confirming",
            format!("keeps it {}", life.as_deref().unwrap_or("for good")),
        )?;
        write_field(out, "digest", digest)?;
    }
    Ok(())
}

fn explain(out: &mut dyn Write, explanation: &Explanation) -> io::Result<()> {
    let record = &explanation.record;
    write_card(out, record)?;
    let details = [
        ("subject", &record.subject),
        ("predicate", &record.predicate),
        ("value", &record.value),
        ("agent", &record.agent),
        ("model", &record.model),
        ("task", &record.task),
    ];
    for (label, value) in details {
        value.iter().try_for_each(|value| write_field(out, label, reveal(value)))?;
    }
    if record.fields != Default::default() {
        write_field(out, "fields", reveal(&serde_json::to_string(&record.fields)?))?;
    }
    write_field(out, "session", record.session)?;
    write_field(out, "written by", format!("Memvouch {}", reveal(&record.writer_version)))?;

    writeln!(out, "\n{BOLD}Why{BOLD:#}")?;
    explanation.why.iter().try_for_each(|why| writeln!(out, "  {why}"))?;
    if !record.reasons.is_empty() {
        write_field(out, "reasons", list(&record.reasons))?;
    }
    if let Some(source) = &explanation.copied_from {
        write_field(out, "repeats", wording::source(source))?;
    }
    if !explanation.contradicts.is_empty() {
        write_field(out, "contradicts", list(&explanation.contradicts))?;
    }

    writeln!(out, "\n{BOLD}Where it came from{BOLD:#}")?;
    if record.more_sources {
        writeln!(out, "  {DIM}(`memvouch trace --back` lists the older ones too){DIM:#}")?;
    }
    for source in &record.sources {
        let mark =
            if source.untrusted { format!("{WARN}untrusted{WARN:#} ") } else { String::new() };
        let (id, at) = (reveal(&source.id), time(source.observed_at));
        let version = source.version.as_deref().map(|v| format!(", version {}", reveal(v)));
        let name = wording::source(source) + &version.unwrap_or_default();
        writeln!(out, "  {DIM}{id}  {at}{DIM:#}  {mark}{name}")?;
    }
    if !explanation.recalled.is_empty() {
        write_field(out, "recalled", list(&explanation.recalled))?;
    }

    writeln!(out, "\n{BOLD}History{BOLD:#}")?;
    explanation.history.iter().try_for_each(|step| {
        let (cause, status, trust) = (step.cause, step.status, step.trust);
        writeln!(out, "  {DIM}{}{DIM:#}  {cause}: {status}, {trust}", time(step.at))
    })
}
