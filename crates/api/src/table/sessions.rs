//! What a host does around a model's context, and what its agent may do.

use memvouch::{
    Actor::{self, Agent, Host},
    Block, Channel, Clearance, Confirmation, ContextQuery, Decision, Error, Input, NoteQuery,
    Observation, Proposal, Query, Recall, Record, Result, Session, SessionId, ToolCall, tool,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    call::{Call, Empty},
    operation::{Operation, get, post},
};

pub(super) fn operations() -> Vec<Operation> {
    let observing = |it: Operation| Operation { if_too_large: Some(taint), ..it.for_documents() };
    vec![
        get("/v1/sessions/{session}", &[Host], show).named("getSession", "See if it is tainted"),
        observing(post("/v1/sessions/{session}/observe", &[Host], observe))
            .named("observe", "Take in one input, before the model reads it"),
        observing(post("/v1/sessions/{session}/messages", &[Host], messages))
            .taking_lists()
            .named("observeMessages", "Take in what is new in a message list"),
        observing(post("/v1/sessions/{session}/live", &[Host], live))
            .taking_lists()
            .named("observeLive", "Take in a message list, and capture only the turn being typed"),
        post("/v1/sessions/{session}/propose", &[Host, Agent], propose)
            .named("propose", "Run the agent's proposal through the gate"),
        post("/v1/sessions/{session}/confirm", &[Host], confirm)
            .named("confirmInSession", "Relay the user's confirmation of a pending record"),
        post("/v1/sessions/{session}/context", &[Host, Agent], context)
            .named("context", "Get what to tell the model, within a budget of tokens"),
        post("/v1/sessions/{session}/recall", &[Host, Agent], recall)
            .named("recall", "Find memories for a query"),
        post("/v1/sessions/{session}/check", &[Host], check)
            .named("check", "Ask whether a tool call needs approval"),
        post("/v1/sessions/{session}/deny", &[Host], deny)
            .named("deny", "Report that a tool call was denied"),
        post("/v1/sessions/{session}/notes/read", &[Host], read_notes)
            .named("readNotes", "Read keyed notes, which taints the session"),
        post("/v1/sessions/{session}/notes/drop", &[Host], drop_note)
            .named("dropNote", "Retire the note with a key"),
        get("/v1/tools/propose_memory", Actor::ALL, tools)
            .named("getTool", "The propose_memory tool, in OpenAI and Anthropic form"),
    ]
}

/// Where a session stands.
#[derive(Serialize, JsonSchema)]
struct SessionInfo {
    /// Its id.
    id: SessionId,
    /// Its user.
    user: String,
    /// Whether it has observed an untrusted source or recalled a note.
    tainted: bool,
}

fn show(call: &Call<'_>, _: Empty) -> Result<SessionInfo> {
    let session = call.session()?;
    Ok(SessionInfo {
        id: session.id(),
        user: session.user().into(),
        tainted: session.is_tainted()?,
    })
}

fn observe(call: &Call<'_>, input: Input) -> Result<Observation> {
    call.session()?.observe(&input)
}

/// A message list, alone or in a request's body. For a group chat, a body's `speaker` is the
/// `name` on the user's own messages.
#[derive(Deserialize, JsonSchema)]
#[schemars(extend("type" = ["array", "object"]))]
struct Messages(Value);

fn messages(call: &Call<'_>, Messages(mut messages): Messages) -> Result<Observation> {
    listening(call, &mut messages)?.observe_messages(&messages)
}

fn live(call: &Call<'_>, Messages(mut messages): Messages) -> Result<Observation> {
    listening(call, &mut messages)?.observe_live(&messages)
}

/// The session, with the `speaker` that it takes out of a body. A lone message is no body.
fn listening(call: &Call<'_>, messages: &mut Value) -> Result<Session> {
    let is_message = ["role", "type", "parts"].iter().any(|field| messages.get(field).is_some());
    let body = messages.as_object_mut().filter(|_| !is_message);
    match body.and_then(|body| body.remove("speaker")) {
        None | Some(Value::Null) => call.session(),
        Some(Value::String(speaker)) => Ok(call.session()?.with_speaker(speaker)),
        Some(_) => Err(Error::Invalid("`speaker` must be a string".into())),
    }
}

/// The model may read it all the same, so a source that is too large to take in still taints.
fn taint(call: &Call<'_>) -> Result<()> {
    observe(call, Input::new(Channel::Unknown, "(too large to read)")).map(drop)
}

/// What became of a proposal.
#[derive(Serialize, JsonSchema)]
struct Proposed {
    #[serde(flatten)]
    decision: Decision,
    /// What to tell the model. Unlike the reasons, it gives no hint for getting round the screen.
    reply: &'static str,
}

fn propose(call: &Call<'_>, proposal: Proposal) -> Result<Proposed> {
    let decision = call.bearer.propose(call.id()?, &proposal)?;
    Ok(Proposed { reply: tool::reply(&decision), decision })
}

fn confirm(call: &Call<'_>, confirmation: Confirmation) -> Result<Decision> {
    call.session()?.confirm(&confirmation)
}

fn context(call: &Call<'_>, query: ContextQuery) -> Result<Block> {
    call.bearer.context(call.id()?, query)
}

fn recall(call: &Call<'_>, query: Query) -> Result<Recall> {
    call.bearer.recall(call.id()?, query)
}

fn check(call: &Call<'_>, tool_call: ToolCall) -> Result<Clearance> {
    call.session()?.check(&tool_call)
}

/// A tool call that was denied.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Denial {
    /// The tool.
    tool: String,
}

fn deny(call: &Call<'_>, denial: Denial) -> Result<Empty> {
    call.session()?.deny(&denial.tool).map(|()| Empty {})
}

/// The keyed notes that were read.
#[derive(Serialize, JsonSchema)]
struct Notes {
    /// The notes.
    notes: Vec<Record>,
}

fn read_notes(call: &Call<'_>, query: NoteQuery) -> Result<Notes> {
    Ok(Notes { notes: call.session()?.read_notes(&query)? })
}

/// A keyed note to retire.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NoteKey {
    /// Its key.
    key: String,
}

/// Whether a note was retired.
#[derive(Serialize, JsonSchema)]
struct Dropped {
    /// False if no note had the key.
    dropped: bool,
}

fn drop_note(call: &Call<'_>, note: NoteKey) -> Result<Dropped> {
    Ok(Dropped { dropped: call.session()?.drop_note(&note.key)? })
}

/// A tool's definition, ready for a request's `tools`.
#[derive(Serialize, JsonSchema)]
struct ToolForms {
    /// For OpenAI's Chat Completions API.
    openai: Value,
    /// For Anthropic's Messages API.
    anthropic: Value,
}

fn tools(_: &Call<'_>, _: Empty) -> Result<ToolForms> {
    Ok(ToolForms { openai: tool::openai(), anthropic: tool::anthropic() })
}
