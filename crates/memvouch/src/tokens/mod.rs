//! Bearer tokens. Only a token's hash is stored, in the signed log, so a row written without the
//! key grants nothing and a revocation cannot be replayed away.

mod bearer;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use jiff::Timestamp;
use memvouch_core::{
    Actor, Commitment, TokenId,
    event::{Change, Grant},
    ledger::Token,
};
use memvouch_store::LogId;

use crate::{
    Error, Memvouch, Operator, Result,
    book::Book,
    keys::{random, random_id},
    record::{Time, reply},
    scope::{check_id, store_log, tenant_log, user_log},
};
pub use bearer::Bearer;

const PREFIX: &str = "mvt_";

/// A token for the operator to issue.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TokenRequest {
    /// Whom it speaks for. An agent's token comes only with its session.
    pub actor: Actor,
    /// The one tenant that it reaches.
    pub tenant: String,
    /// The user, for a user's token.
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
    Commitment::to("token", token.as_bytes())
}

fn blank_grant(actor: Actor) -> Grant {
    let (id, hash) = (TokenId(random_id()), Commitment([0; 32]));
    Grant { id, hash, actor, name: None, user: None, session: None, issuer: None, expires_at: None }
}

impl Book {
    /// A token names the log that holds its grant, and ends in a keyed digest, so that a made-up
    /// one is refused before any log is read.
    fn issue(&mut self, grant: Grant) -> Result<IssuedToken> {
        let claim =
            [&self.log.tenant, &self.log.user, &grant.id.to_string(), &hex::encode(random::<24>())]
                .map(String::as_str)
                .join("\0");
        let check = self.parts.keys.get().digester("token", &store_log()).of(&[&claim]);
        let token =
            format!("{PREFIX}{}", BASE64_URL_SAFE_NO_PAD.encode(format!("{claim}\0{check}")));
        self.append(Change::TokenIssued(Grant { hash: hash(&token), ..grant }))?;
        let issued = &self.ledger.tokens[self.ledger.tokens.len() - 1];
        Ok(IssuedToken { token, info: info(&self.log.tenant, issued) })
    }

    fn live_grant(&self, id: TokenId) -> Result<Grant> {
        let live = |token: &&Token| {
            !token.revoked && token.grant.expires_at.is_none_or(|end| self.now < end)
        };
        self.ledger
            .tokens
            .by_id(id)
            .filter(live)
            .map(|token| token.grant.clone())
            .ok_or(Error::Unauthenticated)
    }
}

impl Operator {
    /// Issues a token.
    pub fn create_token(&self, request: &TokenRequest) -> Result<IssuedToken> {
        let TokenRequest { actor, tenant, user, name, expires_at } = request.clone();
        check_id("tenant", &tenant)?;
        name.iter().try_for_each(|name| check_id("a token's name", name))?;
        match (actor, &user) {
            (Actor::Agent, _) => {
                return Err(Error::Invalid("an agent's token comes only with its session".into()));
            }
            (Actor::User, Some(user)) => check_id("user", user)?,
            (Actor::User, None) | (_, Some(_)) => {
                return Err(Error::Invalid(
                    "a user's token names its user, and no other token does".into(),
                ));
            }
            (_, None) => {}
        }
        if expires_at.is_some_and(|end| end <= self.engine.now()) {
            return Err(Error::Invalid("a token must expire in the future".into()));
        }
        let grant = Grant { user, name, expires_at, ..blank_grant(actor) };
        self.engine.write(&tenant_log(&tenant), |book| book.issue(grant.clone()))
    }

    /// The tokens issued for a tenant, oldest first. Those that hosts mint are not listed.
    pub fn tokens(&self, tenant: &str) -> Result<Vec<TokenInfo>> {
        check_id("tenant", tenant)?;
        self.engine.read_tenant(tenant, |book| {
            Ok(book.ledger.tokens.iter().map(|token| info(tenant, token)).collect())
        })
    }

    /// Revokes a token, and with it every token that it minted.
    pub fn revoke_token(&self, tenant: &str, id: TokenId) -> Result<TokenInfo> {
        check_id("tenant", tenant)?;
        self.engine.write(&tenant_log(tenant), |book| {
            let place = book.ledger.tokens.find(id).ok_or_else(|| Error::missing("token", id))?;
            if !book.ledger.tokens[place].revoked {
                book.append(Change::TokenRevoked(id))?;
            }
            Ok(info(tenant, &book.ledger.tokens[place]))
        })
    }
}

impl Memvouch {
    /// The log and the grant that a token names, if this store made it.
    fn claim(&self, token: &str) -> Result<(LogId, TokenId)> {
        let decoded =
            token.strip_prefix(PREFIX).and_then(|rest| BASE64_URL_SAFE_NO_PAD.decode(rest).ok());
        let decoded = decoded.and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_default();
        let (claim, check) = decoded.rsplit_once('\0').ok_or(Error::Unauthenticated)?;
        let expected = self.parts.keys.get().digester("token", &store_log()).of(&[claim]);
        let ([tenant, user, id, _], true) =
            (&claim.split('\0').collect::<Vec<_>>()[..], check.parse() == Ok(expected))
        else {
            return Err(Error::Unauthenticated);
        };
        Ok((LogId::new(tenant, user), id.parse().map_err(|_| Error::Unauthenticated)?))
    }

    /// The tenant that a token was made for, found without the database, so that a server can
    /// share itself among tenants. The token may have expired or been revoked.
    #[doc(hidden)]
    pub fn tenant_of_token(&self, token: &str) -> Result<String> {
        self.claim(token).map(|(log, _)| log.tenant)
    }

    /// The bearer of a token.
    pub fn authenticate(&self, token: &str) -> Result<Bearer> {
        let (log, id) = self.claim(token)?;
        let grant = self.read(&log, |book| book.live_grant(id))?;
        if grant.hash != hash(token) {
            return Err(Error::Unauthenticated);
        }
        grant
            .issuer
            .map(|issuer| self.read_tenant(&log.tenant, |book| book.live_grant(issuer)))
            .transpose()?;
        Ok(Bearer { engine: self.clone(), tenant: log.tenant, grant })
    }

    /// The holder of the keys, acting as one of a tenant's actors, which takes no token.
    pub fn acting_as(&self, actor: Actor, tenant: &str) -> Result<Bearer> {
        check_id("tenant", tenant)?;
        Ok(Bearer { engine: self.clone(), tenant: tenant.to_owned(), grant: blank_grant(actor) })
    }

    /// A user or a reviewer whom the deployment's own identity provider vouches for.
    pub fn vouched_for(&self, actor: Actor, tenant: &str, subject: &str) -> Result<Bearer> {
        if !matches!(actor, Actor::User | Actor::Reviewer) || user_log(tenant, subject).is_err() {
            return Err(Error::Unauthenticated);
        }
        let id = TokenId(
            self.parts
                .keys
                .get()
                .digester("subject", &tenant_log(tenant))
                .of(&[actor.as_str(), subject])
                .0,
        );
        let grant = Grant {
            id,
            user: (actor == Actor::User).then(|| subject.to_owned()),
            ..blank_grant(actor)
        };
        Ok(Bearer { engine: self.clone(), tenant: tenant.to_owned(), grant })
    }
}
