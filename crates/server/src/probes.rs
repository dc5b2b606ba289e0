//! The routes that need no token. They say nothing about any tenant.

use std::sync::{Arc, LazyLock};

use axum::{
    extract::State,
    http::{StatusCode, header::CONTENT_TYPE},
    routing::{MethodRouter, get},
};
use tokio::sync::Mutex;

use crate::{failure::Failure, openapi, service::Service};

const JSON: &str = "application/json";
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
const OK: &str = r#"{"ok":true}"#;

pub(crate) struct Probe {
    pub path: &'static str,
    name: &'static str,
    summary: &'static str,
    content_type: &'static str,
    pub handler: fn() -> MethodRouter<Arc<Service>>,
}

pub(crate) const ALL: [Probe; 4] = [
    Probe {
        path: "/healthz",
        name: "health",
        summary: "Whether the process is up",
        content_type: JSON,
        handler: || get(async || ([(CONTENT_TYPE, JSON)], OK)),
    },
    Probe {
        path: "/readyz",
        name: "ready",
        summary: "Whether the store can be written and its own log verifies",
        content_type: JSON,
        handler: ready,
    },
    Probe {
        path: "/metrics",
        name: "metrics",
        summary: "Figures for Prometheus",
        content_type: OPEN_METRICS,
        handler: || {
            get(async |State(service): State<Arc<Service>>| {
                let text = service.metrics.render(service.queue.stats(), service.workers.busy());
                ([(CONTENT_TYPE, OPEN_METRICS)], text)
            })
        },
    },
    Probe {
        path: "/openapi.json",
        name: "openApi",
        summary: "This file",
        content_type: JSON,
        handler: || get(async || ([(CONTENT_TYPE, JSON)], OPENAPI.as_str())),
    },
];

static OPENAPI: LazyLock<String> = LazyLock::new(|| {
    let describe = |it: &Probe| (it.path, openapi::probe(it.name, it.summary, it.content_type));
    format!("{:#}\n", openapi::document(ALL.iter().map(describe)))
});

/// One check at a time and outside the workers, so that neither can crowd out the other.
fn ready() -> MethodRouter<Arc<Service>> {
    let turns = Arc::new(Mutex::new(()));
    get(move |State(service): State<Arc<Service>>| async move {
        let (engine, limit) = (service.engine.clone(), service.timeout);
        let ping = async {
            let turn = turns.lock_owned().await;
            tokio::task::spawn_blocking(move || {
                let _turn = turn;
                engine.ping()
            })
            .await
        };
        let cause = match tokio::time::timeout(limit, ping).await {
            Ok(Ok(Ok(()))) => return Ok(([(CONTENT_TYPE, JSON)], OK)),
            Ok(Ok(Err(error))) => error.to_string(),
            _ => "the database did not answer".to_owned(),
        };
        let message = "the store cannot be written or fails verification: the log says why";
        let mut failure = Failure::new(StatusCode::SERVICE_UNAVAILABLE, "not_ready", message);
        failure.cause = Some(cause);
        Err(failure)
    })
}
