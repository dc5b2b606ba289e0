//! Receipts: signed proof that something was forgotten.

use jiff::Timestamp;
use memvouch_core::RecordId;

use super::Report;
use crate::{
    Memvouch,
    book::Book,
    keys::signer,
    record::{Time, reply},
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

impl Book {
    pub(super) fn receipt(&self, report: &Report) -> Receipt {
        let unsigned = Receipt {
            version: FORMAT,
            tenant: self.log.tenant.clone(),
            user: self.user(),
            at: self.now,
            records: report.changes.iter().map(|touched| touched.memory).collect(),
            bodies: report.bodies_erased,
            signature: String::new(),
        };
        Receipt { signature: self.parts.keys.get().sign(PURPOSE, &unsigned.message()), ..unsigned }
    }
}

impl Memvouch {
    /// Whether this store's keyring signed the receipt just as it stands.
    pub fn issued(&self, receipt: &Receipt) -> bool {
        let keys = self.parts.keys.holding(signer(&receipt.signature));
        keys.is_ok_and(|keys| keys.verifies(PURPOSE, &receipt.message(), &receipt.signature))
    }
}
