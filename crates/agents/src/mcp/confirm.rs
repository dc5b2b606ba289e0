//! Asking the user to confirm a pending record, in either generation of the protocol.

use std::time::Duration;

use memvouch::{Confirmation, Decision, Error, Memvouch, Result, tool};
use rmcp::{
    RoleServer,
    model::{
        CallToolResponse, ElicitRequest, ElicitResult, ElicitationAction, InputRequest,
        InputRequiredResult, InputResponses,
    },
    service::RequestContext,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{
    blocking,
    question::{Question, REMEMBER},
    text,
};
use crate::{client::Client, conversation::McpCall, memory::Memory, setup::Person};

const STATE: &str = "agents request state 1";
const ANSWER_TIME_MAX: Duration = Duration::from_secs(600);

/// A question that awaits its answer.
#[derive(Serialize, Deserialize)]
struct Asked {
    confirmation: Confirmation,
    boxes: Vec<String>,
    /// What the model is told unless the answer is yes.
    waiting: String,
}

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
        let narrow = context.client_info().is_some_and(|it| it.name == Client::ClaudeCode.name());
        let question = blocking(move || {
            let replaced = record.replaces.iter().map(|id| memory.show(*id));
            Question::about(&record, &replaced.collect::<Result<Vec<_>>>()?, narrow)
        });
        let waiting = tool::reply(&pending).to_owned();
        let Some(Question { form, boxes }) = question.await? else { return Ok(text(waiting)) };
        let asked = Asked { confirmation: Confirmation::of(&pending.memory), boxes, waiting };

        if context.protocol_version().is_some_and(|version| !version.has_initialize()) {
            let claim = json!(asked).to_string();
            let state = format!("{} {claim}", self.engine.sign(STATE, &self.bound_to(&claim)));
            let request = InputRequest::Elicitation(ElicitRequest::new(form));
            let requests = [(REMEMBER.to_owned(), request)].into();
            return Ok(InputRequiredResult::new(Some(requests), Some(state)).into());
        }
        let sent = context.peer.create_elicitation_with_timeout(form, Some(ANSWER_TIME_MAX));
        let answer = context.ct.run_until_cancelled(sent).await.and_then(|answer| answer.ok());
        self.settle(asked, answer).await
    }

    /// Takes the answer from a retried call, which carries the state that [`Asker::ask`] signed.
    pub async fn resume(
        &self,
        state: &str,
        responses: Option<InputResponses>,
    ) -> Result<CallToolResponse> {
        let asked = state
            .split_once(' ')
            .filter(|(sign, claim)| self.engine.has_signed(STATE, &self.bound_to(claim), sign))
            .and_then(|(_, claim)| serde_json::from_str(claim).ok())
            .ok_or_else(|| Error::Invalid("requestState was not issued for this call".into()))?;
        let answer = responses.and_then(|mut responses| responses.remove(REMEMBER));
        let answer = answer.and_then(|answer| serde_json::from_value(answer).ok());
        self.settle(asked, answer).await
    }

    fn bound_to(&self, claim: &str) -> Vec<u8> {
        McpCall { person: &self.person, tool: tool::NAME, arguments: &self.arguments }
            .bound_to(claim)
    }

    async fn settle(
        &self,
        Asked { confirmation, boxes, waiting }: Asked,
        answer: Option<ElicitResult>,
    ) -> Result<CallToolResponse> {
        let accepted = answer.filter(|answer| answer.action == ElicitationAction::Accept);
        let form = accepted.and_then(|answer| answer.content).unwrap_or_default();
        if !boxes.iter().all(|name| form[name] == true) {
            return Ok(text(waiting));
        }
        let memory = self.memory.clone();
        Ok(text(tool::reply(&blocking(move || memory.confirm(&confirmation)).await?)))
    }
}
