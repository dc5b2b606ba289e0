//! Answering a request, from its cookie to its response.

use axum::{
    extract::{Request, State},
    http::{Method, StatusCode, header},
    response::{AppendHeaders, IntoResponse, Redirect, Response},
    routing::{MethodFilter, MethodRouter, on},
};
use maud::{Markup, Render, html};
use memvouch::{Error, RecordId, Result, TimeZone};

use crate::{
    clock::Clock,
    door::Console,
    layout, preview,
    reply::{Failure, Notice, Page, Reply},
    request::{Sent, link},
    sign_in,
    view::{
        parts::{callout, text_box},
        sections::MEMORY,
    },
    visit::Visit,
    words::to_you,
};

const NOTICE_COOKIE: &str = "notice";
/// Set by the console's script.
const ZONE_COOKIE: &str = "memvouch-zone";

type Handler = fn(&Visit) -> Result<Reply>;

/// A route that reads, for those who are signed in.
pub fn show(handler: Handler) -> MethodRouter<Console> {
    blocking(MethodFilter::GET, move |console, sent| visit(console, sent, |v| handler(v)))
}

/// A route that takes a form, from those who are signed in.
pub fn act(handler: Handler) -> MethodRouter<Console> {
    blocking(MethodFilter::POST, move |console, sent| visit(console, sent, |v| handler(v)))
}

/// A route that shows a preview, and takes the form that carries it out.
pub fn previewed(preview: Handler, run: Handler) -> MethodRouter<Console> {
    show(preview).merge(blocking(MethodFilter::POST, move |console, sent| {
        visit(console, sent, |visit| preview::carry_out(visit, run))
    }))
}

/// A route that answers off the async threads, since the engine's calls block.
pub fn blocking(
    method: MethodFilter,
    answer: impl Fn(Console, Sent) -> Result<Response> + Copy + Send + Sync + 'static,
) -> MethodRouter<Console> {
    on(method, move |State(console): State<Console>, request: Request| async move {
        let answered = async {
            let sent = Sent::read(request).await?;
            let answered = tokio::task::spawn_blocking(move || answer(console, sent)).await;
            answered.map_err(|_| Error::Storage("the console failed".into()))?
        };
        answered.await.map_err(|error| {
            let Failure { status, cause, .. } = (&error).into();
            (status, layout::refusal(&cause))
        })
    })
}

fn visit(
    console: Console,
    sent: Sent,
    handler: impl FnOnce(&mut Visit) -> Result<Reply>,
) -> Result<Response> {
    let credential = sign_in::credential(&sent);
    let viewer = match console.door.recognise(credential) {
        Err(error) if !sent.typed().is_empty() => return Ok(turn_away(&console, &sent, &error)),
        Err(Error::Unauthenticated) => {
            let ended = if credential.is_empty() { "" } else { "yes" };
            let sign_in = link("/sign-in", &[("back", sent.here()), ("ended", ended)]);
            return Ok(Redirect::to(&sign_in).into_response());
        }
        viewer => viewer?,
    };
    let zone = sent.cookie(ZONE_COOKIE).and_then(|name| TimeZone::get(name).ok());
    let clock = Clock { now: console.engine.now(), zone: zone.unwrap_or(TimeZone::UTC) };
    let mut visit = Visit { sent, console, viewer, clock };
    let is_stale =
        visit.method == Method::POST && !visit.viewer.made(visit.get("csrf").unwrap_or_default());
    let reply = if is_stale {
        let cause = html! {
            "That page was from an earlier sign-in. You are now signed in as "
            (layout::who(&visit.viewer.as_user)) "."
        };
        refuse(&visit, Page::new(None, "Nothing was done").status(StatusCode::FORBIDDEN), cause)
    } else {
        handler(&mut visit).unwrap_or_else(|error| {
            let Failure { status, title, cause } = (&error).into();
            refuse(&visit, Page::new(None, title).status(status), to_you(&cause))
        })
    };
    Ok(respond(&visit, reply))
}

fn refuse(visit: &Visit, page: Page, cause: impl Render) -> Reply {
    page.body(html! {
        (callout("bad", cause))
        @if !visit.typed().is_empty() { .card.padded { (hand_back(visit, visit.form_fields())) } }
        p { a.button href=(visit.back()) { "Go back" } }
    })
}

/// Keeps the text of someone who cannot be let in, for them to send once they can.
fn turn_away(console: &Console, sent: &Sent, error: &Error) -> Response {
    let Failure { status, cause, .. } = error.into();
    let body = html! {
        @if status == StatusCode::UNAUTHORIZED {
            (callout("bad", sign_in::ENDED))
            p { (sign_in::new_link(console)) " Open it in another tab, then try again here." }
        } @else {
            (callout("bad", cause))
        }
        (hand_back(sent, html! { @for name in ["csrf", "back"] {
            input type="hidden" name=(name) value=[sent.get(name)];
        } }))
    };
    (status, layout::plain("Not saved yet", body)).into_response()
}

/// The form that was refused, with what was typed into it.
fn hand_back(sent: &Sent, fields: Markup) -> Markup {
    html! {
        form.stack method="post" action=(sent.address()) {
            (fields)
            (text_box("What you typed", &sent.typed()))
            .buttons {
                button.primary { "Try again" }
                // What was being corrected may be gone.
                @if sent.id::<RecordId>().is_ok() {
                    button formaction=(MEMORY.address) { "Save as a new memory" }
                }
            }
        }
    }
}

fn respond(visit: &Visit, reply: Reply) -> Response {
    match reply {
        Reply::Page(page) => {
            let notice = visit.own_cookie(NOTICE_COOKIE).and_then(Notice::from_cookie);
            let shown = AppendHeaders(notice.as_ref().map(|_| visit.set_cookie(NOTICE_COOKIE, "")));
            (page.status, shown, layout::page(visit, &page, notice.as_ref())).into_response()
        }
        Reply::Redirect(address, notice) => {
            let notice = notice.map(|notice| visit.set_cookie(NOTICE_COOKIE, &notice.to_cookie()));
            (AppendHeaders(notice), Redirect::to(&address)).into_response()
        }
        Reply::Download { name, media_type, body } => {
            let file = format!("attachment; filename=\"{name}\"");
            let headers =
                [(header::CONTENT_TYPE, media_type), (header::CONTENT_DISPOSITION, &file)];
            (headers, body).into_response()
        }
    }
}
