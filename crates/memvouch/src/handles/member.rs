//! What a user can do in a space.

use memvouch_core::{RecordId, Status};
use memvouch_journal::{Log, Run};

use crate::{
    engine::Engine,
    error::Result,
    record::{Decision, Listing, Record},
    records::{
        documents::{DocumentInfo, list_documents},
        list::{Filter, list},
        membership::{SpaceInfo, info_of, missing_space, rules_for},
        tx::Tx,
    },
    recover::{report::Report, snapshot::cut, spaces::withdraw_one},
    scope::space_log,
    write::{
        decided::dressed,
        settle::{Confirmation, decline},
        share::{confirm_shared, share},
    },
};

/// One space, as one user sees it. Each call checks that they are a member at that moment.
#[derive(Clone)]
pub struct Member {
    engine: Engine,
    space: Log,
    own: Log,
    user: String,
    role: Option<String>,
}

impl Member {
    pub(crate) fn new(engine: &Engine, own: &Log, role: Option<&str>, name: &str) -> Result<Self> {
        Ok(Self {
            engine: engine.clone(),
            space: space_log(own.tenant(), name)?,
            own: own.clone(),
            user: own.user().ok_or_else(|| missing_space(name))?.to_owned(),
            role: role.map(str::to_owned),
        })
    }

    fn admit(&self, tx: &Tx) -> Result<()> {
        rules_for(tx, Some(&self.user)).map(drop)
    }

    /// Its members and rules.
    pub fn info(&self) -> Result<SpaceInfo> {
        self.engine.read(&self.space, |tx| info_of(tx, Some(&self.user)))
    }

    /// Lists its shared memories and its agents' notes, oldest first.
    pub fn list(&self, filter: &Filter) -> Result<Listing> {
        let as_of = filter.as_of.map(|at| cut(&self.engine, &self.space, at)).transpose()?;
        self.engine
            .read(&self.space, |tx| self.admit(tx).and_then(|()| list(tx, filter, None, as_of)))
    }

    /// What has been offered and lacks this member's confirmation, oldest first.
    pub fn waiting(&self) -> Result<Vec<Record>> {
        let mut pending = self.list(&Filter::status(Status::Pending))?.memories;
        pending.retain(|it| {
            it.sharing.as_ref().is_some_and(|it| !it.approved_by.contains(&self.user))
        });
        Ok(pending)
    }

    /// Offers one of the user's memories, which waits until enough members have confirmed it. It then
    /// takes the place of `replaces`, or else of what was shared from an earlier version of it.
    pub fn share(&self, memory: RecordId, replaces: Option<RecordId>) -> Result<Decision> {
        self.info()?;
        share(&self.engine, (&self.own, self.role.as_deref()), &self.space, memory, replaces)
    }

    /// Confirms the exact text of an offer. It stays pending until enough members have.
    pub fn confirm(&self, confirmation: &Confirmation) -> Result<Decision> {
        self.engine.write_once(&self.space, |tx| confirm_shared(tx, &self.user, confirmation))
    }

    /// Turns down an offer, for everyone.
    pub fn reject(&self, id: RecordId) -> Result<Decision> {
        self.engine.write_once(&self.space, |tx| {
            self.admit(tx)?;
            decline(tx, tx.find(id, None)?, &[Status::Pending]).and_then(|it| dressed(tx, it))
        })
    }

    /// Erases what the user or their agent has put in the space, even after they have left it.
    pub fn withdraw(&self, id: RecordId, run: Run) -> Result<Report> {
        withdraw_one(&self.engine, &self.space, Some(&self.user), id, run)
    }

    /// Its documents, by name.
    pub fn documents(&self) -> Result<Vec<DocumentInfo>> {
        self.info().and_then(|_| self.engine.read(&self.space.collection(), list_documents))
    }
}
