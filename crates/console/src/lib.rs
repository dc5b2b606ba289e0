//! Memvouch's web console: pages drawn on the server for users and reviewers.
//!
//! It shows attackers' text to the people with the most power, so all of it passes through
//! `view::text`. It holds no rules: it reaches records only through a [`Bearer`]'s handles.

mod assets;
mod graph;
mod guard;
mod local;
mod reply;
mod request;
mod reviewer;
mod sign_in;
mod user;
mod view;
mod visit;

use std::sync::Arc;

use axum::{Router, middleware, routing::MethodFilter};
use memvouch::{Bearer, Memvouch, Result};

pub use local::{Links, Local};
use reply::Reply;
use sign_in::Door;
use visit::{Visit, act, blocking, show};

/// Finds the bearer of a token or a JWT. It may block.
pub type Authenticate = Arc<dyn Fn(&str) -> Result<Bearer> + Send + Sync>;

/// The console's routes, for users and reviewers who sign in with their tokens.
///
/// It answers to loopback's names and to `allowed_hosts`, each a `name` or a `name:port`.
pub fn router(engine: Memvouch, authenticate: Authenticate, allowed_hosts: Vec<String>) -> Router {
    Console { engine, door: Door::Tokens(authenticate), allowed_hosts }.router()
}

struct Console {
    engine: Memvouch,
    door: Door,
    allowed_hosts: Vec<String>,
}

impl Console {
    fn router(self) -> Router {
        let console = Arc::new(self);
        Router::new()
            .route("/", show(home))
            .route("/{unknown}", blocking(MethodFilter::GET, |_, _| Err(request::no_such_page())))
            .route("/sign-in", blocking(MethodFilter::GET, sign_in::page))
            .route("/sign-in", blocking(MethodFilter::POST, sign_in::sign_in))
            .route("/sign-out", blocking(MethodFilter::POST, sign_in::sign_out))
            .route("/switch-user", act(local::switch_user))
            .merge(assets::routes())
            .merge(user::routes())
            .merge(reviewer::routes())
            .route_layer(middleware::from_fn_with_state(Arc::clone(&console), guard::guard))
            .with_state(console)
    }
}

fn home(visit: &Visit) -> Result<Reply> {
    let first = if visit.user().is_ok() { "/memory" } else { "/overview" };
    Ok(Reply::Redirect(first.into(), None))
}
