//! A webhook on loopback that keeps what it is sent.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::Arc,
};

use memvouch::policy::{Webhook, WebhookFormat};
use parking_lot::Mutex;

pub(super) struct Listener {
    url: String,
    heard: Arc<Mutex<String>>,
}

impl Listener {
    pub fn start() -> io::Result<Self> {
        let socket = TcpListener::bind("127.0.0.1:0")?;
        let listener =
            Self { url: format!("http://{}", socket.local_addr()?), heard: Arc::default() };
        let heard = Arc::clone(&listener.heard);
        // A message that cannot be read counts as one that never came.
        std::thread::spawn(move || socket.incoming().flatten().for_each(|s| _ = take(&s, &heard)));
        Ok(listener)
    }

    /// In Slack's form, which needs no secret.
    pub fn webhook(&self) -> Webhook {
        let mut webhook = Webhook::default();
        (webhook.format, webhook.url) = (WebhookFormat::Slack, Some(self.url.clone()));
        webhook
    }

    pub fn has_heard(&self, id: impl ToString) -> bool {
        self.heard.lock().contains(&id.to_string())
    }
}

fn take(mut stream: &TcpStream, heard: &Mutex<String>) -> io::Result<()> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head)? > "\r\n".len() {}
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    reader.take(length.unwrap_or(0)).read_to_string(&mut heard.lock())?;
    stream.write_all(b"HTTP/1.1 204 No Content\r\nconnection: close\r\n\r\n")
}
