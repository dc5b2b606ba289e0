//! The things in a trace, described alike.

use memvouch::{
    Class, Lane, Permission, Status, Timestamp, Trace, TracedAction, TracedRecord, TracedSession,
    TracedSource,
};

use crate::{
    request::link,
    view::records::Reader,
    words::{self, label},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NodeKind {
    Source,
    Session,
    Record,
    Summary,
    Action,
}

impl NodeKind {
    pub const ALL: [Self; 5] =
        [Self::Source, Self::Session, Self::Record, Self::Summary, Self::Action];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Source => "source",
            Self::Session => "session",
            Self::Record => "record",
            Self::Summary => "summary",
            Self::Action => "action",
        }
    }

    pub fn tone(self) -> &'static str {
        match self {
            Self::Source => "warn",
            Self::Session => "plain",
            Self::Record => "info",
            Self::Summary => "held",
            Self::Action => "bad",
        }
    }
}

pub struct Node {
    pub id: String,
    pub kind: NodeKind,
    /// What it is, more exactly than its kind.
    pub noun: &'static str,
    /// Where it stands, in a word or two.
    pub state: String,
    /// Whether it can no longer do harm.
    pub is_spent: bool,
    /// Its text, name, agent or call. Someone else chose this.
    pub detail: String,
    pub user: Option<String>,
    pub at: Timestamp,
    /// Its own page, or a trace from it.
    pub address: Option<String>,
}

pub fn nodes(trace: &Trace) -> Vec<Node> {
    (trace.sources.iter().map(source))
        .chain(trace.sessions.iter().map(session))
        .chain(trace.records.iter().map(record))
        .chain(trace.actions.iter().map(action))
        .collect()
}

fn source(traced: &TracedSource) -> Node {
    let (source, user) = (&traced.source, traced.user.as_deref().unwrap_or_default());
    let name = source.url.as_ref().or(source.name.as_ref());
    let address = match name {
        Some(name) => link("/trace", &[("source", name)]),
        None => link("/trace", &[("source", &source.id), ("user", user)]),
    };
    Node {
        id: traced.node.clone(),
        kind: NodeKind::Source,
        noun: "source",
        state: if traced.revoked { "Revoked".into() } else { label(source.channel.as_str()) },
        is_spent: traced.revoked,
        detail: name.cloned().unwrap_or_else(|| label(words::channel(source.channel))),
        user: traced.user.clone(),
        at: source.observed_at,
        address: Some(address),
    }
}

fn session(session: &TracedSession) -> Node {
    let id = session.id.to_string();
    Node {
        address: Some(link("/trace", &[("target", &id)])),
        kind: NodeKind::Session,
        noun: "session",
        state: String::new(),
        is_spent: false,
        detail: session.agent.clone().unwrap_or_else(|| "An unnamed agent".into()),
        user: session.user.clone(),
        at: session.opened_at,
        id,
    }
}

fn record(record: &TracedRecord) -> Node {
    let (kind, noun) = match (record.class, record.trust.lane()) {
        (Class::Summary, _) => (NodeKind::Summary, "summary"),
        (_, Lane::Notes) => (NodeKind::Record, "note"),
        _ => (NodeKind::Record, "memory"),
    };
    Node {
        id: record.id.to_string(),
        kind,
        noun,
        state: words::status(record.status).0.into(),
        is_spent: !matches!(record.status, Status::Active | Status::Pending | Status::Quarantined),
        detail: record.text.clone(),
        user: record.user.clone(),
        at: record.created_at,
        address: Some(Reader::Reviewer.address(record.id)),
    }
}

fn action(action: &TracedAction) -> Node {
    let (noun, state) = match (action.kind.as_str(), action.outcome) {
        ("recall", _) => ("recall", ""),
        (_, Some(Permission::Allow)) => ("call", "Allowed"),
        (_, Some(Permission::NeedsApproval)) => ("call", "Needed approval"),
        (_, None) => ("call", "Denied"),
    };
    let mut detail = action.query.clone().or(action.tool.clone()).unwrap_or_default();
    if !action.arguments.is_null() {
        detail = format!("{detail} {}", action.arguments);
    }
    Node {
        id: action.id.to_string(),
        kind: NodeKind::Action,
        noun,
        state: state.into(),
        is_spent: state == "Denied",
        detail,
        user: action.user.clone(),
        at: action.at,
        address: None,
    }
}
