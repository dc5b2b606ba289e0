//! Bearer tokens. Only a token's hash is stored, in the signed log, so a row written without the
//! key grants nothing and a revocation cannot be replayed away.

use base64::{Engine as _, prelude::BASE64_URL_SAFE_NO_PAD};
use jiff::{SignedDuration, Timestamp};
use memvouch_core::{
    Actor, Commitment, Digest, TokenId,
    event::{Change, Grant},
    ledger::Token,
};
use memvouch_journal::{
    Log, Vault, commit,
    keys::{random, random_id},
};

use crate::{
    engine::Engine,
    error::{Error, Result},
    records::tx::Tx,
    reply::{Time, reply},
    scope::{check_id, user_log},
};

const PREFIX: &str = "mvt_";

/// A token for the operator to issue.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TokenRequest {
    /// Whom it speaks for. An agent's token comes only with its session.
    pub actor: Actor,
    /// The one tenant that it reaches.
    pub tenant: String,
    /// The user, for a user's token, or for a host's that is to reach one user alone.
    pub user: Option<String>,
    /// A name to know it by.
    pub name: Option<String>,
    /// When it stops working.
    pub expires_at: Option<Timestamp>,
}

impl TokenRequest {
    /// A token for this actor and tenant that does not expire.
    pub fn new(actor: Actor, tenant: impl Into<String>) -> Self {
        Self { actor, tenant: tenant.into(), user: None, name: None, expires_at: None }
    }
}

reply! {
    /// A token without its secret.
    pub struct TokenInfo {
        /// Its public id.
        pub id: TokenId,
        /// Whom it speaks for.
        pub actor: Actor,
        /// Its tenant.
        pub tenant: String,
        /// Its user.
        pub user: Option<String>,
        /// Its name.
        pub name: Option<String>,
        /// When it was issued.
        #[schemars(with = "Time")]
        pub created_at: Timestamp,
        /// When it stops working.
        #[schemars(with = "Option<Time>")]
        pub expires_at: Option<Timestamp>,
        /// Whether it has been revoked.
        pub revoked: bool,
    }

    /// A new token. Its secret is shown this once.
    pub struct IssuedToken {
        /// The secret.
        pub token: String,
        /// The rest.
        #[serde(flatten)]
        pub info: TokenInfo,
    }
}

fn info(tenant: &str, token: &Token) -> TokenInfo {
    let Grant { id, actor, user, name, expires_at, .. } = token.grant.clone();
    TokenInfo {
        id,
        actor,
        tenant: tenant.to_owned(),
        user,
        name,
        created_at: token.at,
        expires_at,
        revoked: token.revoked,
    }
}

fn hash(token: &str) -> Commitment {
    commit("token", token.as_bytes())
}

pub(crate) fn blank_grant(actor: Actor) -> Grant {
    let (id, hash) = (TokenId(random_id()), Commitment([0; 32]));
    Grant { id, hash, actor, name: None, user: None, session: None, issuer: None, expires_at: None }
}

fn check_digits(vault: &Vault, claim: &str) -> Digest {
    vault.keys.get().digester("token", &Log::Store).of(&[claim])
}

/// A token names the log that holds its grant, and ends in a keyed digest, so that a made-up one is
/// refused before any log is read.
fn issue(tx: &mut Tx, grant: Grant) -> Result<IssuedToken> {
    let (log, secret) = (tx.log.id(), hex::encode(random::<24>()));
    let claim = [log.tenant, log.user, grant.id.to_string(), secret].join("\0");
    let checked = format!("{claim}\0{}", check_digits(tx.vault(), &claim));
    let token = format!("{PREFIX}{}", BASE64_URL_SAFE_NO_PAD.encode(checked));
    tx.append(Change::TokenIssued(Grant { hash: hash(&token), ..grant }))?;
    Ok(IssuedToken {
        token,
        info: info(tx.log.tenant(), tx.tokens.last().expect("one was issued")),
    })
}

