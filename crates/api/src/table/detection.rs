//! Alerts, the audit, conflicts, and the isolated model calls.

use memvouch::{
    Actor::{Host, Reviewer},
    Alert, AlertStatus, Audit, Conflict, Consolidated, Input, RecordId, Result, Summary,
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    call::{Call, Empty},
    operation::{Operation, get, post},
    page::{Limit, Page, Paging},
    whose::{DECIDERS, Owner, READERS, about_user},
};

pub(super) fn operations() -> Vec<Operation> {
    vec![
        get("/v1/alerts", &[Reviewer], alerts).named("listAlerts", "List alerts, newest first"),
        get("/v1/alerts/{alert}", &[Reviewer], alert).named("getAlert", "See one alert"),
        post("/v1/alerts/{alert}/acknowledge", &[Reviewer], acknowledge)
            .named("acknowledgeAlert", "Take up an alert"),
        post("/v1/alerts/{alert}/resolve", &[Reviewer], resolve)
            .named("resolveAlert", "Close an alert"),
        post("/v1/audit", &[Reviewer], audit).named("audit", "Audit the tenant"),
        get("/v1/conflicts", READERS, conflicts)
            .named("listConflicts", "List a user's unsettled conflicts, newest first"),
        post("/v1/conflicts/{conflict}/settle", DECIDERS, settle)
            .named("settleConflict", "Keep one of two conflicting records, or both"),
        post("/v1/consolidate", DECIDERS, consolidate)
            .named("consolidate", "Merge a user's old notes into summaries"),
        post("/v1/sessions/{session}/summarise", &[Host], summarise)
            .for_documents()
            .named("summarise", "Summarise an untrusted document in an isolated call"),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AlertSelection {
    /// Only this status; all that are not resolved if left out.
    status: Option<AlertStatus>,
    #[serde(default)]
    limit: Limit,
    /// Go on from the `next` of an earlier page.
    cursor: Option<String>,
}

fn alerts(call: &Call<'_>, selection: AlertSelection) -> Result<Page<Alert>> {
    let AlertSelection { status, limit, cursor } = selection;
    let alerts = call.bearer.reviewer()?.alerts(status)?;
    Paging { limit, cursor }.keyed(call, alerts, |_, alert| alert.id.to_string())
}

fn alert(call: &Call<'_>, _: Empty) -> Result<Alert> {
    call.bearer.reviewer()?.alert(call.id()?)
}

fn acknowledge(call: &Call<'_>, _: Empty) -> Result<Alert> {
    call.bearer.reviewer()?.acknowledge(call.id()?)
}

fn resolve(call: &Call<'_>, _: Empty) -> Result<Alert> {
    call.bearer.reviewer()?.resolve(call.id()?)
}

fn audit(call: &Call<'_>, _: Empty) -> Result<Audit> {
    call.bearer.reviewer()?.audit()
}

about_user! {
    struct ConflictSelection {
        #[serde(default)]
        limit: Limit,
        /// Go on from the `next` of an earlier page.
        cursor: Option<String>,
    }
}

fn conflicts(call: &Call<'_>, selection: ConflictSelection) -> Result<Page<Conflict>> {
    let conflicts = selection.whose().to_read(call)?.conflicts()?;
    let ConflictSelection { limit, cursor, .. } = selection;
    Paging { limit, cursor }.keyed(call, conflicts, |_, conflict| conflict.id.to_string())
}

about_user! {
    /// The user's word on a conflict.
    struct Settlement {
        /// The record that stays. If left out, both do.
        keep: Option<RecordId>,
    }
}

fn settle(call: &Call<'_>, settlement: Settlement) -> Result<Conflict> {
    settlement.whose().to_change(call)?.settle_conflict(call.id()?, settlement.keep)
}

fn consolidate(call: &Call<'_>, owner: Owner) -> Result<Consolidated> {
    owner.whose().to_change(call)?.consolidate()
}

fn summarise(call: &Call<'_>, document: Input) -> Result<Summary> {
    call.session()?.summarise(&document)
}
