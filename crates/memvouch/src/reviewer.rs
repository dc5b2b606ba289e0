//! What a tenant's security staff can do: decide on quarantine, and look across its users.

use memvouch_core::{
    Audience, Outcome, RecordId, Status,
    event::{BodyKind, Cause, Change, Extra, Written},
};

use crate::{
    Decision, Error, Explanation, Filter, Listing, Memvouch, Result, Run, User,
    book::{Finder, body},
    cascade::Cascade,
    scope::{check_id, tenant_log},
};

/// One tenant, as its reviewers see it.
#[derive(Clone)]
pub struct Reviewer {
    pub(crate) engine: Memvouch,
    pub(crate) tenant: String,
}

impl Memvouch {
    /// Acts as a reviewer of this tenant.
    pub fn reviewer(&self, tenant: &str) -> Result<Reviewer> {
        check_id("tenant", tenant)?;
        Ok(Reviewer { engine: self.clone(), tenant: tenant.to_owned() })
    }
}

impl Reviewer {
    /// The tenant's users.
    pub fn users(&self) -> Result<Vec<String>> {
        let mut users = self.engine.parts.store.users(&self.tenant)?;
        users.retain(|user| !user.is_empty());
        Ok(users)
    }

    /// The tenant-wide memories, to list, show and forget.
    pub fn shared(&self) -> User {
        User { engine: self.engine.clone(), log: tenant_log(&self.tenant), role: None }
    }

    pub(crate) fn log_of(&self, user: &str) -> memvouch_store::LogId {
        memvouch_store::LogId::new(&self.tenant, user)
    }

    /// The user whose log holds a record; the empty name for tenant-wide memory.
    pub(crate) fn owner(&self, id: RecordId) -> Result<String> {
        let owner = self.engine.users_with(&self.tenant, Finder::Record(id))?.pop();
        owner.ok_or_else(|| Error::missing("record", id))
    }

    /// Says why any record of the tenant was kept or held, and where it came from.
    pub fn show(&self, id: RecordId) -> Result<Explanation> {
        self.engine.read(&self.log_of(&self.owner(id)?), |book| book.explain(book.find(id, None)?))
    }

    /// The quarantined records of every user, a page of at most `limit` from `cursor` on.
    pub fn quarantine(&self, limit: Option<usize>, cursor: Option<&str>) -> Result<Listing> {
        let bad_cursor = |_| Error::Invalid("cursor is not the `next` of an earlier page".into());
        let first = cursor.map(|c| {
            c.parse().map_err(Error::Invalid).and_then(|id| self.owner(id)).map_err(bad_cursor)
        });
        let first = first.transpose()?;
        let mut users = self.engine.users_with(&self.tenant, Finder::Quarantine)?;
        users.retain(|user| first.as_ref().is_none_or(|first| user >= first));

        let (mut all, mut room) = (Listing::default(), limit.unwrap_or(usize::MAX).max(1));
        for user in users {
            let cursor = cursor.filter(|_| first.as_ref() == Some(&user)).map(str::to_owned);
            let filter =
                Filter { limit: Some(room.max(1)), cursor, ..Filter::status(Status::Quarantined) };
            let page = match self.engine.read(&self.log_of(&user), |book| book.list(&filter, None))
            {
                Err(Error::Integrity(_)) => Listing { withheld: 1, ..Listing::default() },
                page => page?,
            };
            if room == 0 {
                all.next = page.records().next().map(|record| record.id.to_string());
            } else {
                room -= page.records().count();
                all.withheld += page.withheld;
                all.next = page.next;
                page.memories.into_iter().chain(page.notes).for_each(|record| all.push(record));
            }
            if all.next.is_some() {
                break;
            }
        }
        Ok(all)
    }

    /// Lifts a quarantine. What would also have waited for the user still does. A record that
    /// asks to be tenant-wide becomes a verified memory of the tenant.
    pub fn release(&self, id: RecordId) -> Result<Decision> {
        let (engine, log) = (&self.engine, self.log_of(&self.owner(id)?));
        let audience = engine
            .read(&log, |book| Ok(book.ledger.records[book.find(id, None)?].extra().audience))?;
        if audience == Audience::User {
            return engine.write_once(&log, |book| {
                let decided = book.release(book.find(id, None)?)?;
                book.decision(decided)
            });
        }
        let shared = engine
            .cascade_once(&self.tenant, Run::Apply, |cascade| cascade.share(&log.user, id))?;
        let memory = self.shared().show(shared)?.record;
        Ok(Decision { outcome: Outcome::Stored, reasons: Vec::new(), memory })
    }

    /// Turns down a quarantined or pending record.
    pub fn reject(&self, id: RecordId) -> Result<Decision> {
        self.engine.write_once(&self.log_of(&self.owner(id)?), |book| {
            let decided =
                book.decline(book.find(id, None)?, &[Status::Quarantined, Status::Pending])?;
            book.decision(decided)
        })
    }
}

impl Cascade<'_> {
    /// Moves a user's quarantined record to the tenant's log, with its vector.
    fn share(&mut self, user: &str, id: RecordId) -> Result<RecordId> {
        let book = self.book(user)?;
        let record = book.find(id, None)?;
        book.expect_status(record, &[Status::Quarantined])?;
        let (view, model) = (book.view(record)?, book.ledger.records[record].model.clone());
        let vector = book.require(BodyKind::Vector, &[id.0])?.remove(&id.0);
        book.set_status(record, Status::Superseded, Cause::Released)?;

        let shared = self.book("")?;
        let session = shared.open_own_session(&view.role)?;
        let extra = Extra { shared_from: Some((user.to_owned(), id)), ..Extra::default() };
        let draft =
            |written| Written { class: view.class, extra: Some(Box::new(extra)), ..written };
        let record = shared.write_as_staff(session, &view.text, draft)?.record;
        let new = shared.ledger.records[record].id();
        if let Some((model, vector)) = model.zip(vector) {
            shared.keep_bytes(body(BodyKind::Vector, new.0), &view.role, vector.bytes())?;
            shared.append(Change::Embedded(model.to_string(), vec![new]))?;
        }
        Ok(new)
    }
}
