//! Who may reach a space. To anyone else it looks missing.

use memvouch_core::spaces::Rules;

use super::tx::Tx;
use crate::{
    error::{Error, Result},
    reply::reply,
    scope::DEFAULT,
};

/// A space's records are for every role of its members, and all stand under this one.
pub(crate) const SPACE_ROLE: &str = DEFAULT;

reply! {
    /// A space.
    pub struct SpaceInfo {
        /// Its name.
        pub name: String,
        /// Its members.
        pub members: Vec<String>,
        /// How many members must confirm a shared memory, its sharer included.
        pub approvals: usize,
        /// The only writers whose documents it takes. With none listed, it takes anyone's.
        pub writers: Vec<String>,
    }
}

/// A space's rules, if it exists and has this member. With none named, staff are asking.
pub(crate) fn rules_for(tx: &Tx, member: Option<&str>) -> Result<Rules> {
    let admitted = member.is_none_or(|user| tx.spaces.members.contains(user));
    let rules = tx.spaces.rules.clone().filter(|_| admitted);
    rules.ok_or_else(|| missing_space(tx.log.space().unwrap_or_default()))
}

pub(crate) fn missing_space(name: &str) -> Error {
    Error::missing("space", format!("{name:?}"))
}

pub(crate) fn info_of(tx: &Tx, member: Option<&str>) -> Result<SpaceInfo> {
    let Rules { approvals, writers } = rules_for(tx, member)?;
    let name = tx.log.space().unwrap_or_default().to_owned();
    Ok(SpaceInfo { name, members: tx.spaces.members.iter().cloned().collect(), approvals, writers })
}
