//! The pages of the person remembered.

pub mod conflicts;
pub mod data;
pub mod forget;
pub mod memory;
pub mod receipts;
pub mod record;
pub mod waiting;
