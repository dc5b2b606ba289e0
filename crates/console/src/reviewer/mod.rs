//! The pages of a tenant's security staff.

mod alerts;
mod incident;
mod integrity;
mod overview;
mod quarantine;
mod rollback;
mod timeline;
mod trace;
mod users;

use std::sync::Arc;

use axum::Router;

use crate::{
    Console,
    visit::{act, show},
};

pub fn routes() -> Router<Arc<Console>> {
    Router::new()
        .route("/overview", show(overview::page))
        .route("/integrity", show(integrity::page).merge(act(integrity::verify)))
        .route("/quarantine", show(quarantine::list))
        .route("/quarantine/release", act(quarantine::release))
        .route("/quarantine/reject", act(quarantine::reject))
        .route("/alerts", show(alerts::list))
        .route("/alerts/{id}/acknowledge", act(alerts::acknowledge))
        .route("/alerts/{id}/resolve", act(alerts::resolve))
        .route("/records/{id}", show(trace::record))
        .route("/trace", show(trace::page))
        .route("/trace/incident", show(trace::preview).merge(act(incident::run)))
        .route("/incidents", show(incident::list))
        .route("/incidents/{id}", show(incident::report).merge(act(incident::resume)))
        .route("/incidents/{id}/report", show(incident::markdown))
        .route("/incidents/{id}/scenario", show(incident::scenario))
        .route("/timeline", show(users::list))
        .route("/timeline/user", show(timeline::page))
        .route("/timeline/snapshot", act(users::snapshot))
        .route("/timeline/rollback", show(rollback::preview).merge(act(rollback::run)))
}
