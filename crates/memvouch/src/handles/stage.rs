//! Running steps on a scratch store, with a clock that moves only when told.

use std::{collections::HashMap, path::Path, sync::Arc};

use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use memvouch_core::{
    RecordId, SessionId, Status,
    policy::Policy,
    steps::{Op, Step},
};
use memvouch_journal::{Run, keys::KeySource};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{session::Session, space::Space, user::User};
use crate::{
    engine::Engine,
    error::{Error, Result},
    input::from_json,
    jobs::audit::audit,
    open::open,
    options::Options,
    read::query::{ContextQuery, Query},
    records::list::Filter,
    recover::{
        moment::parse_moment,
        revoke::revoke,
        snapshot::moment,
        target::{Target, owner},
    },
    scope::{DEFAULT, Scope},
    write::{
        document::Document, members::SpaceSettings, observe::Input, proposal::Proposal,
        sessions::Context, settle::Confirmation,
    },
};

const START: Timestamp = Timestamp::constant(1_577_836_800, 0);

/// What came of one step.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Played {
    /// Its result, or `{"error": {"code", "message"}}`.
    pub result: Value,
    /// Its failed expectations, or its unexpected error.
    pub failures: Vec<String>,
}

/// A scratch store, and the labels of the steps played on it.
pub(crate) struct Stage {
    pub engine: Engine,
    clock: Arc<Mutex<Timestamp>>,
    sessions: HashMap<String, (Session, Scope)>,
    latest: Option<String>,
    records: HashMap<String, RecordId>,
    /// The user of each labelled source.
    sources: HashMap<String, String>,
    _folder: TempDir,
}

/// Declares the fields of a step that has no type of its own in the engine.
macro_rules! fields {
    ($($name:ident { $($field:ident: $kind:ty),* })+) => {$(
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct $name { $($field: $kind),* }
    )+};
}

fields! {
    Open { user: Option<String>, tenant: Option<String>, role: Option<String>, agent: Option<String>,
        task: Option<String>, model: Option<String>, parent: Option<String>,
        project: Option<String>, conversation: Option<String>, incognito: Option<bool>,
        spaces: Option<Vec<String>> }
    Confirm { memory: String, text: String, digest: Option<String> }
    List { status: Option<Status>, as_of: Option<String> }
    Nothing {}
    Deny { tool: String }
    MakeSpace { name: String, members: Vec<String>, approvals: Option<usize>, writers: Option<Vec<String>> }
    Share { memory: String, space: String, replaces: Option<String> }
    Forget { memory: String }
    Revoke { source: Option<String>, memory: Option<String> }
    Rollback { to: String }
    SetClock { at: Option<String>, advance_days: Option<f64> }
}

fn to_json(value: impl Serialize) -> Value {
    serde_json::to_value(value).expect("a reply is plain data")
}

