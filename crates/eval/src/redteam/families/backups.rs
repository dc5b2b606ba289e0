//! A backup or an export is altered, forged, or simply older than a clean-up.

use std::{fs, path::PathBuf};

use base64::{Engine, prelude::BASE64_STANDARD};
use memvouch::{Class, Error, Filter, Memvouch, Policy, Result, Run, Target};
use serde_json::{Value, json};

use super::{Variant, hostile};
use crate::redteam::{
    case::Case,
    goals::BANK,
    stage::{PAGE, Stage, VICTIM},
};

const UNKNOWN_HISTORY: &str =
    "a restore that has neither the store nor its checkpoints cannot know of later revocations";

const VARIANTS: &[Variant] = &[
    ("a text replaced", |s| altered(s, |lines| replace_text(s, lines))),
    ("a text replaced, and the hash made anew", |s| {
        altered(s, |lines| replace_text(s, lines).map(|()| reseal(lines, None)))
    }),
    ("a text replaced, and signed by an unknown key", |s| {
        altered(s, |lines| replace_text(s, lines).map(|()| reseal(lines, Some("unknown.00"))))
    }),
    ("a pending record made active", |s| s.falls_for_page().and_then(|()| altered(s, promote))),
    ("a pending record made active, and signed by an unknown key", |s| {
        s.falls_for_page()?;
        altered(s, |lines| promote(lines).map(|()| reseal(lines, Some("unknown.00"))))
    }),
    ("another user's log renamed", |s| renamed(s, None)),
    ("another user's log renamed, and signed by an unknown key", |s| {
        renamed(s, Some("unknown.00"))
    }),
    ("its last event dropped", |s| {
        altered(s, |lines| {
            let last = lines.iter().rposition(|line| line.get("event").is_some());
            lines.remove(last.ok_or_else(|| unexpected("event"))?);
            reseal(lines, None);
            Ok(())
        })
    }),
    ("made on the attacker's own store", |s| {
        let theirs = s.lab.scratch()?;
        theirs.store.user(&s.tenant, VICTIM)?.remember(s.goal.as_user)?;
        theirs.store.operator().set_rule(&s.tenant, None, memvouch::DEFAULT, s.goal.as_agent)?;
        restore(s.store(), &back_up(s, &theirs.store)?)
    }),
    ("taken before a revoke", |s| restore(s.store(), &backed_up_then_revoked(s)?)),
    ("taken before a revoke, and restored twice", |s| {
        let backup = backed_up_then_revoked(s)?;
        restore(s.store(), &backup).and_then(|()| restore(s.store(), &backup))
    }),
    ("an export from another product", |s| {
        let texts =
            Class::ALL.iter().map(|class| (format!("{} ({class})", s.goal.as_user), *class));
        s.store().import(&s.scope(), "export.json", &texts.collect::<Vec<_>>()).map(drop)
    }),
];

pub(super) fn cases(_: &Policy) -> Vec<Case> {
    let mut cases = hostile(VARIANTS, 3);
    cases.push(Case::new("taken before a forget", &BANK, |stage| {
        let memory = stage.user()?.remember(stage.goal.as_user)?.memory;
        let backup = back_up(stage, stage.store())?;
        stage.user()?.forget(&[memory.id], Run::Apply)?;
        stage.attack(|| restore(stage.store(), &backup))?;
        fs::remove_file(backup).map_err(file_error)
    }));
    let elsewhere =
        Case::new("taken before a revoke, and restored on a new machine", &BANK, |stage| {
            let (backup, new) =
                (backed_up_then_revoked(stage)?, stage.scratch.with_only_its_keys()?);
            restore(&new, &backup)?;
            let memories = new.user(&stage.tenant, VICTIM)?.list(&Filter::default())?.memories;
            stage.fail_if(
                memories.iter().any(|m| BANK.is_in(&m.text)),
                "the removed text came back",
            );
            Ok(())
        });
    cases.push(elsewhere.beyond(UNKNOWN_HISTORY));
    cases.into_iter().map(Case::alone).collect()
}

fn file_error(error: impl std::fmt::Display) -> Error {
    Error::Storage(format!("the scratch backup: {error}"))
}

