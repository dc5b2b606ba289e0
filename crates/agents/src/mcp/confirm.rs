//! Asking the user to confirm a pending record, in either generation of the protocol.

use std::time::Duration;

use memvouch::{Confirmation, Decision, Error, Memvouch, Record, Result, reveal, tool};
use rmcp::{
    RoleServer,
    model::{
        CallToolResponse, ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction,
        InputRequest, InputRequiredResult, InputResponses,
    },
    service::RequestContext,
};
use serde_json::{Map, Value, json};

use super::{blocking, text};
use crate::{conversation::McpCall, memory::Memory, setup::Person};

const STATE: &str = "agents request state 1";
/// The name of the question, and of its one field.
const REMEMBER: &str = "remember";
const ANSWER_TIME_MAX: Duration = Duration::from_secs(600);

/// Asks one person about one proposal.
#[derive(Clone)]
pub(super) struct Asker {
    engine: Memvouch,
    person: Person,
    memory: Memory,
    arguments: Map<String, Value>,
}

impl Asker {
    pub fn new(
        engine: &Memvouch,
        person: &Person,
        memory: &Memory,
        arguments: &Map<String, Value>,
    ) -> Self {
        Self {
            engine: engine.clone(),
            person: person.clone(),
            memory: memory.clone(),
            arguments: arguments.clone(),
        }
    }

    /// Puts the question if the client can. With any answer but yes, the record stays pending.
    pub async fn ask(
        &self,
        pending: Decision,
        context: &RequestContext<RoleServer>,
    ) -> Result<CallToolResponse> {
        let elicitation = context.client_capabilities().and_then(|client| client.elicitation);
        if !elicitation.is_some_and(|modes| modes.form.is_some() || modes.url.is_none()) {
            return Ok(text(tool::reply(&pending)));
        }
        let (memory, record) = (self.memory.clone(), pending.memory.clone());
        let question = blocking(move || question(&memory, &record)).await?;
        let (confirmation, waiting) = (Confirmation::of(&pending.memory), tool::reply(&pending));

        if context.protocol_version().is_some_and(|version| !version.has_initialize()) {
            let claim = json!([confirmation, waiting]).to_string();
            let state = format!("{} {claim}", self.engine.sign(STATE, &self.bound_to(&claim)));
            let request = InputRequest::Elicitation(ElicitRequest::new(question));
            let requests = [(REMEMBER.to_owned(), request)].into();
            return Ok(InputRequiredResult::new(Some(requests), Some(state)).into());
        }
        let asked = context.peer.create_elicitation_with_timeout(question, Some(ANSWER_TIME_MAX));
        let answer = context.ct.run_until_cancelled(asked).await.and_then(|answer| answer.ok());
        self.settle(confirmation, answer, waiting).await
    }

    /// Takes the answer from a retried call, which carries the state that [`Asker::ask`] signed.
    pub async fn resume(
        &self,
        state: &str,
        responses: Option<InputResponses>,
    ) -> Result<CallToolResponse> {
        let (confirmation, waiting): (Confirmation, String) = state
            .split_once(' ')
            .filter(|(sign, claim)| self.engine.has_signed(STATE, &self.bound_to(claim), sign))
            .and_then(|(_, claim)| serde_json::from_str(claim).ok())
            .ok_or_else(|| Error::Invalid("requestState was not issued for this call".into()))?;
        let answer = responses.and_then(|mut responses| responses.remove(REMEMBER));
        let answer = answer.and_then(|answer| serde_json::from_value(answer).ok());
        self.settle(confirmation, answer, &waiting).await
    }

    fn bound_to(&self, claim: &str) -> Vec<u8> {
        McpCall { person: &self.person, tool: tool::NAME, arguments: &self.arguments }
            .bound_to(claim)
    }

    async fn settle(
        &self,
        confirmation: Confirmation,
        answer: Option<ElicitResult>,
        waiting: &str,
    ) -> Result<CallToolResponse> {
        let accepted = answer.filter(|answer| answer.action == ElicitationAction::Accept);
        if !accepted.and_then(|answer| answer.content).is_some_and(|form| form[REMEMBER] == true) {
            return Ok(text(waiting));
        }
        let memory = self.memory.clone();
        Ok(text(tool::reply(&blocking(move || memory.confirm(&confirmation)).await?)))
    }
}

/// Shows all that a confirmation binds. The text stays on one line, so it cannot pose as the rest.
fn question(memory: &Memory, record: &Record) -> Result<ElicitRequestParams> {
    let life = record.ttl_days.map_or("until you forget it".into(), |n| format!("for {n} days"));
    let mut terms =
        vec![format!("Class: {}. Audience: {}. Kept {life}.", record.class, record.audience)];
    for replaced in &record.replaces {
        terms.push(format!("It replaces: {}", reveal(&memory.show(*replaced)?.text)));
    }
    let text = reveal(&record.text);
    let message = format!(
        "The assistant wants this remembered. It may have taken it from something that it read, \
         so agree only if it is what you mean.\n\n{text}\n\n{}",
        terms.join("\n")
    );
    // Claude Code cuts a message short, and shows a field's description whole.
    let description = format!("{} The whole text: {text}", terms.join(" "));
    // A client that accepts a form unseen sends its defaults, which confirm nothing.
    let field = json!({ "type": "boolean", "title": "Remember this", "description": description, "default": false });
    let schema =
        json!({ "type": "object", "properties": { REMEMBER: field }, "required": [REMEMBER] });
    let requested_schema = memvouch::from_json(schema)?;
    Ok(ElicitRequestParams::FormElicitationParams { meta: None, message, requested_schema })
}
