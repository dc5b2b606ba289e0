//! The console on a local store: on loopback, for its owner, who is user and reviewer at once.

use std::{
    collections::HashSet,
    net::{Ipv4Addr, SocketAddr, TcpListener},
    sync::Arc,
};

use memvouch::{Actor, Bearer, Error, Memvouch, Result};
use parking_lot::Mutex;
use ring::{digest, rand};

use crate::{Console, reply::Reply, request::no_such_page, sign_in::Door, visit::Visit};

/// A console that listens on loopback. Its links sign the store's owner in.
pub struct Local {
    console: Console,
    links: Links,
    listener: TcpListener,
}

/// Makes the sign-in links of a [`Local`] console.
#[derive(Clone)]
pub struct Links {
    owner: Arc<Owner>,
    address: SocketAddr,
}

impl Links {
    /// A link that works once. The one before it stops working.
    pub fn fresh(&self) -> String {
        let token = secret();
        *self.owner.link.lock() = Some(fingerprint(&token));
        format!("http://{}/sign-in#token={token}", self.address)
    }
}

impl Local {
    /// Listens on a port, or on any free one if it is 0. The owner starts as `user`.
    pub fn bind(engine: Memvouch, tenant: &str, user: &str, port: u16) -> Result<Self> {
        let owner = Arc::new(Owner {
            as_user: Mutex::new(as_user(&engine, tenant, user)?),
            as_reviewer: engine.vouched_for(Actor::Reviewer, tenant, "owner")?,
            link: Mutex::default(),
            sign_ins: Mutex::default(),
        });
        let refuse = |error| Error::Storage(format!("cannot listen on port {port}: {error}"));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refuse)?;
        let address = listener.local_addr().map_err(refuse)?;
        let door = Door::Owner(Arc::clone(&owner));
        let console = Console { engine, door, allowed_hosts: Vec::new() };
        Ok(Self { console, links: Links { owner, address }, listener })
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
                served = axum::serve(listener, self.console.router()) => served,
                interrupted = tokio::signal::ctrl_c() => interrupted,
            }
        };
        // Dropping the runtime waits for the engine calls that are under way.
        let served = tokio::runtime::Runtime::new().and_then(|runtime| runtime.block_on(serve));
        served.map_err(|error| Error::Storage(format!("the console stopped: {error}")))
    }
}

/// The owner's way in. Secrets are kept as fingerprints, so comparing them gives nothing away.
pub struct Owner {
    as_user: Mutex<Bearer>,
    as_reviewer: Bearer,
    link: Mutex<Option<Vec<u8>>>,
    sign_ins: Mutex<HashSet<Vec<u8>>>,
}

impl Owner {
    pub fn admit(&self, token: &str) -> Result<String> {
        let used = self.link.lock().take_if(|link| *link == fingerprint(token));
        let credential = used.map(|_| secret()).ok_or(Error::Unauthenticated)?;
        self.sign_ins.lock().insert(fingerprint(&credential));
        Ok(credential)
    }

    pub fn recognise(&self, credential: &str) -> Result<(Bearer, Bearer)> {
        let known = self.sign_ins.lock().contains(&fingerprint(credential));
        let bearers = known.then(|| (self.as_user.lock().clone(), self.as_reviewer.clone()));
        bearers.ok_or(Error::Unauthenticated)
    }

    pub fn dismiss(&self, credential: &str) {
        self.sign_ins.lock().remove(&fingerprint(credential));
    }
}

/// Makes the owner another user of their store.
pub fn switch_user(visit: &Visit) -> Result<Reply> {
    let owner = visit.console.door.owner().ok_or_else(no_such_page)?;
    let user: String = visit.require("user")?;
    *owner.as_user.lock() = as_user(&visit.console.engine, owner.as_reviewer.tenant(), &user)?;
    Ok(Reply::Redirect("/memory".into(), None))
}

fn as_user(engine: &Memvouch, tenant: &str, user: &str) -> Result<Bearer> {
    // This first, since it says what is wrong with an id.
    engine.user(tenant, user)?;
    engine.vouched_for(Actor::User, tenant, user)
}

fn secret() -> String {
    let bytes = rand::generate::<[u8; 24]>(&rand::SystemRandom::new());
    hex::encode(bytes.expect("the system has a source of randomness").expose())
}

fn fingerprint(secret: &str) -> Vec<u8> {
    digest::digest(&digest::SHA256, secret.as_bytes()).as_ref().to_vec()
}
