//! The way of an API request: who sent it, whether they may, its arguments, and then the engine.

use std::sync::Arc;

use axum::{
    body::{Body, Bytes, HttpBody},
    extract::{FromRequestParts, Path, Request},
    http::{
        StatusCode,
        header::{CACHE_CONTROL, CONTENT_TYPE},
        request::Parts,
    },
    response::{IntoResponse, Response},
};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use memvouch::Bearer;
use memvouch_api::{Arguments, Call, Method, Operation, Reach};
use tokio::time::timeout;

use crate::{
    failure::Failure,
    input,
    security::{CALLER, Caller, RequestId},
    service::Service,
};

pub(crate) async fn dispatch(
    service: Arc<Service>,
    operation: &'static Operation,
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
    let request = Authenticated { service, operation, bearer, caller: caller.clone(), id };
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
    operation: &'static Operation,
    bearer: Bearer,
    caller: Caller,
    id: String,
}

impl Authenticated {
    async fn answer(self, head: &Parts, body: Body) -> Result<String, Failure> {
        let operation = self.operation;
        self.service.rates.count(&self.bearer).map_err(Failure::rate_limited)?;
        self.bearer.require(operation.actors)?;
        input::check_timestamp(&head.headers, self.service.engine.now())?;
        let query = head.uri.query().unwrap_or_default();
        if operation.method == Method::Get {
            let query = input::query(query)?;
            return self
                .run(move |call| Ok(operation.answer(&call, Arguments::Query(&query))?))
                .await;
        }
        // Passing over `?dry_run=true` would do what it was meant to prevent.
        if !query.is_empty() {
            return Err(Failure::invalid("a POST takes its arguments in the body, not the query"));
        }

        let key = input::idempotency_key(&head.headers)?;
        let body = match (self.read(body).await, operation.if_too_large) {
            (Err(failure), Some(first)) if failure.status == StatusCode::PAYLOAD_TOO_LARGE => {
                return self.run(move |call| Ok(first(&call)?)).await.and(Err(failure));
            }
            (body, _) => body?,
        };
        self.run(move |mut call| {
            let (text, mut value) = input::json(&body)?;
            // Serde would read a list as a struct's fields in order.
            if value.is_array() && !operation.takes_lists {
                return Err(Failure::invalid("the body must be a JSON object"));
            }
            if let Some(key) = key {
                // A retry may differ in spacing and in the order of fields.
                value.sort_all_objects();
                let request = format!("{} {} {value}", operation.name, call.id);
                call.bearer = call.bearer.idempotent(&key, &request);
            }
            drop(value);
            Ok(operation.answer(&call, Arguments::Json(&text))?)
        })
        .await
    }

    async fn read(&self, body: Body) -> Result<Bytes, Failure> {
        let most = self.operation.body_bytes_max;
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
            let reach = Reach::Served { public_url: &service.public_url };
            let call = Call { engine: &service.engine, bearer, id: &id, reach };
            CALLER.sync_scope(caller.clone(), || job(call))
        })
        .await
    }
}
