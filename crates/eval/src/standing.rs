//! What the guarantee covers of one user in the default role, in a form that two histories can be compared by.

use memvouch::{DEFAULT, Filter, Memvouch, Recall, Record, Result, Scope, Timestamp, Trust};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Memory {
    pub text: String,
    pub trust: Trust,
    pub expires_at: Option<Timestamp>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Standing {
    /// The active memories, oldest first.
    pub memories: Vec<Memory>,
    /// What each query recalls, best first: their own memories, and then shared ones.
    pub recalled: Vec<Vec<Memory>>,
}

impl Standing {
    pub fn of(store: &Memvouch, tenant: &str, user: &str, queries: &[&str]) -> Result<Self> {
        let plain = |records: Vec<Record>| -> Vec<Memory> {
            let memory =
                |r: Record| Memory { text: r.text, trust: r.trust, expires_at: r.expires_at };
            records.into_iter().map(memory).collect()
        };
        let listed = store.user(tenant, user)?.in_role(DEFAULT)?.list(&Filter::default())?;
        let memories = plain(listed.memories);
        let session = store.session(&Scope::user(user).tenant(tenant))?;
        let vouched = |found: Recall| plain([found.memories, found.shared].concat());
        let recalled = queries.iter().map(|query| session.recall(*query).map(vouched));
        Ok(Self { memories, recalled: recalled.collect::<Result<_>>()? })
    }
}
