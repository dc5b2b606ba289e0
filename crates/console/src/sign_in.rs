//! Signing in and out.

use axum::{
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
};
use maud::{Markup, html};
use memvouch::{Error, Result};

use crate::{
    door::Console,
    layout,
    reply::{Failure, Reply},
    request::{Sent, no_such_page},
    view::parts::callout,
    visit::Visit,
};

const SIGN_IN_COOKIE: &str = "sign-in";

/// What the request's cookie holds; empty if it has none.
pub fn credential(sent: &Sent) -> &str {
    sent.own_cookie(SIGN_IN_COOKIE).unwrap_or_default()
}

pub fn page(console: Console, sent: Sent) -> Result<Response> {
    let problem = sent.get("ended").map(|_| "Your sign-in has ended.");
    Ok(form(&console, &sent, problem).into_response())
}

pub fn sign_in(console: Console, sent: Sent) -> Result<Response> {
    let token = sent.get("token").unwrap_or_default().trim();
    let (status, problem) = match console.door.admit(token.trim_start_matches("Bearer ")) {
        Ok(credential) => {
            let cookie = [sent.set_cookie(SIGN_IN_COOKIE, &credential)];
            return Ok((cookie, Redirect::to(sent.back())).into_response());
        }
        Err(Error::Unauthenticated) if console.door.owner().is_some() => (
            StatusCode::UNAUTHORIZED,
            "That link has been used, or replaced by a newer one.".into(),
        ),
        Err(Error::Forbidden(_)) => {
            (StatusCode::FORBIDDEN, "Only a user's or a reviewer's token signs in here.".into())
        }
        Err(error) => {
            let failure = Failure::from(&error);
            (failure.status, failure.cause)
        }
    };
    Ok((status, form(&console, &sent, Some(&problem))).into_response())
}

pub fn sign_out(console: Console, sent: Sent) -> Result<Response> {
    let credential = credential(&sent);
    if let Ok(viewer) = console.door.recognise(credential) {
        viewer.check_form_token(sent.get("csrf").unwrap_or_default())?;
        console.door.owner().inspect(|owner| owner.lock().dismiss(credential));
    }
    Ok(([sent.set_cookie(SIGN_IN_COOKIE, "")], Redirect::to("/sign-in")).into_response())
}

/// Makes the owner of a local store another of its users.
pub fn switch_user(visit: &Visit) -> Result<Reply> {
    let owner = visit.console.door.owner().ok_or_else(no_such_page)?;
    owner.lock().act_as(&visit.console.engine, &visit.require::<String>("user")?)?;
    Ok(Reply::Redirect("/memory".into(), None))
}

fn form(console: &Console, sent: &Sent, problem: Option<&str>) -> Markup {
    // Anyone can send a link with their own token. It must not quietly swap who is signed in.
    let signed_in = console.door.recognise(credential(sent)).is_ok();
    let is_local = console.door.owner().is_some();
    layout::plain(
        "Sign in",
        html! {
            @if let Some(problem) = problem { (callout("bad", problem)) }
            @if signed_in {
                p { "You are signed in already. " a href="/" { "Carry on" } ", or sign in afresh." }
            }
            form #sign-in.stack method="post" action="/sign-in"
                data-automatic[is_local || !signed_in]
            {
                input type="hidden" name="back" value=(sent.back());
                @if is_local {
                    p.quiet {
                        "Open the link that " code { "memvouch console" } " printed. A link works \
                        once: press Enter in that terminal for another."
                    }
                    input type="hidden" name="token";
                    noscript { "Signing in by link needs JavaScript." }
                } @else {
                    p.quiet { "Open the link from your application, or paste your token." }
                    label {
                        "Token" input type="password" name="token" required autocomplete="off";
                    }
                    button.primary { "Sign in" }
                }
            }
        },
    )
}
