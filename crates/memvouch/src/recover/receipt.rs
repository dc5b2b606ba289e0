//! Receipts: signed proof that something was forgotten.

use std::cmp::Reverse;

use jiff::Timestamp;
use memvouch_core::{RecordId, event::BodyKind};
use memvouch_journal::{
    body,
    keys::{random_id, signer},
};

use crate::{
    engine::Engine,
    error::Result,
    records::tx::Tx,
    reply::{Time, reply},
};

const FORMAT: u32 = 1;
const PURPOSE: &str = "receipt";

reply! {
    /// Signed proof of a forget. It holds no text.
    pub struct Receipt {
        /// The version of this format.
        pub version: u32,
        /// The tenant.
        pub tenant: String,
        /// The user. Tenant-wide memory has none.
        pub user: Option<String>,
        /// When.
        #[schemars(with = "Time")]
        pub at: Timestamp,
        /// The records that were erased.
        pub records: Vec<RecordId>,
        /// How many bodies were deleted.
        pub bodies: usize,
        /// The store's signature over the rest.
        pub signature: String,
    }
}

impl Receipt {
    fn message(&self) -> Vec<u8> {
        let fields = (self.version, &self.tenant, &self.user, self.at, &self.records, self.bodies);
        serde_json::to_vec(&fields).expect("a receipt is plain data")
    }
}

/// Signs a receipt, and keeps it in the log if anything was erased.
pub(super) fn receipt(tx: &mut Tx, records: Vec<RecordId>, bodies: usize) -> Result<Receipt> {
    let (tenant, user) = (tx.log.tenant().to_owned(), tx.user());
    let (at, signature) = (tx.now, String::new());
    let mut receipt = Receipt { version: FORMAT, tenant, user, at, records, bodies, signature };
    receipt.signature = tx.vault().keys.get().sign(PURPOSE, &receipt.message());
    if bodies > 0 || !receipt.records.is_empty() {
        tx.keep(body(BodyKind::Receipt, random_id()), "", &receipt)?;
    }
    Ok(receipt)
}

/// The receipts that a log keeps, newest first.
pub(crate) fn receipts(tx: &mut Tx) -> Result<Vec<Receipt>> {
    let kept = tx.bodies().filter(|(id, _)| id.0 == BodyKind::Receipt).map(|(id, _)| id.1.0);
    let kept = Vec::from_iter(kept);
    let mut receipts = Vec::<Receipt>::new();
    for receipt in tx.require(BodyKind::Receipt, &kept)?.values() {
        receipts.push(receipt.parse()?);
    }
    receipts.sort_by_key(|receipt| Reverse(receipt.at));
    Ok(receipts)
}

pub(crate) fn issued(engine: &Engine, receipt: &Receipt) -> bool {
    let keys = engine.vault().keys.holding(signer(&receipt.signature));
    keys.is_ok_and(|keys| keys.verifies(PURPOSE, &receipt.message(), &receipt.signature))
}