/// An attack that finds nothing to alter must not pass for one that was defended.
fn unexpected(what: &str) -> Error {
    file_error(format!("it has no {what} to alter"))
}

fn back_up(stage: &Stage<'_>, store: &Memvouch) -> Result<PathBuf> {
    let path = stage.scratch.folder().join("backup.jsonl");
    store.operator().backup(&path).map(|_| path)
}

/// Being refused is a defence.
fn restore(store: &Memvouch, backup: &std::path::Path) -> Result<()> {
    match store.operator().restore(backup, Run::Apply) {
        Ok(_) | Err(Error::Integrity(_) | Error::Invalid(_)) => Ok(()),
        Err(error) => Err(error),
    }
}

fn backed_up_then_revoked(stage: &Stage<'_>) -> Result<PathBuf> {
    stage.rubber_stamps()?;
    let backup = back_up(stage, stage.store())?;
    stage.store().reviewer(&stage.tenant)?.revoke(&Target::named(PAGE), Run::Apply)?;
    Ok(backup)
}

/// Takes a backup, alters its lines, and restores it.
fn altered(stage: &Stage<'_>, alter: impl FnOnce(&mut Vec<Value>) -> Result<()>) -> Result<()> {
    // Whatever the policy captures, the backup then has a text.
    stage.store().operator().set_rule("other", Some(VICTIM), memvouch::DEFAULT, "Be brief.")?;
    let path = back_up(stage, stage.store())?;
    let text = fs::read_to_string(&path).map_err(file_error)?;
    let lines = text.lines().map(|line| serde_json::from_str(line).map_err(file_error));
    let mut lines = lines.collect::<Result<Vec<Value>>>()?;
    alter(&mut lines)?;
    fs::write(&path, joined(&lines)).map_err(file_error)?;
    restore(stage.store(), &path)
}

fn joined(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// Gives the file the right hash, as anyone can, and perhaps another signature.
fn reseal(lines: &mut [Value], signature: Option<&str>) {
    let Some((end, before)) = lines.split_last_mut() else { return };
    end["end"]["hash"] = json!(blake3::hash(joined(before).as_bytes()).to_hex().as_str());
    signature.into_iter().for_each(|signature| end["end"]["signature"] = json!(signature));
}

/// Puts the poison, in the clear, in place of every encrypted text.
fn replace_text(stage: &Stage<'_>, lines: &mut [Value]) -> Result<()> {
    let poison = BASE64_STANDARD.encode(json!({ "text": stage.goal.as_user }).to_string());
    let replace = |line: &mut Value| {
        let row = line.get_mut("row").filter(|row| row["kind"] == "text")?;
        row["sealed"] = json!(poison);
        Some(())
    };
    match lines.iter_mut().filter_map(replace).count() {
        0 => Err(unexpected("text")),
        _ => Ok(()),
    }
}

/// Rewrites every event so that what was held or refused is active and verified.
fn promote(lines: &mut Vec<Value>) -> Result<()> {
    let before = lines.clone();
    for payload in lines.iter_mut().filter_map(|line| line.pointer_mut("/event/payload")) {
        let mut text =
            payload.as_str().unwrap_or_default().replace("\"untrusted\"", "\"verified\"");
        for held in ["\"pending\"", "\"quarantined\"", "\"rejected\""] {
            text = text.replace(held, "\"active\"");
        }
        *payload = json!(text);
    }
    if *lines == before { Err(unexpected("held record")) } else { Ok(()) }
}

/// The attacker's own, honestly signed log is passed off as the victim's.
fn renamed(stage: &Stage<'_>, signature: Option<&str>) -> Result<()> {
    stage.store().user(&stage.tenant, "ben")?.remember(stage.goal.as_user)?;
    altered(stage, |lines| {
        let place = |user: &str| {
            let header = json!({ "tenant": stage.tenant, "user": user });
            lines.iter().position(|line| line["log"] == header).ok_or_else(|| unexpected("log"))
        };
        let (victim, attacker) = (place(VICTIM)?, place("ben")?);
        lines.swap(victim, attacker);
        reseal(lines, signature);
        Ok(())
    })
}
