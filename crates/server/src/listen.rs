//! Accepting connections, and letting their requests finish at shutdown.

use std::{net::SocketAddr, pin::pin, sync::Arc, time::Duration};

use axum::{Router, extract::ConnectInfo, serve::Listener};
use hyper::{
    Request,
    body::Incoming,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io::{self, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    sync::{Semaphore, watch},
    time::timeout,
};

/// Any more wait in the operating system's backlog.
const CONNECTIONS_MAX: usize = 4_096;
const LINGER: Duration = Duration::from_secs(5);

/// Serves until `stop`, then gives open connections `patience` to finish. Unlike `axum::serve`,
/// it bounds the connections, and closes one that sends no request for that long.
pub(crate) async fn serve(
    mut listener: TcpListener,
    router: Router,
    patience: Duration,
    stop: impl Future<Output = ()>,
) {
    let room = Arc::new(Semaphore::new(CONNECTIONS_MAX));
    let (stopping, _) = watch::channel(());
    let mut stop = pin!(stop);
    loop {
        let accept = async {
            (Arc::clone(&room).acquire_owned().await, Listener::accept(&mut listener).await)
        };
        let (place, (mut stream, peer)) = tokio::select! {
            accepted = accept => accepted,
            () = &mut stop => break,
        };
        let (router, stopped) = (router.clone(), stopping.subscribe());
        tokio::spawn(async move {
            converse(&mut stream, peer, router, patience, stopped).await;
            _ = stream.shutdown().await;
            // Closing on unread bytes would reset the connection, and a client that is still
            // sending a refused body would never see why.
            _ = timeout(LINGER, io::copy(&mut stream, &mut io::sink())).await;
            drop(place);
        });
    }
    drop(listener);
    tracing::info!("stopping: finishing the requests under way");
    stopping.send_replace(());
    _ = timeout(patience, stopping.closed()).await;
}

async fn converse(
    stream: &mut TcpStream,
    peer: SocketAddr,
    router: Router,
    patience: Duration,
    mut stopped: watch::Receiver<()>,
) {
    _ = stream.set_nodelay(true);
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        router.call(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(patience);
    let mut connection = pin!(http.serve_connection(TokioIo::new(stream), service));
    tokio::select! {
        _ = connection.as_mut() => {}
        _ = stopped.changed() => {
            connection.as_mut().graceful_shutdown();
            _ = connection.await;
        }
    }
}
