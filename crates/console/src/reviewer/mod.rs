//! The pages of a tenant's security staff.

pub mod alerts;
mod elsewhere;
mod evidence;
pub mod incident;
pub mod integrity;
pub mod overview;
pub mod quarantine;
pub mod rollback;
pub mod sources;
pub mod spaces;
pub mod timeline;
pub mod trace;
pub mod users;
