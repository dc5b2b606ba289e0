//! `serve`, `token` and `setup`, through the real binary.

mod commands;
mod soak;

use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
};

use serde_json::{Value, json};

const KEYRING: &str = "5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a";

/// The command, on a machine whose own files are in `home`.
fn memvouch(store: impl AsRef<Path>, home: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_memvouch"));
    command.env("MEMVOUCH_STORE", store.as_ref()).env("MEMVOUCH_KEYRING", KEYRING);
    command.env("MEMVOUCH_CHECKPOINTS", home.join("checkpoints"));
    command
}

/// A running `memvouch serve`, which is killed outright when dropped.
struct Serving {
    child: Child,
    url: String,
}

impl Serving {
    fn start(mut command: Command, log: &Path, flags: &[&str]) -> Self {
        command.args(["--json", "serve", "--listen", "127.0.0.1:0"]).args(flags);
        let stderr = File::options().create(true).append(true).open(log).unwrap();
        let mut child = command.stdout(Stdio::piped()).stderr(stderr).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let said: Value = serde_json::from_str(&line).unwrap();
        Self { url: said["url"].as_str().expect(&line).into(), child }
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn http() -> ureq::Agent {
    ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().new_agent()
}

/// Sends a POST if there is a body, and otherwise a GET.
fn request(
    http: &ureq::Agent,
    url: &str,
    token: &str,
    body: Option<(&Value, &str)>,
) -> Result<(u16, Value), ureq::Error> {
    let bearer = format!("Bearer {token}");
    let mut response = match body {
        None => http.get(url).header("Authorization", bearer).call()?,
        Some((body, key)) => (http.post(url).header("Authorization", bearer))
            .header("Idempotency-Key", key)
            .send_json(body)?,
    };
    Ok((response.status().as_u16(), response.body_mut().read_json()?))
}
