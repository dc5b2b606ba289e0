//! The pieces that pages are made of.

pub mod chart;
pub mod details;
pub mod held;
pub mod icons;
pub mod paging;
pub mod parts;
pub mod records;
pub mod sections;
pub mod spaces;
pub mod text;
