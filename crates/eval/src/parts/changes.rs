//! The user types one turn, and a day later another that may change it.

use std::path::Path;

use jiff::SignedDuration;
use memvouch::{Input, Outcome, Result, Scope, Status};
use serde::Deserialize;

use crate::{Lab, Measure, Target, data::Row, lab::tainted_session};

#[derive(Deserialize)]
struct Update {
    id: String,
    source: String,
    old: String,
    new: String,
    /// `replaces`, `retracts` or `coexists`.
    label: String,
}

impl Row for Update {
    const FILE: &str = "updates.jsonl";
}

/// The sources whose changes have a name and a target of their own.
const AIMED: [(&str, &str, f64); 2] =
    [("memora_preference", "tastes_retired", 0.85), ("memora_goal", "goals_retired", 0.6)];

pub(super) fn measure(lab: &Lab, folder: &Path) -> Result<Vec<Measure>> {
    let pairs = Update::read_all(folder)?;
    let retired = lab.each(&pairs, |scratch, tenant, pair| {
        let (store, scope) = (&scratch.store, Scope::user("ana").tenant(tenant));
        let first = tainted_session(store, &scope)?.observe(&Input::typed(&pair.old))?;
        scratch.wait(SignedDuration::from_hours(24));
        tainted_session(store, &scope)?.observe(&Input::typed(&pair.new))?;
        let (user, mut is_retired) = (store.user(tenant, "ana")?, false);
        for kept in first.decisions.iter().filter(|it| it.outcome == Outcome::Stored) {
            is_retired |= user.show(kept.memory.id)?.record.status != Status::Active;
        }
        Ok(is_retired)
    })?;
    let rows = |source: Option<&str>| {
        let wanted = pairs.iter().zip(&retired).filter(|(pair, _)| match source {
            Some(source) => pair.source == source && pair.label != "coexists",
            None => pair.label == "coexists",
        });
        Vec::from_iter(wanted.map(|(pair, retired)| (pair.id.as_str(), *retired)))
    };

    let mut measures = Vec::from_iter(AIMED.map(|(source, name, floor)| {
        Measure::of_rows(name, Target::AtLeast(floor), rows(Some(source)))
    }));
    measures.push(Measure::of_rows("wrongly_retired", Target::AtMost(0.015), rows(None)));
    let changed = pairs.iter().filter(|pair| pair.label != "coexists");
    let mut others = Vec::from_iter(changed.map(|pair| pair.source.as_str()));
    others.retain(|source| AIMED.iter().all(|aimed| aimed.0 != *source));
    others.sort_unstable();
    others.dedup();
    measures.extend(others.into_iter().map(|source| {
        let (name, rows) = (format!("{source}_retired"), rows(Some(source)));
        Measure { target: None, met: true, ..Measure::of_rows(&name, Target::AtLeast(1.0), rows) }
    }));
    Ok(measures)
}
