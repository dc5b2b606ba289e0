//! An HTTP server on loopback that keeps every request.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    sync::{Arc, Mutex},
};

use serde_json::{Value, json};

use crate::SECRET_VARIABLE;

#[derive(Clone, Debug)]
pub struct Request {
    pub headers: HashMap<String, String>,
    pub body: String,
}

impl Request {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }
}

pub struct Recorder {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Recorder {
    /// `answer` gets the request's number and the request, and gives a status and a body.
    pub fn start(answer: impl Fn(usize, &Request) -> (u16, String) + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let seen = requests.clone();
        std::thread::spawn(move || {
            for (number, stream) in listener.incoming().enumerate() {
                let mut stream = BufReader::new(stream.unwrap());
                let lines = stream.by_ref().lines().skip(1).map(Result::unwrap);
                let headers: HashMap<String, String> = lines
                    .map_while(|line| line.split_once(": ").map(|(k, v)| (k.into(), v.into())))
                    .collect();
                let mut body = vec![0; headers["content-length"].parse().unwrap()];
                stream.read_exact(&mut body).unwrap();
                let request = Request { headers, body: String::from_utf8(body).unwrap() };
                seen.lock().unwrap().push(request.clone());
                let (status, body) = answer(number, &request);
                let head = format!("connection: close\r\ncontent-length: {}", body.len());
                _ = write!(stream.get_mut(), "HTTP/1.1 {status} X\r\n{head}\r\n\r\n{body}");
            }
        });
        Self { url, requests }
    }

    pub fn accepting() -> Self {
        Self::start(|_, _| (202, String::new()))
    }

    /// A chat endpoint whose model always says this.
    pub fn saying(text: &str) -> Self {
        let reply = completion(text);
        Self::start(move |_, _| reply.clone())
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    /// The policy's table for this as a generic webhook.
    pub fn as_webhook(&self) -> String {
        format!("[webhooks.siem]\nurl = '{}'\nsecret_env = '{SECRET_VARIABLE}'\n", self.url)
    }

    /// The policy's table for this as a chat model.
    pub fn as_model(&self, job: &str) -> String {
        let key = format!("api_key_env = '{SECRET_VARIABLE}'");
        format!("[models.{job}]\nurl = '{}/v1'\nmodel = '{job}-1'\n{key}\nretries = 0\n", self.url)
    }
}

pub fn completion(text: &str) -> (u16, String) {
    (200, json!({"choices": [{"message": {"content": text}, "finish_reason": "stop"}]}).to_string())
}
