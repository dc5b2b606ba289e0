//! The provenance graph that a trace returns.

use std::collections::BTreeSet;

use jiff::Timestamp;
use memvouch_core::{
    ActionId, Class, RecordId, SessionId, Status, Trust,
    action::{Permission, Risk},
};
use serde_json::Value;

use crate::{
    record::SourceRef,
    reply::{Time, reply},
};

reply! {
    /// A provenance graph. Edges run from what was read to what came of it.
    #[derive(Default)]
    pub struct Trace {
        /// The sources.
        pub sources: Vec<TracedSource>,
        /// The sessions.
        pub sessions: Vec<TracedSession>,
        /// The records.
        pub records: Vec<TracedRecord>,
        /// The recalls, checked calls and denied calls that came after.
        pub actions: Vec<TracedAction>,
        /// The edges. Going down, each node has only the edge by which it was first reached.
        pub edges: Vec<Edge>,
        /// The users concerned.
        pub users: Vec<String>,
        /// Users who were passed over because their logs fail verification.
        pub damaged_users: Vec<String>,
    }

    /// A source in a trace.
    pub struct TracedSource {
        /// The engine's id for it, which edges use.
        pub node: String,
        /// Its user.
        pub user: Option<String>,
        /// Whether it has been revoked.
        pub revoked: bool,
        /// The source.
        #[serde(flatten)]
        pub source: SourceRef,
    }

    /// A session in a trace.
    pub struct TracedSession {
        /// Its id.
        pub id: SessionId,
        /// Its user.
        pub user: Option<String>,
        /// Its role.
        pub role: String,
        /// Its agent.
        pub agent: Option<String>,
        /// When it began.
        #[schemars(with = "Time")]
        pub opened_at: Timestamp,
    }

    /// A record in a trace.
    pub struct TracedRecord {
        /// Its id.
        pub id: RecordId,
        /// Its user.
        pub user: Option<String>,
        /// Its space.
        #[serde(default)]
        pub space: Option<String>,
        /// Its words. Empty if they are erased or were never kept.
        pub text: String,
        /// Its class.
        pub class: Class,
        /// Who vouches for it.
        pub trust: Trust,
        /// Where it stands.
        pub status: Status,
        /// When it was written.
        #[schemars(with = "Time")]
        pub created_at: Timestamp,
    }

    /// A recall, a checked call or a denied call in a trace.
    pub struct TracedAction {
        /// Its id.
        pub id: ActionId,
        /// Its user.
        pub user: Option<String>,
        /// Its session.
        pub session: SessionId,
        /// `recall`, `check` or `denial`.
        pub kind: String,
        /// When.
        #[schemars(with = "Time")]
        pub at: Timestamp,
        /// A recall's query, unless erased.
        pub query: Option<String>,
        /// What a recall returned.
        pub recalled: Vec<RecordId>,
        /// A call's tool, unless erased.
        pub tool: Option<String>,
        /// A checked call's arguments, unless erased or secret.
        pub arguments: Value,
        /// A checked call's risk.
        pub risk: Option<Risk>,
        /// The answer to a check.
        pub outcome: Option<Permission>,
        /// Whether its arguments held a credential.
        pub held_credential: bool,
    }

    /// An edge between two ids of a trace.
    #[derive(Eq, PartialOrd, Ord)]
    pub struct Edge {
        /// What was read, or the session that wrote or acted.
        pub from: String,
        /// What came of it.
        pub to: String,
    }
}

impl Trace {
    pub(super) fn link(&mut self, from: impl ToString, to: impl ToString) {
        self.edges.push(Edge { from: from.to_string(), to: to.to_string() });
    }

    /// Adds the nodes and edges that this one lacks.
    pub(super) fn absorb(&mut self, other: Self) {
        fn merge<T, K: Ord>(into: &mut Vec<T>, more: Vec<T>, key: impl Fn(&T) -> K) {
            let mut seen: BTreeSet<K> = into.iter().map(&key).collect();
            into.extend(more.into_iter().filter(|item| seen.insert(key(item))));
        }
        merge(&mut self.sources, other.sources, |source| source.node.clone());
        merge(&mut self.sessions, other.sessions, |session| session.id);
        merge(&mut self.records, other.records, |record| record.id);
        merge(&mut self.edges, other.edges, Clone::clone);
        merge(&mut self.users, other.users, Clone::clone);
    }
}
