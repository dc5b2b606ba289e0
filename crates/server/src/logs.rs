//! Accounting for each request: one line in the log, the metrics, and any security event.

use std::{net::SocketAddr, sync::Arc, time::Instant};

use axum::{
    extract::{ConnectInfo, MatchedPath, Request, State},
    http::{HeaderValue, StatusCode, header::X_CONTENT_TYPE_OPTIONS},
    middleware::Next,
    response::Response,
};
use serde_json::json;
use tracing::Level;
use tracing_subscriber::{filter::Targets, fmt, prelude::*};

use crate::{
    failure::Failure,
    probes,
    security::{Caller, RequestId},
    service::Service,
};

/// Sends this process's log to standard error as JSON Lines, from `level` up.
pub fn log_to_stderr(level: Level) {
    let lines = fmt::layer().json().flatten_event(true).with_target(false);
    // Other crates may log what a request held.
    let ours = Targets::new().with_target("memvouch", level);
    _ = tracing_subscriber::registry()
        .with(lines.with_writer(std::io::stderr))
        .with(ours)
        .try_init();
}

/// Only a route's pattern is recorded: a path or a query may hold someone's words.
pub(crate) async fn account(
    State(service): State<Arc<Service>>,
    mut request: Request,
    next: Next,
) -> Response {
    let (id, started) = (RequestId(fastrand::u64(..)), Instant::now());
    let matched = request.extensions().get::<MatchedPath>().cloned();
    let route = matched.as_ref().map_or("other", MatchedPath::as_str);
    let known = ["GET", "HEAD", "POST", "DELETE"];
    let method = known.into_iter().find(|name| request.method() == name).unwrap_or("other");
    let peer = request.extensions().get::<ConnectInfo<SocketAddr>>();
    let peer = peer.map(|peer| peer.ip().to_string());
    request.extensions_mut().insert(id);

    let mut response = next.run(request).await;
    let (took, status, id) = (started.elapsed(), response.status(), id.to_string());
    let (caller, failure) = (response.extensions().get(), response.extensions().get::<Failure>());
    let code = failure.map(|failure| failure.code);
    service.metrics.count_request(method, route, status.as_u16(), took);
    if let Some(event) = refusal(status, code) {
        let details = json!({ "request": id, "method": method, "route": route, "peer": peer });
        service.security.refused(event, caller, &details);
    }

    macro_rules! line {
        ($level:ident) => {
            tracing::$level!(
                request = id,
                method,
                route,
                status = status.as_u16(),
                micros = took.as_micros() as u64,
                peer,
                tenant = caller.map(|caller: &Caller| &caller.tenant),
                actor = caller.map(|caller| caller.actor.as_str()),
                token = caller.map(|caller| caller.token.to_string()),
                code,
                cause = failure.and_then(|failure| failure.cause.as_ref()),
                "request"
            )
        };
    }
    if status.is_server_error() {
        line!(error);
    } else if probes::ALL.iter().any(|probe| probe.path == route) {
        line!(debug);
    } else {
        line!(info);
    }

    let headers = response.headers_mut();
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert("x-request-id", id.parse().expect("an id is ASCII"));
    response
}

/// The security event for a response, if it is one.
fn refusal(status: StatusCode, code: Option<&'static str>) -> Option<&'static str> {
    match (status, code) {
        (StatusCode::UNAUTHORIZED, _) => Some("unauthenticated"),
        (StatusCode::FORBIDDEN, _) => Some("forbidden"),
        (_, Some("rate_limited" | "stale_timestamp" | "integrity")) => code,
        _ => None,
    }
}
