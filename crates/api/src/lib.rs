//! The one table of operations, with their request and reply types.
//!
//! The server's router, the OpenAPI file, the Python extension and the clients' types all come from
//! it. Who may do what is the engine's rule, in [`memvouch::Bearer`].

mod call;
mod operation;
mod page;
mod table;
mod whose;

pub use call::{Arguments, Call, Reach};
pub use operation::{Method, Operation};
pub use table::{operation, operations};
