//! A server's life: open the store, listen, keep house, and drain.

use std::{net::SocketAddr, path::Path, sync::Arc};

use axum::{
    Router,
    extract::Request,
    http::StatusCode,
    middleware::{self, Next},
    response::IntoResponse,
    routing::{MethodFilter, on},
};
use memvouch::{Error, Options, Result};
use memvouch_api::Method;
use tokio::{net::TcpListener, runtime::Runtime};
use tower_http::catch_panic::CatchPanicLayer;
use url::Url;

use crate::{
    dispatch::dispatch,
    failure::Failure,
    listen, logs,
    maintenance::{self, Repeating},
    probes,
    service::Service,
    settings::Settings,
};

/// Threads beyond the API's workers, for the console, MCP and probes.
const SPARE_THREADS: usize = 64;

/// A server that has its store open and its port bound.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    router: Router,
    service: Arc<Service>,
    maintenance: bool,
    runtime: Runtime,
}

impl Server {
    /// Opens the store, fetches the model if need be, and binds the port. Call it, like the rest,
    /// from outside any async runtime.
    pub fn open(location: &Path, options: Options, settings: &Settings) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .max_blocking_threads(settings.concurrency.get() as usize + SPARE_THREADS)
            .enable_all()
            .build()
            .map_err(|error| Error::Storage(format!("cannot start threads: {error}")))?;
        let unusable =
            |error| Error::Invalid(format!("cannot listen on {}: {error}", settings.listen));
        let listener = runtime.block_on(TcpListener::bind(&settings.listen)).map_err(unusable)?;
        let address = listener.local_addr().map_err(unusable)?;

        let mut hosts = vec![address.to_string()];
        let mut public_url = format!("http://{address}");
        if let Some(url) = &settings.public_url {
            let url = origin(url)?;
            hosts.extend(url.host_str().map(str::to_owned));
            public_url = url.origin().ascii_serialization();
        }
        let service = Arc::new(Service::open(location, options, settings, public_url)?);
        let router = runtime.block_on(async { router(&service, hosts) });
        Ok(Self { listener, address, router, service, maintenance: settings.maintenance, runtime })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Takes over Ctrl-C and SIGTERM from now on, and gives a future that ends at either.
    pub fn interruption(&self) -> Result<impl Future<Output = ()> + use<>> {
        let _runtime = self.runtime.enter();
        let (mut interrupt, mut terminate) =
            signals().map_err(|error| Error::Storage(format!("cannot catch signals: {error}")))?;
        Ok(async move {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
            }
        })
    }

    /// Serves until `stop` ends. It returns once every write that it accepted is durable.
    pub fn run(self, stop: impl Future<Output = ()>) {
        let Self { listener, address, router, service, maintenance, runtime } = self;
        tracing::info!(%address, version = env!("CARGO_PKG_VERSION"), "listening");
        if !address.ip().is_loopback() && !service.public_url.starts_with("https:") {
            tracing::warn!("tokens cross the network in the clear: put a TLS proxy in front");
        }
        let shared = Arc::clone(&service);
        let background = (
            Repeating::start(move || {
                shared.tidy();
                false
            }),
            maintenance.then(|| maintenance::detection(service.engine.operator())),
        );
        runtime.block_on(listen::serve(listener, router, service.timeout, stop));
        drop(background);
        runtime.shutdown_timeout(service.timeout);
        service.queue.close();
        tracing::info!("stopped");
    }
}

#[cfg(unix)]
fn signals() -> std::io::Result<(tokio::signal::unix::Signal, tokio::signal::unix::Signal)> {
    use tokio::signal::unix::{SignalKind, signal};
    Ok((signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?))
}

#[cfg(windows)]
fn signals() -> std::io::Result<(tokio::signal::windows::CtrlC, tokio::signal::windows::CtrlClose)>
{
    Ok((tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?))
}

fn origin(text: &str) -> Result<Url> {
    let is_origin = |url: &Url| matches!(url.scheme(), "http" | "https") && url.path() == "/";
    Url::parse(text).ok().filter(is_origin).ok_or_else(|| {
        Error::Invalid(
            "the public URL must be like https://memory.example.com, with no path".into(),
        )
    })
}

fn router(service: &Arc<Service>, hosts: Vec<String>) -> Router {
    let mut api = Router::new();
    for probe in &probes::ALL {
        api = api.route(probe.path, (probe.handler)());
    }
    for operation in memvouch_api::operations() {
        let method = match operation.method {
            Method::Get => MethodFilter::GET,
            Method::Post => MethodFilter::POST,
        };
        let service = Arc::clone(service);
        let handler = move |request: Request| dispatch(service, operation, request);
        api = api.route(operation.path, on(method, handler));
    }
    let api = api.with_state(Arc::clone(service)).method_not_allowed_fallback(async || {
        let message = "this route does not take this method";
        Failure::new(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", message)
    });

    let (engine, shared) = (service.engine.clone(), Arc::clone(service));
    let authenticate = Arc::new(move |token: &str| shared.authenticate(token));
    // One limit for the body and the start of the answer, which may then stream for longer.
    let limit = service.timeout * 2;
    let timed = middleware::from_fn(move |request: Request, next: Next| async move {
        tokio::time::timeout(limit, next.run(request)).await.map_err(|_| Failure::timed_out())
    });
    let mounted = memvouch_agents::mcp::router(engine.clone(), authenticate.clone())
        .merge(memvouch_console::router(engine, authenticate, hosts));
    api.merge(mounted.route_layer(timed))
        .fallback(async || {
            Failure::from(Error::NotFound("there is no such route: see /openapi.json".into()))
        })
        .layer(CatchPanicLayer::custom(|_| Failure::internal().into_response()))
        .layer(middleware::from_fn_with_state(Arc::clone(service), logs::account))
}
