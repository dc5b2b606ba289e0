//! One signed-in request.

use std::ops::Deref;

use maud::{Markup, html};
use memvouch::{Result, Reviewer, Timestamp, User};

use crate::{
    clock::Clock,
    door::{Console, Viewer},
    request::Sent,
};

pub struct Visit {
    pub sent: Sent,
    pub console: Console,
    pub viewer: Viewer,
    pub clock: Clock,
}

impl Deref for Visit {
    type Target = Sent;

    fn deref(&self) -> &Sent {
        &self.sent
    }
}

impl Visit {
    /// The viewer's own records.
    pub fn user(&self) -> Result<User> {
        self.viewer.as_user.user(None)
    }

    pub fn reviewer(&self) -> Result<Reviewer> {
        self.viewer.as_reviewer.reviewer()
    }

    /// For a reviewer: a user's records or, with no name, the tenant-wide ones.
    pub fn under_review(&self, user: Option<&str>) -> Result<User> {
        let reviewer = self.reviewer()?;
        user.map_or(Ok(reviewer.shared()), |_| self.viewer.as_reviewer.user_under_review(user))
    }

    /// For a reviewer: the moment that a snapshot's name, or a time as typed or printed, means.
    pub fn moment(&self, typed: &str) -> Result<Timestamp> {
        let moment = self.reviewer()?.moment(typed, &self.clock.zone);
        moment.or_else(|error| self.clock.read(typed).ok_or(error))
    }

    /// The hidden fields of a form that returns to this page.
    pub fn form_fields(&self) -> Markup {
        self.form_fields_to(self.here())
    }

    pub fn form_fields_to(&self, back: &str) -> Markup {
        html! {
            input type="hidden" name="csrf" value=(self.viewer.form_token());
            input type="hidden" name="back" value=(back);
        }
    }
}
