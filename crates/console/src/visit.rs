//! One signed-in request, from its cookie to its response.

use std::{ops::Deref, sync::Arc};

use axum::{
    extract::{Request, State},
    http::{Method, StatusCode, header},
    response::{AppendHeaders, IntoResponse, Redirect, Response},
    routing::{MethodFilter, MethodRouter, on},
};
use maud::{Markup, html};
use memvouch::{Error, Result, Reviewer, TimeZone, User};

use crate::{
    Console,
    reply::{Failure, Notice, Page, Reply},
    request::{Sent, link},
    sign_in::{self, Viewer},
    view::{layout, time::Clock},
};

const NOTICE_COOKIE: &str = "notice";
/// Set by the console's script.
const ZONE_COOKIE: &str = "memvouch-zone";

pub struct Visit {
    sent: Sent,
    pub console: Arc<Console>,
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
        user.map_or_else(
            || Ok(reviewer.shared()),
            |_| self.viewer.as_reviewer.user_under_review(user),
        )
    }

    /// The hidden fields of a form that returns to this page.
    pub fn form_fields(&self) -> Markup {
        self.form_fields_to(if self.method == Method::POST { self.back() } else { self.address() })
    }

    pub fn form_fields_to(&self, back: &str) -> Markup {
        html! {
            input type="hidden" name="csrf" value=(self.viewer.form_token());
            input type="hidden" name="back" value=(back);
        }
    }

    fn run(&self, handler: Handler) -> Result<Reply> {
        if self.method == Method::POST {
            self.viewer.check_form_token(self.get("csrf").unwrap_or_default())?;
        }
        handler(self)
    }

    fn respond(&self, reply: Reply) -> Response {
        let set = |purpose, value: &str| (header::SET_COOKIE, self.set_cookie(purpose, value));
        match reply {
            Reply::Page(page) => {
                let notice = self.cookie(&self.cookie_name(NOTICE_COOKIE));
                let notice = notice.and_then(Notice::from_cookie);
                let shown = AppendHeaders(notice.as_ref().map(|_| set(NOTICE_COOKIE, "")));
                (page.status, shown, layout::page(self, &page, notice.as_ref())).into_response()
            }
            Reply::Redirect(address, notice) => {
                let notice = notice.map(|notice| set(NOTICE_COOKIE, &notice.to_cookie()));
                (AppendHeaders(notice), Redirect::to(&address)).into_response()
            }
            Reply::Download { name, media_type, body } => {
                let disposition = format!("attachment; filename=\"{name}\"");
                let headers = [
                    (header::CONTENT_TYPE, media_type),
                    (header::CONTENT_DISPOSITION, &disposition),
                ];
                (headers, body).into_response()
            }
        }
    }

    fn explain(&self, error: &Error) -> Reply {
        let Failure { status, title, cause } = error.into();
        let page = Page::new(None, title).status(status).lead(cause);
        page.body(html! { p { a.button href=(self.back()) { "Go back" } } })
    }
}

pub type Handler = fn(&Visit) -> Result<Reply>;

/// A route that reads, for those who are signed in.
pub fn show(handler: Handler) -> MethodRouter<Arc<Console>> {
    blocking(MethodFilter::GET, move |console, sent| visit(console, sent, handler))
}

/// A route that takes a form, from those who are signed in.
pub fn act(handler: Handler) -> MethodRouter<Arc<Console>> {
    blocking(MethodFilter::POST, move |console, sent| visit(console, sent, handler))
}

/// A route that answers off the async threads, since the engine's calls block.
pub fn blocking(
    method: MethodFilter,
    answer: impl Fn(Arc<Console>, Sent) -> Result<Response> + Copy + Send + Sync + 'static,
) -> MethodRouter<Arc<Console>> {
    on(method, move |State(console): State<Arc<Console>>, request: Request| async move {
        let answered = match Sent::read(request).await {
            Ok(sent) => tokio::task::spawn_blocking(move || answer(console, sent)).await,
            Err(error) => Ok(Err(error)),
        };
        let (status, cause) = match answered {
            Ok(Ok(response)) => return response,
            Ok(Err(error)) => {
                let failure = Failure::from(&error);
                (failure.status, failure.cause)
            }
            Err(_) => (StatusCode::INTERNAL_SERVER_ERROR, "The console failed.".to_owned()),
        };
        (status, layout::refusal(&cause)).into_response()
    })
}

fn visit(console: Arc<Console>, sent: Sent, handler: Handler) -> Result<Response> {
    let credential = sign_in::credential(&sent);
    let viewer = match console.door.recognise(credential) {
        Err(Error::Unauthenticated) => {
            let back = if sent.method == Method::POST { sent.back() } else { sent.address() };
            let fields =
                [("back", back), ("ended", if credential.is_empty() { "" } else { "yes" })];
            return Ok(Redirect::to(&link("/sign-in", &fields)).into_response());
        }
        viewer => viewer?,
    };
    let zone = sent.cookie(ZONE_COOKIE).and_then(|name| TimeZone::get(name).ok());
    let clock = Clock { now: console.engine.now(), zone: zone.unwrap_or(TimeZone::UTC) };
    let visit = Visit { sent, console, viewer, clock };
    Ok(visit.respond(visit.run(handler).unwrap_or_else(|error| visit.explain(&error))))
}
