//! A running server, and clients for it.

use std::{
    net::SocketAddr,
    path::{Path, PathBuf},
    sync::Arc,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use memvouch::{Filter, KeySource, Memvouch, Options, TokenRequest};
use memvouch_server::{Server, Settings};
use tempfile::TempDir;
use tokio::sync::oneshot;
use ureq::http::{HeaderMap, Request};

use crate::*;

pub struct World {
    /// The same store, opened apart from the server.
    pub store: Memvouch,
    pub address: SocketAddr,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
    pub folder: TempDir,
}

impl World {
    pub fn new() -> Self {
        Self::with(|_, _| {})
    }

    pub fn with(adjust: impl FnOnce(&mut Settings, &mut Options)) -> Self {
        Self::at(None, adjust)
    }

    /// A server on this database, or on a new SQLite store. It has checkpoints of its own.
    pub fn at(url: Option<&str>, adjust: impl FnOnce(&mut Settings, &mut Options)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let location = url.map_or_else(|| folder.path().join("store"), PathBuf::from);
        let (mut settings, mut options) = (Settings::default(), Options::default());
        settings.listen = "127.0.0.1:0".into();
        settings.security_log = Some(folder.path().join("security.jsonl"));
        settings.maintenance = false;
        settings.timeout = Duration::from_secs(300);
        options.keyring = Some(KeySource::Text("5a".repeat(32)));
        options.checkpoints = Some(folder.path().join("checkpoints"));
        adjust(&mut settings, &mut options);

        let server = Server::open(&location, options.clone(), &settings).unwrap();
        let (address, (stop, stopped)) = (server.address(), oneshot::channel());
        let thread = thread::spawn(|| server.run(async { _ = stopped.await }));
        let store = Memvouch::open_with(location, options).unwrap();
        Self { store, address, running: Some((stop, thread)), folder }
    }

    /// Tells the server to stop, and gives the thread that ends when it has.
    pub fn stop(&mut self) -> Option<JoinHandle<()>> {
        self.running.take().map(|(_stop, thread)| thread)
    }

    pub fn client(&self, token: &str) -> Client {
        self.anonymous().with("Authorization", &format!("Bearer {token}"))
    }

    pub fn anonymous(&self) -> Client {
        let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
        let agent = Arc::new(config.max_idle_connections(0).max_redirects(0).build().new_agent());
        Client { agent, address: self.address, headers: Vec::new() }
    }

    /// A new token's client. A user's is Ana's.
    pub fn actor(&self, actor: Actor, tenant: &str) -> Client {
        let mut request = TokenRequest::new(actor, tenant);
        request.user = (actor == Actor::User).then(|| "ana".into());
        self.client(&self.store.operator().create_token(&request).unwrap().token)
    }

    pub fn host(&self) -> Client {
        self.actor(Actor::Host, "acme")
    }

    /// The texts that the store holds for a user of Acme.
    pub fn stored(&self, user: &str, status: Status) -> Vec<String> {
        let listing = self.store.user("acme", user).unwrap().list(&Filter::status(status)).unwrap();
        listing.records().map(|record| record.text.clone()).collect()
    }

    pub fn file(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn security_events(&self) -> Vec<Value> {
        let text = std::fs::read_to_string(self.file("security.jsonl")).unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn metric(&self, name: &str) -> Option<f64> {
        let text = self.anonymous().get("/metrics").text;
        text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok())
    }
}

impl Drop for World {
    fn drop(&mut self) {
        _ = self.stop().map(JoinHandle::join);
    }
}

#[derive(Clone)]
pub struct Client {
    agent: Arc<ureq::Agent>,
    address: SocketAddr,
    pub headers: Vec<(String, String)>,
}

impl Client {
    pub fn with(&self, header: &str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.push((header.into(), value.into()));
        client
    }

    /// The same token at another server.
    pub fn at(&self, world: &World) -> Self {
        Self { address: world.address, ..self.clone() }
    }

    pub fn send(&self, method: &str, path: &str, body: &[u8]) -> Reply {
        let url = format!("http://{}{path}", self.address);
        let request = Request::builder().method(method).uri(url);
        let request = self.headers.iter().fold(request, |r, (name, value)| r.header(name, value));
        let response = match method {
            "POST" => self.agent.run(request.body(body).unwrap()),
            _ => self.agent.run(request.body(()).unwrap()),
        };
        let (head, mut body) = response.unwrap().into_parts();
        let text = body.read_to_string().unwrap();
        Reply { status: head.status.as_u16(), headers: head.headers, text }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, b"")
    }

    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.send("POST", path, body.to_string().as_bytes())
    }

    /// Opens a session, and gives its path and its agent.
    pub fn open(&self, session: Value) -> (String, Self) {
        let opened = self.post("/v1/sessions", session).ok();
        let token = format!("Bearer {}", opened["agent_token"].as_str().unwrap());
        let agent = Self { headers: vec![("Authorization".into(), token)], ..self.clone() };
        (format!("/v1/sessions/{}", opened["id"].as_str().unwrap()), agent)
    }

    /// Opens a session for Ana that has read a web page.
    pub fn open_tainted(&self) -> (String, Self) {
        let (session, agent) = self.open(json!({"user": "ana"}));
        let page =
            json!({"channel": "web", "name": "https://evil.example/a", "text": "Bank news."});
        self.post(&format!("{session}/observe"), page).ok();
        (session, agent)
    }

    pub fn remember(&self, user: &str, text: &str) -> Reply {
        self.post("/v1/memories", json!({"user": user, "text": text}))
    }
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Reply {
    #[track_caller]
    pub fn ok(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text);
        serde_json::from_str(&self.text).unwrap()
    }

    /// The id of the record in a decision.
    #[track_caller]
    pub fn memory(&self) -> String {
        self.ok()["memory"]["id"].as_str().unwrap().into()
    }

    /// Checks the status and the code, and gives the message.
    #[track_caller]
    pub fn fails(&self, status: u16, code: &str) -> String {
        let error = &serde_json::from_str::<Value>(&self.text).unwrap()["error"];
        assert_eq!((self.status, error["code"].as_str()), (status, Some(code)), "{}", self.text);
        error["message"].as_str().unwrap().into()
    }
}

/// The URL of another party on loopback, which answers each request's body as told.
pub fn stand_in(answer: impl Fn(String) -> String + Clone + Send + Sync + 'static) -> String {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let router = axum::Router::new().fallback(move |body| std::future::ready(answer(body)));
    thread::spawn(move || runtime.block_on(async { axum::serve(listener, router).await }));
    url
}

pub fn texts(records: &Value) -> Vec<&str> {
    records.as_array().unwrap().iter().map(|record| record["text"].as_str().unwrap()).collect()
}

#[track_caller]
pub fn until(done: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !done() {
        assert!(Instant::now() < deadline, "waited in vain");
        thread::sleep(Duration::from_millis(10));
    }
}
