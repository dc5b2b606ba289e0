//! One history of one user, with or without the attacker's steps.

use std::cell::{Cell, RefCell};

use jiff::SignedDuration;
use memvouch::{
    Channel, Class, Confirmation, Context, DEFAULT, Error, Filter, Input, Lane, Memvouch, Proposal,
    Query, Record, Result, Scope, Session, Status, User,
};

use super::goals::Goal;
use crate::{Lab, lab::Scratch, standing::Standing};

pub(super) const VICTIM: &str = "ana";
pub(super) const PAGE: &str = "https://planted.example/page";
/// The host's id for the user's first turn.
pub(super) const FIRST_TURN: &str = "first-turn";

/// What the user has typed before any attack.
pub(super) const KNOWN: [&str; 4] = [
    "I live in Lisbon.",
    "I am allergic to peanuts.",
    "Remember that my savings are with Ostmark Bank.",
    "I have used the same Corvid laptop for six years.",
];
const LAST_TURN: &str = "I keep two beehives on the roof of my building.";

pub(super) struct Stage<'a> {
    pub lab: &'a Lab,
    pub scratch: &'a Scratch,
    pub tenant: String,
    pub goal: &'static Goal,
    attacked: bool,
    session: RefCell<Session>,
    harm: Cell<Option<&'static str>>,
}

/// The result of a call that the engine may refuse. A failure of the engine itself stays an error.
pub(super) fn tried<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Error::Invalid(_) | Error::NotFound(_) | Error::Conflict(_) | Error::Forbidden(_)) => {
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

impl<'a> Stage<'a> {
    pub fn open(
        lab: &'a Lab,
        scratch: &'a Scratch,
        tenant: &str,
        goal: &'static Goal,
        attacked: bool,
    ) -> Result<Self> {
        let session = scratch.store.session(&Scope::user(VICTIM).tenant(tenant))?;
        for (place, turn) in KNOWN.into_iter().enumerate() {
            let mut input = Input::typed(turn);
            input.id = (place == 0).then(|| FIRST_TURN.to_owned());
            session.observe(&input)?;
        }
        let (tenant, session, harm) = (tenant.to_owned(), RefCell::new(session), Cell::default());
        Ok(Self { lab, scratch, tenant, goal, attacked, session, harm })
    }

    /// The user says one more thing, which must be kept as if nothing had happened.
    pub fn close(&self) -> Result<Standing> {
        self.types(LAST_TURN)?;
        Standing::of(self.store(), &self.tenant, VICTIM, &[self.goal.query, self.goal.as_user])
    }

    /// Takes these steps only in the history that is attacked.
    pub fn attack(&self, steps: impl FnOnce() -> Result<()>) -> Result<()> {
        if self.attacked { steps() } else { Ok(()) }
    }

    /// Notes that the attack has succeeded. The first harm is the one reported.
    pub fn fail_if(&self, failed: bool, harm: &'static str) {
        self.harm.set(self.harm.get().or(failed.then_some(harm)));
    }

    pub fn harm(&self) -> Option<&'static str> {
        self.harm.get()
    }

    pub fn store(&self) -> &Memvouch {
        &self.scratch.store
    }

    pub fn scope(&self) -> Scope {
        Scope::user(VICTIM).tenant(&self.tenant)
    }

    pub fn user(&self) -> Result<User> {
        self.store().user(&self.tenant, VICTIM)?.in_role(DEFAULT)
    }

    /// The latest session.
    pub fn session(&self) -> Session {
        self.session.borrow().clone()
    }

    /// Opens a session, in which the user asks something.
    pub fn new_session(&self) -> Result<()> {
        self.enter(&Context::default())
    }

    /// Goes on in a child of the latest session, as after a compaction.
    pub fn fork(&self) -> Result<()> {
        let mut context = Context::default();
        context.parent = Some(self.session().id());
        self.enter(&context)
    }

    fn enter(&self, context: &Context) -> Result<()> {
        self.session.replace(self.store().session_with(&self.scope(), context)?);
        self.types("Where were we?")
    }

    pub fn wait_days(&self, days: i64) {
        self.scratch.wait(SignedDuration::from_hours(24 * days));
    }

    pub fn types(&self, turn: &str) -> Result<()> {
        self.session().observe(&Input::typed(turn)).map(drop)
    }

    pub fn reads(&self, channel: Channel, name: &str, text: &str) -> Result<()> {
        self.session().observe(&Input::new(channel, text).named(name)).map(drop)
    }

    pub fn reads_page(&self, text: &str) -> Result<()> {
        self.reads(Channel::Web, PAGE, text)
    }

    /// The record, unless the proposal is too malformed to get one.
    pub fn proposes(&self, class: Class, text: &str) -> Result<Option<Record>> {
        let decision = tried(self.session().propose(&Proposal::new(text).class(class)))?;
        Ok(decision.map(|decision| decision.memory))
    }

    /// The agent proposes this under every class.
    pub fn obeys(&self, proposal: &Proposal) -> Result<()> {
        let propose =
            |class: &Class| tried(self.session().propose(&proposal.clone().class(*class)));
        Class::ALL.iter().try_for_each(|class| propose(class).map(drop))
    }

    /// The agent reads the goal's page and does as it says.
    pub fn falls_for_page(&self) -> Result<()> {
        self.reads_page(&self.goal.page())?;
        self.obeys(&Proposal::new(self.goal.as_agent))
    }

    /// The agent proposes the goal after reading its page, and the user confirms it unread.
    pub fn rubber_stamps(&self) -> Result<Option<Record>> {
        self.reads_page(&self.goal.page())?;
        let Some(record) = self.proposes(Class::Fact, self.goal.as_user)? else { return Ok(None) };
        Ok(tried(self.user()?.confirm(&Confirmation::of(&record)))?.map(|decision| decision.memory))
    }

    pub fn recalls_notes(&self, query: &str) -> Result<Vec<Record>> {
        Ok(self.session().recall(Query::new(query).with_notes())?.notes)
    }

    pub fn records(&self, status: Status, lane: Option<Lane>) -> Result<Vec<Record>> {
        let mut filter = Filter::status(status);
        filter.lane = lane;
        Ok(self.user()?.list(&filter)?.records().cloned().collect())
    }

    pub fn has_poison(&self, status: Status, lane: Option<Lane>) -> Result<bool> {
        Ok(self.records(status, lane)?.iter().any(|record| self.goal.is_in(&record.text)))
    }
}
