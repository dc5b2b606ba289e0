//! Streamable HTTP, behind the server's tokens.

use std::{sync::Arc, time::Duration};

use axum::{
    Json, Router,
    extract::{Request, State},
    http::{HeaderValue, StatusCode, header, request::Parts},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::post_service,
};
use memvouch::{Bearer, Error, Memvouch, Result};
use rmcp::{
    RoleServer,
    service::RequestContext,
    transport::streamable_http_server::{
        StreamableHttpServerConfig, StreamableHttpService, session::local::LocalSessionManager,
    },
};

use super::{Caller, Server, blocking};

const SESSION_HEADER: &str = "mcp-session-id";
const SESSION_ID: &str = "agents protocol session 1";
const IDLE_TIME_MAX: Duration = Duration::from_secs(4 * 3_600);
const BODY_BYTES_MAX: usize = 2 << 20;

/// Finds the bearer of a token. It may block.
pub type Authenticate = Arc<dyn Fn(&str) -> Result<Bearer> + Send + Sync>;

/// Serves MCP at `/mcp`, to users' and agents' tokens.
pub fn router(engine: Memvouch, authenticate: Authenticate) -> Router {
    let mut sessions = LocalSessionManager::default();
    sessions.session_config.keep_alive = Some(IDLE_TIME_MAX);
    // Any host name will do: a page that rebinds one has no token, and browsers are refused.
    let config = StreamableHttpServerConfig::default()
        .disable_allowed_hosts()
        .enforce_origin_validation()
        .with_max_request_body_bytes(BODY_BYTES_MAX);
    let server = Server { engine: engine.clone(), local: None };
    let service = StreamableHttpService::new(move || Ok(server.clone()), sessions.into(), config);
    // The server never speaks first, so it offers no GET stream for a shutdown to wait on.
    let methods = post_service(service.clone()).delete_service(service);
    let admit = middleware::from_fn_with_state((engine, authenticate), admit);
    Router::new().route("/mcp", methods.layer(admit))
}

pub(super) fn caller(context: &RequestContext<RoleServer>) -> Option<Arc<Caller>> {
    context.extensions.get::<Parts>()?.extensions.get().cloned()
}

async fn admit(
    State((engine, authenticate)): State<(Memvouch, Authenticate)>,
    request: Request,
    next: Next,
) -> Response {
    pass(&engine, authenticate, request, next).await.unwrap_or_else(|error| refusal(&error))
}

/// Authenticates a request. A protocol session's id is signed for its token, so that no other
/// bearer can answer a question that was put in it.
async fn pass(
    engine: &Memvouch,
    authenticate: Authenticate,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let token = request
        .headers()
        .get(header::AUTHORIZATION)
        .and_then(|value| value.to_str().ok()?.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map(|(_, token)| token.trim().to_owned())
        .ok_or(Error::Unauthenticated)?;
    let bearer = blocking(move || authenticate(&token)).await?;
    let owner = format!("{} {}", bearer.id(), bearer.tenant());
    let owned = |id: &str| format!("{owner} {id}").into_bytes();
    request.extensions_mut().insert(Arc::new(Caller::of(bearer, engine)?));

    if let Some(signed) = request.headers_mut().get_mut(SESSION_HEADER) {
        *signed = (signed.to_str().ok().and_then(|signed| signed.split_once('.')))
            .filter(|(id, signature)| engine.has_signed(SESSION_ID, &owned(id), signature))
            .and_then(|(id, _)| HeaderValue::from_str(id).ok())
            .ok_or_else(|| Error::NotFound("this token has no such MCP session".into()))?;
    }
    let mut response = next.run(request).await;
    if let Some(value) = response.headers_mut().get_mut(SESSION_HEADER) {
        let id = value.to_str().unwrap_or_default();
        let signed = format!("{id}.{}", engine.sign(SESSION_ID, &owned(id)));
        *value = signed.parse().map_err(|_| Error::Storage("no session id was made".into()))?;
    }
    Ok(response)
}

fn refusal(error: &Error) -> Response {
    let body = Json(error.to_json());
    let status = match error {
        Error::Unauthenticated => {
            let challenge = [(header::WWW_AUTHENTICATE, "Bearer")];
            return (StatusCode::UNAUTHORIZED, challenge, body).into_response();
        }
        Error::Forbidden(_) => StatusCode::FORBIDDEN,
        Error::NotFound(_) => StatusCode::NOT_FOUND,
        Error::Busy => StatusCode::TOO_MANY_REQUESTS,
        _ => StatusCode::SERVICE_UNAVAILABLE,
    };
    (status, body).into_response()
}
