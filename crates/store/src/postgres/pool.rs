//! Connections, and pools that replace the dead ones.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use postgres::Client;
use r2d2::{ManageConnection, NopErrorHandler, PooledConnection};

use super::target::Target;
use crate::{Result, StoreError};

/// How long a call waits for a server that is down.
const DOWN_WAIT: Duration = Duration::from_secs(3);

/// How long a call waits while every connection is working.
const BUSY_WAIT: Duration = Duration::from_secs(60);

/// A connection used this recently is not pinged, which would double the round trips.
const FRESH: Duration = Duration::from_millis(100);

/// A client that is safe to drop inside an async runtime.
///
/// It keeps no setting or named statement on the server, since a pooler may give each transaction
/// another session.
pub(crate) struct Connection {
    /// `None` only while dropping.
    client: Option<Client>,
    /// Whether a statement outside a transaction runs at `READ COMMITTED`.
    pub(super) reads_committed: bool,
    used: Instant,
    retired: bool,
}

impl Connection {
    pub(crate) fn open(target: &Arc<Target>) -> Result<Self> {
        // The client's own timeout covers only the TCP handshake, not a server that stays silent.
        let (sender, receiver) = mpsc::channel();
        let dialled = Arc::clone(target);
        let dial = move || -> Result<Self> {
            let mut client = dialled.config.connect(dialled.tls.clone())?;
            let usual = "SELECT WHERE current_setting('transaction_isolation') = 'read committed'";
            let reads_committed = !client.query_typed(usual, &[])?.is_empty();
            Ok(Self { client: Some(client), reads_committed, used: Instant::now(), retired: false })
        };
        thread::Builder::new()
            .spawn(move || drop(sender.send(dial())))
            .map_err(|error| StoreError::Failed(error.to_string()))?;
        receiver
            .recv_timeout(target.patience())
            .map_err(|_| StoreError::Failed("PostgreSQL did not answer in time".into()))?
    }

    /// Makes the call, and retires the connection if it fails in a way that may have broken it.
    pub(super) fn watch<T>(&mut self, call: impl FnOnce(&mut Client) -> Result<T>) -> Result<T> {
        let result = call(self);
        if matches!(result, Err(StoreError::Failed(_))) {
            self.retire();
        }
        result
    }

    pub(super) fn retire(&mut self) {
        self.retired = true;
    }
}

impl Deref for Connection {
    type Target = Client;

    fn deref(&self) -> &Client {
        self.client.as_ref().expect("the client is there until the drop")
    }
}

impl DerefMut for Connection {
    fn deref_mut(&mut self) -> &mut Client {
        self.client.as_mut().expect("the client is there until the drop")
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // A client closes by blocking on a runtime of its own, which panics inside another.
        let client = self.client.take();
        if let Ok(closing) = thread::Builder::new().spawn(move || drop(client)) {
            let _ = closing.join();
        }
    }
}

pub(super) struct Dialer {
    target: Arc<Target>,
    /// A connection that is already open, to be used first.
    spare: Mutex<Option<Connection>>,
}

impl ManageConnection for Dialer {
    type Connection = Connection;
    type Error = StoreError;

    fn connect(&self) -> Result<Connection> {
        let spare = self.spare.lock().take();
        spare.map_or_else(|| Connection::open(&self.target), Ok)
    }

    fn is_valid(&self, conn: &mut Connection) -> Result<()> {
        if conn.used.elapsed() > FRESH {
            conn.is_valid(DOWN_WAIT)?;
        }
        Ok(())
    }

    fn has_broken(&self, conn: &mut Connection) -> bool {
        conn.used = Instant::now();
        conn.retired || conn.is_closed()
    }
}

pub(super) struct Pool(r2d2::Pool<Dialer>);

impl Pool {
    /// A pool that connects only on demand.
    pub(super) fn new(target: &Arc<Target>, size: u32, spare: Option<Connection>) -> Self {
        let dialer = Dialer { target: Arc::clone(target), spare: Mutex::new(spare) };
        let builder = r2d2::Pool::builder()
            .max_size(size)
            .min_idle(Some(0))
            .connection_timeout(DOWN_WAIT)
            .error_handler(Box::new(NopErrorHandler));
        Self(builder.build_unchecked(dialer))
    }

    pub(super) fn get(&self) -> Result<PooledConnection<Dialer>> {
        let deadline = Instant::now() + BUSY_WAIT;
        loop {
            let error = match self.0.get() {
                Ok(conn) => return Ok(conn),
                Err(error) => error,
            };
            let all_working = self.0.state().connections == self.0.max_size();
            if !all_working || Instant::now() > deadline {
                return Err(StoreError::Failed(error.to_string()));
            }
        }
    }
}
