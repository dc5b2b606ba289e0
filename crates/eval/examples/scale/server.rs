//! A `memvouch serve` process on a loopback port.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    process::{Child, Stdio},
    time::Duration,
};

use memvouch::Recall;
use serde_json::{Value, json};

use crate::{
    Result,
    stores::{Place, Stores},
};

const TOO_MANY_REQUESTS: u16 = 429;

pub struct Server {
    process: Child,
    url: String,
    token: String,
    client: ureq::Agent,
}

impl Server {
    pub fn start(stores: &Stores, place: &Place) -> Result<Self> {
        let issued = (stores.command(&[], place).stderr(Stdio::inherit()))
            .args(["token", "create", "--actor", "host", "--tenant", memvouch::DEFAULT])
            .output()?;
        let token = field(&issued.stdout, "token").ok_or("`memvouch token create` failed")?;
        let log = place.folder.join("server.log");
        let process = (stores.command(&[], place).args(["serve", "--listen", "127.0.0.1:0"]))
            .stdout(Stdio::piped())
            .stderr(File::create(&log)?)
            .spawn()?;
        let client = ureq::Agent::config_builder().proxy(None).build().into();
        let mut server = Self { process, url: String::new(), token, client };

        let mut line = Vec::new();
        let output = server.process.stdout.as_mut().ok_or("the server has no output")?;
        BufReader::new(output).read_until(b'\n', &mut line)?;
        let failed = || format!("the server did not start: see {}", log.display());
        server.url = field(&line, "url").ok_or_else(failed)?;
        Ok(server)
    }

    pub fn recall(&self, user: &str, query: &str) -> Result<Recall> {
        loop {
            let request = self.client.post(format!("{}/v1/recall", self.url));
            let request = request.header("Authorization", format!("Bearer {}", self.token));
            match request.send_json(json!({ "user": user, "query": query })) {
                Err(ureq::Error::StatusCode(TOO_MANY_REQUESTS)) => {
                    std::thread::sleep(Duration::from_millis(50));
                }
                reply => return Ok(reply?.body_mut().read_json()?),
            }
        }
    }

    /// The most memory that has been resident, as Linux reports it.
    pub fn peak_megabytes(&self) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        Ok(peak.ok_or("the server has stopped")?.trim().parse::<f64>()? * 1024.0 / 1e6)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn field(json: &[u8], name: &str) -> Option<String> {
    Some(serde_json::from_slice::<Value>(json).ok()?[name].as_str()?.to_owned())
}
