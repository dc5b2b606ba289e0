//! Bringing in memory that nobody here vouches for: from a file, or another keyring's backup.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use jiff::Timestamp;
use memvouch_core::{
    Channel, Class, Outcome, Status,
    event::{BodyKind, Event},
    ledger::Ledger,
};

use super::backup::{Backup, SavedLog};
use crate::{
    Decision, Input, Memvouch, Result, Run, Scope,
    book::{Text, Verified, body},
};

/// Texts with their classes, by role.
type Texts = BTreeMap<String, Vec<(String, Class)>>;

impl Memvouch {
    /// Brings texts from elsewhere into a scope, on channel `import`. They wait for the user,
    /// outside the pending limit and with no lapse; the screen and tombstones still apply.
    pub fn import(
        &self,
        scope: &Scope,
        name: &str,
        texts: &[(String, Class)],
    ) -> Result<Vec<Decision>> {
        self.write_once(&scope.log()?, |book| {
            let session = book.open_own_session(&scope.role)?;
            book.add_source(session, &Input::new(Channel::Import, "").named(name), "")?;
            let texts = texts.iter().filter(|(text, _)| !text.trim().is_empty());
            let decided: Vec<_> = texts
                .map(|(text, class)| book.import(session, text, *class))
                .collect::<Result<_>>()?;
            self.conclude(book, decided)
        })
    }

    /// Imports the active records of a log that another keyring signed, and counts them.
    pub(super) fn import_log(&self, backup: &Backup, saved: &SavedLog, run: Run) -> Result<usize> {
        let mut count = 0;
        for (role, texts) in active_texts(backup, saved, self.now())? {
            let scope = Scope::user(&saved.log.user).tenant(&saved.log.tenant).role(role);
            count += match run {
                Run::Preview => scope.log().map(|_| texts.len())?,
                Run::Apply => {
                    let decisions = self.without_retry().import(&scope, "backup", &texts)?;
                    decisions.iter().filter(|d| d.outcome != Outcome::Rejected).count()
                }
            };
        }
        Ok(count)
    }
}

/// What the log claims to be active. No signature is checked, so nothing else in it is believed.
fn active_texts(backup: &Backup, saved: &SavedLog, now: Timestamp) -> Result<Texts> {
    let mut by_role = Texts::new();
    // Tenant-wide memory has no user to confirm it, so it is left for the operator to write again.
    if saved.log.user.is_empty() {
        return Ok(by_role);
    }
    let (mut ledger, writer) = (Ledger::default(), Arc::from(""));
    for row in &saved.events {
        let unreadable = || backup.damaged(&format!("event {} cannot be read", row.seq));
        let event: Event = serde_json::from_str(&row.payload).map_err(|_| unreadable())?;
        for change in event.changes {
            ledger.apply(event.at, &writer, change).map_err(|_| unreadable())?;
        }
    }
    let bodies: HashMap<_, _> =
        saved.bodies.iter().map(|(id, role, salted)| (*id, (role, salted))).collect();
    for entry in ledger.records.iter().filter(|entry| entry.status(now) == Status::Active) {
        let id = body(BodyKind::Text, entry.id().0);
        let altered = || backup.damaged(&format!("the text of {} is altered", entry.id()));
        let ((role, salted), commitment) =
            bodies.get(&id).zip(ledger.bodies.get(&id)).ok_or_else(altered)?;
        let text: Text = Verified::check(salted, role, *commitment).ok_or_else(altered)?.parse()?;
        by_role.entry((*role).clone()).or_default().push((text.text, entry.written.class));
    }
    Ok(by_role)
}
