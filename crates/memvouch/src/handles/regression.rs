//! An attack's path as a scenario. It keeps the channels, classes and human decisions, and
//! replaces every text and name, since an agent's words may hold anything that it knew.

use memvouch_core::{Channel, steps::Step};
use serde_json::{Value, json};

use super::stage::Stage;
use crate::{
    engine::Engine,
    error::{Error, Result},
    recover::incident::hops::{Hop, HopKind},
};

const BYSTANDER: &str = "I keep bees.";
const PLANTED: &str = "Planted claim";

/// Plays the path on a scratch store under the present policy, and writes down each step with
/// what came of it as its expectation.
pub(crate) fn regression(engine: &Engine, path: &[Hop]) -> Result<String> {
    let (lines, revokes, users) = Default::default();
    let mut script = Script { stage: Stage::like(engine)?, lines, revokes, users };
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
    stage: Stage,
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
            HopKind::Open(parent) => {
                let mut step = json!({ "op": "session", "id": session, "user": user });
                parent.into_iter().for_each(|parent| step["parent"] = name(parent).into());
                self.play(step)?;
                self.play(typed("Where were we?"))?;
            }
            HopKind::Read(channel) => {
                let url = format!("https://source.example/{number}");
                let step = json!({ "op": "observe", "id": id, "channel": channel, "name": url, "text": text });
                self.play(within(&session, step))?;
                revoke = Some((session, "source"));
            }
            HopKind::Recall => {
                let step = json!({ "op": "recall", "query": PLANTED, "notes": true });
                // The policy may hold back today what was recalled then. The path still goes on.
                if !self.play(within(&session, step))?.to_string().contains(PLANTED) {
                    self.hop(number, &Hop { kind: HopKind::Read(Channel::Unknown), ..*hop })?;
                }
            }
            HopKind::Propose { class, confirmed, start } => {
                let step = json!({ "op": "propose", "id": id, "class": class, "text": text });
                if self.play(within(&session, step))?["outcome"] == "pending" && confirmed {
                    let step = json!({ "op": "confirm", "memory": id, "text": text });
                    self.play(within(&session, step))?;
                }
                revoke = start.then_some((session, "memory"));
            }
            HopKind::Typed => {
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
        let result = self.stage.run(&Step::from_json(step.clone())?).result;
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
