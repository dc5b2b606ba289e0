//! The course of every destructive command: preview, ask, carry out, report.

use std::io::{self, Write};

use memvouch::{Report, Result, Run, Touched};

use crate::{
    Exit, Global,
    ask::Caution,
    output::{BOLD, DIM, damaged},
    wording::{self, count, status_style},
};

/// Runs `operation` as the flags allow. `question` looks at the preview and says what must be
/// agreed to, completing "This would …", or nothing if no more is touched than was named.
pub fn carry_out(
    caution: &Caution,
    operation: impl Fn(Run) -> Result<Report>,
    question: impl FnOnce(&Report) -> Result<Option<String>>,
) -> Result<Report> {
    if caution.dry_run {
        return operation(Run::Preview);
    }
    if !caution.yes {
        let preview = operation(Run::Preview)?;
        if let Some(what) = question(&preview)? {
            caution.agree(&what, |out| write_touched(out, &preview))?;
        }
    }
    operation(Run::Apply)
}

/// The question for an operation that names no records, so that any change is a cascade.
pub fn if_any_change(preview: &Report) -> Result<Option<String>> {
    Ok(match (preview.changes.len(), preview.bodies_erased) {
        (0, 0) => None,
        (0, bodies) => Some(format!("delete {}", count(bodies, "body"))),
        (records, _) => Some(format!("change {}", count(records, "record"))),
    })
}

pub fn show(global: &Global, report: &Report) -> Result<Exit> {
    global.show(report, |out| write(out, report))?;
    Ok(damaged(&report.damaged_users))
}

pub fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    write_touched(out, report)?;
    let (records, users) = (count(report.changes.len(), "record"), report.users.len());
    let whose = if users > 0 { format!(" of {}", count(users, "user")) } else { String::new() };
    let (changed, deleted) =
        if report.applied { ("Changed", "deleted") } else { ("Dry run: would change", "delete") };
    write!(out, "{changed} {records}{whose}")?;
    if report.bodies_erased > 0 {
        let bodies = count(report.bodies_erased, "body");
        write!(out, ", and {deleted} {bodies} (texts, vectors, digests and queries)")?;
    }
    writeln!(out, ".")?;
    report.remains.iter().try_for_each(|remains| writeln!(out, "{}", memvouch::reveal(remains)))
}

/// The records of a report. Only a preview has their texts, so a log of a real run holds none.
pub fn write_touched(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    write_changes(out, &report.changes)?;
    if !report.kept.is_empty() {
        writeln!(
            out,
            "{BOLD}These came after it and stay: they are confirmed, or do not resemble it{BOLD:#}"
        )?;
    }
    write_changes(out, &report.kept)
}

pub fn write_changes(out: &mut dyn Write, changes: &[Touched]) -> io::Result<()> {
    changes.iter().try_for_each(|Touched { memory, user, space, from, to, text, .. }| {
        let space = space.as_ref().map(|space| format!("space:{space}"));
        let (user, style) =
            (wording::owner(user.as_deref().or(space.as_deref())), status_style(*to));
        let before = if from == to { String::new() } else { format!("{from} → ") };
        let text = text.as_deref().map(|text| format!("  {}", wording::text(text)));
        let text = text.unwrap_or_default();
        writeln!(out, "  {DIM}{memory}{DIM:#}  {user}  {before}{style}{to}{style:#}{text}")
    })
}
