//! What whoever runs the store can do.

use std::path::Path;

use memvouch_core::{
    Status,
    event::{BodyKind, Cause, Change},
};
use memvouch_store::{Login, Postgres};

use crate::{
    Decision, Error, Memvouch, Result,
    book::body,
    checkpoint::Checkpoint,
    embedding::lasting,
    options::is_postgres,
    record::reply,
    scope::{check_id, store_log, tenant_log, user_log},
};

/// Records embedded in one transaction, so that a reindex holds no log for long.
const REINDEX_STEP: usize = 256;

/// The whole store, as its operator sees it.
#[derive(Clone)]
pub struct Operator {
    pub(crate) engine: Memvouch,
}

reply! {
    /// What a reindex did.
    pub struct Reindexed {
        /// The model that the store now uses.
        pub model: String,
        /// How many records got a new vector.
        pub records: usize,
    }
}

impl Memvouch {
    /// Acts as the operator.
    pub fn operator(&self) -> Operator {
        Operator { engine: self.clone() }
    }
}

/// Prepares a PostgreSQL database, given its owner's URL: the schema, a writer role for servers
/// and a read-only role. Each role is a name, with a password to set if there is one.
pub fn set_up(
    owner_url: &Path,
    writer: (&str, Option<&str>),
    reader: (&str, Option<&str>),
) -> Result<()> {
    let url = is_postgres(owner_url)
        .ok_or_else(|| Error::Invalid("set-up needs a postgres:// store".into()))?;
    let login = |(name, password): (&str, Option<&str>)| Login {
        name: name.into(),
        password: password.map(Into::into),
    };
    Ok(Postgres::setup(url, &login(writer), &login(reader))?)
}

impl Operator {
    /// Every tenant.
    pub fn tenants(&self) -> Result<Vec<String>> {
        let mut tenants = self.engine.parts.store.tenants()?;
        tenants.retain(|tenant| !tenant.is_empty());
        Ok(tenants)
    }

    /// Writes a `policy` memory for one user or, with none, for the whole tenant.
    pub fn set_rule(
        &self,
        tenant: &str,
        user: Option<&str>,
        role: &str,
        text: &str,
    ) -> Result<Decision> {
        check_id("tenant", tenant).and_then(|()| check_id("role", role))?;
        let log = user.map_or_else(|| Ok(tenant_log(tenant)), |user| user_log(tenant, user))?;
        // A user's recall cannot embed for the tenant, so this one needs its model now.
        self.engine.embedder()?.embed("")?;
        self.engine.write_once(&log, |book| {
            let session = book.open_own_session(role)?;
            let decided = book.write_as_staff(session, text, |written| written)?;
            self.engine.conclude_one(book, decided)
        })
    }

    /// The signed end of every log, to keep somewhere that the store's attacker cannot reach
    /// and to give to [`Operator::verify`] later.
    pub fn checkpoint(&self) -> Result<Vec<Checkpoint>> {
        let logs = self.engine.logs()?;
        logs.iter().map(|log| self.engine.read(log, |book| Ok(book.checkpoint()))).collect()
    }

    /// Gives every record a vector from `model`, a name or a folder, which becomes the store's.
    /// With none, it fills in for the present model. An interrupted run can be run again.
    pub fn reindex(&self, model: Option<&str>) -> Result<Reindexed> {
        let engine = &self.engine;
        if let Some(setting) = model {
            let embedder = memvouch_models::embedder(setting)?;
            embedder.embed("")?;
            let choice = (lasting(setting), embedder.id().to_owned());
            engine.write(&store_log(), |book| {
                book.append(Change::ModelChosen(choice.0.clone(), choice.1.clone()))
            })?;
            engine.parts.embedding.choose(Some(embedder));
        }
        let model = engine.embedder()?.id().to_owned();
        let mut records = 0;
        for log in engine.logs()? {
            let stale: Vec<usize> = engine.read(&log, |book| {
                // A damaged vector is made again from its sound text.
                let ids: Vec<u64> = book.ledger.records.iter().map(|entry| entry.id().0).collect();
                let sound = book.fetch(BodyKind::Vector, None, ids.iter().copied())?;
                let mut stale = Vec::new();
                for (record, id) in ids.into_iter().enumerate() {
                    let entry = &book.ledger.records[record];
                    let current = entry.model.as_deref() == Some(&model) && sound.contains_key(&id);
                    let refused = entry.state().status == Status::Rejected
                        || entry.last().cause == Cause::Revoked;
                    stale.extend(
                        (!current && !refused && book.has(body(BodyKind::Text, id)))
                            .then_some(record),
                    );
                }
                Ok(stale)
            })?;
            for step in stale.chunks(REINDEX_STEP) {
                records += engine.write(&log, |book| engine.embed_afresh(book, step))?;
            }
        }
        Ok(Reindexed { model, records })
    }
}
