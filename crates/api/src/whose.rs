//! Naming the user whose records a request is about.

use memvouch::{
    Actor::{self, Host, Reviewer},
    DEFAULT, Result, User,
};

use crate::call::Call;

/// The user, and a host that relays their decisions.
pub(crate) const DECIDERS: &[Actor] = &[Actor::User, Host];
pub(crate) const READERS: &[Actor] = &[Actor::User, Host, Reviewer];

/// Declares arguments that begin with `user` and `role`. With `serde(flatten)` instead, an error
/// would not name its field, and a query could hold no numbers.
macro_rules! about_user {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident { $($fields:tt)* }) => {
        #[derive(serde::Deserialize, schemars::JsonSchema)]
        #[serde(deny_unknown_fields)]
        $(#[$meta])*
        $visibility struct $name {
            /// The user. A user's own token, or a record's id in the path, makes this optional.
            user: Option<String>,
            /// The agent's role. If left out: `default` to recall, and otherwise all.
            role: Option<String>,
            $($fields)*
        }

        impl $name {
            $visibility fn whose(&self) -> $crate::whose::Whose {
                $crate::whose::Whose { user: self.user.clone(), role: self.role.clone() }
            }
        }
    };
}
pub(crate) use about_user;

about_user! {
    /// Whose records are meant.
    pub(crate) struct Owner {}
}

pub(crate) struct Whose {
    pub user: Option<String>,
    pub role: Option<String>,
}

impl Whose {
    pub fn to_change(&self, call: &Call<'_>) -> Result<User> {
        self.narrow(call.bearer.user(self.user.as_deref())?)
    }

    pub fn to_read(&self, call: &Call<'_>) -> Result<User> {
        self.narrow(call.bearer.user_under_review(self.user.as_deref())?)
    }

    pub fn narrow(&self, user: User) -> Result<User> {
        self.role.iter().try_fold(user, |user, role| user.in_role(role))
    }

    /// The same, with the owner of the record in the path if it names no user.
    pub fn or_owner(self, call: &Call<'_>) -> Result<Self> {
        let user = self.user.map_or_else(|| call.bearer.owner_of(call.id()?), Ok)?;
        Ok(Self { user: Some(user), ..self })
    }

    pub fn role(&self) -> &str {
        self.role.as_deref().unwrap_or(DEFAULT)
    }
}
