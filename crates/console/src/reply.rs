//! What a page's handler answers with.

use axum::http::StatusCode;
use maud::Markup;
use memvouch::{Error, RecordId};
use url::form_urlencoded;

use crate::{request::is_own, view::sections::Section, words::sentence};

pub enum Reply {
    Page(Page),
    /// Sends the browser to another page, which says what was done.
    Redirect(String, Option<Notice>),
    Download {
        name: String,
        media_type: &'static str,
        body: String,
    },
}

#[derive(Default)]
pub struct Page {
    pub section: Option<Section>,
    pub title: &'static str,
    /// One or two sentences under the title.
    pub lead: Option<Markup>,
    /// Controls beside the title.
    pub tools: Option<Markup>,
    pub body: Markup,
    pub status: StatusCode,
}

impl Page {
    pub fn new(section: impl Into<Option<Section>>, title: &'static str) -> Self {
        Self { section: section.into(), title, ..Self::default() }
    }

    pub fn lead(self, lead: impl maud::Render) -> Self {
        Self { lead: Some(lead.render()), ..self }
    }

    pub fn tools(self, tools: Markup) -> Self {
        Self { tools: Some(tools), ..self }
    }

    pub fn status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }

    pub fn body(self, body: Markup) -> Reply {
        Reply::Page(Self { body, ..self })
    }
}

/// One line about what a form did. It travels in a cookie, so it never holds memory text.
#[derive(Default)]
pub struct Notice {
    pub is_warning: bool,
    pub message: String,
    /// The page on which it can be undone.
    pub undo: Option<String>,
    /// The user's records that it took out of use.
    pub replaced: Vec<RecordId>,
}

impl Notice {
    pub fn done(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { is_warning: true, ..Self::done(message) }
    }

    pub fn stale() -> Self {
        Self::warning("Nothing was done, because this has changed since you saw it. Look again.")
    }

    pub fn undone_at(self, address: String) -> Self {
        Self { undo: Some(address), ..self }
    }

    pub fn at(self, address: impl Into<String>) -> Reply {
        Reply::Redirect(address.into(), Some(self))
    }

    pub fn to_cookie(&self) -> String {
        let kind = if self.is_warning { "warning" } else { "done" };
        let mut cookie = form_urlencoded::Serializer::new(String::new());
        cookie.append_pair(kind, &self.message);
        cookie.extend_pairs(self.replaced.iter().map(|id| ("replaced", id.to_string())));
        cookie.extend_pairs(self.undo.iter().map(|address| ("undo", address))).finish()
    }

    pub fn from_cookie(cookie: &str) -> Option<Self> {
        let mut fields = form_urlencoded::parse(cookie.as_bytes()).into_owned();
        let (kind, message) = fields.next()?;
        let mut notice = Self { is_warning: kind == "warning", message, ..Self::default() };
        for (name, value) in fields {
            match name.as_str() {
                "undo" => notice.undo = is_own(&value).then_some(value),
                _ => notice.replaced.extend(value.parse::<RecordId>()),
            }
        }
        Some(notice)
    }
}

/// An error as a page shows it.
pub struct Failure {
    pub status: StatusCode,
    pub title: &'static str,
    pub cause: String,
}

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        let (status, title) = match error {
            Error::Invalid(_) => (StatusCode::BAD_REQUEST, "That did not work"),
            Error::NotFound(_) => (StatusCode::NOT_FOUND, "Not found"),
            Error::Conflict(_) => (StatusCode::CONFLICT, "That is no longer possible"),
            Error::Unauthenticated => (StatusCode::UNAUTHORIZED, "Signed out"),
            Error::Forbidden(_) => (StatusCode::FORBIDDEN, "Not allowed"),
            Error::Integrity(_) => (StatusCode::INTERNAL_SERVER_ERROR, "This memory was altered"),
            Error::Busy => (StatusCode::TOO_MANY_REQUESTS, "The store is busy"),
            _ => (StatusCode::SERVICE_UNAVAILABLE, "The store did not answer"),
        };
        Self { status, title, cause: sentence(&error.to_string()) }
    }
}
