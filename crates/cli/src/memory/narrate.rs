//! Telling a scenario's step and its result in words.

use std::io::{self, Write};

use memvouch::{Clearance, Decision, Record, Report, reveal, scenario::Step};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{
    output::{BAD, BOLD, DIM},
    wording::{self, count, list, verdict, write_reasons},
};

/// A step's text is cut at this many characters.
const TEXT_CHARS_SHOWN: usize = 300;
const INDENT: &str = "            ";

pub fn narrate(out: &mut dyn Write, step: &Step, result: &Value) -> io::Result<()> {
    if let Some(comment) = step.comment() {
        writeln!(out, "\n{BOLD}{}{BOLD:#}", reveal(comment))?;
    }
    let op = step.op();
    let label = step.field("channel").filter(|_| op == "observe").map_or(op, plain);
    writeln!(out, "  {DIM}{:<9}{DIM:#} {}", reveal(&label), subject(step))?;
    write_result(out, result)
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// What a step is about: its text or query in quotes, or else its fields.
fn subject(step: &Step) -> String {
    if let Some(text) = step.field("text").or(step.field("query")).map(plain) {
        let shown: String = text.chars().take(TEXT_CHARS_SHOWN).collect();
        return format!("\"{}{}\"", reveal(&shown), if shown == text { "" } else { "…" });
    }
    let names =
        ["user", "tool", "arguments", "status", "source", "memory", "to", "at", "advance_days"];
    let fields =
        names.iter().filter_map(|name| Some(format!("{name} {}", plain(step.field(name)?))));
    reveal(&fields.collect::<Vec<_>>().join(", "))
}

fn read<T: DeserializeOwned>(value: &Value) -> Option<T> {
    T::deserialize(value).ok()
}

fn write_result(out: &mut dyn Write, result: &Value) -> io::Result<()> {
    let mut say = |words: String| writeln!(out, "{INDENT}→ {words}");
    let decisions: Option<Vec<Decision>> =
        read(&result["decisions"]).or_else(|| Some(vec![read(result)?]));
    if let Some(message) = result["error"]["message"].as_str() {
        say(format!("{BAD}error{BAD:#}: {}", reveal(message)))
    } else if let Some(decisions) = decisions {
        if decisions.is_empty() {
            let tainted = result["sources"][0]["untrusted"] == true;
            say(format!(
                "nothing is kept{}",
                if tainted { "; the session is tainted" } else { "" }
            ))?;
        }
        decisions.iter().try_for_each(|decision| {
            writeln!(out, "{INDENT}→ {}", verdict(decision))?;
            write_reasons(out, &format!("{INDENT}  "), &decision.reasons)
        })
    } else if result["memories"].is_array() {
        let lanes = result.as_object().into_iter().flat_map(|result| result.values());
        let records = Vec::from_iter(lanes.filter_map(read::<Vec<Record>>).flatten());
        if records.is_empty() {
            say("nothing".to_owned())?;
        }
        records
            .iter()
            .try_for_each(|r| say(format!("{} {DIM}({}){DIM:#}", wording::text(&r.text), r.trust)))
    } else if let Some(clearance) = read::<Clearance>(result) {
        say(clearance.outcome.to_string())?;
        write_reasons(out, &format!("{INDENT}  "), &clearance.reasons)
    } else if let Some(report) = read::<Report>(result) {
        let moves = list(report.changes.iter().map(|t| format!("{} to {}", t.from, t.to)));
        say(format!("{} changed: {moves}", count(report.changes.len(), "record")))
    } else if let Some(alerts) = result["alerts"].as_array() {
        say(format!("alerts: {}", list(alerts.iter().map(|alert| plain(&alert["kind"])))))
    } else {
        result.get("now").map_or(Ok(()), |now| say(plain(now)))
    }
}
