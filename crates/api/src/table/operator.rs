//! Tokens, rules and policy. An operator's token reaches one tenant, so whatever concerns the
//! whole store, such as keys and backups, is left to the command line.

use memvouch::{
    Actor::{self, Host, Operator, Reviewer},
    DEFAULT, Decision, Error, IssuedToken, Policy, Result, SessionId, Timestamp, TokenId,
    TokenInfo, TokenRequest,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    call::{Call, Empty, Reach},
    operation::{Operation, get, post},
    page::{Page, Paging},
};

const USER_TOKEN_SECONDS: u32 = 15 * 60;

pub(super) fn operations() -> Vec<Operation> {
    vec![
        get("/v1/whoami", Actor::ALL, whoami).named("whoAmI", "See whom a token speaks for"),
        post("/v1/user-tokens", &[Host], mint)
            .named("mintUserToken", "Mint a short-lived token and a console link for a user"),
        get("/v1/tokens", &[Operator], tokens).named("listTokens", "List the tenant's tokens"),
        post("/v1/tokens", &[Operator], create).named("createToken", "Issue a token"),
        post("/v1/tokens/{token}/revoke", &[Operator], revoke)
            .named("revokeToken", "Revoke a token, and every token that it minted"),
        post("/v1/rules", &[Operator], rule).named("setRule", "Write a memory of class policy"),
        get("/v1/policy", &[Host, Reviewer, Operator], policy)
            .named("getPolicy", "See the policy in force"),
    ]
}

/// Whom a token speaks for.
#[derive(Serialize, JsonSchema)]
struct Identity {
    /// The token's public id, as in the server's logs.
    id: TokenId,
    /// Its actor.
    actor: Actor,
    /// Its tenant.
    tenant: String,
    /// The user, for a user or an agent.
    user: Option<String>,
    /// An agent's own session.
    session: Option<SessionId>,
}

fn whoami(Call { bearer, .. }: &Call<'_>, _: Empty) -> Result<Identity> {
    Ok(Identity {
        id: bearer.id(),
        actor: bearer.actor(),
        tenant: bearer.tenant().into(),
        user: bearer.user_id().map(Into::into),
        session: bearer.session_id(),
    })
}

/// A token for a host to mint.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewUserToken {
    /// The user.
    user: String,
    /// How long it lives: at most a day, and 15 minutes if left out.
    #[schemars(range(min = 1, max = 86_400))]
    seconds: Option<u32>,
}

/// A user's token.
#[derive(Serialize, JsonSchema)]
struct UserToken {
    #[serde(flatten)]
    issued: IssuedToken,
    /// A link that signs the user in to the console. It holds the token.
    sign_in: String,
}

fn mint(call: &Call<'_>, new: NewUserToken) -> Result<UserToken> {
    let Reach::Served { public_url } = call.reach else {
        return Err(Error::Invalid("only a server has a console to sign in to".into()));
    };
    let issued =
        call.bearer.mint_user_token(&new.user, new.seconds.unwrap_or(USER_TOKEN_SECONDS))?;
    let sign_in = format!("{public_url}/sign-in#token={}", issued.token);
    Ok(UserToken { issued, sign_in })
}

fn tokens(call: &Call<'_>, paging: Paging) -> Result<Page<TokenInfo>> {
    paging.of(call, call.bearer.operator()?.tokens(call.bearer.tenant())?)
}

/// A token for an operator to issue, in their own tenant.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewToken {
    /// Whom it speaks for. An agent's token comes only with its session.
    actor: Actor,
    /// The user, for a user's token.
    user: Option<String>,
    /// A name to know it by.
    name: Option<String>,
    /// When it stops working; never if left out.
    #[schemars(with = "Option<String>", extend("format" = "date-time"))]
    expires_at: Option<Timestamp>,
}

fn create(call: &Call<'_>, new: NewToken) -> Result<IssuedToken> {
    let mut request = TokenRequest::new(new.actor, call.bearer.tenant());
    (request.user, request.name, request.expires_at) = (new.user, new.name, new.expires_at);
    call.bearer.operator()?.create_token(&request)
}

fn revoke(call: &Call<'_>, _: Empty) -> Result<TokenInfo> {
    call.bearer.operator()?.revoke_token(call.bearer.tenant(), call.id()?)
}

/// A rule for agents to recall.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Rule {
    /// Its words.
    text: String,
    /// The user whom it is for; the whole tenant if left out.
    user: Option<String>,
    /// The agent's role; `default` if left out.
    role: Option<String>,
}

fn rule(call: &Call<'_>, Rule { text, user, role }: Rule) -> Result<Decision> {
    let role = role.as_deref().unwrap_or(DEFAULT);
    call.bearer.operator()?.set_rule(call.bearer.tenant(), user.as_deref(), role, &text)
}

/// The policy, with the keys of its TOML file. Webhooks and chat endpoints are left empty.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Policy")]
struct PolicyInForce(#[schemars(with = "Map<String, Value>")] Policy);

fn policy(call: &Call<'_>, _: Empty) -> Result<PolicyInForce> {
    // They may name other tenants, and a URL can be a secret.
    let mut policy = call.engine.policy().clone();
    (policy.webhooks, policy.models) = Default::default();
    Ok(PolicyInForce(policy))
}
