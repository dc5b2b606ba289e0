//! The pages of the person remembered.

mod conflicts;
mod data;
mod forget;
mod memory;
mod record;
mod waiting;

use std::sync::Arc;

use axum::Router;

use crate::{
    Console,
    visit::{act, show},
};

pub fn routes() -> Router<Arc<Console>> {
    Router::new()
        .route("/memory", show(memory::list).merge(act(memory::remember)))
        .route("/memory/{id}", show(record::show).merge(act(record::edit)))
        .route("/memory/{id}/keep", act(record::keep))
        .route("/memory/{id}/forget", show(forget::preview).merge(act(forget::run)))
        .route("/waiting", show(waiting::list))
        .route("/waiting/confirm", act(waiting::confirm))
        .route("/waiting/dismiss", act(waiting::dismiss))
        .route("/conflicts", show(conflicts::list))
        .route("/conflicts/{id}", act(conflicts::settle))
        .route("/expiring", show(memory::expiring))
        .route("/history", show(data::history))
        .route("/data", show(data::page))
        .route("/data/export", show(data::export))
        .route("/data/erase", show(forget::preview_all).merge(act(forget::run_all)))
}
