//! What a typed turn asks of memory, other than to remember.

use memvouch_core::{Reason, Skip, event::Forgets, ledger::RecordAt};
use memvouch_text::{Finding, Forget, OffRecord};

use super::{
    capture::Saying,
    copied::copied_from,
    decided::Taken,
    forgetting::{Meant, everything, forget_named, hold_request, last_turn, named, take_back},
    judged::{Judged, embed_sentences},
    unkept::{erase_activity, mark_unkept},
};
use crate::{engine::Engine, error::Result, record::Retirement, records::tx::Tx};

/// Stands for a request whose own words cannot be kept while it waits.
const UNQUOTED: &str = "Forget what I asked you to.";

/// Why a request must wait whatever it names: the user may not have chosen its words.
fn doubts(tx: &mut Tx, saying: Saying, request: &Judged) -> Result<Vec<Reason>> {
    let copied = copied_from(tx, saying.turn, &request.text, true)?.or(saying.copies);
    let doubts = [
        (saying.is_long, Reason::LongTurn),
        (copied.is_some() && !saying.is_long, Reason::Copied),
        (request.facts.findings.contains(&Finding::Hidden), Reason::Hidden),
    ];
    Ok(doubts.into_iter().filter(|doubt| doubt.0).map(|doubt| doubt.1).collect())
}

/// One request of a turn.
pub(crate) struct Request<'a> {
    pub saying: Saying,
    pub text: &'a str,
    /// Its turn is off the record, so not even a request that waits is quoted.
    pub is_unkept: bool,
}

impl Request<'_> {
    /// Obeys or holds a request to forget. Returns false if it turns out to be none.
    pub fn forget(
        &self,
        engine: &Engine,
        tx: &mut Tx,
        forget: &Forget,
        taken: &mut Taken,
    ) -> Result<bool> {
        let role = tx.session_role(tx[self.saying.turn].session);
        let (forgets, mut meant) = match forget {
            Forget::LastTurn => (Forgets::LastTurn, last_turn(tx, self.saying.turn).1),
            // Notes have no say in whether the user is asked.
            Forget::Everything => (Forgets::Everything, Meant::default()),
            Forget::About(words) | Forget::Perhaps(words) => {
                let mut words = Judged::screened(words, false);
                let is_plain = matches!(forget, Forget::About(_)) && !self.is_unkept;
                embed_sentences(engine, tx, is_plain.then_some(&mut words))?;
                let from = self.saying.standpoint(tx, false);
                (Forgets::Named, named(tx, &role, &words.text, words.meaning.as_ref(), from)?)
            }
        };
        if let Forget::Perhaps(_) = forget {
            if !meant.is_clear || !meant.records.iter().any(|it| tx[*it].is_memory(tx.now)) {
                return Ok(false);
            }
            meant.is_clear = false;
        }
        if forgets == Forgets::Everything {
            meant.records = everything(tx, &role, None);
            meant.records.retain(|record| tx[*record].is_memory(tx.now));
        } else if meant.records.is_empty() {
            taken.skip(Skip::NothingToForget, self.text, false);
            return Ok(true);
        }
        if let Some(records) = self.unless_held(tx, forgets, meant, taken)? {
            let gone = match forgets {
                Forgets::LastTurn => take_back(tx, &records, |_| false)?,
                Forgets::Named | Forgets::Everything => forget_named(tx, &records)?,
            };
            taken.retire(gone, Retirement::Forgotten);
        }
        Ok(true)
    }

    /// "Just kidding": takes back what the last turn was the first to say.
    pub fn take_back(&self, tx: &mut Tx, taken: &mut Taken) -> Result<()> {
        let (_, mut meant) = last_turn(tx, self.saying.turn);
        meant.records.retain(|record| tx[*record].turns.len() == 1);
        if meant.is_clear
            && let Some(records) = self.unless_held(tx, Forgets::LastTurn, meant, taken)?
        {
            taken.retire(take_back(tx, &records, |_| false)?, Retirement::Forgotten);
        }
        Ok(())
    }

    /// Keeps a turn off the record, and the one before it if that is asked.
    pub fn keep_off(&self, tx: &mut Tx, covers: OffRecord, taken: &mut Taken) -> Result<()> {
        let (turn, mut words) = (self.saying.turn, self.text.to_owned());
        if covers == OffRecord::LastTurn {
            let (last, meant) = last_turn(tx, turn);
            if let Some(records) = self.unless_held(tx, Forgets::LastTurn, meant, taken)? {
                for record in &records {
                    words.extend(tx.text(*record)?.map(|text| format!("\n{}", text.text)));
                }
                last.map(|last| erase_activity(tx, last)).transpose()?;
                // What the user had also said before gets its days of grace.
                let gone = take_back(tx, &records, |entry| entry.turns.len() == 1)?;
                taken.retire(gone, Retirement::OffTheRecord);
            }
        }
        mark_unkept(tx, turn, &words)
    }

    /// The records to act on now. If the user must be asked first, holds the request instead.
    fn unless_held(
        &self,
        tx: &mut Tx,
        forgets: Forgets,
        meant: Meant,
        taken: &mut Taken,
    ) -> Result<Option<Vec<RecordAt>>> {
        let request = Judged::screened(self.text, false);
        let doubts = doubts(tx, self.saying, &request)?;
        let names_nothing = meant.records.is_empty() && forgets != Forgets::Everything;
        if names_nothing || meant.is_clear && doubts.is_empty() {
            return Ok(Some(meant.records));
        }
        let is_quotable = !self.is_unkept && request.refusal(tx).is_none();
        let text = if is_quotable { request.text } else { UNQUOTED.to_owned() };
        let asked = (forgets, &meant.records[..]);
        taken.decided.push(hold_request(tx, self.saying.turn, text, asked, &doubts)?);
        Ok(None)
    }
}
