//! What each actor may reach.

use jiff::{Timestamp, tz::TimeZone};
use memvouch_core::{Actor, RecordId, SessionId, TokenId, event::Grant, messages};
use memvouch_journal::Log;

use super::{operator::Operator, reviewer::Reviewer, session::Session, space::Space, user::User};
use crate::{
    admin::{
        links::spend_link,
        tokens::{IssuedToken, blank_grant, mint},
        verify::Verification,
    },
    engine::Engine,
    error::{Error, Result},
    jobs::upkeep::honour,
    reach::spaces_of,
    read::query::{Block, ContextQuery, Query, Recall},
    record::Decision,
    records::membership::SpaceInfo,
    recover::{
        batch::{Batch, ImportReport, import_batch},
        import::import_texts,
        snapshot::moment,
        target::owner,
    },
    scope::{Scope, user_log},
    write::{
        import::ImportedText,
        proposal::Proposal,
        propose::Proposed,
        sessions::Context,
        transcript::{Ingested, ingest},
    },
};

/// The longest life of a token that a host mints for a user.
const USER_TOKEN_SECONDS_MAX: u32 = 24 * 3_600;
/// The longest life of an agent's token. Resuming its session gives a new one.
const AGENT_TOKEN_SECONDS_MAX: u32 = 30 * 24 * 3_600;

/// Someone who has proved who they are. It gives only the handles that their actor may use.
#[derive(Clone)]
pub struct Bearer {
    pub(crate) engine: Engine,
    pub(crate) tenant: String,
    pub(crate) grant: Grant,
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

    /// The user, for a user, an agent, or a host that is bound to one.
    pub fn user_id(&self) -> Option<&str> {
        self.grant.user.as_deref()
    }

    /// An agent's own session.
    pub fn session_id(&self) -> Option<SessionId> {
        self.grant.session.map(|(id, _)| id)
    }

    /// See [`crate::Memvouch::idempotent`]. One bearer's keys never meet another's.
    #[must_use]
    pub fn idempotent(&self, key: &str, request: &str) -> Self {
        Self {
            engine: self.engine.idempotent(&format!("{} {key}", self.id()), request),
            ..self.clone()
        }
    }

    /// The same bearer, whose forget, revoke, rollback or incident fails with a conflict unless it
    /// changes just what the preview with this [`crate::Report::fingerprint`] showed.
    #[must_use]
    pub fn as_previewed(&self, fingerprint: &str) -> Self {
        let mut bearer = self.clone();
        bearer.engine.previewed = Some(fingerprint.into());
        bearer
    }

    /// Whether a host minted their token, which is then meant for one sign-in.
    pub fn is_minted(&self) -> bool {
        self.grant.issuer.is_some()
    }

    /// Uses up their token as a sign-in link, or fails if it is used up. It serves the API as before.
    pub fn spend_link(&self, token: &str) -> Result<()> {
        spend_link(&self.engine, &self.tenant, &self.grant, token)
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
        check_life("an agent's", life_seconds, AGENT_TOKEN_SECONDS_MAX)?;
        let session = Session::open(&self.engine, &self.scope(Some(user), role)?, context)?.id();
        let grant = Grant { session: Some((session, notes)), ..blank_grant(Actor::Agent) };
        Ok((session, self.mint(user, life_seconds, grant)?))
    }

    /// For a host: see [`crate::Memvouch::ingest`].
    pub fn ingest(&self, user: &str, role: &str, context: &Context, log: &str) -> Result<Ingested> {
        self.require(&[Actor::Host])?;
        let scope = self.scope(Some(user), role)?;
        let ingested = ingest(&self.engine, &scope, context, messages::parse(log)?)?;
        honour(&self.engine, &scope.log()?, &ingested.observation).map(|()| ingested)
    }

    /// For a user or their host: see [`crate::Memvouch::import`]. With no role, the texts reach all.
    pub fn import(
        &self,
        named: Option<&str>,
        role: Option<&str>,
        name: &str,
        texts: &[ImportedText],
    ) -> Result<Vec<Decision>> {
        self.require(&[Actor::User, Actor::Host])?;
        import_texts(&self.engine, &user_log(&self.tenant, self.whose(named)?)?, role, name, texts)
    }

    /// For a host: imports each user's part of a batch. For a reviewer: imports all of it as
    /// tenant-wide memory. With `confirm`, see [`User::confirm_imports`].
    pub fn import_batch(&self, batch: Batch, confirm: bool) -> Result<ImportReport> {
        self.require(&[Actor::Host, Actor::Reviewer])?;
        import_batch(&self.engine, batch, confirm, |user| match self.actor() {
            Actor::Host => user_log(&self.tenant, self.whose(Some(user))?),
            _ => Ok(Log::within(&self.tenant, None)),
        })
    }

    /// For a user or their host: recalls in a new session, which nothing else can use.
    pub fn recall_alone(&self, named: Option<&str>, role: &str, query: Query) -> Result<Recall> {
        self.require(&[Actor::User, Actor::Host])?;
        Session::open(&self.engine, &self.scope(named, role)?, &Context::default())?.recall(query)
    }

    /// For a host: a short-lived token for one of its users.
    pub fn mint_user_token(&self, user: &str, life_seconds: u32) -> Result<IssuedToken> {
        self.require(&[Actor::Host])?;
        check_life("a user's", life_seconds, USER_TOKEN_SECONDS_MAX)?;
        self.mint(user, life_seconds, blank_grant(Actor::User))
    }

    fn mint(&self, user: &str, life_seconds: u32, grant: Grant) -> Result<IssuedToken> {
        // A host in this process has no token whose revocation this one could follow.
        let has_token = self.grant.hash != blank_grant(Actor::Host).hash;
        let grant = Grant { issuer: has_token.then(|| self.id()), ..grant };
        mint(&self.engine, &self.tenant, self.whose(Some(user))?, life_seconds, grant)
    }

