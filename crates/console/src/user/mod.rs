//! The pages of the person remembered.

pub mod chats;
pub mod choices;
pub mod conflicts;
pub mod context;
pub mod data;
pub mod forget;
pub mod memory;
pub mod receipts;
pub mod record;
pub mod sharing;
pub mod spaces;
pub mod waiting;
