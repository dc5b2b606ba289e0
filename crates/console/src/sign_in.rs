//! Who is looking. The cookie holds the token itself and each request proves it again, so servers
//! share no state and a revoked token ends its sign-in.

use std::sync::Arc;

use axum::{
    http::{StatusCode, header},
    response::{IntoResponse, Redirect, Response},
};
use maud::{Markup, html};
use memvouch::{Actor, Bearer, Error, Result};
use ring::hmac;

use crate::{
    Authenticate, Console,
    local::Owner,
    reply::Failure,
    request::Sent,
    view::{layout, parts::callout},
};

const SIGN_IN_COOKIE: &str = "sign-in";
/// Browsers drop a cookie of over 4,096 bytes without a word.
const TOKEN_BYTES_MAX: usize = 4_000;

/// How people get in.
pub enum Door {
    Tokens(Authenticate),
    Owner(Arc<Owner>),
}

impl Door {
    /// Trades what someone presents for what their cookie will hold.
    fn admit(&self, token: &str) -> Result<String> {
        match self {
            Self::Owner(owner) => owner.admit(token),
            Self::Tokens(_) if token.len() > TOKEN_BYTES_MAX => {
                Err(Error::Invalid("that token is over 4,000 bytes, too long for a cookie".into()))
            }
            Self::Tokens(_) if !token.bytes().all(|b| b.is_ascii_graphic() && b != b';') => {
                Err(Error::Unauthenticated)
            }
            Self::Tokens(_) => self.recognise(token).map(|_| token.to_owned()),
        }
    }

    pub fn recognise(&self, credential: &str) -> Result<Viewer> {
        let (as_user, as_reviewer) = match self {
            _ if credential.is_empty() => return Err(Error::Unauthenticated),
            Self::Owner(owner) => owner.recognise(credential)?,
            Self::Tokens(authenticate) => {
                let bearer = authenticate(credential)?;
                bearer.require(&[Actor::User, Actor::Reviewer])?;
                (bearer.clone(), bearer)
            }
        };
        let form_key = hmac::Key::new(hmac::HMAC_SHA256, credential.as_bytes());
        Ok(Viewer { as_user, as_reviewer, form_key })
    }

    pub fn owner(&self) -> Option<&Owner> {
        match self {
            Self::Owner(owner) => Some(owner),
            Self::Tokens(_) => None,
        }
    }
}

/// Someone signed in. With a token both bearers are the same, and the engine refuses one of them.
pub struct Viewer {
    pub as_user: Bearer,
    pub as_reviewer: Bearer,
    form_key: hmac::Key,
}

impl Viewer {
    /// A local owner can change user, and a form from before must not then act on the new one.
    fn form_subject(&self) -> String {
        format!("console form {}", self.as_user.id())
    }

    /// What another site, which lacks the credential, cannot put in a form.
    pub fn form_token(&self) -> String {
        hex::encode(hmac::sign(&self.form_key, self.form_subject().as_bytes()))
    }

    pub fn check_form_token(&self, token: &str) -> Result<()> {
        let tag = hex::decode(token).unwrap_or_default();
        hmac::verify(&self.form_key, self.form_subject().as_bytes(), &tag).map_err(|_| {
            Error::Forbidden("that form is not from this sign-in: go back and send it again".into())
        })
    }
}

/// What the request's cookie holds; empty if it has none.
pub fn credential(sent: &Sent) -> &str {
    sent.cookie(&sent.cookie_name(SIGN_IN_COOKIE)).unwrap_or_default()
}

pub fn page(console: Arc<Console>, sent: Sent) -> Result<Response> {
    let problem = sent.get("ended").map(|_| "Your sign-in has ended.");
    Ok(form(&console, &sent, problem).into_response())
}

pub fn sign_in(console: Arc<Console>, sent: Sent) -> Result<Response> {
    let token = sent.get("token").unwrap_or_default().trim();
    let (status, problem) = match console.door.admit(token.trim_start_matches("Bearer ")) {
        Ok(credential) => {
            let cookie = [(header::SET_COOKIE, sent.set_cookie(SIGN_IN_COOKIE, &credential))];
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

pub fn sign_out(console: Arc<Console>, sent: Sent) -> Result<Response> {
    let credential = credential(&sent);
    if let Ok(viewer) = console.door.recognise(credential) {
        viewer.check_form_token(sent.get("csrf").unwrap_or_default())?;
        console.door.owner().inspect(|owner| owner.dismiss(credential));
    }
    let cookie = [(header::SET_COOKIE, sent.set_cookie(SIGN_IN_COOKIE, ""))];
    Ok((cookie, Redirect::to("/sign-in")).into_response())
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
