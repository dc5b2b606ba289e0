//! Memvouch's web console: pages drawn on the server for users and reviewers.
//!
//! It shows attackers' text to the people with the most power, so all of it passes through
//! `view::text`. It holds no rules: it reaches records only through a bearer's handles.

mod answer;
mod assets;
mod bulk;
mod clock;
mod door;
mod graph;
mod guard;
mod layout;
mod local;
mod preview;
mod reply;
mod request;
mod reviewer;
mod routes;
mod sign_in;
mod sites;
mod user;
mod view;
mod visit;
mod words;

pub use door::Authenticate;
pub use local::{Links, Local};
pub use routes::router;
