//! The reviewer's operations.

use memvouch::{Incident, Result};
use serde_json::{Value, json};

use crate::{
    request::{Request, page},
    user,
};

pub fn answer(route: &str, request: &mut Request<'_>) -> Result<Option<Value>> {
    let reviewer = request.reviewer()?;
    Ok(Some(match route {
        "GET /v1/users" => page(reviewer.users()?),
        "GET /v1/quarantine" => {
            let cursor = request.optional_text("cursor")?;
            json!(reviewer.quarantine(request.take("limit")?, cursor.as_deref())?)
        }
        "GET /v1/memories/{memory}" => json!(reviewer.show(request.take("memory")?)?),
        "POST /v1/memories/{memory}/release" => json!(reviewer.release(request.take("memory")?)?),
        "POST /v1/memories/{memory}/reject" => json!(reviewer.reject(request.take("memory")?)?),
        "GET /v1/memories/{memory}/trace" => json!(reviewer.trace_back(request.take("memory")?)?),
        "GET /v1/shared" => json!(user::list(&reviewer.shared(), request)?),
        "POST /v1/shared/forget" => json!(user::forget(&reviewer.shared(), request)?),
        "POST /v1/trace" => json!(reviewer.trace(&request.rest()?)?),
        "POST /v1/revoke" => {
            let run = request.run()?;
            json!(reviewer.revoke(&request.rest()?, run)?)
        }
        "POST /v1/block" => {
            json!({ "changed": reviewer.block(&request.text("source")?, request.flag("blocked")?)? })
        }
        "POST /v1/rollback" => {
            let (to, run) = (request.required_moment("to")?, request.run()?);
            if request.flag("all")? {
                json!(reviewer.rollback(to, run)?)
            } else {
                json!(user::user(request)?.rollback(to, run)?)
            }
        }
        "GET /v1/snapshots" => page(reviewer.snapshots()?),
        "POST /v1/snapshots" => json!(reviewer.snapshot(&request.text("name")?)?),
        "GET /v1/incidents" => page(reviewer.incidents()?),
        "POST /v1/incidents" => {
            let erase = request.flag("erase")?;
            report(&reviewer.incident(&request.rest()?, erase)?)
        }
        "POST /v1/incidents/{incident}/resume" => {
            report(&reviewer.resume_incident(request.take("incident")?)?)
        }
        "POST /v1/verify" => json!(reviewer.verify()?),
        "GET /v1/alerts" => page(reviewer.alerts(request.take("status")?)?),
        "POST /v1/alerts/{alert}/acknowledge" => {
            json!(reviewer.acknowledge(request.take("alert")?)?)
        }
        "POST /v1/alerts/{alert}/resolve" => json!(reviewer.resolve(request.take("alert")?)?),
        "POST /v1/audit" => json!(reviewer.audit()?),
        _ => return Ok(None),
    }))
}

fn report(incident: &Incident) -> Value {
    let mut report = json!(incident);
    report["markdown"] = incident.markdown().into();
    report
}
