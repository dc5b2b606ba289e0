//! What a page's handler answers with.

use axum::http::StatusCode;
use maud::Markup;
use memvouch::Error;
use url::form_urlencoded;

use crate::{view::sections::Section, words::sentence};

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
    pub title: String,
    /// One or two sentences under the title.
    pub lead: Option<Markup>,
    /// Controls beside the title.
    pub tools: Option<Markup>,
    pub body: Markup,
    pub status: StatusCode,
}

impl Page {
    pub fn new(section: impl Into<Option<Section>>, title: impl Into<String>) -> Self {
        Self { section: section.into(), title: title.into(), ..Self::default() }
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
pub struct Notice {
    pub is_warning: bool,
    pub message: String,
}

impl Notice {
    pub fn done(message: impl Into<String>) -> Self {
        Self { is_warning: false, message: message.into() }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { is_warning: true, message: message.into() }
    }

    pub fn at(self, address: impl Into<String>) -> Reply {
        Reply::Redirect(address.into(), Some(self))
    }

    pub fn to_cookie(&self) -> String {
        let kind = if self.is_warning { "warning" } else { "done" };
        form_urlencoded::Serializer::new(String::new()).append_pair(kind, &self.message).finish()
    }

    pub fn from_cookie(cookie: &str) -> Option<Self> {
        let (kind, message) = form_urlencoded::parse(cookie.as_bytes()).next()?;
        Some(Self { is_warning: kind == "warning", message: message.into_owned() })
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
