//! What a host or staff can do with a space.

use memvouch_core::RecordId;
use memvouch_journal::{Log, Run};

use crate::{
    engine::Engine,
    error::Result,
    jobs::upkeep::upkeep,
    record::Listing,
    records::{
        documents::{DocumentInfo, list_documents},
        list::{Filter, list},
        membership::{SpaceInfo, info_of, rules_for},
        tx::Tx,
    },
    recover::{
        report::Report,
        snapshot::cut,
        spaces::{delete_space, remove_document, withdraw_one},
    },
    scope::space_log,
    write::{
        document::Document,
        index::{Indexed, index},
        members::{SpaceSettings, add_member, configure, remove_member},
    },
};

/// One space, for whoever runs it. Its members have a [`crate::Member`].
#[derive(Clone)]
pub struct Space {
    engine: Engine,
    log: Log,
}

impl Space {
    pub(crate) fn new(engine: &Engine, tenant: &str, name: &str) -> Result<Self> {
        Ok(Self { engine: engine.clone(), log: space_log(tenant, name)? })
    }

    fn change(&self, how: impl Fn(&mut Tx) -> Result<()>) -> Result<SpaceInfo> {
        self.engine.write_once(&self.log, |tx| how(tx).and_then(|()| info_of(tx, None)))
    }

    /// Makes the space if need be, and sets its members and rules.
    pub fn configure(&self, settings: &SpaceSettings) -> Result<SpaceInfo> {
        self.change(|tx| configure(tx, settings))
    }

    /// Adds a member.
    pub fn add_member(&self, user: &str) -> Result<SpaceInfo> {
        self.change(|tx| rules_for(tx, None).and_then(|_| add_member(tx, user)))
    }

    /// Removes a member, at once for their open sessions on every server. What they shared stays.
    pub fn remove_member(&self, user: &str) -> Result<SpaceInfo> {
        self.change(|tx| rules_for(tx, None).and_then(|_| remove_member(tx, user)))
    }

    /// Its members and rules.
    pub fn info(&self) -> Result<SpaceInfo> {
        self.engine.read(&self.log, |tx| info_of(tx, None))
    }

    /// Lists its shared memories and its agents' notes, oldest first.
    pub fn list(&self, filter: &Filter) -> Result<Listing> {
        let as_of = filter.as_of.map(|at| cut(&self.engine, &self.log, at)).transpose()?;
        self.engine
            .read(&self.log, |tx| rules_for(tx, None).and_then(|_| list(tx, filter, None, as_of)))
    }

    /// Erases any member's shared memory or note.
    pub fn withdraw(&self, id: RecordId, run: Run) -> Result<Report> {
        withdraw_one(&self.engine, &self.log, None, id, run)
    }

    /// Chunks, screens and embeds documents: all of them, or none. Each takes the place of any with
    /// its name, and only the chunks that differ are embedded.
    pub fn index(&self, documents: &[Document]) -> Result<Vec<Indexed>> {
        let indexed = index(&self.engine, &self.log, documents);
        indexed.inspect(|_| upkeep(&self.engine, &self.log.collection()))
    }

    /// Its documents, by name.
    pub fn documents(&self) -> Result<Vec<DocumentInfo>> {
        self.info().and_then(|_| self.engine.read(&self.log.collection(), list_documents))
    }

    /// Erases every version of a document. To take back what came of it too, revoke it.
    pub fn remove_document(&self, name: &str, run: Run) -> Result<Report> {
        remove_document(&self.engine, &self.log, name, run)
    }

    /// Erases all that it holds, and ends every membership.
    pub fn delete(&self, run: Run) -> Result<Report> {
        delete_space(&self.engine, &self.log, run)
    }
}
