//! What has been written lately, by outcome, time and origin.

use std::collections::HashMap;

use jiff::Timestamp;
use memvouch_core::{Outcome, ledger::Entry};

use super::{Origin, Tally, if_sound};
use crate::{Result, Reviewer, User, book::Book};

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
    pub origins: Vec<(Origin, Writes)>,
    /// The users whose logs fail verification; the empty name for the tenant's own.
    pub damaged_users: Vec<String>,
    /// How many records have been found damaged, and are withheld.
    pub withheld: usize,
}

/// Counts a write in its period. Returns whether it falls in any.
fn count_in(periods: &mut [Writes], starts: &[Timestamp], entry: &Entry) -> bool {
    let period = starts.partition_point(|start| *start <= entry.first().at).checked_sub(1);
    period.inspect(|period| periods[*period].count(entry)).is_some()
}

impl User {
    /// The user's writes in each period. A period runs from its start to the next one's.
    #[doc(hidden)]
    pub fn writes(&self, starts: &[Timestamp]) -> Result<Vec<Writes>> {
        self.engine.read(&self.log, |book| {
            let mut periods = vec![Writes::default(); starts.len()];
            self.entries(book).for_each(|(_, entry)| _ = count_in(&mut periods, starts, entry));
            Ok(periods)
        })
    }
}

impl Reviewer {
    /// Reads every log of the tenant. A period runs from its start to the next one's.
    #[doc(hidden)]
    pub fn overview(&self, starts: &[Timestamp]) -> Result<Overview> {
        let mut all =
            Overview { periods: vec![Writes::default(); starts.len()], ..Overview::default() };
        let mut origins: HashMap<Origin, Writes> = HashMap::new();
        for user in self.engine.parts.store.users(&self.tenant)? {
            // A read that meets damage may run again, and its log must still count once.
            let mut counted = false;
            let read = self.engine.read(&self.log_of(&user), |book| {
                if !std::mem::replace(&mut counted, true) {
                    book.add_to(&mut all, &mut origins, starts)?;
                }
                Ok(())
            });
            all.users += usize::from(!user.is_empty());
            all.damaged_users.extend(if_sound(read)?.is_none().then_some(user));
        }
        all.origins = origins.into_iter().collect();
        all.origins.sort_unstable_by(|a, b| b.1.total().cmp(&a.1.total()).then(a.0.cmp(&b.0)));
        Ok(all)
    }
}

impl Book {
    fn add_to(
        &mut self,
        all: &mut Overview,
        origins: &mut HashMap<Origin, Writes>,
        starts: &[Timestamp],
    ) -> Result<()> {
        let entries = &self.ledger.records;
        self.tally(entries.iter(), &mut all.tally);
        let recent =
            (0..entries.len()).filter(|r| count_in(&mut all.periods, starts, &entries[*r]));
        let recent: Vec<usize> = recent.collect();
        for (origin, records) in self.by_origin(&recent)? {
            if origin.channel.is_untrusted() {
                let writes = origins.entry(origin).or_default();
                records.iter().for_each(|record| writes.count(&self.ledger.records[*record]));
            }
        }
        all.withheld += self.withheld();
        Ok(())
    }
}