pub(crate) fn create_token(engine: &Engine, request: &TokenRequest) -> Result<IssuedToken> {
    let TokenRequest { actor, tenant, user, name, expires_at } = request.clone();
    check_id("tenant", &tenant)?;
    name.iter().try_for_each(|name| check_id("a token's name", name))?;
    user.iter().try_for_each(|user| check_id("user", user))?;
    let refusal = match (actor, &user) {
        (Actor::Agent, _) => "an agent's token comes only with its session",
        (Actor::User, None) => "a user's token names its user",
        (Actor::Reviewer | Actor::Operator, Some(_)) => {
            "only a user's or a host's token names a user"
        }
        _ if expires_at.is_some_and(|end| end <= engine.now()) => {
            "a token must expire in the future"
        }
        _ => {
            let grant = Grant { user, name, expires_at, ..blank_grant(actor) };
            return engine.write(&Log::Tenant(tenant), |tx| issue(tx, grant.clone()));
        }
    };
    Err(Error::Invalid(refusal.into()))
}

/// Issues a short-lived token in a user's own log. The grant names the token that asks for it.
pub(crate) fn mint(
    engine: &Engine,
    tenant: &str,
    user: &str,
    life_seconds: u32,
    grant: Grant,
) -> Result<IssuedToken> {
    let end = engine.now().checked_add(SignedDuration::from_secs(life_seconds.into()));
    let (named, expires_at) = (Some(user.to_owned()), Some(end.unwrap_or(Timestamp::MAX)));
    let grant = Grant { user: named, expires_at, ..grant };
    engine.write(&user_log(tenant, user)?, |tx| issue(tx, grant.clone()))
}

pub(crate) fn tokens(engine: &Engine, tenant: &str) -> Result<Vec<TokenInfo>> {
    check_id("tenant", tenant)?;
    engine.read_tenant(tenant, |tx| Ok(tx.tokens.iter().map(|token| info(tenant, token)).collect()))
}

pub(crate) fn revoke_token(engine: &Engine, tenant: &str, id: TokenId) -> Result<TokenInfo> {
    check_id("tenant", tenant)?;
    engine.write(&Log::within(tenant, None), |tx| {
        let place = tx.tokens.find(id).ok_or_else(|| Error::missing("token", id))?;
        if !tx.tokens[place].revoked {
            tx.append(Change::TokenRevoked(id))?;
        }
        Ok(info(tenant, &tx.tokens[place]))
    })
}

/// The log and the grant that a token names, if this store made it.
fn claim(engine: &Engine, token: &str) -> Option<(Log, TokenId)> {
    let decoded = BASE64_URL_SAFE_NO_PAD.decode(token.strip_prefix(PREFIX)?).ok()?;
    let (claim, check) = str::from_utf8(&decoded).ok()?.rsplit_once('\0')?;
    let [tenant, user, id, _] = Vec::from_iter(claim.split('\0'))[..] else { return None };
    let is_ours = check.parse() == Ok(check_digits(engine.vault(), claim));
    is_ours.then(|| Log::within(tenant, Some(user))).zip(id.parse().ok())
}

pub(crate) fn tenant_of_token(engine: &Engine, token: &str) -> Result<String> {
    claim(engine, token).map(|(log, _)| log.tenant().to_owned()).ok_or(Error::Unauthenticated)
}

fn live_grant(engine: &Engine, log: &Log, id: TokenId) -> Result<Grant> {
    engine.read(log, |tx| {
        let live = |t: &&Token| !t.revoked && t.grant.expires_at.is_none_or(|end| tx.now < end);
        tx.tokens.by_id(id).filter(live).map(|t| t.grant.clone()).ok_or(Error::Unauthenticated)
    })
}

/// A token's tenant and grant.
pub(crate) fn authenticate(engine: &Engine, token: &str) -> Result<(String, Grant)> {
    let (log, id) = claim(engine, token).ok_or(Error::Unauthenticated)?;
    let grant = live_grant(engine, &log, id)?;
    if grant.hash != hash(token) {
        return Err(Error::Unauthenticated);
    }
    grant.issuer.map(|issuer| live_grant(engine, &log.above(), issuer)).transpose()?;
    Ok((log.tenant().to_owned(), grant))
}

/// The grant of a user or a reviewer whom the deployment's own identity provider vouches for.
pub(crate) fn vouched_for(
    engine: &Engine,
    actor: Actor,
    tenant: &str,
    subject: &str,
) -> Result<Grant> {
    let (Actor::User | Actor::Reviewer, Ok(log)) = (actor, user_log(tenant, subject)) else {
        return Err(Error::Unauthenticated);
    };
    let id =
        TokenId(engine.keys().digester("subject", &log.above()).of(&[actor.as_str(), subject]).0);
    Ok(Grant { id, user: (actor == Actor::User).then(|| subject.to_owned()), ..blank_grant(actor) })
}
