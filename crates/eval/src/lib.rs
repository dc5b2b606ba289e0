//! Memvouch's evaluation, red team and benchmarks. Everything runs through the real engine and
//! model, on scratch stores.

mod data;
mod detection;
mod lab;
mod measure;
mod parts;
pub mod redteam;
mod standing;

pub use lab::Lab;
pub use measure::{Measure, Target};
pub use parts::Part;
