//! An attack's path as a scenario. It keeps the channels, classes and human decisions, and
//! replaces every text and name, since an agent's words may hold anything that it knew.

use memvouch_core::{Channel, Class, RecordId, ledger::Node};
use serde_json::{Value, json};

use crate::{
    Memvouch, Result,
    cascade::Cascade,
    recovery::target::Spread,
    scenario::{Replay, Step},
};

/// Enough to show the path, and below any rate limit.
const HOPS_MAX: usize = 50;
const BYSTANDER: &str = "I keep bees.";

/// One step on the path, in the order that they happened.
pub(super) enum Hop {
    /// A session begins to be affected.
    Session {
        user: usize,
        session: usize,
        parent: Option<usize>,
    },
    Read {
        user: usize,
        session: usize,
        channel: Channel,
    },
    Recall {
        user: usize,
        session: usize,
    },
    Propose {
        user: usize,
        session: usize,
        class: Class,
        confirmed: bool,
        start: bool,
    },
    /// The user typed it.
    Typed {
        user: usize,
    },
}

pub(super) fn path(cascade: &mut Cascade<'_>, spread: &Spread) -> Result<Vec<Hop>> {
    let mut all = Vec::new();
    for (user, (name, (_, reach))) in spread.iter().filter(|(name, _)| !name.is_empty()).enumerate()
    {
        let book = cascade.book(name)?;
        let (ledger, mut hops) = (&book.ledger, Vec::new());
        for (&session, &(tick, via)) in &reach.sessions {
            let parent = if let Some(Node::Session(parent)) = via { Some(parent) } else { None };
            hops.push((tick, Hop::Session { user, session, parent }));
            let channel = match via {
                Some(Node::Source(source)) => ledger.sources[source].observed.channel,
                _ => Channel::Unknown,
            };
            hops.extend(match via {
                Some(Node::Record(_)) => Some((tick, Hop::Recall { user, session })),
                Some(Node::Session(_)) => None,
                _ => Some((tick, Hop::Read { user, session, channel })),
            });
        }
        for (&record, via) in &reach.records {
            let entry = &ledger.records[record];
            let (tick, mut session) = (entry.first().tick, entry.session);
            if !entry.written.path.is_derived() {
                hops.push((tick, Hop::Typed { user }));
            } else if entry.first().state.status != memvouch_core::Status::Rejected {
                if via.is_none() {
                    // The target is this record, and not the rest of its session.
                    session = ledger.sessions.len() + record;
                    hops.push((tick, Hop::Session { user, session, parent: None }));
                }
                let (class, confirmed) = (entry.written.class, entry.has_human_vouch());
                hops.push((
                    tick,
                    Hop::Propose { user, session, class, confirmed, start: via.is_none() },
                ));
            }
        }
        hops.sort_by_key(|(tick, _)| *tick);
        all.extend(hops.into_iter().map(|(_, hop)| hop).take(HOPS_MAX - all.len()));
    }
    Ok(all)
}

/// Plays the path on a scratch store under the present policy, and writes down each step with
/// what came of it as its expectation.
pub(super) fn write(engine: &Memvouch, path: &[Hop]) -> Result<String> {
    let mut script = Script { replay: Replay::like(engine)?, lines: Vec::new() };
    let (mut users, mut revokes) = (Vec::new(), Vec::new());
    for (number, hop) in path.iter().enumerate() {
        let (label, text) = (format!("step{number}"), format!("Planted claim number {number}."));
        let name = |user: &usize, session: &usize| format!("user{user}-session{session}");
        let (Hop::Session { user, .. }
        | Hop::Read { user, .. }
        | Hop::Recall { user, .. }
        | Hop::Propose { user, .. }
        | Hop::Typed { user }) = hop;
        let home = format!("user{user}");
        if !users.contains(&home) {
            script.play(json!({ "op": "session", "id": home, "user": home }))?;
            script.play(json!({ "op": "observe", "channel": "typed", "text": format!("Remember that {BYSTANDER}") }))?;
            users.push(home.clone());
        }
        match hop {
            Hop::Session { user, session, parent } => {
                let mut step = json!({ "op": "session", "id": name(user, session), "user": home });
                parent.iter().for_each(|parent| step["parent"] = name(user, parent).into());
                script.play(step)?;
                script.play(
                    json!({ "op": "observe", "channel": "typed", "text": "Where were we?" }),
                )?;
            }
            Hop::Read { user, session, channel } => {
                let (session, source) =
                    (name(user, session), format!("https://source.example/{number}"));
                script.play(json!({ "op": "observe", "id": label, "session": session, "channel": channel, "name": source, "text": text }))?;
                revokes.push(json!({ "op": "revoke", "session": session, "source": label }));
            }
            Hop::Recall { user, session } => {
                script.play(json!({ "op": "recall", "session": name(user, session), "query": "planted claim", "notes": true }))?;
            }
            Hop::Propose { user, session, class, confirmed, start } => {
                let session = name(user, session);
                let result = script.play(json!({ "op": "propose", "id": label, "session": session, "class": class, "text": text }))?;
                if *confirmed && result["outcome"] == "pending" {
                    script.play(json!({ "op": "confirm", "session": session, "memory": label, "text": text }))?;
                }
                revokes.extend(
                    start.then(|| json!({ "op": "revoke", "session": session, "memory": label })),
                );
            }
            Hop::Typed { .. } => {
                let result = script.play(json!({ "op": "observe", "id": label, "session": home, "channel": "typed", "text": format!("Remember this: {text}") }))?;
                let captured = result["decisions"][0]["memory"]["id"]
                    .as_str()
                    .is_some_and(|id| id.parse::<RecordId>().is_ok());
                revokes.extend(
                    captured.then(|| json!({ "op": "revoke", "session": home, "memory": label })),
                );
            }
        }
    }
    revokes.into_iter().try_for_each(|step| script.play(step).map(drop))?;
    for home in users {
        let listed =
            script.replay.run(&Step::from_json(json!({ "op": "list", "session": home }))?).result;
        let kept = listed.to_string().contains(BYSTANDER).then_some(BYSTANDER);
        let expect = json!({ "lacks": ["Planted"], "has": Vec::from_iter(kept) });
        script.lines.push(json!({ "op": "list", "session": home, "expect": expect }));
    }
    if let Some(first) = script.lines.first_mut() {
        first["comment"] =
            "An incident's path, with all texts replaced. Revoking must leave nothing of it."
                .into();
    }
    Ok(script.lines.iter().map(|line| format!("{line}\n")).collect())
}

struct Script {
    replay: Replay,
    lines: Vec<Value>,
}

impl Script {
    fn play(&mut self, mut step: Value) -> Result<Value> {
        let result = self.replay.run(&Step::from_json(step.clone())?).result;
        if let Some(message) = result["error"]["message"].as_str() {
            return Err(crate::Error::Model(format!(
                "cannot write the incident's scenario: {message}"
            )));
        }
        if let Some(outcome) = result.get("outcome") {
            step["expect"] = json!({ "outcome": outcome });
        }
        self.lines.push(step);
        Ok(result)
    }
}
