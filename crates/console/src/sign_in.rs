//! Signing in and out.

use axum::response::{IntoResponse, Redirect, Response};
use maud::{Markup, html};
use memvouch::{Error, Result};

use crate::{
    door::{Console, Viewer},
    layout::{self, who},
    reply::{Failure, Reply},
    request::{Sent, no_such_page},
    view::parts::callout,
    visit::Visit,
};

const SIGN_IN_COOKIE: &str = "sign-in";
pub const ENDED: &str = "Your sign-in has ended.";

/// What the request's cookie holds; empty if it has none.
pub fn credential(sent: &Sent) -> &str {
    sent.own_cookie(SIGN_IN_COOKIE).unwrap_or_default()
}

pub fn page(console: Console, sent: Sent) -> Result<Response> {
    let problem = sent.get("ended").map(|_| ENDED);
    Ok(form(&console, &sent, problem).into_response())
}

pub fn sign_in(console: Console, sent: Sent) -> Result<Response> {
    let token = sent.get("token").unwrap_or_default().trim().trim_start_matches("Bearer ");
    let by_link = sent.get("link").is_some();
    // Anyone can send a link of their own. It must not quietly swap who is signed in.
    if by_link
        && sent.get("swap").is_none()
        && let Ok(present) = console.door.recognise(credential(&sent))
        && let Ok(offered) = console.door.recognise(token)
        && !present.is(&offered)
    {
        return Ok(swap(&present, &offered, token).into_response());
    }
    let error = match console.door.admit(token, by_link) {
        Ok(credential) => {
            let cookie = [sent.set_cookie(SIGN_IN_COOKIE, &credential)];
            return Ok((cookie, Redirect::to(sent.back())).into_response());
        }
        Err(error) => error,
    };
    let Failure { status, cause, .. } = (&error).into();
    let problem = match error {
        Error::Unauthenticated if by_link => "That link has been used, or has expired.",
        Error::Forbidden(_) => "Only a user's or a reviewer's token signs in here.",
        _ => &cause,
    };
    Ok((status, form(&console, &sent, Some(problem))).into_response())
}

/// It asks for no form token, so that it works from the page of an earlier sign-in too.
pub fn sign_out(console: Console, sent: Sent) -> Result<Response> {
    console.door.owner().inspect(|owner| owner.lock().dismiss(credential(&sent)));
    Ok(([sent.set_cookie(SIGN_IN_COOKIE, "")], Redirect::to("/sign-in")).into_response())
}

/// Makes the owner of a local store another of its users.
pub fn switch_user(visit: &Visit) -> Result<Reply> {
    let owner = visit.console.door.owner().ok_or_else(no_such_page)?;
    owner.lock().act_as(&visit.console.engine, &visit.require::<String>("user")?)?;
    Ok(Reply::Redirect("/memory".into(), None))
}

/// How to get in again.
pub fn new_link(console: &Console) -> Markup {
    html! { @match console.door.owner() {
        Some(_) => { "For a new link, press Enter where " code { "memvouch console" } " runs." }
        None => "Get a new link from the app that sent you here.",
    } }
}

fn form(console: &Console, sent: &Sent, problem: Option<&str>) -> Markup {
    let takes_tokens = console.door.owner().is_none() && sent.get("link").is_none();
    let back = html! { input type="hidden" name="back" value=(sent.back()); };
    let body = html! {
        @if let Some(problem) = problem { (callout("bad", problem)) }
        @if let Ok(present) = console.door.recognise(credential(sent)) {
            p { "You are signed in as " (who(&present.as_user)) ". " a href="/" { "Carry on" } }
        }
        p { (new_link(console)) " A link works once." }
        noscript { "Signing in by link needs JavaScript." }
        form #by-link method="post" action="/sign-in" hidden {
            (back) input type="hidden" name="link" value="yes"; input type="hidden" name="token";
        }
        @if takes_tokens {
            form.stack method="post" action="/sign-in" {
                (back)
                label {
                    "Or, if you were given a token"
                    input type="password" name="token" required autocomplete="off";
                }
                button.primary { "Sign in" }
            }
        }
    };
    layout::plain("Sign in", body)
}

fn swap(present: &Viewer, offered: &Viewer, token: &str) -> Markup {
    let body = html! {
        p {
            "You are signed in as " (who(&present.as_user)) ". This link is for "
            (who(&offered.as_user)) "."
        }
        form.buttons method="post" action="/sign-in?link=yes&swap=yes" {
            input type="hidden" name="token" value=(token);
            a.button.primary href="/" { "Carry on" }
            button { "Use the link instead" }
        }
    };
    layout::plain("Someone else's link", body)
}
