//! The pages of a tenant's security staff.

pub mod alerts;
pub mod incident;
pub mod integrity;
pub mod overview;
pub mod quarantine;
pub mod rollback;
pub mod timeline;
pub mod trace;
pub mod users;
