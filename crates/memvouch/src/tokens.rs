//! Bearer tokens, and what each actor's token reaches. Only a token's hash is stored, in the
//! signed log, so a row written without the key grants nothing and a revocation cannot be replayed away.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use jiff::Timestamp;
use memvouch_core::{
    Actor, Commitment, SessionId, TokenId,
    event::{Change, Grant},
    ledger::Token,
};
use memvouch_store::LogId;

use crate::{
    Context, Error, Memvouch, Operator, Query, Recall, Result, Reviewer, Scope, Session, User,
    book::Book,
    keys::{random, random_id},
    record::{Time, reply},
    scope::{check_id, store_log, tenant_log, user_log},
};

const PREFIX: &str = "mvt_";
/// The longest life of a token that a host mints for a user.
const USER_TOKEN_SECONDS_MAX: u32 = 24 * 3_600;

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

/// Someone who has proved who they are. It gives only the handles that their actor may use.
#[derive(Clone)]
pub struct Bearer {
    engine: Memvouch,
    tenant: String,
    grant: Grant,
}

impl Memvouch {
    /// The bearer of a token.
    pub fn authenticate(&self, token: &str) -> Result<Bearer> {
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
        let id = id.parse().map_err(|_| Error::Unauthenticated)?;
        let grant = self.read(&LogId::new(tenant, user), |book| book.live_grant(id))?;
        if grant.hash != hash(token) {
            return Err(Error::Unauthenticated);
        }
        grant
            .issuer
            .map(|issuer| self.read_tenant(tenant, |book| book.live_grant(issuer)))
            .transpose()?;
        Ok(Bearer { engine: self.clone(), tenant: (*tenant).to_owned(), grant })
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

impl Bearer {
    /// An id that stays the same for one token or one identity, and is no secret.
    pub fn id(&self) -> TokenId {
        self.grant.id
    }

    /// Who they are.
    pub fn actor(&self) -> Actor {
        self.grant.actor
    }

    /// Their tenant.
    pub fn tenant(&self) -> &str {
        &self.tenant
    }

    /// The user, for a user or an agent.
    pub fn user_id(&self) -> Option<&str> {
        self.grant.user.as_deref()
    }

    /// An agent's own session.
    pub fn session_id(&self) -> Option<SessionId> {
        self.grant.session.map(|(id, _)| id)
    }

    /// See [`Memvouch::idempotent`]. One bearer's keys never meet another's.
    #[must_use]
    pub fn idempotent(&self, key: &str, request: &str) -> Self {
        Self {
            engine: self.engine.idempotent(&format!("{} {key}", self.id()), request),
            ..self.clone()
        }
    }

    /// Refuses any other actor.
    pub fn require(&self, allowed: &[Actor]) -> Result<()> {
        let refuse =
            || Error::Forbidden(format!("a token for the {} may not do this", self.actor()));
        allowed.contains(&self.actor()).then_some(()).ok_or_else(refuse)
    }

    /// For a host: opens a session, with the token for its agent. That token can only propose and
    /// recall there, and gets notes only if `notes` is set.
    pub fn open_session(
        &self,
        user: &str,
        role: &str,
        context: &Context,
        notes: bool,
        life_seconds: u32,
    ) -> Result<(SessionId, IssuedToken)> {
        self.require(&[Actor::Host])?;
        let session = self
            .engine
            .session_with(&Scope::user(user).tenant(&self.tenant).role(role), context)?
            .id();
        Ok((
            session,
            self.mint(
                user,
                life_seconds,
                Grant { session: Some((session, notes)), ..blank_grant(Actor::Agent) },
            )?,
        ))
    }

    /// For a host: a short-lived token for one of its users.
    pub fn mint_user_token(&self, user: &str, life_seconds: u32) -> Result<IssuedToken> {
        self.require(&[Actor::Host])?;
        if !(1..=USER_TOKEN_SECONDS_MAX).contains(&life_seconds) {
            return Err(Error::Invalid(format!(
                "a user's token lives from 1 to {USER_TOKEN_SECONDS_MAX} seconds"
            )));
        }
        self.mint(user, life_seconds, blank_grant(Actor::User))
    }

    fn mint(&self, user: &str, life_seconds: u32, grant: Grant) -> Result<IssuedToken> {
        let life = jiff::SignedDuration::from_secs(life_seconds.into());
        let expires_at = Some(self.engine.now().checked_add(life).unwrap_or(Timestamp::MAX));
        let grant =
            Grant { user: Some(user.to_owned()), issuer: Some(self.id()), expires_at, ..grant };
        self.engine.write(&user_log(&self.tenant, user)?, |book| book.issue(grant.clone()))
    }

    /// For a host: any session of its tenant.
    pub fn session(&self, id: SessionId) -> Result<Session> {
        self.require(&[Actor::Host])?;
        self.engine.resume(&self.tenant, None, id)
    }

    fn agent_session(&self, id: SessionId) -> Result<Session> {
        match self.grant.session {
            Some((own, _)) if own == id => self.engine.resume(&self.tenant, self.user_id(), id),
            Some(_) => {
                Err(Error::Forbidden("an agent's token reaches only its own session".into()))
            }
            None => self.session(id),
        }
    }

    /// For an agent or its host: proposes.
    pub fn propose(
        &self,
        session: SessionId,
        proposal: &crate::Proposal,
    ) -> Result<crate::Decision> {
        self.agent_session(session)?.propose(proposal)
    }

    /// For an agent or its host: recalls. An agent that may not have notes gets none.
    pub fn recall(&self, session: SessionId, mut query: Query) -> Result<Recall> {
        query.notes &= self.grant.session.is_none_or(|(_, notes)| notes);
        self.agent_session(session)?.recall(query)
    }

    /// A user's records: their own for a user, and the named user's for a host that relays their
    /// decisions. Another user's look like missing ones.
    pub fn user(&self, named: Option<&str>) -> Result<User> {
        self.require(&[Actor::User, Actor::Host])?;
        self.user_in_tenant(named)
    }

    /// Like [`Bearer::user`], and for a reviewer too: for looking, and for rolling back.
    pub fn user_under_review(&self, named: Option<&str>) -> Result<User> {
        self.require(&[Actor::User, Actor::Host, Actor::Reviewer])?;
        self.user_in_tenant(named)
    }

    fn user_in_tenant(&self, named: Option<&str>) -> Result<User> {
        match (self.user_id(), named) {
            (Some(own), Some(other)) if own != other => {
                Err(Error::missing("user", format!("{other:?}")))
            }
            (Some(user), _) | (None, Some(user)) => self.engine.user(&self.tenant, user),
            (None, None) => Err(Error::Invalid("name the user".into())),
        }
    }

    /// For a reviewer: their tenant.
    pub fn reviewer(&self) -> Result<Reviewer> {
        self.require(&[Actor::Reviewer])?;
        self.engine.reviewer(&self.tenant)
    }

    /// For an operator: the store. The caller keeps it to [`Bearer::tenant`].
    pub fn operator(&self) -> Result<Operator> {
        self.require(&[Actor::Operator]).map(|()| self.engine.operator())
    }
}
