//! The console on a local store: on loopback, for its owner, who is user and reviewer at once.

use std::{
    net::{Ipv4Addr, SocketAddr, TcpListener},
    sync::Arc,
};

use axum::Router;
use memvouch::{Error, Memvouch, Result};
use parking_lot::Mutex;

use crate::{
    door::{Console, Door, Owner},
    routes::routes,
};

/// A console that listens on loopback. Its links sign the store's owner in.
pub struct Local {
    router: Router,
    links: Links,
    listener: TcpListener,
}

/// Makes the sign-in links of a [`Local`] console.
#[derive(Clone)]
pub struct Links {
    owner: Arc<Mutex<Owner>>,
    address: SocketAddr,
}

impl Links {
    /// A link that works once. The one before it stops working.
    pub fn fresh(&self) -> String {
        format!("http://{}/sign-in#token={}", self.address, self.owner.lock().new_link())
    }
}

impl Local {
    /// Listens on a port, or on any free one if it is 0. The owner starts as `user`.
    pub fn bind(engine: Memvouch, tenant: &str, user: &str, port: u16) -> Result<Self> {
        let owner = Arc::new(Mutex::new(Owner::new(&engine, tenant, user)?));
        let refuse = |error| Error::Storage(format!("cannot listen on port {port}: {error}"));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refuse)?;
        let address = listener.local_addr().map_err(refuse)?;
        let router = routes(Console { engine, door: Door::Owner(Arc::clone(&owner)) }, Vec::new());
        Ok(Self { router, links: Links { owner, address }, listener })
    }

    /// The maker of its sign-in links.
    pub fn links(&self) -> Links {
        self.links.clone()
    }

    /// Serves until the process is interrupted.
    pub fn serve(self) -> Result<()> {
        let serve = async {
            self.listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            tokio::select! {
                served = axum::serve(listener, self.router) => served,
                interrupted = tokio::signal::ctrl_c() => interrupted,
            }
        };
        // Dropping the runtime waits for the engine calls that are under way.
        let served = tokio::runtime::Runtime::new().and_then(|runtime| runtime.block_on(serve));
        served.map_err(|error| Error::Storage(format!("the console stopped: {error}")))
    }
}
