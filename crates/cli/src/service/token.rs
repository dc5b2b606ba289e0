//! `memvouch token`.

use std::io::{self, Write};

use clap::{
    Args, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use jiff::{Span, tz::TimeZone};
use memvouch::{
    Actor, Error, Operator, Result, Timestamp, TokenId, TokenInfo, TokenRequest, reveal,
};
use serde_json::json;

use crate::{Global, global::Tenant};

#[derive(Subcommand)]
pub enum Token {
    /// Issue a token, and print it this once
    Create(Create),
    /// List tokens, without their secrets
    List {
        /// Only this tenant's
        #[arg(long)]
        tenant: Option<String>,
    },
    /// Revoke a token, and every token that it minted
    Revoke {
        /// Its id, as `token list` shows it
        id: TokenId,
        /// Its tenant, to save a search
        #[arg(long)]
        tenant: Option<String>,
    },
}

#[derive(Args)]
pub struct Create {
    /// Whom it speaks for
    #[arg(long, value_parser = actors())]
    actor: Actor,
    #[command(flatten)]
    tenant: Tenant,
    /// The user, for a user's token
    #[arg(long, required_if_eq("actor", "user"))]
    user: Option<String>,
    /// A name to know it by
    #[arg(long)]
    name: Option<String>,
    /// When it stops working: a span such as 90d or 12h, or a date [default: never]
    #[arg(long, value_name = "WHEN")]
    expires: Option<String>,
}

fn actors() -> impl TypedValueParser<Value = Actor> {
    PossibleValuesParser::new(["host", "user", "reviewer", "operator"])
        .try_map(|actor| actor.parse::<Actor>())
}

impl Token {
    pub fn run(self, global: &Global) -> Result<()> {
        match self {
            Self::Create(create) => create.run(global),
            Self::List { tenant } => {
                let store = global.open_existing()?;
                let tokens = tokens(&store.operator(), tenant)?;
                global.show(&json!({ "tokens": tokens }), |out| {
                    if tokens.is_empty() {
                        writeln!(out, "No tokens. Make one with `memvouch token create`.")?;
                    }
                    tokens.iter().try_for_each(|token| describe(out, token, store.now()))
                })
            }
            Self::Revoke { id, tenant } => {
                let store = global.open_existing()?;
                let found = tokens(&store.operator(), tenant)?.into_iter().find(|t| t.id == id);
                let found =
                    found.ok_or_else(|| Error::NotFound(format!("there is no token {id}")))?;
                let token = store.operator().revoke_token(&found.tenant, id)?;
                global.show(&token, |out| describe(out, &token, store.now()))
            }
        }
    }
}

impl Create {
    fn run(self, global: &Global) -> Result<()> {
        let mut request = TokenRequest::new(self.actor, self.tenant.tenant);
        (request.user, request.name) = (self.user, self.name);
        request.expires_at = self.expires.as_deref().map(expiry).transpose()?;
        let issued = global.open()?.operator().create_token(&request)?;
        // The token alone goes to standard output, for `TOKEN=$(memvouch token create ...)`.
        global.show(&issued, |out| {
            describe(&mut anstream::stderr(), &issued.info, issued.info.created_at)?;
            writeln!(out, "{}", issued.token)
        })
    }
}

fn expiry(text: &str) -> Result<Timestamp> {
    let (now, zone) = (Timestamp::now(), TimeZone::system());
    match text.parse::<Span>() {
        Ok(span) => (now.to_zoned_datetime(zone).checked_add(span).map(|end| end.timestamp()))
            .map_err(|_| Error::Invalid("--expires is too far away".into())),
        Err(_) => memvouch::parse_moment(text, now, &zone).map_err(|error| {
            Error::Invalid(format!("--expires takes a span such as 90d, or a date: {error}"))
        }),
    }
}

fn tokens(operator: &Operator, tenant: Option<String>) -> Result<Vec<TokenInfo>> {
    let tenants = tenant.map_or_else(|| operator.tenants(), |tenant| Ok(vec![tenant]))?;
    let of_each: Result<Vec<_>> = tenants.iter().map(|tenant| operator.tokens(tenant)).collect();
    Ok(of_each?.concat())
}

fn describe(out: &mut dyn Write, token: &TokenInfo, now: Timestamp) -> io::Result<()> {
    let state = match token.expires_at {
        _ if token.revoked => "revoked".to_owned(),
        Some(end) if end <= now => "expired".to_owned(),
        Some(end) => format!("expires {end:.0}"),
        None => "does not expire".to_owned(),
    };
    write!(out, "{}  {:8}  tenant {}", token.id, token.actor, reveal(&token.tenant))?;
    token.user.iter().try_for_each(|user| write!(out, ", user {}", reveal(user)))?;
    token.name.iter().try_for_each(|name| write!(out, ", named {}", reveal(name)))?;
    writeln!(out, ", {state}")
}
