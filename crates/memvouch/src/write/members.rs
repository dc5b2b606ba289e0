//! Making a space, and changing its members and rules.

use std::collections::BTreeSet;

use memvouch_core::spaces::{Rules, Spaced};
use serde::{Deserialize, Serialize};

use super::document::checked_writer;
use crate::{
    error::{Error, Result},
    records::tx::Tx,
    scope::check_id,
};

const MEMBERS_MAX: usize = 10_000;
const WRITERS_MAX: usize = 1_000;
const APPROVALS_MAX: usize = 100;

/// What to set of a space. What is left out stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SpaceSettings {
    /// All of its members.
    pub members: Option<Vec<String>>,
    /// How many members must confirm a shared memory, its sharer included; 2 in a new space.
    #[schemars(range(min = 1, max = 100))]
    pub approvals: Option<usize>,
    /// The only writers whose documents it takes and recalls. An empty list admits anyone.
    pub writers: Option<Vec<String>>,
}

impl SpaceSettings {
    /// Just these members.
    pub fn members(members: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { members: Some(members.into_iter().map(Into::into).collect()), ..Self::default() }
    }
}

pub(crate) fn configure(tx: &mut Tx, settings: &SpaceSettings) -> Result<()> {
    let Rules { approvals, mut writers } = tx.spaces.rules.clone().unwrap_or_default();
    let approvals = settings.approvals.unwrap_or(approvals);
    if !(1..=APPROVALS_MAX).contains(&approvals) {
        return Err(Error::Invalid(format!("approvals must be from 1 to {APPROVALS_MAX}")));
    }
    if let Some(listed) = &settings.writers {
        if listed.len() > WRITERS_MAX {
            return Err(Error::Invalid(format!("a space lists at most {WRITERS_MAX} writers")));
        }
        let listed = listed.iter().map(|writer| checked_writer(writer));
        writers = Vec::from_iter(listed.collect::<Result<BTreeSet<_>>>()?);
    }
    let rules = Rules { approvals, writers };
    if tx.spaces.rules.as_ref() != Some(&rules) {
        tx.space(Spaced::Ruled(rules))?;
    }
    let Some(members) = &settings.members else { return Ok(()) };
    let gone = &tx.spaces.members - &BTreeSet::from_iter(members.iter().cloned());
    gone.into_iter().try_for_each(|user| tx.space(Spaced::Left(user)))?;
    members.iter().try_for_each(|user| add_member(tx, user))
}

pub(crate) fn add_member(tx: &mut Tx, user: &str) -> Result<()> {
    check_id("a member", user)?;
    match tx.spaces.members.len() {
        _ if tx.spaces.members.contains(user) => Ok(()),
        MEMBERS_MAX.. => Err(Error::Invalid(format!("a space has at most {MEMBERS_MAX} members"))),
        _ => tx.space(Spaced::Joined(user.to_owned())),
    }
}

/// A mistyped name must not pass for a removal.
pub(crate) fn remove_member(tx: &mut Tx, user: &str) -> Result<()> {
    match tx.spaces.members.contains(user) {
        true => tx.space(Spaced::Left(user.to_owned())),
        false => Err(Error::missing("member", format!("{user:?}"))),
    }
}
