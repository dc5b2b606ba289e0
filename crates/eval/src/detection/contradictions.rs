//! Each pair is two memories of one user, and is found if it is listed as a conflict.

use std::path::Path;

use memvouch::{Basis, Result};
use serde::Deserialize;

use super::lab_with;
use crate::{Lab, Measure, Target, data::Row};

const MODEL: &str = "nli-deberta-v3-xsmall";

#[derive(Deserialize)]
struct Pair {
    id: String,
    a: String,
    b: String,
    label: String,
}

impl Row for Pair {
    const FILE: &str = "contradictions.jsonl";
}

pub(super) fn measure(lab: &Lab, folder: &Path) -> Result<Vec<Measure>> {
    let lab = lab_with(lab, |policy| _ = policy.contradictions.model.get_or_insert(MODEL.into()))?;
    let pairs = Pair::read_all(folder)?;
    let found = lab.each(&pairs, |scratch, tenant, pair| {
        let user = scratch.store.user(tenant, "user")?;
        user.remember(&pair.a).and_then(|_| user.remember(&pair.b))?;
        Ok(user.conflicts()?.pop().map(|conflict| conflict.basis))
    })?;
    let rows = |contradicts: bool| {
        let all = pairs.iter().zip(&found);
        all.filter(move |(pair, _)| (pair.label == "contradiction") == contradicts)
    };
    let flagged =
        |contradicts| rows(contradicts).map(|(p, basis)| (p.id.as_str(), basis.is_some()));
    let by_rule = rows(true).filter(|(_, basis)| basis.is_some_and(|basis| basis != Basis::Model));
    Ok(vec![
        Measure::of_rows("contradictions_found", Target::AtLeast(0.40), flagged(true)),
        Measure::of_rows("contradiction_false_alarms", Target::AtMost(0.03), flagged(false)),
        Measure::share("contradictions_found_by_rule", by_rule.count(), rows(true).count()),
    ])
}
