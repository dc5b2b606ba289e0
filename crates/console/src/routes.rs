//! Every address of the console.

use std::sync::Arc;

use axum::{Router, middleware, routing::MethodFilter};
use memvouch::{Memvouch, Result};

use crate::{
    answer::{act, blocking, previewed, show},
    assets,
    door::{Authenticate, Console, Door},
    guard::guard,
    reply::Reply,
    request::no_such_page,
    reviewer::{self, *},
    sign_in,
    user::{self, *},
    visit::Visit,
};

/// The console's routes, for users and reviewers who sign in with their tokens.
///
/// It answers to loopback's names and to `allowed_hosts`, each a `name` or a `name:port`.
pub fn router(engine: Memvouch, authenticate: Authenticate, allowed_hosts: Vec<String>) -> Router {
    routes(Console { engine, door: Door::Tokens(authenticate) }, allowed_hosts)
}

pub fn routes(console: Console, allowed_hosts: Vec<String>) -> Router {
    assets::routes()
        .route("/", show(home))
        .route("/{unknown}", blocking(MethodFilter::GET, |_, _| Err(no_such_page())))
        .route("/sign-in", blocking(MethodFilter::GET, sign_in::page))
        .route("/sign-in", blocking(MethodFilter::POST, sign_in::sign_in))
        .route("/sign-out", blocking(MethodFilter::POST, sign_in::sign_out))
        .route("/switch-user", act(sign_in::switch_user))
        .route("/memory", show(memory::list).merge(act(memory::remember)))
        .route("/memory/{id}", show(record::show).merge(act(record::edit)))
        .route("/memory/{id}/keep", act(record::keep))
        .route("/memory/{id}/forget", previewed(forget::preview, forget::run))
        .route("/memory/{id}/restore", act(record::restore))
        .route("/forgotten", show(forget::recent))
        .route("/context", show(context::page))
        .route("/chats", show(chats::list))
        .route("/chats/forget", previewed(chats::preview, chats::forget))
        .route("/waiting", show(waiting::list))
        .route("/waiting/confirm", act(waiting::confirm))
        .route("/waiting/dismiss", act(waiting::dismiss))
        .route("/conflicts", show(conflicts::list))
        .route("/conflicts/{id}", act(conflicts::settle))
        .route("/expiring", show(memory::expiring))
        .route("/spaces", show(user::spaces::list))
        .route("/space", show(user::spaces::page))
        .route("/share/{id}", act(sharing::share))
        .route("/shared/{id}/approve", act(sharing::approve))
        .route("/shared/{id}/reject", act(sharing::reject))
        .route("/shared/{id}/withdraw", previewed(sharing::preview, sharing::withdraw))
        .route("/history", show(data::history))
        .route("/data", show(data::page))
        .route("/data/pause", act(choices::pause))
        .route("/data/resume", act(choices::resume))
        .route("/data/capture", act(choices::capture))
        .route("/data/export", show(data::export))
        .route("/data/erase", previewed(forget::preview_all, forget::run_all))
        .route("/data/receipt", show(receipts::page))
        .route("/data/receipt/download", show(receipts::download))
        .route("/overview", show(overview::page))
        .route("/sources", show(sources::list))
        .route("/all-spaces", show(reviewer::spaces::list))
        .route("/all-spaces/space", show(reviewer::spaces::page))
        .route("/integrity", show(integrity::page).merge(act(integrity::verify)))
        .route("/quarantine", show(quarantine::list))
        .route("/quarantine/release", act(quarantine::release))
        .route("/quarantine/reject", act(quarantine::reject))
        .route("/alerts", show(alerts::list))
        .route("/alerts/{id}/acknowledge", act(alerts::acknowledge))
        .route("/alerts/{id}/resolve", act(alerts::resolve))
        .route("/records/{id}", show(trace::record))
        .route("/trace", show(trace::page))
        .route("/trace/incident", previewed(trace::preview, incident::run))
        .route("/incidents", show(incident::list))
        .route("/incidents/{id}", show(incident::report).merge(act(incident::resume)))
        .route("/incidents/{id}/report", show(incident::markdown))
        .route("/incidents/{id}/scenario", show(incident::scenario))
        .route("/timeline", show(users::list))
        .route("/timeline/user", show(timeline::page))
        .route("/timeline/snapshot", act(users::snapshot))
        .route("/timeline/rollback", previewed(rollback::preview, rollback::run))
        .route_layer(middleware::from_fn_with_state(Arc::from(allowed_hosts), guard))
        .with_state(console)
}

fn home(visit: &Visit) -> Result<Reply> {
    let first = if visit.user().is_ok() { "/memory" } else { "/overview" };
    Ok(Reply::Redirect(first.into(), None))
}
