//! Calls to an OpenAI-compatible endpoint: isolated chats, and embeddings.

use std::{fmt, thread, time::Duration};

use serde_json::{Value, json};

use crate::{ModelError, http_agent};

const REPLY_BYTES_MAX: u64 = 1 << 20;
const FIRST_WAIT: Duration = Duration::from_millis(250);
const WAIT_MAX: Duration = Duration::from_secs(30);

/// One model at an OpenAI-compatible endpoint.
#[derive(Clone)]
pub struct Endpoint {
    /// The base URL, as in `https://llm.example/v1`.
    pub url: String,
    /// The model's name at that endpoint.
    pub model: String,
    /// Sent as a bearer token.
    pub api_key: Option<String>,
    /// Bounds each attempt.
    pub timeout: Duration,
    /// Further attempts after a timeout, a failed connection, a 429 or a 5xx.
    pub retries: u32,
}

/// All that the model sees in one call.
#[derive(Clone, Copy)]
pub struct Prompt<'a> {
    /// The system message.
    pub system: &'a str,
    /// The one user message.
    pub user: &'a str,
    /// Sent as the `x-routing` header.
    pub routing: Option<&'a str>,
    /// A JSON Schema to ask for in strict mode. Endpoints may ignore it, so check the reply.
    pub schema: Option<&'a Value>,
}

/// Why one attempt failed.
enum Failure {
    Passing { cause: String, retry_after: Option<Duration> },
    Lasting(String),
}

impl Endpoint {
    /// The model's reply to one fresh call, with no tools and no history.
    pub fn complete(&self, prompt: &Prompt) -> Result<String, ModelError> {
        let (agent, body) = (http_agent(self.timeout), self.body(prompt));
        let reply = self.post(&agent, "chat/completions", prompt.routing, &body);
        let reply = reply.map_err(ModelError::Endpoint)?;
        if !reply["choices"].is_array() {
            return Err(ModelError::Endpoint("its reply has no list of choices".into()));
        }
        reply_text(&reply["choices"][0]).map_err(ModelError::Answer)
    }

    /// The model's vector for one text, or why there is none.
    pub(crate) fn embed(&self, agent: &ureq::Agent, text: &str) -> Result<Vec<f32>, String> {
        let body = json!({"model": self.model, "input": text});
        let mut reply = self.post(agent, "embeddings", None, &body)?;
        let vector = reply.pointer_mut("/data/0/embedding").map(Value::take);
        let vector = vector.and_then(|vector| serde_json::from_value(vector).ok());
        vector.ok_or_else(|| "its reply holds no list of numbers".into())
    }

    fn post(
        &self,
        agent: &ureq::Agent,
        path: &str,
        routing: Option<&str>,
        body: &Value,
    ) -> Result<Value, String> {
        // Some gateways take a version in the query.
        let (base, query) = self.url.split_at(self.url.find('?').unwrap_or(self.url.len()));
        let url = format!("{}/{path}{query}", base.trim_end_matches('/'));
        let body = body.to_string();
        let mut wait = FIRST_WAIT;
        let mut retries = self.retries;
        loop {
            match self.attempt(agent, &url, routing, &body) {
                Ok(reply) => return Ok(reply),
                Err(Failure::Passing { retry_after, .. }) if retries > 0 => {
                    thread::sleep(retry_after.unwrap_or_default().clamp(wait, WAIT_MAX));
                    wait = WAIT_MAX.min(wait * 2);
                    retries -= 1;
                }
                Err(Failure::Passing { cause, .. } | Failure::Lasting(cause)) => return Err(cause),
            }
        }
    }

    fn body(&self, prompt: &Prompt) -> Value {
        let mut body = json!({
            "model": self.model,
            "messages": [
                {"role": "system", "content": prompt.system},
                {"role": "user", "content": prompt.user},
            ],
        });
        if let Some(schema) = prompt.schema {
            body["response_format"] = json!({
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": true, "schema": schema},
            });
        }
        body
    }

    fn attempt(
        &self,
        agent: &ureq::Agent,
        url: &str,
        routing: Option<&str>,
        body: &str,
    ) -> Result<Value, Failure> {
        let mut request = agent.post(url).content_type("application/json");
        if let Some(key) = &self.api_key {
            request = request.header("authorization", format!("Bearer {}", key.trim()));
        }
        if let Some(routing) = routing {
            request = request.header("x-routing", routing);
        }
        let mut response = request.config().http_status_as_error(false).build().send(body)?;

        // An error's body is never read, since endpoints quote the prompt and the key there.
        let status = response.status();
        let cause = format!("it answered {status}");
        if status == 429 || status.is_server_error() {
            let seconds = response.headers().get("retry-after");
            let seconds = seconds.and_then(|value| value.to_str().ok()?.parse().ok());
            return Err(Failure::Passing { cause, retry_after: seconds.map(Duration::from_secs) });
        }
        if !status.is_success() {
            return Err(Failure::Lasting(cause));
        }
        let reply = response.body_mut().with_config().limit(REPLY_BYTES_MAX).read_to_vec()?;
        serde_json::from_slice(&reply).map_err(|_| Failure::Lasting("its reply is not JSON".into()))
    }
}

fn reply_text(choice: &Value) -> Result<String, &'static str> {
    if matches!(choice["finish_reason"].as_str(), Some("length" | "content_filter")) {
        return Err("its reply was cut short");
    }
    let text = choice["message"]["content"].as_str().filter(|text| !text.trim().is_empty());
    text.map(str::to_owned).ok_or("its reply holds no text")
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        use ureq::Error::*;
        match error {
            Timeout(_) | Io(_) | ConnectionFailed | HostNotFound => {
                Self::Passing { cause: error.to_string(), retry_after: None }
            }
            BodyExceedsLimit(limit) => Self::Lasting(format!("its reply is over {limit} bytes")),
            // These two could quote the URL or a header, and so a key.
            BadUri(_) | Http(_) => Self::Lasting("its URL, key or routing is malformed".into()),
            _ => Self::Lasting(error.to_string()),
        }
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Endpoint")
            .field("url", &self.url)
            .field("model", &self.model)
            .field("api_key", &self.api_key.as_ref().map(|_| "hidden"))
            .field("timeout", &self.timeout)
            .field("retries", &self.retries)
            .finish()
    }
}
