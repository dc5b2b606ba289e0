//! The user's operations.

use memvouch::{Filter, Listing, RecordId, Report, Result, User};
use serde_json::{Value, json};

use crate::request::{Request, page};

pub fn answer(route: &str, request: &mut Request<'_>) -> Result<Option<Value>> {
    Ok(Some(match route {
        "GET /v1/memories" => json!(list(&user(request)?, request)?),
        "POST /v1/memories" => json!(user(request)?.remember(&request.text("text")?)?),
        "GET /v1/memories/{memory}" if request.has("user") => {
            json!(user(request)?.show(request.take("memory")?)?)
        }
        "POST /v1/memories/{memory}/confirm" => json!(user(request)?.confirm(&request.rest()?)?),
        "POST /v1/memories/{memory}/reject" if request.has("user") => {
            json!(user(request)?.reject(request.take("memory")?)?)
        }
        "POST /v1/memories/{memory}/edit" => {
            json!(user(request)?.edit(request.take("memory")?, &request.text("text")?)?)
        }
        "POST /v1/forget" => json!(forget(&user(request)?, request)?),
        "GET /v1/history" => page(user(request)?.history(request.take("memory")?)?),
        "GET /v1/diff" => {
            let from = request.required_moment("from")?;
            let to = request.moment("to")?.unwrap_or_else(|| request.engine.now());
            json!(user(request)?.diff(from, to)?)
        }
        "GET /v1/export" => json!({ "records": user(request)?.export()? }),
        "GET /v1/conflicts" => page(user(request)?.conflicts()?),
        "POST /v1/conflicts/{conflict}/settle" => {
            json!(user(request)?.settle_conflict(request.take("conflict")?, request.take("keep")?)?)
        }
        _ => return Ok(None),
    }))
}

/// The user whom the request names, in its role if it names one.
pub fn user(request: &mut Request<'_>) -> Result<User> {
    let user = request.engine.user(request.tenant, &request.text("user")?)?;
    request.optional_text("role")?.iter().try_fold(user, |user, role| user.in_role(role))
}

pub fn list(user: &User, request: &mut Request<'_>) -> Result<Listing> {
    let as_of = request.moment("as_of")?;
    let mut filter: Filter = request.rest()?;
    filter.as_of = as_of;
    user.list(&filter)
}

pub fn forget(user: &User, request: &mut Request<'_>) -> Result<Report> {
    let run = request.run()?;
    if request.flag("all")? {
        return user.forget_all(run);
    }
    user.forget(&request.take::<Vec<RecordId>>("memories")?, run)
}
