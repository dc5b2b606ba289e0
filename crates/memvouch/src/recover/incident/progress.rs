//! An incident as it is stored. It holds no memory text, so a forget need not reach it.

use memvouch_core::{IncidentId, event::BodyKind};
use memvouch_journal::body;
use serde::{Deserialize, Serialize};

use super::reported::IncidentInfo;
use crate::{
    error::{Error, Result},
    records::tx::Tx,
    recover::{report::Touched, target::Target},
};

/// How many steps are done after each transaction.
pub(super) const CONTAINED: u8 = 3;
pub(super) const PURGED: u8 = 4;
pub(super) const STEPS: u8 = 7;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Progress {
    pub target: Target,
    pub erase: bool,
    pub steps_done: u8,
    pub disabled: Vec<Touched>,
    pub blocked: Vec<String>,
    pub bodies_erased: usize,
}

impl Progress {
    pub fn read(tx: &mut Tx, id: IncidentId) -> Result<(IncidentInfo, Self)> {
        let opened = tx.incidents.iter().find(|(known, _)| *known == id).map(|(_, at)| *at);
        let found = opened.zip(tx.read::<Self>(body(BodyKind::Incident, id.0))?);
        let (opened_at, progress) = found.ok_or_else(|| Error::missing("incident", id))?;
        let (tenant, target) = (tx.log.tenant().to_owned(), progress.target.clone());
        Ok((
            IncidentInfo { id, tenant, opened_at, target, steps_done: progress.steps_done },
            progress,
        ))
    }

    pub fn keep(&self, tx: &mut Tx, id: IncidentId) -> Result<()> {
        tx.keep(body(BodyKind::Incident, id.0), "", self)
    }
}
