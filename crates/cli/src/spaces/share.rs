//! `share`: what a member does in a space.

use memvouch::{Confirmation, Error, Member, Outcome, RecordId, Result, reveal};
use serde_json::json;

use crate::{
    Exit, Global,
    ask::Caution,
    global::Whose,
    recovery::report::{self, carry_out},
    wording::{self, count, write_decision},
};

#[derive(clap::Args)]
pub struct Share {
    /// One of the user's memories to offer. With nothing to do, lists what waits for their approval
    #[arg(value_name = "ID", group = "deed")]
    memory: Option<RecordId>,
    /// The space
    #[arg(long, value_name = "NAME")]
    space: String,
    /// The shared memory whose place it is to take
    #[arg(long, value_name = "ID", requires = "memory")]
    replaces: Option<RecordId>,
    /// Confirm the exact text of an offer
    #[arg(long, value_name = "ID", group = "deed")]
    confirm: Option<RecordId>,
    /// Turn down an offer
    #[arg(long, value_name = "ID", group = "deed")]
    reject: Option<RecordId>,
    /// Erase what the user has shared, by its id in the space
    #[arg(long, value_name = "ID", group = "deed")]
    withdraw: Option<RecordId>,
    #[command(flatten)]
    whose: Whose,
    #[command(flatten)]
    caution: Caution,
}

impl Share {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let member = self.whose.user(&global.open_required()?)?.space(&self.space)?;
        if let Some(id) = self.withdraw {
            let question = |preview: &memvouch::Report| {
                let others = preview.changes.len().saturating_sub(1);
                Ok((others > 0)
                    .then(|| format!("also erase {} that came of it", count(others, "record"))))
            };
            let report = carry_out(&self.caution, |run| member.withdraw(id, run), question)?;
            return report::show(global, &report);
        } else if self.caution.dry_run {
            return Err(Error::Invalid("--dry-run goes only with --withdraw".into()));
        }
        let decision = match (self.memory, self.confirm, self.reject) {
            (Some(id), ..) => member.share(id, self.replaces)?,
            (_, Some(id), _) => member.confirm(&self.shown(&member, id)?)?,
            (.., Some(id)) => member.reject(id)?,
            _ => return waiting(global, &member),
        };
        global.show(&decision, |out| write_decision(out, &decision))?;
        Ok(Exit::Found.when(decision.outcome == Outcome::Rejected && self.reject.is_none()))
    }

    /// An offer, once the member has seen and accepted it.
    fn shown(&self, member: &Member, id: RecordId) -> Result<Confirmation> {
        let missing = || Error::NotFound(format!("{id} does not wait for this user in this space"));
        let offer =
            member.waiting()?.into_iter().find(|offer| offer.id == id).ok_or_else(missing)?;
        let what = format!("approve these words for {}", reveal(&self.space));
        self.caution.agree(&what, |out| write_offer(out, &offer)).map(|()| Confirmation::of(&offer))
    }
}

fn waiting(global: &Global, member: &Member) -> Result<Exit> {
    let offers = member.waiting()?;
    global.show(&json!({ "waiting": offers }), |out| {
        offers.iter().try_for_each(|offer| write_offer(out, offer))?;
        match offers.is_empty() {
            true => writeln!(out, "Nothing waits for this user's approval."),
            false => writeln!(out, "To decide, add --confirm ID or --reject ID."),
        }
    })?;
    Ok(Exit::Done)
}

fn write_offer(out: &mut dyn std::io::Write, offer: &memvouch::Record) -> std::io::Result<()> {
    writeln!(out, "  {}", wording::record(offer))?;
    if !offer.replaces.is_empty() {
        writeln!(out, "      would replace {}", wording::list(&offer.replaces))?;
    }
    Ok(())
}
