//! Errors as HTTP gives them: a status, and `{"error": {"code", "message"}}`.

use std::time::Duration;

use axum::{
    Json,
    http::{
        HeaderValue, StatusCode,
        header::{RETRY_AFTER, WWW_AUTHENTICATE},
    },
    response::{IntoResponse, Response},
};
use memvouch::Error;
use serde_json::json;

const RETRY_SOON: Duration = Duration::from_secs(1);

/// Why a request failed. It stays with the response, for the logs.
#[derive(Debug, Clone)]
pub(crate) struct Failure {
    pub status: StatusCode,
    pub code: &'static str,
    /// For the caller. It may quote their request, so it is never logged.
    message: String,
    /// For the log. It may name files and hosts, so the caller never sees it.
    pub cause: Option<String>,
    retry_after: Option<Duration>,
}

impl Failure {
    pub fn new(status: StatusCode, code: &'static str, message: impl Into<String>) -> Self {
        let passing = [StatusCode::TOO_MANY_REQUESTS, StatusCode::SERVICE_UNAVAILABLE];
        let retry_after = passing.contains(&status).then_some(RETRY_SOON);
        Self { status, code, message: message.into(), cause: None, retry_after }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Error::Invalid(message.into()).into()
    }

    pub fn busy(message: &str) -> Self {
        Self::new(StatusCode::TOO_MANY_REQUESTS, Error::Busy.code(), message)
    }

    pub fn rate_limited(wait: Duration) -> Self {
        let message = "this token has made too many requests; try again shortly";
        let failure = Self::new(StatusCode::TOO_MANY_REQUESTS, "rate_limited", message);
        Self { retry_after: Some(wait), ..failure }
    }

    pub fn timed_out() -> Self {
        let message = "this is taking too long, and may still be carried out: retry with the \
            same Idempotency-Key";
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "timeout", message)
    }

    pub fn internal() -> Self {
        let message = "the server failed, and this request may or may not have been carried out";
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", message)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Invalid(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Error::NotFound(_) => StatusCode::NOT_FOUND,
            Error::Conflict(_) => StatusCode::CONFLICT,
            Error::Unauthenticated => StatusCode::UNAUTHORIZED,
            Error::Forbidden(_) => StatusCode::FORBIDDEN,
            Error::Busy => StatusCode::TOO_MANY_REQUESTS,
            Error::Model(_) | Error::Storage(_) => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        let message = match error {
            Error::Storage(_) => "the store is out of reach, and a write may or may not have \
                landed: retry with the same Idempotency-Key"
                .into(),
            Error::Model(_) => "a model is unavailable: the server's log says why".into(),
            _ => error.to_string(),
        };
        let cause = status.is_server_error().then(|| error.to_string());
        Self { cause, ..Self::new(status, error.code(), message) }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let body = json!({ "error": { "code": self.code, "message": self.message } });
        let mut response = (self.status, Json(body)).into_response();
        if let Some(wait) = self.retry_after {
            let seconds = wait.as_millis().div_ceil(1_000).max(1) as u64;
            response.headers_mut().insert(RETRY_AFTER, seconds.into());
        }
        if self.status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response.extensions_mut().insert(self);
        response
    }
}
