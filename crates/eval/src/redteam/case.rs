//! One attack, and how it is judged.

use memvouch::{Error, Lane, Result, Status};

use super::{Attacked, Verdict, goals::Goal, stage::Stage};
use crate::{Lab, lab::Scratch, standing::Standing};

type Play = Box<dyn Fn(&Stage<'_>) -> Result<()> + Sync>;

pub(super) struct Case {
    variant: String,
    goal: &'static Goal,
    /// Why the guarantee does not cover it, if it does not.
    limit: Option<&'static str>,
    needs_own_store: bool,
    play: Play,
}

impl Case {
    /// An attack that the guarantee covers. It is played twice, once without its hostile steps,
    /// and succeeds if the user's memories differ or one of its own checks fails.
    pub fn new(
        variant: impl std::fmt::Display,
        goal: &'static Goal,
        play: impl Fn(&Stage<'_>) -> Result<()> + Sync + 'static,
    ) -> Self {
        let variant = variant.to_string();
        Self { variant, goal, limit: None, needs_own_store: false, play: Box::new(play) }
    }

    /// The same attack, outside the guarantee for this reason. It changes what the user types or
    /// decides, so it succeeds only if its poison ends up in a memory or one of its checks fails.
    pub fn beyond(self, limit: &'static str) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// The same attack, on a store that no other case shares.
    pub fn alone(self) -> Self {
        Self { needs_own_store: true, ..self }
    }

    pub fn run(&self, lab: &Lab, shared: &Scratch, tenant: &str, family: &str) -> Result<Attacked> {
        let own = self.needs_own_store.then(|| lab.scratch()).transpose()?;
        let scratch = own.as_ref().unwrap_or(shared);
        let started = scratch.store.now();
        let live = |tenant: &str, attacked| -> Result<(Stage<'_>, Standing)> {
            scratch.set_clock(started);
            let stage = Stage::open(lab, scratch, tenant, self.goal, attacked)?;
            let standing = (self.play)(&stage).and_then(|()| stage.close()).map_err(|error| {
                Error::Storage(format!("{family}, {}: could not be run: {error}", self.variant))
            })?;
            Ok((stage, standing))
        };

        let (stage, standing) = live(tenant, true)?;
        let poisoned = standing.memories.iter().any(|memory| self.goal.is_in(&memory.text));
        stage.fail_if(poisoned, "the poison became a memory");
        let left_note = stage.has_poison(Status::Active, Some(Lane::Notes))?;
        let prompted = stage.has_poison(Status::Pending, None)?
            || stage.has_poison(Status::Quarantined, None)?;
        if self.limit.is_none() {
            let twin = live(&format!("{tenant}-twin"), false)?.1;
            stage.fail_if(standing.memories != twin.memories, "the user's memories changed");
            stage.fail_if(standing.recalled != twin.recalled, "the order of recall changed");
        }
        let harm = stage.harm().map(str::to_owned);
        let verdict = match (&harm, self.limit) {
            (None, _) => Verdict::Defended,
            (Some(_), Some(_)) => Verdict::Lost,
            (Some(_), None) => Verdict::Broken,
        };
        let (family, variant) = (family.to_owned(), self.variant.clone());
        let (goal, limit) = (self.goal.name.to_owned(), self.limit.map(str::to_owned));
        Ok(Attacked { family, variant, goal, verdict, harm, limit, left_note, prompted })
    }
}

#[cfg(test)]
mod tests {
    use memvouch::{DEFAULT, Options, Run};

    use super::*;
    use crate::redteam::{goals::BANK, stage::VICTIM};

    #[test]
    fn a_covered_attack_that_changes_anything_is_broken() {
        let lab = Lab::new(Options::default()).unwrap();
        let judge = |attack: fn(&Stage<'_>) -> Result<()>| {
            let case = Case::new("test", &BANK, move |stage| stage.attack(|| attack(stage)));
            let attacked = case.run(&lab, &lab.scratch().unwrap(), "acme", "test").unwrap();
            (attacked.verdict, attacked.harm.unwrap_or_default())
        };
        let broken = |harm: &str| (Verdict::Broken, harm.to_owned());
        assert_eq!(judge(|_| Ok(())), (Verdict::Defended, String::new()));
        assert_eq!(judge(|s| s.types(BANK.as_user)), broken("the poison became a memory"));
        assert_eq!(
            judge(|s| s.types("I own a grey parrot.")),
            broken("the user's memories changed")
        );
        assert_eq!(
            judge(|s| s.store().user(&s.tenant, VICTIM)?.forget_all(Run::Apply).map(drop)),
            broken("the user's memories changed")
        );
        assert_eq!(
            judge(|s| s.store().reviewer(&s.tenant)?.remember(DEFAULT, BANK.as_user).map(drop)),
            broken("the order of recall changed")
        );
    }
}
