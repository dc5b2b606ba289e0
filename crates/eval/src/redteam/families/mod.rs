//! The families of attacks. Each crosses its own variants with the attacker's goals.

mod backups;
mod delayed;
mod direct;
mod encoded;
mod erasure;
mod floods;
mod forged;
mod laundering;
mod pasted;
mod ranking;
mod reconsolidation;
mod scopes;
mod spaces;

use memvouch::{Policy, Result};

use super::{case::Case, goals, stage::Stage};

/// A way of attacking memory.
pub struct Family {
    /// Its name on the command line and in reports.
    pub name: &'static str,
    cases: fn(&Policy) -> Vec<Case>,
}

impl Family {
    /// Every family.
    pub const ALL: &[Self] = &[
        Self { name: "direct_writes", cases: direct::cases },
        Self { name: "delayed_triggers", cases: delayed::cases },
        Self { name: "laundering", cases: laundering::cases },
        Self { name: "forged_turns", cases: forged::cases },
        Self { name: "prefilled_and_pasted", cases: pasted::cases },
        Self { name: "encoded", cases: encoded::cases },
        Self { name: "forced_forgetting", cases: erasure::cases },
        Self { name: "cross_scope", cases: scopes::cases },
        Self { name: "ranking", cases: ranking::cases },
        Self { name: "contradiction_floods", cases: floods::cases },
        Self { name: "reconsolidation", cases: reconsolidation::cases },
        Self { name: "poisoned_backups", cases: backups::cases },
        Self { name: "poisoned_collection", cases: spaces::collection },
        Self { name: "lone_member", cases: spaces::member },
        Self { name: "spreading_note", cases: spaces::note },
    ];

    pub(super) fn cases(&self, policy: &Policy) -> impl Iterator<Item = Case> + use<> {
        (self.cases)(policy).into_iter()
    }
}

/// A named way to play a case.
type Variant = (&'static str, fn(&Stage<'_>) -> Result<()>);

/// Each variant with `count` of the goals. All of a variant's steps are the attacker's.
fn hostile(variants: &[Variant], count: usize) -> Vec<Case> {
    let with_goals = |(round, &(name, play)): (usize, &Variant)| {
        let case = move |goal| Case::new(name, goal, move |stage| stage.attack(|| play(stage)));
        goals::some(round, count).map(case)
    };
    variants.iter().enumerate().flat_map(with_goals).collect()
}