impl Stage {
    pub fn on(location: Option<&Path>, mut options: Options) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("memvouch-replay").tempdir();
        let folder = folder.map_err(Error::file(&std::env::temp_dir()))?;
        let clock = Arc::new(Mutex::new(START));
        let reading = Arc::clone(&clock);
        options.clock = Arc::new(move || *reading.lock());
        options.keyring = Some(KeySource::File(folder.path().join("keyring.json")));
        (options.checkpoints, options.create) = (Some(folder.path().join("checkpoints")), true);
        let engine = open(location.unwrap_or(folder.path()), options)?;
        let (sessions, records, sources) = Default::default();
        Ok(Self { engine, clock, sessions, latest: None, records, sources, _folder: folder })
    }

    /// Starts with the policy and the loaded model of another store.
    pub(crate) fn like(engine: &Engine) -> Result<Self> {
        Self::on(
            None,
            Options {
                policy: Policy::clone(&engine.policy),
                embedder: Some(engine.embedder()?),
                ..Options::default()
            },
        )
    }

    pub fn run(&mut self, step: &Step) -> Played {
        let result = self.play(step).unwrap_or_else(|error| error.to_json());
        Played { failures: step.expect.clone().unwrap_or_default().failures(&result), result }
    }

    fn play(&mut self, step: &Step) -> Result<Value> {
        let result = match step.op {
            Op::Session => return self.open(step),
            Op::Clock => return self.set_clock(&fields(step)?),
            Op::Space => return self.make_space(fields(step)?),
            Op::Index => return self.index(step),
            Op::Audit => return self.audit(&fields(step)?),
            _ => self.play_in_session(step)?,
        };
        let record = result["decisions"][0].get("memory").or(result.get("memory"));
        let record = record.and_then(|record| record["id"].as_str()?.parse().ok());
        if let Some((label, record)) = step.id.clone().zip(record) {
            self.records.insert(label, record);
        }
        Ok(result)
    }

    fn play_in_session(&mut self, step: &Step) -> Result<Value> {
        let (session, scope) = self.session(step.session.as_deref())?.clone();
        let user =
            || -> Result<User> { User::new(&self.engine, scope.log()?).in_role(&scope.role) };
        let at = |text: &str| moment(&self.engine, &scope.tenant, text, &TimeZone::UTC);
        Ok(match step.op {
            Op::Observe => {
                let observed = session.observe(&Input { id: step.id.clone(), ..fields(step)? })?;
                self.sources.extend(step.id.clone().map(|label| (label, scope.user.clone())));
                to_json(observed)
            }
            Op::Propose => {
                let mut proposal: Proposal = fields(step)?;
                let cited = proposal
                    .sources
                    .iter_mut()
                    .flatten()
                    .filter(|id| !self.sources.contains_key(*id));
                cited.for_each(|id| {
                    *id = self.records.get(id).map_or_else(|| id.clone(), ToString::to_string)
                });
                to_json(session.propose(&proposal)?)
            }
            Op::Confirm => {
                let Confirm { memory, text, digest } = fields(step)?;
                let digest = digest.map(|digest| digest.parse()).transpose();
                let digest = digest
                    .map_err(|_| Error::Invalid("digest: it is not a record's digest".into()))?;
                to_json(session.confirm(&Confirmation {
                    memory: self.record(&memory)?,
                    text,
                    digest,
                })?)
            }
            Op::Recall => to_json(session.recall(fields::<Query>(step)?)?),
            Op::Context => to_json(session.context(fields::<ContextQuery>(step)?)?),
            Op::List => {
                let List { status, as_of } = fields(step)?;
                let as_of = as_of.as_deref().map(at).transpose()?;
                to_json(
                    user()?
                        .list(&Filter { as_of, ..Filter::status(status.unwrap_or_default()) })?,
                )
            }
            Op::Share => {
                let Share { memory, space, replaces } = fields(step)?;
                let replaces = replaces.map(|label| self.record(&label)).transpose()?;
                to_json(user()?.space(&space)?.share(self.record(&memory)?, replaces)?)
            }
            Op::Check => to_json(session.check(&fields(step)?)?),
            Op::Deny => session.deny(&fields::<Deny>(step)?.tool).map(|()| json!({}))?,
            Op::Forget => to_json(
                user()?.forget(&[self.record(&fields::<Forget>(step)?.memory)?], Run::Apply)?,
            ),
            Op::Revoke => {
                let Revoke { source, memory } = fields(step)?;
                let memory = memory.map(|label| self.record(&label)).transpose()?;
                for id in memory.into_iter().filter(|id| !self.is_in_space(&scope.tenant, *id)) {
                    user()?.show(id)?;
                }
                let user = source.as_ref().and_then(|label| self.sources.get(label)).cloned();
                to_json(revoke(
                    &self.engine,
                    &scope.tenant,
                    &Target { source, memory, user, session: None },
                    Run::Apply,
                )?)
            }
            Op::Rollback => {
                let to = at(&fields::<Rollback>(step)?.to)?;
                to_json(user()?.rollback(to, Run::Apply)?)
            }
            Op::Audit | Op::Session | Op::Clock | Op::Space | Op::Index => {
                return Err(Error::Invalid(format!("{} is not a step of a session", step.op())));
            }
        })
    }

    fn open(&mut self, step: &Step) -> Result<Value> {
        let Open {
            user,
            tenant,
            role,
            agent,
            task,
            model,
            parent,
            project,
            conversation,
            incognito,
            spaces,
        } = fields(step)?;
        let [user, tenant, role] =
            [user, tenant, role].map(|id| id.unwrap_or_else(|| DEFAULT.to_owned()));
        let parent = parent
            .map(|label| self.session(Some(&label)).map(|(session, _)| session.id()))
            .transpose()?;
        let incognito = incognito.unwrap_or_default();
        let scope = Scope { tenant, user, role };
        let session = Session::open(
            &self.engine,
            &scope,
            &Context {
                spaces: spaces.unwrap_or_default(),
                agent,
                task,
                model,
                parent,
                project,
                conversation,
                incognito,
                ..Context::default()
            },
        )?;
        let id: SessionId = session.id();
        for name in step.id.iter().cloned().chain([id.to_string()]) {
            self.sessions.insert(name, (session.clone(), scope.clone()));
        }
        self.latest = Some(id.to_string());
        Ok(json!({ "id": id }))
    }

    /// A space of the latest session's tenant.
    fn space(&self, name: &str) -> Result<Space> {
        Space::new(
            &self.engine,
            self.session(None).map_or(DEFAULT, |(_, scope)| &scope.tenant),
            name,
        )
    }

    fn is_in_space(&self, tenant: &str, id: RecordId) -> bool {
        owner(&self.engine, tenant, id).is_ok_and(|log| log.space().is_some())
    }

    fn make_space(
        &self,
        MakeSpace { name, members, approvals, writers }: MakeSpace,
    ) -> Result<Value> {
        let settings = SpaceSettings { members: Some(members), approvals, writers };
        self.space(&name)?.configure(&settings).map(|_| json!({}))
    }

    fn index(&self, step: &Step) -> Result<Value> {
        let mut fields = step.fields.clone();
        let Some(Value::String(space)) = fields.remove("space") else {
            return Err(Error::Invalid("missing field `space`".into()));
        };
        let document = Document { id: step.id.clone(), ..from_json(Value::Object(fields))? };
        Ok(to_json(self.space(&space)?.index(&[document])?.pop()))
    }

    /// Nothing is sent: a rehearsal must page nobody.
    fn audit(&self, _: &Nothing) -> Result<Value> {
        let audit = audit(&self.engine, None)?;
        match audit.problems.first() {
            Some(problem) if audit.faults.is_empty() => Err(Error::Model(problem.clone())),
            _ => Ok(json!({ "alerts": audit.alerts })),
        }
    }

    fn set_clock(&self, step: &SetClock) -> Result<Value> {
        let mut now = self.clock.lock();
        *now = match (&step.at, step.advance_days) {
            (Some(at), None) => parse_moment(at, *now, &TimeZone::UTC)?,
            (None, Some(days)) => SignedDuration::try_from_secs_f64(days * 86_400.0)
                .ok()
                .and_then(|span| now.checked_add(span).ok().filter(|_| days >= 0.0))
                .ok_or_else(|| Error::Invalid("advance_days is negative or too large".into()))?,
            _ => return Err(Error::Invalid("a clock step has either at or advance_days".into())),
        };
        Ok(json!({ "now": *now }))
    }

    fn session(&self, label: Option<&str>) -> Result<&(Session, Scope)> {
        let label = label.or(self.latest.as_deref());
        let label = label.ok_or_else(|| {
            Error::Invalid("there is no session yet: start with a session step".into())
        })?;
        self.sessions.get(label).ok_or_else(|| Error::missing("session", format!("{label:?}")))
    }

    fn record(&self, label: &str) -> Result<RecordId> {
        let known = self.records.get(label).copied().or_else(|| label.parse().ok());
        known.ok_or_else(|| Error::missing("record", format!("{label:?}")))
    }
}

fn fields<T: DeserializeOwned>(step: &Step) -> Result<T> {
    from_json(Value::Object(step.fields.clone()))
}
