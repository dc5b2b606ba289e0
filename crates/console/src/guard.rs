//! What every request must pass, and the headers that every response carries.

use std::sync::Arc;

use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};

use crate::{layout, request::host};

const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

const HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
         form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    // With `no-referrer`, browsers would send the console's own forms with a null Origin.
    ("referrer-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
];

pub async fn guard(State(allowed): State<Arc<[String]>>, request: Request, next: Next) -> Response {
    let host = host(&request).filter(|host| is_allowed(host, &allowed));
    let reads = matches!(*request.method(), Method::GET | Method::HEAD);
    let mut response = match host {
        None => {
            let cause = "This host name is not one that the console is set up to answer to.\n";
            (StatusCode::MISDIRECTED_REQUEST, cause).into_response()
        }
        Some(host) if !reads && !comes_from(&host, request.headers()) => {
            let cause = "That form was sent from another site, so nothing was done.";
            (StatusCode::FORBIDDEN, layout::refusal(cause)).into_response()
        }
        Some(_) => next.run(request).await,
    };
    let headers = response.headers_mut();
    for (name, value) in HEADERS {
        headers.insert(HeaderName::from_static(name), HeaderValue::from_static(value));
    }
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}

/// Any other name could be an attacker's, pointed at this address to read pages as their own.
fn is_allowed(host: &Authority, allowed: &[String]) -> bool {
    let mut names = LOOPBACK.into_iter().chain(allowed.iter().map(String::as_str));
    names.any(|name| [host.host(), host.as_str()].iter().any(|own| own.eq_ignore_ascii_case(name)))
}

/// The port counts too: to cookies, every server on one machine is the same site.
fn comes_from(host: &Authority, headers: &HeaderMap) -> bool {
    let origin = headers.get(header::ORIGIN).and_then(|origin| origin.to_str().ok());
    let sender = origin.and_then(|o| o.strip_prefix("https://").or(o.strip_prefix("http://")));
    sender.is_some_and(|sender| sender.eq_ignore_ascii_case(host.as_str()))
}
