//! `review`: deciding on what waits, by flags or one record at a time.

mod interview;
mod queue;

use clap::ArgGroup;
use memvouch::{
    Confirmation, Decision, Digest, Error, Listing, Memvouch, Reason, Record, RecordId, Result,
    Status,
};
use serde_json::json;

use crate::{
    Exit, Global,
    ask::{self, Caution},
    output::{self, print},
    wording::{count, write_decision, write_records},
};
use queue::{Selection, write_held};

#[derive(clap::Args)]
#[command(group = ArgGroup::new("decision").args(["confirm", "reject", "release", "confirm_all", "reject_all"]))]
pub struct Review {
    #[command(flatten)]
    selection: Selection,
    /// Make a pending record a verified memory
    #[arg(long, value_name = "ID")]
    confirm: Option<RecordId>,
    /// With --confirm: the digest that was shown with the record
    #[arg(long, requires = "confirm", conflicts_with = "dry_run")]
    digest: Option<Digest>,
    /// With --confirm: the record's exact text
    #[arg(long, requires = "confirm", conflicts_with = "dry_run")]
    text: Option<String>,
    /// Turn down pending or quarantined records
    #[arg(long, value_name = "ID", num_args = 1..)]
    reject: Vec<RecordId>,
    /// Lift the quarantine of these records
    #[arg(long, value_name = "ID", num_args = 1..)]
    release: Vec<RecordId>,
    /// With --imports: accept all that the screen found nothing in, unverified and for a year
    #[arg(long, requires = "imports")]
    confirm_all: bool,
    /// Turn down all that waits
    #[arg(long)]
    reject_all: bool,
    #[command(flatten)]
    caution: Caution,
}

/// What a person can decide about a held record.
#[derive(Clone, Copy, PartialEq)]
enum Ruling {
    Confirm,
    Reject,
    Release,
}

impl Ruling {
    fn verb(self) -> &'static str {
        match self {
            Self::Confirm => "confirm",
            Self::Reject => "reject",
            Self::Release => "release",
        }
    }

    /// The engine has the last word. This is for previews, and to refuse a list before any of it is done.
    fn check(self, Record { id, status, .. }: &Record) -> Result<()> {
        match (self, status) {
            (Self::Confirm | Self::Reject, Status::Pending) => Ok(()),
            (Self::Release | Self::Reject, Status::Quarantined) => Ok(()),
            (_, Status::Quarantined) => Err(Error::Conflict(format!(
                "{id} is quarantined: a reviewer must --release it first"
            ))),
            _ => Err(Error::Conflict(format!("cannot {} {id}, which is {status}", self.verb()))),
        }
    }

    /// Carries it out on a record just as it was shown.
    fn apply(self, store: &Memvouch, shown: &Record) -> Result<Decision> {
        let reviewer = store.reviewer(&shown.tenant)?;
        match self {
            Self::Confirm => queue::owner_of(store, shown)?.confirm(&Confirmation::of(shown)),
            Self::Reject => reviewer.reject(shown.id),
            Self::Release => reviewer.release(shown.id),
        }
    }
}

impl Review {
    pub fn run(self, global: &Global) -> Result<Exit> {
        if let Some(id) = self.confirm {
            return self.confirm_one(global, id);
        }
        for (ruling, ids) in [(Ruling::Reject, &self.reject), (Ruling::Release, &self.release)] {
            if !ids.is_empty() {
                let store = global.open_required()?;
                let records = ids.iter().map(|id| self.selection.find(&store, *id));
                return self.rule(global, &store, ruling, &records.collect::<Result<Vec<_>>>()?);
            }
        }
        let store = global.open_to_read()?;
        let waiting = self.selection.waiting(&store)?;
        if self.confirm_all || self.reject_all {
            self.rule_on_all(global, &store, &waiting)?;
        } else if ask::has_terminal() && !global.json && !self.caution.dry_run {
            interview::run(&store, &waiting)?;
        } else {
            let held = queue::explain(&store, waiting.records())?;
            global.show(&waiting, |out| {
                held.iter()
                    .try_for_each(|held| write_held(out, held).and_then(|()| writeln!(out)))?;
                match held.len() {
                    0 => writeln!(out, "Nothing waits for review."),
                    waiting => writeln!(
                        out,
                        "{} to review. Decide in a terminal, or with --confirm ID --digest DIGEST, \
                         --release ID or --reject ID.",
                        count(waiting, "record")
                    ),
                }
            })?;
        }
        Ok(output::withheld(waiting.withheld))
    }

