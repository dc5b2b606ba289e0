//! Whose memory a call is about.

use memvouch_journal::Log;

use crate::error::{Error, Result};

/// The tenant, user or role of a call that names none.
pub const DEFAULT: &str = "default";

/// The user of a visitor who has no id. Its sessions are all incognito, and it has no records.
pub const ANONYMOUS: &str = "(anonymous)";

const ID_BYTES_MAX: usize = 256;

/// A tenant, a user and an agent's role. The ids are opaque: `*` and prefixes mean nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Scope {
    pub(crate) tenant: String,
    pub(crate) user: String,
    pub(crate) role: String,
}

impl Scope {
    /// This user, in the default tenant and role.
    pub fn user(user: impl Into<String>) -> Self {
        Self { tenant: DEFAULT.to_owned(), user: user.into(), role: DEFAULT.to_owned() }
    }

    /// A visitor who has no id. See [`ANONYMOUS`].
    pub fn anonymous() -> Self {
        Self::user(ANONYMOUS)
    }

    /// The same user and role in another tenant.
    #[must_use]
    pub fn tenant(self, tenant: impl Into<String>) -> Self {
        Self { tenant: tenant.into(), ..self }
    }

    /// The same tenant and user in another role.
    #[must_use]
    pub fn role(self, role: impl Into<String>) -> Self {
        Self { role: role.into(), ..self }
    }

    pub(crate) fn log(&self) -> Result<Log> {
        check_id("role", &self.role)?;
        user_log(&self.tenant, &self.user)
    }
}

/// Refuses an id that is empty, which names the tenant's own log, or unfit to be stored and shown.
pub(crate) fn check_id(what: &str, id: &str) -> Result<()> {
    if id.is_empty() || id.len() > ID_BYTES_MAX || id.chars().any(char::is_control) {
        let rule = format!("1 to {ID_BYTES_MAX} bytes with no control characters");
        return Err(Error::Invalid(format!("{what} must be {rule}")));
    }
    Ok(())
}

pub(crate) fn user_log(tenant: &str, user: &str) -> Result<Log> {
    check_id("tenant", tenant)?;
    check_id("user", user)?;
    Ok(Log::User(tenant.to_owned(), user.to_owned()))
}

pub(crate) fn space_log(tenant: &str, space: &str) -> Result<Log> {
    check_id("tenant", tenant)?;
    check_id("a space's name", space)?;
    if matches!(space, "." | "..") {
        return Err(Error::Invalid("a space's name must be fit to stand in a URL".into()));
    }
    Ok(Log::Space(tenant.to_owned(), space.to_owned()))
}
