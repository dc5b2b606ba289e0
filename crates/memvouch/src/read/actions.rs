//! Logging what a session was given, and judging its tool calls by that.

use memvouch_core::{
    ActionId, Trust,
    action::{self, Clearance, Risk},
    event::{Act, Acted, BodyKind, Change, Strand},
    ledger::{SessionAt, lineage::NOW},
    policy::CaptureMode,
};
use memvouch_journal::{body, keys::random_id};
use memvouch_text::{Act as Asks, Finding, read_turn, screen};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::query::{QUERY_CHARS_READ, Query};
use crate::{
    error::{Error, Result},
    record::Record,
    records::tx::Tx,
    scope::check_id,
    write::{
        choices::{chosen_mode, logs_calls},
        received::receive,
        unkept::repeats_unkept,
    },
};

const ARGUMENT_BYTES_MAX: usize = 1 << 20;

const SECRET_WINDOW: usize = 2_000;

/// A tool call that a host is about to make.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ToolCall {
    /// The tool.
    pub tool: String,
    /// Its arguments.
    #[serde(default)]
    pub arguments: Value,
    /// How much harm it can do; `irreversible` if left out.
    #[serde(default)]
    pub risk: Risk,
}

impl ToolCall {
    /// A call with these arguments and this risk.
    pub fn new(tool: impl Into<String>, arguments: Value, risk: Risk) -> Self {
        Self { tool: tool.into(), arguments, risk }
    }
}

/// A recall or a tool call, kept so that an incident can replay it.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum LoggedCall {
    Recall(Query),
    Tool {
        name: String,
        risk: Option<Risk>,
        arguments: Value,
        /// The arguments held a credential, and were not kept.
        #[serde(default)]
        secret: bool,
    },
}

fn log_act(
    tx: &mut Tx,
    session: SessionAt,
    act: Act,
    weakest: Option<Trust>,
    call: Option<LoggedCall>,
) -> Result<()> {
    let call = call.filter(|_| logs_calls(tx, session));
    let (id, role, session) =
        (ActionId(random_id()), tx.session_role(session), tx[session].opened.id);
    tx.append(Change::Acted(Acted { id, session, act, weakest }))?;
    let name = body(BodyKind::Call, id.0);
    call.map_or(Ok(()), |call| tx.keep_in(Strand::Session(session), name, &role, &call))
}

/// Logs what a session was given, which is what taints it, and the user's own part of its query.
pub(crate) fn log_recall<'a>(
    tx: &mut Tx,
    session: SessionAt,
    given: impl Iterator<Item = &'a Record> + Clone,
    query: Option<&Query>,
) -> Result<()> {
    receive(tx, session, given.clone())?;
    let weakest = given.clone().map(|record| record.trust).min();
    // A tag must go when its records do, and a query cannot be run again without it.
    let query = query.filter(|query| query.tags.is_empty());
    let query = query.filter(|_| chosen_mode(tx, None) == CaptureMode::All);
    let mut query = query.and_then(|it| Some(Query { query: loggable(&it.query)?, ..it.clone() }));
    if query.as_ref().map_or(Ok(false), |query| repeats_unkept(tx, session, &query.query))? {
        query = None;
    }
    let act = Act::Recall(given.map(|record| record.id).collect());
    log_act(tx, session, act, weakest, query.map(LoggedCall::Recall))
}

fn loggable(query: &str) -> Option<String> {
    let read = read_turn(query);
    let own = if read.pasted.is_empty() { query } else { &read.own };
    let own = String::from_iter(own.chars().take(QUERY_CHARS_READ));
    let is_private = read.off_record.is_some()
        || read.sentences.iter().any(|sentence| matches!(sentence.act, Asks::Forget(_)))
        || screen(&own).iter().any(|it| matches!(it, Finding::Secret | Finding::Sensitive));
    (!is_private).then_some(own)
}

/// Says whether a call needs a person's approval, given what the session has taken in.
pub(crate) fn check_call(tx: &mut Tx, session: SessionAt, call: &ToolCall) -> Result<Clearance> {
    if call.arguments.to_string().len() > ARGUMENT_BYTES_MAX {
        return Err(Error::Invalid("arguments must be at most 1 MiB of JSON".into()));
    }
    let clearance = action::check(call.risk, tx[session].exposure(NOW));
    log_call(tx, session, Act::Check(clearance.outcome), call, Some(call.risk)).map(|()| clearance)
}

pub(crate) fn log_call(
    tx: &mut Tx,
    session: SessionAt,
    act: Act,
    call: &ToolCall,
    risk: Option<Risk>,
) -> Result<()> {
    check_id("tool", &call.tool)?;
    let secret = holds_secret("", &call.arguments);
    let arguments = if secret { Value::Null } else { call.arguments.clone() };
    let call = LoggedCall::Tool { name: call.tool.clone(), risk, arguments, secret };
    log_act(tx, session, act, None, Some(call))
}

/// Whether any value is a credential, alone or read with the name that it goes by.
fn holds_secret(name: &str, value: &Value) -> bool {
    match value {
        Value::Object(map) => map.iter().any(|(name, value)| holds_secret(name, value)),
        Value::Array(list) => list.iter().any(|value| holds_secret(name, value)),
        // In overlapping windows, since the screen is made for texts of a memory's length.
        Value::String(text) => (0..text.len()).step_by(SECRET_WINDOW / 2).any(|start| {
            let [start, end] =
                [start, start + SECRET_WINDOW].map(|at| text.floor_char_boundary(at));
            let name = &name[..name.floor_char_boundary(SECRET_WINDOW)];
            screen(&format!("{name}: {}", &text[start..end])).contains(&Finding::Secret)
        }),
        Value::Number(number) => screen(&format!("{name}: {number}")).contains(&Finding::Secret),
        Value::Bool(_) | Value::Null => false,
    }
}
