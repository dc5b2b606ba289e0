//! Other stores' memory, and Memvouch's own exports, as records to scan or import.

mod item;
pub mod json;
pub mod markdown;
mod mem0;
mod owners;

pub use item::{Item, Lines, Owner, strings};
pub use owners::Owners;
