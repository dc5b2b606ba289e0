//! Memvouch's web console.

use std::sync::Arc;

use memvouch::{Bearer, Memvouch};

/// Finds the bearer of a token or a JWT.
pub type Authenticate = Arc<dyn Fn(&str) -> memvouch::Result<Bearer> + Send + Sync>;

/// The console's routes.
pub fn router(_: Memvouch, _: Authenticate, _allowed_hosts: Vec<String>) -> axum::Router {
    axum::Router::new()
}
