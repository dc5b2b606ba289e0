//! The HTTP API, with a host's token that is bound to one user.

use std::{fs, path::PathBuf, time::Duration};

use memvouch::{Error, Result, SessionId, from_json};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::{Host, Url};

use crate::{
    conversation::Conversation,
    files::disk,
    setup::{Person, Setup},
};

/// A person waits for each call, and can go on without it. Reading a chat takes longer.
const CALL_TIME_MAX: Duration = Duration::from_secs(5);
const INGEST_TIME_MAX: Duration = Duration::from_secs(120);
/// How long a server that was silent is left alone, so that not every hook waits for it.
const REST: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub(crate) struct Remote {
    agent: ureq::Agent,
    url: Url,
    token: String,
    person: Person,
    state: PathBuf,
}

/// A token is filed under its server's address, and so is never sent to another.
fn token_file(url: &str, setup: &Setup) -> Result<PathBuf> {
    let Person { tenant, user, .. } = &setup.person;
    Ok(setup.state()?.join("tokens").join(disk::name_for(&[url, tenant, user])))
}

/// Keeps the token for later commands, if it is a host's and reaches this user alone. With none
/// given, checks the one that is kept.
pub fn keep_token(url: &str, setup: &Setup, token: Option<&str>) -> Result<()> {
    let server =
        token.map_or_else(|| Remote::at(url, setup), |token| Remote::with(url, setup, token))?;
    let trial = Conversation::hostless("install".into(), None);
    server.opening::<Value>("sessions", &trial, "token_seconds", &json!(1))?;
    // Only a token that is bound to a user can leave the user out.
    server.send::<Value>("memories?limit=1", None).map_err(|error| match error {
        Error::Invalid(_) => Error::Invalid("this token reaches every user: make one with `memvouch token create --actor host --user USER`".into()),
        error => error,
    })?;
    disk::write(&token_file(url, setup)?, server.token.as_bytes())
}

impl Remote {
    pub fn at(url: &str, setup: &Setup) -> Result<Self> {
        let missing = || {
            Error::Storage(format!(
                "there is no token for {url}: set MEMVOUCH_TOKEN, and install again"
            ))
        };
        Self::with(url, setup, &disk::read_text(&token_file(url, setup)?)?.ok_or_else(missing)?)
    }

    fn with(url: &str, setup: &Setup, token: &str) -> Result<Self> {
        let refuse = || {
            Error::Invalid(
                "--server takes an https:// URL, or an http:// one on this machine".into(),
            )
        };
        let url =
            Url::parse(&format!("{}/v1/", url.trim_end_matches('/'))).map_err(|_| refuse())?;
        if url.scheme() != "https" && !(url.scheme() == "http" && is_loopback(&url)) {
            return Err(refuse());
        }
        let (agent, token) = (memvouch_models::http_agent(CALL_TIME_MAX), token.trim().to_owned());
        Ok(Self { agent, url, token, person: setup.person.clone(), state: setup.state()? })
    }

    /// Reads something of the person's.
    pub fn get<T: DeserializeOwned>(&self, path: &str, query: &str) -> Result<T> {
        let mut query = url::form_urlencoded::Serializer::new(query.to_owned());
        query.append_pair("user", &self.person.user).append_pair("role", &self.person.role);
        self.send(&format!("{path}?{}", query.finish()), None)
    }

    /// Acts for the person.
    pub fn post<T: DeserializeOwned>(&self, path: &str, mut body: Value) -> Result<T> {
        (body["user"], body["role"]) = (json!(self.person.user), json!(self.person.role));
        self.send(path, Some(&body))
    }

    /// Calls an operation that opens a conversation's session, with one more argument.
    pub fn opening<T: DeserializeOwned>(
        &self,
        path: &str,
        Conversation { id, agent, project, .. }: &Conversation,
        name: &str,
        value: &Value,
    ) -> Result<T> {
        let mut body =
            json!({ "conversation": id, "agent": agent, "project": project, name: value });
        body["spaces"] = json!(self.person.spaces);
        self.post(path, body)
    }

    /// Opening a session issues a token, so its id is kept for the conversation's later hooks.
    pub fn in_session<T: DeserializeOwned>(
        &self,
        conversation: &Conversation,
        path: &str,
        body: Option<&Value>,
    ) -> Result<T> {
        let name = disk::name_for(&[&self.token, &self.person.role, &conversation.id]);
        let kept = self.state.join("served").join(name);
        let call = |id: SessionId| self.send(&format!("sessions/{id}{path}"), body);
        match disk::read_text(&kept)?.and_then(|id| id.parse().ok()).map(call) {
            None | Some(Err(Error::NotFound(_))) => {}
            Some(answered) => return answered,
        }
        let opened: Value = self.opening("sessions", conversation, "token_seconds", &json!(1))?;
        let id: SessionId = from_json(opened["id"].clone())?;
        disk::write(&kept, id.to_string().as_bytes())?;
        call(id)
    }

    fn send<T: DeserializeOwned>(&self, path: &str, body: Option<&Value>) -> Result<T> {
        let origin = self.url.origin().ascii_serialization();
        let failed = |cause: &dyn std::fmt::Display| Error::Storage(format!("{origin}: {cause}"));
        let silent = self.state.join("served").join(disk::name_for(&[&origin]));
        if disk::age(&silent).is_some_and(|age| age < REST) {
            return Err(failed(&"it did not answer a moment ago"));
        }
        let request = ureq::http::Request::builder()
            .method(if body.is_some() { "POST" } else { "GET" })
            .uri(format!("{}{path}", self.url))
            .header("Authorization", format!("Bearer {}", self.token))
            .header("Content-Type", "application/json")
            .body(body.map(Value::to_string).unwrap_or_default())
            .map_err(|error| failed(&error))?;
        let time_max = if path == "ingest" { INGEST_TIME_MAX } else { CALL_TIME_MAX };
        let settings = self.agent.configure_request(request).http_status_as_error(false);
        let settings = settings.timeout_global(Some(time_max));
        // A proxy would see the token in the clear.
        let settings = if is_loopback(&self.url) { settings.proxy(None) } else { settings };
        let mut response = self.agent.run(settings.build()).map_err(|error| {
            if matches!(error, ureq::Error::Timeout(_)) {
                _ = disk::create_folder(&self.state.join("served"));
                _ = fs::write(&silent, "silent");
            }
            failed(&error)
        })?;
        let status = response.status();
        let reply: Value = response.body_mut().read_json().map_err(|_| failed(&status))?;
        let message = reply["error"]["message"].as_str().unwrap_or(status.as_str()).to_owned();
        match status.as_u16() {
            200..300 => from_json(reply).map_err(|error| failed(&error)),
            400 | 413 | 422 => Err(Error::Invalid(message)),
            404 => Err(Error::NotFound(format!("{origin}: {message}"))),
            409 => Err(Error::Conflict(message)),
            _ => Err(failed(&message)),
        }
    }
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}
