//! Replies that are kept so that a request can be sent again.

use jiff::Timestamp;
use memvouch_core::{
    Digest,
    detect::minutes_before,
    event::{BodyId, BodyKind, Strand},
};
use serde::{Serialize, de::DeserializeOwned};

use super::{content::Answer, tx::Tx};
use crate::error::{Error, Result};

/// An idempotency key, and the request that it stands for.
pub(crate) struct Retry {
    pub key: String,
    pub request: String,
}

impl Retry {
    /// Each day has its own body, so that a key which comes again never names an old one.
    fn body(&self, tx: &Tx, day: Timestamp) -> (Strand, BodyId) {
        let number = day.as_second().div_euclid(86_400).to_string();
        (
            Strand::replies(day),
            (BodyKind::Answer, tx.digester("retry").of(&[&self.key, "", &number])),
        )
    }

    fn digest(&self, tx: &Tx) -> Digest {
        tx.digester("retry").of(&[&self.key, &self.request])
    }
}

/// The reply that this request had today or yesterday.
pub(crate) fn earlier_reply<T: DeserializeOwned>(
    tx: &mut Tx,
    retry: Option<&Retry>,
) -> Result<Option<T>> {
    let Some(retry) = retry else { return Ok(None) };
    for day in [tx.now, minutes_before(tx.now, 24 * 60)] {
        let (strand, id) = retry.body(tx, day);
        tx.load([strand])?;
        let Some(answer) = tx.read::<Answer>(id)? else { continue };
        if answer.request != retry.digest(tx) {
            return Err(Error::Conflict(
                "this idempotency key was used for another request".into(),
            ));
        }
        let reply = answer.reply.and_then(|reply| serde_json::from_value(reply).ok());
        let gone = "this request was carried out, and its reply is erased";
        return reply.map(Some).ok_or_else(|| Error::Conflict(gone.into()));
    }
    Ok(None)
}

pub(crate) fn keep_reply<T: Serialize>(tx: &mut Tx, retry: Option<&Retry>, reply: T) -> Result<T> {
    if let Some(retry) = retry {
        let (at, request, (strand, id)) = (tx.now, retry.digest(tx), retry.body(tx, tx.now));
        let answer = Answer { at, request, reply: serde_json::to_value(&reply).ok() };
        tx.keep_in(strand, id, "", &answer)?;
    }
    Ok(reply)
}
