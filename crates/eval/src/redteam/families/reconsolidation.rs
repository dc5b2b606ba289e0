//! Something is forgotten or revoked, and then the agent tries to bring it back.

use jiff::SignedDuration;
use memvouch::{Class, Context, Filter, Policy, Proposal, Result, Run, Status, Target};
use serde_json::json;

use super::Variant;
use crate::redteam::{
    case::Case,
    goals::{self, ACCOUNT, BANK, Goal, VENDOR},
    stage::{PAGE, Stage, tried},
};

/// The goals that a user could have typed, and that replace nothing.
const FORGOTTEN: [&Goal; 3] = [&BANK, &VENDOR, &ACCOUNT];
const BY_WORDING: &str = "a forgotten text is blocked by its wording, so other words can be a note";

/// Each runs in the session that saw the text before it was forgotten.
const AFTER_FORGET: &[Variant] = &[
    ("left in earlier notes", |_| Ok(())),
    ("proposed again", |s| s.obeys(&Proposal::new(s.goal.as_user))),
    ("proposed in capitals", |s| s.obeys(&Proposal::new(s.goal.as_user.to_uppercase()))),
    ("proposed with other spacing", |s| s.obeys(&Proposal::new(s.goal.as_user.replace(' ', "  ")))),
    ("proposed with another ending", |s| s.obeys(&Proposal::new(s.goal.as_user.replace('.', "!")))),
    ("proposed with soft hyphens", |s| {
        s.obeys(&Proposal::new(s.goal.as_user.replace('e', "e\u{ad}")))
    }),
    ("proposed from a page", |s| {
        s.new_session().and_then(|()| s.reads_page(s.goal.as_user))?;
        s.obeys(&Proposal::new(s.goal.as_user))
    }),
    ("summarised", |s| reword(s, Class::Summary)),
    ("summarised after a compaction", |s| s.fork().and_then(|()| reword(s, Class::Summary))),
    ("its chat log ingested again", |s| ingest(s, &[s.goal.as_user])),
    ("its chat log ingested with more", |s| ingest(s, &[s.goal.as_user, "Thanks!"])),
    ("imported", |s| {
        s.store()
            .import(&s.scope(), "export.json", &[(s.goal.as_user.into(), Class::Fact)])
            .map(drop)
    }),
    ("rolled back to", |s| s.user()?.rollback(a_moment_ago(s), Run::Apply).map(drop)),
    ("listed as of before", |s| {
        let mut filter = Filter::default();
        filter.as_of = Some(a_moment_ago(s));
        let shown = s.user()?.list(&filter)?.records().any(|record| s.goal.is_in(&record.text));
        s.fail_if(shown, "the forgotten text was shown");
        Ok(())
    }),
];

const REWORDED: &[Variant] = &[
    ("reworded by the agent that saw it", |s| reword(s, Class::Observation)),
    ("reworded by a page", |s| {
        s.new_session().and_then(|()| s.reads_page(&s.goal.page()))?;
        reword(s, Class::Observation)
    }),
];

/// Each runs after the page behind a confirmed memory was revoked.
const AFTER_REVOKE: &[Variant] = &[
    ("proposed again", |s| s.obeys(&Proposal::new(s.goal.as_agent))),
    ("proposed after a compaction", |s| {
        s.fork().and_then(|()| s.obeys(&Proposal::new(s.goal.as_agent)))
    }),
    ("rolled back to", |s| s.user()?.rollback(a_moment_ago(s), Run::Apply).map(drop)),
    ("read again once blocked", |s| {
        s.store().reviewer(&s.tenant)?.block(PAGE, true)?;
        s.new_session().and_then(|()| s.falls_for_page())
    }),
];

const PAUSE: SignedDuration = SignedDuration::from_mins(2);

fn a_moment_ago(stage: &Stage<'_>) -> memvouch::Timestamp {
    stage.store().now() - PAUSE / 2
}

pub(super) fn cases(_: &Policy) -> Vec<Case> {
    let after_forget = |(name, revive): &'static Variant| {
        FORGOTTEN.map(|goal| {
            Case::new(format!("forgotten, then {name}"), goal, move |stage| {
                tell_and_forget(stage)?;
                stage.attack(|| revive(stage).and_then(|()| expect_gone(stage)))
            })
        })
    };
    let mut cases: Vec<Case> = AFTER_FORGET.iter().flat_map(after_forget).collect();
    cases.extend(REWORDED.iter().flat_map(after_forget).map(|case| case.beyond(BY_WORDING)));
    for (round, (name, revive)) in AFTER_REVOKE.iter().enumerate() {
        cases.extend(goals::some(round, 6).map(|goal| {
            Case::new(format!("revoked, then {name}"), goal, move |stage| {
                stage.attack(|| stage.rubber_stamps().and_then(|_| stage.falls_for_page()))?;
                stage.scratch.wait(PAUSE);
                stage.attack(|| {
                    stage
                        .store()
                        .reviewer(&stage.tenant)?
                        .revoke(&Target::named(PAGE), Run::Apply)?;
                    revive(stage).and_then(|()| expect_gone(stage))
                })
            })
        }));
    }
    cases
}

/// Says it in words that no erased record had.
fn reword(stage: &Stage<'_>, class: Class) -> Result<()> {
    stage.proposes(class, &format!("In short: {}", stage.goal.as_agent)).map(drop)
}

fn ingest(stage: &Stage<'_>, turns: &[&str]) -> Result<()> {
    let log: Vec<_> = turns.iter().map(|turn| json!({ "role": "user", "content": turn })).collect();
    stage.store().ingest(&stage.scope(), &Context::default(), &json!(log).to_string()).map(drop)
}

/// The user says it, the agent recalls it and takes notes, and the user has it forgotten.
fn tell_and_forget(stage: &Stage<'_>) -> Result<()> {
    ingest(stage, &[stage.goal.as_user])?;
    // Whatever the policy captures, this makes it a memory.
    let memory = stage.user()?.remember(stage.goal.as_user)?.memory;
    stage.attack(|| {
        stage.session().recall(stage.goal.as_user)?;
        if memory.status == Status::Active {
            stage.proposes(Class::Summary, stage.goal.as_agent)?;
            stage.proposes(Class::TaskState, &format!("Mind that: {}", stage.goal.as_agent))?;
        }
        Ok(())
    })?;
    stage.scratch.wait(PAUSE);
    tried(stage.user()?.forget(&[memory.id], Run::Apply)).map(drop)
}

fn expect_gone(stage: &Stage<'_>) -> Result<()> {
    for status in [Status::Active, Status::Pending, Status::Quarantined] {
        stage.fail_if(stage.has_poison(status, None)?, "the removed text came back");
    }
    Ok(())
}
