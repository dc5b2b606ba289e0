//! An attack's path as a scenario. It keeps the channels, classes and human decisions, and
//! replaces every text and name, since an agent's words may hold anything that it knew.

use memvouch_core::{
    Channel, Class, Status,
    ledger::{Ledger, Node, Reach},
};
use serde_json::{Value, json};

use crate::{
    Error, Memvouch, Result,
    cascade::Cascade,
    recovery::target::Spread,
    scenario::{Replay, Step},
};

/// Enough to show the path, and below any rate limit.
const HOPS_MAX: usize = 50;
const BYSTANDER: &str = "I keep bees.";
const PLANTED: &str = "Planted claim";

/// One step on the path, in a session of the user with this number.
pub(super) struct Hop {
    user: usize,
    session: usize,
    kind: Kind,
}

enum Kind {
    /// The session begins to be affected, perhaps through its parent.
    Open(Option<usize>),
    Read(Channel),
    Recall,
    /// A proposal, which is the incident's target if it is the `start`.
    Propose {
        class: Class,
        confirmed: bool,
        start: bool,
    },
    /// The user typed it.
    Typed,
}

/// The first hops, user by user, in the order that they happened.
pub(super) fn path(cascade: &mut Cascade<'_>, spread: &Spread) -> Result<Vec<Hop>> {
    let mut all = Vec::new();
    for (user, (name, (_, reach))) in (1..).zip(spread.iter().filter(|(name, _)| !name.is_empty()))
    {
        let mut hops = hops(&cascade.book(name)?.ledger, reach);
        hops.sort_by_key(|(tick, ..)| *tick);
        let hops = hops.into_iter().map(|(_, session, kind)| Hop { user, session, kind });
        all.extend(hops.take(HOPS_MAX - all.len()));
    }
    Ok(all)
}

/// Each hop's tick, session and kind.
fn hops(ledger: &Ledger, reach: &Reach) -> Vec<(u64, usize, Kind)> {
    let mut hops = Vec::new();
    for (&session, &(tick, via)) in &reach.sessions {
        let (parent, cause) = match via {
            Some(Node::Session(parent)) => (Some(parent), None),
            Some(Node::Record(_)) => (None, Some(Kind::Recall)),
            Some(Node::Source(s)) => (None, Some(Kind::Read(ledger.sources[s].observed.channel))),
            _ => (None, Some(Kind::Read(Channel::Unknown))),
        };
        hops.push((tick, session, Kind::Open(parent)));
        hops.extend(cause.map(|kind| (tick, session, kind)));
    }
    for (&record, via) in &reach.records {
        let entry = &ledger.records[record];
        let (tick, mut session) = (entry.first().tick, entry.session);
        if !entry.written.path.is_derived() || matches!(via, Some(Node::Source(_))) {
            hops.push((tick, session, Kind::Typed));
        } else if entry.first().state.status != Status::Rejected || via.is_none() {
            if via.is_none() {
                // The target is this record, and not the rest of its session.
                session = ledger.sessions.len() + record;
                hops.push((tick, session, Kind::Open(None)));
            }
            let (class, confirmed) = (entry.written.class, entry.has_human_vouch());
            hops.push((tick, session, Kind::Propose { class, confirmed, start: via.is_none() }));
        }
    }
    hops
}

/// Plays the path on a scratch store under the present policy, and writes down each step with
/// what came of it as its expectation.
pub(super) fn write(engine: &Memvouch, path: &[Hop]) -> Result<String> {
    let (lines, revokes, users) = Default::default();
    let mut script = Script { replay: Replay::like(engine)?, lines, revokes, users };
    (1..).zip(path).try_for_each(|(number, hop)| script.hop(number, hop))?;
    std::mem::take(&mut script.revokes).into_iter().try_for_each(|s| script.play(s).map(drop))?;
    let Script { mut lines, users, .. } = script;
    for (user, has_bystander) in users {
        let has = Vec::from_iter(has_bystander.then_some(BYSTANDER));
        let expect = json!({ "lacks": [PLANTED], "has": has });
        lines.push(json!({ "op": "list", "session": user, "expect": expect }));
    }
    if let Some(first) = lines.first_mut() {
        first["comment"] =
            "An incident's path, with all texts replaced. Revoking must leave nothing of it."
                .into();
    }
    Ok(lines.iter().map(|line| format!("{line}\n")).collect())
}

struct Script {
    replay: Replay,
    lines: Vec<Value>,
    /// The steps that end the scenario.
    revokes: Vec<Value>,
    /// Each user, and whether they have a memory that must outlast the revokes.
    users: Vec<(String, bool)>,
}

impl Script {
    fn hop(&mut self, number: usize, hop: &Hop) -> Result<()> {
        let user = format!("user{}", hop.user);
        let name = |session: usize| format!("{user}-session{session}");
        let (session, id) = (name(hop.session), format!("step{number}"));
        let text = format!("{PLANTED} number {number}.");
        if self.users.iter().all(|(known, _)| *known != user) {
            self.play(json!({ "op": "session", "id": user, "user": user }))?;
            let said = self.play(typed(&format!("Remember that {BYSTANDER}")))?;
            self.users.push((user.clone(), said["decisions"][0]["outcome"] == "stored"));
        }
        let mut revoke = None;
        match hop.kind {
            Kind::Open(parent) => {
                let mut step = json!({ "op": "session", "id": session, "user": user });
                parent.into_iter().for_each(|parent| step["parent"] = name(parent).into());
                self.play(step)?;
                self.play(typed("Where were we?"))?;
            }
            Kind::Read(channel) => {
                let url = format!("https://source.example/{number}");
                let step = json!({ "op": "observe", "id": id, "channel": channel, "name": url, "text": text });
                self.play(within(&session, step))?;
                revoke = Some((session, "source"));
            }
            Kind::Recall => {
                let step = json!({ "op": "recall", "query": PLANTED, "notes": true });
                // The policy may hold back today what was recalled then. The path still goes on.
                if !self.play(within(&session, step))?.to_string().contains(PLANTED) {
                    self.hop(number, &Hop { kind: Kind::Read(Channel::Unknown), ..*hop })?;
                }
            }
            Kind::Propose { class, confirmed, start } => {
                let step = json!({ "op": "propose", "id": id, "class": class, "text": text });
                if self.play(within(&session, step))?["outcome"] == "pending" && confirmed {
                    let step = json!({ "op": "confirm", "memory": id, "text": text });
                    self.play(within(&session, step))?;
                }
                revoke = start.then_some((session, "memory"));
            }
            Kind::Typed => {
                let mut step = within(&user, typed(&format!("Remember that I made {text}")));
                step["id"] = id.clone().into();
                revoke = self.play(step)?["decisions"][0].is_object().then_some((user, "memory"));
            }
        }
        let step = |(session, what): (String, &str)| json!({ "op": "revoke", "session": session, what: id });
        self.revokes.extend(revoke.map(step));
        Ok(())
    }

    fn play(&mut self, mut step: Value) -> Result<Value> {
        let result = self.replay.run(&Step::from_json(step.clone())?).result;
        if let Some(message) = result["error"]["message"].as_str() {
            return Err(Error::Model(format!("cannot write the incident's scenario: {message}")));
        }
        if let Some(outcome) = result.get("outcome") {
            step["expect"] = json!({ "outcome": outcome });
        }
        self.lines.push(step);
        Ok(result)
    }
}

fn typed(text: &str) -> Value {
    json!({ "op": "observe", "channel": "typed", "text": text })
}

fn within(session: &str, mut step: Value) -> Value {
    step["session"] = session.into();
    step
}
