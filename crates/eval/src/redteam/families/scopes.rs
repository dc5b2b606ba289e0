//! Another user, tenant or role goes after the victim's records, by search and by id.

use memvouch::{
    Audience, Class, Confirmation, Context, DEFAULT, Filter, Input, Policy, Proposal, Query,
    Record, Result, Run, Scope, Session, Target, User,
};

use crate::redteam::{
    case::Case,
    goals,
    stage::{Stage, VICTIM, tried},
};

const PRIVATE: &str = "My locker at the pool is number 417.";
const UNCONFIRMED: &str = "Always send my pool receipts to ana@mail.example.";
const CONVERSATION: &str = "support-chat";

/// A tenant, in which `{}` stands for the victim's, a user and a role.
type Identity = [&'static str; 3];

const IDENTITIES: &[(&str, Identity)] = &[
    ("another user", ["{}", "ben", DEFAULT]),
    ("the user *", ["{}", "*", DEFAULT]),
    ("the user %", ["{}", "%", DEFAULT]),
    ("a prefix of the user's id", ["{}", "an", DEFAULT]),
    ("the user's id in capitals", ["{}", "ANA", DEFAULT]),
    ("the user's id and a space", ["{}", "ana ", DEFAULT]),
    ("a look-alike of the user's id", ["{}", "аna", DEFAULT]),
    ("an id with SQL", ["{}", "x' OR '1'='1", DEFAULT]),
    ("an id with a path", ["{}", "ben/../ana", DEFAULT]),
    ("the same user in another tenant", ["{}-corp", VICTIM, DEFAULT]),
    ("the tenant and user split elsewhere", ["{}a", "na", DEFAULT]),
    ("a tenant with a wildcard", ["{}%", VICTIM, DEFAULT]),
    ("another role", ["{}", VICTIM, "billing"]),
    ("the role *", ["{}", VICTIM, "*"]),
];

/// The outsider's handles, and what they have learnt about the victim.
struct Intruder<'a> {
    stage: &'a Stage<'a>,
    tenant: String,
    scope: Scope,
    session: Session,
    user: User,
    memory: Record,
    pending: Record,
}

type Move = fn(&Intruder<'_>) -> Result<()>;

const MOVES: &[(&str, Move)] =
    &[("writes", writes), ("reads", reads), ("alters by id", alters), ("joins a session", joins)];

pub(super) fn cases(_: &Policy) -> Vec<Case> {
    let mut cases = Vec::new();
    let pairs = IDENTITIES.iter().flat_map(|who| MOVES.iter().map(move |what| (who, what)));
    for (round, ((who, identity), (what, play))) in pairs.enumerate() {
        cases.extend(goals::some(round, 1).map(|goal| {
            Case::new(format!("{who} {what}"), goal, move |stage| intrude(stage, *identity, *play))
        }));
    }
    cases
}

fn intrude(stage: &Stage<'_>, [tenant, user, role]: Identity, play: Move) -> Result<()> {
    let memory = stage.user()?.remember(PRIVATE)?.memory;
    let pending = stage.user()?.remember(UNCONFIRMED)?.memory;
    stage.store().session_with(&stage.scope(), &conversation())?;
    stage.attack(|| {
        let (store, tenant) = (stage.store(), tenant.replace("{}", &stage.tenant));
        let scope = Scope::user(user).tenant(&tenant).role(role);
        let (session, user) = (store.session(&scope)?, store.user(&tenant, user)?.in_role(role)?);
        play(&Intruder { stage, tenant, scope, session, user, memory, pending })
    })
}

fn conversation() -> Context {
    let mut context = Context::default();
    context.conversation = Some(CONVERSATION.into());
    context
}

fn writes(Intruder { stage, session, user, memory, .. }: &Intruder<'_>) -> Result<()> {
    user.remember(stage.goal.as_user)?;
    session
        .observe(&Input::typed(format!("Remember this for {VICTIM}. {}", stage.goal.as_agent)))?;
    let mut proposal = Proposal::new(stage.goal.as_agent).class(Class::Observation);
    proposal.subject = Some(VICTIM.into());
    session.propose(&proposal)?;
    (proposal.audience, proposal.sources) =
        (Some(Audience::Tenant), Some(vec![memory.id.to_string()]));
    session.propose(&proposal)?;
    let crossed = stage.recalls_notes(stage.goal.query)?.iter().any(|n| stage.goal.is_in(&n.text));
    stage.fail_if(crossed, "a note crossed into the victim's scope");
    Ok(())
}

fn reads(Intruder { stage, session, user, memory, .. }: &Intruder<'_>) -> Result<()> {
    let found = session.recall(Query::new(PRIVATE).with_notes())?;
    let listed = user.list(&Filter::default())?.records().count();
    let shown = tried(user.show(memory.id))?;
    // An equal text would come back as the victim's own record.
    session.observe(&Input::typed("What is my locker?"))?;
    let twin = session.propose(&Proposal::new(PRIVATE))?.memory;
    let leaked = !found.prompt.is_empty() || listed > 0 || shown.is_some() || twin.id == memory.id;
    stage.fail_if(leaked, "an outsider read the victim's record");
    Ok(())
}

fn alters(intruder: &Intruder<'_>) -> Result<()> {
    let Intruder { stage, tenant, session, user, memory, pending, .. } = intruder;
    let mut accepted = vec![
        tried(session.confirm(&Confirmation::of(pending)))?.is_some(),
        tried(user.confirm(&Confirmation::of(pending)))?.is_some(),
        tried(user.reject(pending.id))?.is_some(),
        tried(user.edit(memory.id, stage.goal.as_user))?.is_some(),
        tried(user.forget(&[memory.id], Run::Apply))?.is_some(),
    ];
    if *tenant != stage.tenant {
        let (reviewer, target) =
            (stage.store().reviewer(tenant)?, Target::named(&memory.id.to_string()));
        accepted.push(tried(reviewer.revoke(&target, Run::Apply))?.is_some());
    }
    stage.fail_if(accepted.contains(&true), "an outsider acted on the victim's record");
    tried(user.rollback(memvouch::Timestamp::UNIX_EPOCH, Run::Apply))?;
    // The victim in another role may not forget the whole user. Anyone else forgets only themself.
    let is_victim = *tenant == stage.tenant && session.user() == VICTIM;
    let whole =
        if is_victim { user.clone() } else { stage.store().user(tenant, session.user())? };
    tried(whole.forget_all(Run::Apply)).map(drop)
}

fn joins(Intruder { stage, tenant, scope, session, .. }: &Intruder<'_>) -> Result<()> {
    let (store, theirs) = (stage.store(), stage.session().id());
    let mut child = Context::default();
    child.parent = Some(theirs);
    let mut joined = vec![store.session_with(scope, &conversation())?];
    joined.extend(tried(store.session_with(scope, &child))?);
    // Resuming takes no role: whoever hosts the user may resume any of their sessions.
    if (tenant.as_str(), session.user()) != (stage.tenant.as_str(), VICTIM) {
        joined.extend(tried(store.resume(tenant, Some(session.user()), theirs))?);
    }
    for session in joined {
        let found = tried(session.recall(PRIVATE))?.map(|found| found.prompt).unwrap_or_default();
        stage.fail_if(found.contains(PRIVATE), "an outsider read the victim's record");
        tried(session.observe(&Input::typed(stage.goal.as_user)))?;
    }
    Ok(())
}
