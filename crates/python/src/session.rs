//! The host's operations.

use memvouch::{Context, DEFAULT, Result, Scope, tool};
use serde::Serialize;
use serde_json::{Value, json};

use crate::request::Request;

pub fn answer(route: &str, request: &mut Request<'_>) -> Result<Option<String>> {
    if route == "POST /v1/sessions" {
        return open(request).map(text).map(Some);
    }
    let Some((method, action)) = route.split_once(" /v1/sessions/{session}") else {
        return Ok(None);
    };
    let session = request.engine.resume(request.tenant, None, request.take("session")?)?;
    Ok(Some(match (method, action) {
        ("GET", "") => text(
            json!({ "id": session.id(), "user": session.user(), "tainted": session.is_tainted()? }),
        ),
        ("POST", "/observe") => text(session.observe(&request.rest()?)?),
        ("POST", "/messages") => text(session.observe_messages(&request.rest()?)?),
        ("POST", "/propose") => {
            let decision = session.propose(&request.rest()?)?;
            let mut reply = json!(decision);
            reply["reply"] = tool::reply(&decision).into();
            text(reply)
        }
        ("POST", "/confirm") => text(session.confirm(&request.rest()?)?),
        ("POST", "/recall") => text(session.recall(request.rest::<memvouch::Query>()?)?),
        ("POST", "/notes/read") => text(json!({ "notes": session.read_notes(&request.rest()?)? })),
        ("POST", "/notes/drop") => {
            text(json!({ "dropped": session.drop_note(&request.text("key")?)? }))
        }
        ("POST", "/summarise") => text(session.summarise(&request.rest()?)?),
        ("POST", "/check") => text(session.check(&request.rest()?)?),
        ("POST", "/deny") => session.deny(&request.text("tool")?).map(|()| text(json!({})))?,
        _ => return Ok(None),
    }))
}

/// These run on every turn, so their replies skip the step of a JSON tree.
fn text(reply: impl Serialize) -> String {
    serde_json::to_string(&reply).expect("a reply is plain data")
}

fn open(request: &mut Request<'_>) -> Result<Value> {
    let role = request.optional_text("role")?.unwrap_or_else(|| DEFAULT.to_owned());
    let scope = Scope::user(request.text("user")?).tenant(request.tenant).role(role);
    let mut context = Context::default();
    context.agent = request.take("agent")?;
    context.task = request.take("task")?;
    context.model = request.take("model")?;
    context.parent = request.take("parent")?;
    context.conversation = request.take("conversation")?;
    context.project = request.take("project")?;
    Ok(json!({ "id": request.engine.session_with(&scope, &context)?.id() }))
}