    /// For a host: any session of its tenant, or of its one user.
    pub fn session(&self, id: SessionId) -> Result<Session> {
        self.require(&[Actor::Host])?;
        Session::resume(&self.engine, &self.tenant, self.user_id(), id)
    }

    fn agent_session(&self, id: SessionId) -> Result<Session> {
        match self.grant.session {
            Some((own, _)) if own == id => {
                Session::resume(&self.engine, &self.tenant, self.user_id(), id)
            }
            Some(_) => {
                Err(Error::Forbidden("an agent's token reaches only its own session".into()))
            }
            None => self.session(id),
        }
    }

    /// For an agent or its host: proposes. An agent is never told that a text was forgotten.
    pub fn propose(&self, session: SessionId, proposal: &Proposal) -> Result<Decision> {
        let tell =
            if self.actor() == Actor::Host { Proposed::for_host } else { Proposed::for_agent };
        self.agent_session(session)?.propose_for(proposal, tell)
    }

    /// For an agent or its host: recalls. An agent that may not have notes gets none.
    pub fn recall(&self, session: SessionId, mut query: Query) -> Result<Recall> {
        query.notes &= self.grant.session.is_none_or(|(_, notes)| notes);
        self.agent_session(session)?.recall(query)
    }

    /// Makes a context block, with notes only if the token allows them.
    pub fn context(&self, session: SessionId, mut query: ContextQuery) -> Result<Block> {
        query.notes &= self.grant.session.is_none_or(|(_, notes)| notes);
        self.agent_session(session)?.context(query)
    }

    /// A user's records: their own for a user, and the named user's for a host that relays their
    /// decisions. Another user's look like missing ones.
    pub fn user(&self, named: Option<&str>) -> Result<User> {
        self.require(&[Actor::User, Actor::Host])?;
        Ok(User::new(&self.engine, user_log(&self.tenant, self.whose(named)?)?))
    }

    /// Like [`Bearer::user`], and for a reviewer too: for looking, and for rolling back.
    pub fn user_under_review(&self, named: Option<&str>) -> Result<User> {
        self.require(&[Actor::User, Actor::Host, Actor::Reviewer])?;
        Ok(User::new(&self.engine, user_log(&self.tenant, self.whose(named)?)?))
    }

    /// The user to name in reaching a record. A user's token reaches only its own user.
    pub fn owner_of(&self, id: RecordId) -> Result<String> {
        self.require(&[Actor::User, Actor::Host, Actor::Reviewer])?;
        let Some(own) = self.user_id() else {
            let log = owner(&self.engine, &self.tenant, id)?;
            return log.user().map(str::to_owned).ok_or_else(|| Error::missing("record", id));
        };
        Ok(own.to_owned())
    }

    /// The moment that a date in UTC, or the name of one of the tenant's snapshots, means.
    pub fn moment(&self, text: &str) -> Result<Timestamp> {
        self.require(&[Actor::User, Actor::Host, Actor::Reviewer])?;
        moment(&self.engine, &self.tenant, text, &TimeZone::UTC)
    }

    fn scope(&self, named: Option<&str>, role: &str) -> Result<Scope> {
        Ok(Scope::user(self.whose(named)?).tenant(&self.tenant).role(role))
    }

    fn whose<'a>(&'a self, named: Option<&'a str>) -> Result<&'a str> {
        match (self.user_id(), named) {
            (Some(own), Some(other)) if own != other => {
                Err(Error::missing("user", format!("{other:?}")))
            }
            (Some(user), _) | (None, Some(user)) => Ok(user),
            (None, None) => Err(Error::Invalid("missing field `user`".into())),
        }
    }

    /// For a reviewer, or a host that is bound to no user: runs a space, or makes one.
    pub fn space(&self, name: &str) -> Result<Space> {
        self.require_all_spaces().and_then(|()| Space::new(&self.engine, &self.tenant, name))
    }

    /// For the same: the tenant's spaces.
    pub fn spaces(&self) -> Result<Vec<SpaceInfo>> {
        self.require_all_spaces().and_then(|()| spaces_of(&self.engine, &self.tenant, None))
    }

    /// Whether they may run the tenant's spaces.
    pub fn runs_spaces(&self) -> bool {
        self.require_all_spaces().is_ok()
    }

    fn require_all_spaces(&self) -> Result<()> {
        self.require(&[Actor::Host, Actor::Reviewer])?;
        match (self.actor(), self.user_id()) {
            (Actor::Host, Some(_)) => {
                Err(Error::Forbidden("a host that is bound to one user may not run a space".into()))
            }
            _ => Ok(()),
        }
    }

    /// For a reviewer: their tenant.
    pub fn reviewer(&self) -> Result<Reviewer> {
        self.require(&[Actor::Reviewer])?;
        Reviewer::new(&self.engine, &self.tenant)
    }

    /// For a reviewer or an operator: checks their tenant's logs.
    pub fn verify(&self) -> Result<Verification> {
        self.require(&[Actor::Reviewer, Actor::Operator])?;
        Reviewer::new(&self.engine, &self.tenant)?.verify()
    }

    /// For an operator: the store. The caller keeps it to [`Bearer::tenant`].
    pub fn operator(&self) -> Result<Operator> {
        self.require(&[Actor::Operator]).map(|()| Operator { engine: self.engine.clone() })
    }
}

fn check_life(whose: &str, seconds: u32, most: u32) -> Result<()> {
    let refuse = || Error::Invalid(format!("{whose} token lives from 1 to {most} seconds"));
    (1..=most).contains(&seconds).then_some(()).ok_or_else(refuse)
}
