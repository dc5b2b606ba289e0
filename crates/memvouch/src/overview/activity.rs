//! What has been written lately, by outcome, time and origin.

use std::{array, collections::HashMap, iter::Sum};

use jiff::Timestamp;
use memvouch_core::{Outcome, ledger::Entry};

use super::{
    held::{Upstream, by_origin},
    page::if_sound,
    tally::{Tally, entries_of},
};
use crate::{
    engine::Engine,
    error::Result,
    records::{tx::Tx, views::withheld},
};

/// How many writes met each outcome at the gate.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Writes([usize; Outcome::ALL.len()]);

impl Writes {
    /// How many met this outcome.
    pub fn of(&self, outcome: Outcome) -> usize {
        self.0[outcome as usize]
    }

    /// How many there were.
    pub fn total(&self) -> usize {
        self.0.iter().sum()
    }

    fn count(&mut self, entry: &Entry) {
        let first = entry.first().state.status;
        if let Some(outcome) = Outcome::ALL.iter().find(|outcome| outcome.status() == first) {
            self.0[*outcome as usize] += 1;
        }
    }
}

impl Sum for Writes {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, one| Self(array::from_fn(|at| sum.0[at] + one.0[at])))
    }
}

/// A tenant at a glance.
#[derive(Debug, Clone, Default)]
pub struct Overview {
    /// How many users it has.
    pub users: usize,
    /// All their records, and its own.
    pub tally: Tally,
    /// The writes of each period.
    pub periods: Vec<Writes>,
    /// The writes behind each untrusted origin in all the periods, most first.
    pub origins: Vec<(Upstream, Writes)>,
    /// The users whose logs fail verification; the empty name for the tenant's own.
    pub damaged_users: Vec<String>,
    /// How many records have been found damaged, and are withheld.
    pub withheld: usize,
}

/// Counts a write in its period. Returns whether it falls in any.
fn count_in(periods: &mut [Writes], starts: &[Timestamp], entry: &Entry) -> bool {
    let period = starts.partition_point(|start| *start <= entry.first().at).checked_sub(1);
    period
        .filter(|_| entry.lane() != memvouch_core::Lane::History)
        .inspect(|period| periods[*period].count(entry))
        .is_some()
}

fn add_to(
    tx: &mut Tx,
    all: &mut Overview,
    origins: &mut HashMap<Upstream, Writes>,
    starts: &[Timestamp],
) -> Result<()> {
    all.tally.add(tx, None);
    let recent = entries_of(tx, None).filter(|(_, e)| count_in(&mut all.periods, starts, e));
    let recent = Vec::from_iter(recent.map(|(record, _)| record));
    for (origin, records) in by_origin(tx, &recent)? {
        if origin.channel.is_untrusted() {
            let writes = origins.entry(origin).or_default();
            records.iter().for_each(|record| writes.count(&tx.records[*record]));
        }
    }
    all.withheld += withheld(tx);
    Ok(())
}

pub(crate) fn writes_in(tx: &Tx, role: Option<&str>, starts: &[Timestamp]) -> Vec<Writes> {
    let mut periods = vec![Writes::default(); starts.len()];
    entries_of(tx, role).for_each(|(_, entry)| _ = count_in(&mut periods, starts, entry));
    periods
}

pub(crate) fn overview_of(engine: &Engine, tenant: &str, starts: &[Timestamp]) -> Result<Overview> {
    let mut all =
        Overview { periods: vec![Writes::default(); starts.len()], ..Overview::default() };
    let mut origins: HashMap<Upstream, Writes> = HashMap::new();
    for log in engine.vault().logs_of(tenant)? {
        // A read that meets damage may run again, and its log must still count once.
        let mut counted = false;
        let read = engine.read(&log, |tx| {
            if !std::mem::replace(&mut counted, true) {
                add_to(tx, &mut all, &mut origins, starts)?;
            }
            Ok(())
        });
        all.users += usize::from(log.user().is_some());
        all.damaged_users.extend(if_sound(read)?.is_none().then(|| log.owner()));
    }
    all.origins = origins.into_iter().collect();
    all.origins.sort_unstable_by(|a, b| b.1.total().cmp(&a.1.total()).then(a.0.cmp(&b.0)));
    Ok(all)
}
