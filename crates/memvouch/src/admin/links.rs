//! Sign-in links, which work once: a browser's history keeps them.

use jiff::Timestamp;
use memvouch_core::event::{BodyKind, Grant};
use memvouch_journal::{Log, body};

use crate::{
    engine::Engine,
    error::{Error, Result},
};

/// Notes that a token has signed in, and refuses one that has before.
pub(crate) fn spend_link(engine: &Engine, tenant: &str, grant: &Grant, token: &str) -> Result<()> {
    // Beside its grant. An identity provider's token has none, and its user may have no log.
    let log = Log::within(tenant, grant.issuer.and(grant.user.as_deref()));
    engine.write(&log, |tx| {
        let link = (BodyKind::Link, tx.digester("link").of(&[token]));
        if tx.has(link) {
            return Err(Error::Unauthenticated);
        }
        let used = tx.bodies().filter(|(id, _)| id.0 == BodyKind::Link).map(|(id, _)| id.1.0);
        let used = Vec::from_iter(used);
        for (id, end) in tx.fetch(BodyKind::Link, None, used)? {
            if end.parse::<Option<Timestamp>>()?.is_some_and(|end| end <= tx.now) {
                tx.erase(body(BodyKind::Link, id))?;
            }
        }
        tx.keep(link, "", &grant.expires_at)
    })
}