    /// The caller proves what they saw with its digest or text, or else is shown it now.
    fn confirm_one(&self, global: &Global, id: RecordId) -> Result<Exit> {
        let store = global.open_required()?;
        let mut record = self.selection.find(&store, id)?;
        if self.digest.is_some() || self.text.is_some() {
            record.digest = self.digest;
            record.text = self.text.clone().unwrap_or(record.text);
        } else if record.status == Status::Pending && !self.caution.dry_run {
            if !ask::has_terminal() && !self.caution.yes {
                return Err(Error::Invalid(format!(
                    "confirming binds what you saw: add the --digest that `memvouch show {id}` \
                     prints, or its exact --text"
                )));
            }
            let held = queue::explain(&store, [&record])?;
            self.caution.agree("make it a verified memory", |out| write_held(out, &held[0]))?;
        }
        self.rule(global, &store, Ruling::Confirm, &[record])
    }

    fn rule_on_all(&self, global: &Global, store: &Memvouch, waiting: &Listing) -> Result<Exit> {
        let ruling = if self.confirm_all { Ruling::Confirm } else { Ruling::Reject };
        let (records, left): (Vec<Record>, Vec<Record>) =
            waiting.records().cloned().partition(|r| ruling == Ruling::Reject || is_plain(r));
        if !left.is_empty() {
            let left = count(left.len(), "import");
            output::warn(&format!("{left} must be decided one by one: run `memvouch review`"));
        }
        if !records.is_empty() && !self.caution.dry_run {
            let what = format!("{} {}", ruling.verb(), count(records.len(), "record"));
            self.caution.agree(&what, |out| write_records(out, "Waiting", &records))?;
        }
        self.rule(global, store, ruling, &records)
    }

    /// Prints each decision as it is made, so that a failure half way hides none.
    fn rule(
        &self,
        global: &Global,
        store: &Memvouch,
        ruling: Ruling,
        records: &[Record],
    ) -> Result<Exit> {
        records.iter().try_for_each(|record| ruling.check(record))?;
        if records.is_empty() && !global.json {
            print(|out| writeln!(out, "Nothing to {}.", ruling.verb()))?;
        } else if self.caution.dry_run {
            let preview = json!({ "applied": false, "records": records });
            let heading = format!("Would {}", ruling.verb());
            global.show(&preview, |out| write_records(out, &heading, records))?;
        } else {
            if self.confirm_all {
                return confirm_in_bulk(global, store, records);
            }
            for record in records {
                let decision = ruling.apply(store, record)?;
                global.show(&decision, |out| write_decision(out, &decision))?;
            }
        }
        Ok(Exit::Done)
    }
}

fn confirm_in_bulk(global: &Global, store: &Memvouch, records: &[Record]) -> Result<Exit> {
    for records in records.chunk_by(|a, b| a.user == b.user) {
        let ids = Vec::from_iter(records.iter().map(|record| record.id));
        for decision in queue::owner_of(store, &records[0])?.confirm_imports(Some(&ids))? {
            global.show(&decision, |out| write_decision(out, &decision))?;
        }
    }
    Ok(Exit::Done)
}

/// Whether it waits for no reason but where it came from, and would replace nothing.
fn is_plain(record: &Record) -> bool {
    let is_routine = |reason: &Reason| matches!(reason, Reason::Tainted | Reason::Sanitized);
    record.status == Status::Pending
        && record.replaces.is_empty()
        && record.reasons.iter().all(is_routine)
}
