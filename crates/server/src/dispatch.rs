//! The way of an API request: who sent it, whether they may, its arguments, and then the engine.

use std::sync::Arc;

use axum::{
    body::{Body, Bytes, HttpBody},
    extract::{FromRequestParts, Path, Request},
    http::{
        Method, StatusCode,
        header::{CACHE_CONTROL, CONTENT_TYPE},
        request::Parts,
    },
    response::{IntoResponse, Response},
};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use memvouch::Bearer;
use tokio::time::timeout;

use crate::{
    failure::Failure,
    input::{self, Arguments},
    route::{Call, Route},
    security::{CALLER, Caller, RequestId},
    service::Service,
};

pub(crate) async fn dispatch(
    service: Arc<Service>,
    route: Arc<Route>,
    request: Request,
) -> Response {
    let (mut head, body) = request.into_parts();
    let bearer = match authenticate(&service, &head).await {
        Ok(bearer) => bearer,
        Err(failure) => return failure.into_response(),
    };
    let caller = Caller::of(&bearer, head.extensions.get::<RequestId>().copied());
    let id = Path::<String>::from_request_parts(&mut head, &()).await;
    let id = id.map(|Path(id)| id).unwrap_or_default();
    let request = Authenticated { service, route, bearer, caller: caller.clone(), id };
    let headers = [(CONTENT_TYPE, "application/json"), (CACHE_CONTROL, "no-store")];
    let mut response =
        request.answer(&head, body).await.map(|json| (headers, json)).into_response();
    response.extensions_mut().insert(caller);
    response
}

async fn authenticate(service: &Arc<Service>, head: &Parts) -> Result<Bearer, Failure> {
    let token = input::token(&head.headers)?;
    work(service, move |service| {
        let credential = service.credential(&token)?;
        let _share = service.workers.share(credential.tenant())?;
        Ok(service.bearer(&credential)?)
    })
    .await
}

/// Runs `job` on a worker, and stops waiting for it at the time limit.
async fn work<T: Send + 'static>(
    service: &Arc<Service>,
    job: impl FnOnce(&Service) -> Result<T, Failure> + Send + 'static,
) -> Result<T, Failure> {
    let shared = Arc::clone(service);
    let done = timeout(service.timeout, service.workers.run(move || job(&shared))).await;
    done.unwrap_or_else(|_| Err(Failure::timed_out()))
}

struct Authenticated {
    service: Arc<Service>,
    route: Arc<Route>,
    bearer: Bearer,
    caller: Caller,
    id: String,
}

impl Authenticated {
    async fn answer(self, head: &Parts, body: Body) -> Result<Vec<u8>, Failure> {
        let route = Arc::clone(&self.route);
        self.service.rates.count(&self.bearer).map_err(Failure::rate_limited)?;
        self.bearer.require(route.actors)?;
        input::check_timestamp(&head.headers, self.service.engine.now())?;
        let query = head.uri.query().unwrap_or_default();
        if route.method == Method::GET {
            let arguments = Arguments::query(query)?;
            return self.run(move |call| Ok((route.handle)(&call, &arguments)?)).await;
        }
        // Passing over `?dry_run=true` would do what it was meant to prevent.
        if !query.is_empty() {
            return Err(Failure::invalid("a POST takes its arguments in the body, not the query"));
        }

        let key = input::idempotency_key(&head.headers)?;
        let body = match (self.read(body).await, route.if_too_large) {
            (Err(failure), Some(first)) if failure.status == StatusCode::PAYLOAD_TOO_LARGE => {
                return self.run(move |call| Ok(first(&call)?)).await.and(Err(failure));
            }
            (body, _) => body?,
        };
        self.run(move |mut call| {
            let arguments = Arguments::json(&body)?;
            // Serde would read a list as a struct's fields in order.
            if arguments.is_list() && !route.takes_lists {
                return Err(Failure::invalid("the body must be a JSON object"));
            }
            if let Some(key) = key {
                let request = format!("{} {} {}", route.name, call.id, arguments.canonical());
                call.bearer = call.bearer.idempotent(&key, &request);
            }
            Ok((route.handle)(&call, &arguments)?)
        })
        .await
    }

    async fn read(&self, body: Body) -> Result<Bytes, Failure> {
        let most = self.route.body_bytes_max;
        let too_large = || {
            let message = format!("the body is over this route's limit of {} MiB", most >> 20);
            Failure::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", message)
        };
        if body.size_hint().lower() > most as u64 {
            return Err(too_large());
        }
        match timeout(self.service.timeout, Limited::new(body, most).collect()).await {
            Ok(Ok(body)) => Ok(body.to_bytes()),
            Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
            Ok(Err(_)) => {
                Err(Failure::new(StatusCode::BAD_REQUEST, "malformed_json", "the body broke off"))
            }
            Err(_) => Err(Failure::new(
                StatusCode::REQUEST_TIMEOUT,
                "timeout",
                "the body came too slowly",
            )),
        }
    }

    async fn run<T: Send + 'static>(
        self,
        job: impl FnOnce(Call<'_>) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let Self { service, bearer, caller, id, .. } = self;
        work(&service, move |service| {
            let _share = service.workers.share(&caller.tenant)?;
            CALLER.sync_scope(caller.clone(), || job(Call { service, bearer, id: &id }))
        })
        .await
    }
}
