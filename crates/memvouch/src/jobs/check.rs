//! A full check whose failure is not lost: it raises alerts, and stays on record until one passes.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use memvouch_core::{
    Digest,
    event::{BodyId, BodyKind},
};
use memvouch_journal::{Checkpoint, Log};
use serde::{Deserialize, Serialize};

use crate::{
    admin::verify::{Fault, Verification, verify},
    detect::alerts::{damage, raise},
    engine::Engine,
    error::{Error, Result},
};

const LAST: BodyId = (BodyKind::Check, Digest(0));
const FAULTS_KEPT: usize = 100;

/// A tenant's last full check, which found faults.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FailedCheck {
    /// When it ended.
    pub at: Timestamp,
    /// The first 100 faults.
    pub faults: Vec<Fault>,
    /// How many there were.
    pub total: usize,
}

/// Checks one tenant, or the whole store.
pub(crate) fn full_check(
    engine: &Engine,
    tenant: Option<&str>,
    kept: &[Checkpoint],
) -> Result<Verification> {
    let found = verify(engine, tenant, kept)?;
    match put_on_record(&engine.without_retry(), tenant, &found) {
        // A store that cannot be written must still be able to say what is wrong with it.
        Err(Error::Storage(error)) => tracing::warn!(error, "a full check could not be recorded"),
        recorded => recorded?,
    }
    Ok(found)
}

fn put_on_record(engine: &Engine, tenant: Option<&str>, found: &Verification) -> Result<()> {
    let mut damaged: BTreeMap<Log, Vec<_>> = BTreeMap::new();
    for fault in &found.faults {
        let log = Log::within(fault.tenant.as_deref().unwrap_or_default(), fault.user.as_deref());
        damaged.entry(log).or_default().push(fault.memory);
    }
    for (log, records) in damaged {
        raise(engine, &log, &[damage(engine, records)])?;
    }
    let tenants = tenant.map_or_else(|| engine.vault().store.tenants(), |t| Ok(vec![t.into()]))?;
    for tenant in BTreeSet::from_iter(tenants).iter().filter(|tenant| !tenant.is_empty()) {
        let own = found.faults.iter().filter(|fault| fault.tenant.as_ref() == Some(tenant));
        match remember(engine, tenant, &Vec::from_iter(own.cloned())) {
            // The tenant's own log is damaged, which every reader of it finds for itself.
            Err(Error::Integrity(_)) => {}
            remembered => remembered?,
        }
    }
    Ok(())
}

fn remember(engine: &Engine, tenant: &str, faults: &[Fault]) -> Result<()> {
    if faults.is_empty() && !engine.read_tenant(tenant, |tx| Ok(tx.has(LAST)))? {
        return Ok(());
    }
    engine.write(&Log::within(tenant, None), |tx| {
        if faults.is_empty() {
            return Ok(tx.erase(LAST).map(drop)?);
        }
        let (total, faults) = (faults.len(), faults.iter().take(FAULTS_KEPT).cloned().collect());
        let failed = FailedCheck { at: tx.now, faults, total };
        tx.keep(LAST, "", &failed)
    })
}

pub(crate) fn failed_check(engine: &Engine, tenant: &str) -> Result<Option<FailedCheck>> {
    engine.read_tenant(tenant, |tx| tx.read(LAST))
}
