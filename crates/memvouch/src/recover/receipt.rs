//! Receipts: signed proof that something was forgotten.

use jiff::Timestamp;
use memvouch_core::RecordId;
use memvouch_journal::{Journal, keys::signer};

use crate::{
    engine::Engine,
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

pub(super) fn receipt(journal: &Journal, records: Vec<RecordId>, bodies: usize) -> Receipt {
    let (tenant, user) = (journal.log.tenant().to_owned(), journal.log.user().map(Into::into));
    let (at, signature) = (journal.now, String::new());
    let unsigned = Receipt { version: FORMAT, tenant, user, at, records, bodies, signature };
    Receipt { signature: journal.vault().keys.get().sign(PURPOSE, &unsigned.message()), ..unsigned }
}

pub(crate) fn issued(engine: &Engine, receipt: &Receipt) -> bool {
    let keys = engine.vault().keys.holding(signer(&receipt.signature));
    keys.is_ok_and(|keys| keys.verifies(PURPOSE, &receipt.message(), &receipt.signature))
}
