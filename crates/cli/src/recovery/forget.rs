//! `forget` and `sweep`: deleting for real.

use std::collections::HashSet;

use memvouch::{RecordId, Report, Result, User, reveal};

use super::report::{self, carry_out, if_any_change};
use crate::{
    Exit, Global,
    ask::Caution,
    global::Owner,
    narrowing::Narrowing,
    output::{BOLD, damaged, write_json},
    wording::count,
};

#[derive(clap::Args)]
pub struct Forget {
    /// The records. Their earlier versions, their turns, and later proposals that resemble them go too
    #[arg(value_name = "ID", required_unless_present_any = ["all", "chat", "narrowing"], conflicts_with_all = ["chat", "narrowing"])]
    ids: Vec<RecordId>,
    /// Everything about the user, in every role
    #[arg(long, conflicts_with_all = ["ids", "role", "shared", "chat", "narrowing"])]
    all: bool,
    /// Also erase the unconfirmed proposals that came after them and do not resemble them
    #[arg(long, conflicts_with_all = ["all", "chat", "narrowing"])]
    thorough: bool,
    /// The past turns of one chat: its session's id, or your own id for the conversation. This,
    /// --since, --until and --tag choose turns, and the memories that only they said go too
    #[arg(long, value_name = "ID")]
    chat: Option<String>,
    #[command(flatten)]
    narrowing: Narrowing,
    /// When erasing turns, keep the memories that they said
    #[arg(long, conflicts_with_all = ["ids", "all"])]
    keep_memories: bool,
    #[command(flatten)]
    owner: Owner,
    #[command(flatten)]
    caution: Caution,
}

impl Forget {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let store = global.open_required()?;
        let owner = self.owner.records(&store)?;
        let report = if self.all {
            let everything =
                format!("erase everything about user {}", reveal(&self.owner.whose.user));
            carry_out(&self.caution, |run| owner.forget_all(run), |_| Ok(Some(everything)))?
        } else if self.ids.is_empty() {
            let mut turns = self.narrowing.filter(&store, &self.owner.whose.tenant)?;
            turns.chat.clone_from(&self.chat);
            let forget =
                if self.keep_memories { User::forget_turns_alone } else { User::forget_turns };
            carry_out(&self.caution, |run| forget(&owner, &turns, run), if_any_change)?
        } else {
            let question = |preview: &Report| self.cascade(&owner, preview);
            let forget = if self.thorough { User::forget_thoroughly } else { User::forget };
            carry_out(&self.caution, |run| forget(&owner, &self.ids, run), question)?
        };
        global.show(&report, |out| {
            report::write(out, &report)?;
            report.receipt.iter().try_for_each(|receipt| {
                writeln!(
                    out,
                    "{BOLD}Receipt{BOLD:#} (save this line for `memvouch verify --receipt FILE`)"
                )?;
                write_json(out, receipt)
            })
        })?;
        Ok(damaged(&report.damaged_users))
    }

    /// What would go besides the named records, their versions and copies of their very words.
    fn cascade(&self, owner: &User, preview: &Report) -> Result<Option<String>> {
        let mut versions = Vec::new();
        for id in &self.ids {
            versions.extend(owner.history(Some(*id))?);
        }
        let ids: HashSet<RecordId> = versions.iter().map(|version| version.memory).collect();
        let texts: HashSet<&String> = versions.iter().map(|version| &version.text).collect();
        let others = preview.changes.iter().filter(|touched| {
            !ids.contains(&touched.memory)
                && touched.text.as_ref().is_none_or(|t| !texts.contains(t))
        });
        Ok(match others.count() {
            0 => None,
            others => Some(format!("also erase {} that came of it", count(others, "other record"))),
        })
    }
}

#[derive(clap::Args)]
pub struct Sweep {
    #[command(flatten)]
    caution: Caution,
}

impl Sweep {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let operator = global.open_required()?.operator();
        report::show(global, &carry_out(&self.caution, |run| operator.sweep(run), if_any_change)?)
    }
}
