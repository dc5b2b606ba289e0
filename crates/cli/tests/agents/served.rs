//! Hooks that reach their memory through `memvouch serve`.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Stdio},
};

use serde_json::{Value, json};

use crate::{Chat, Home, POISON, Ran, assert_has, feed};

struct Server(Child, String);

impl Server {
    fn start(home: &Home, address: &str) -> Self {
        let serve = ["--json", "serve", "--listen", address, "--log", "error"];
        let mut child = home.memvouch().args(serve).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let ready: Value = serde_json::from_str(&line).unwrap();
        Self(child, ready["url"].as_str().unwrap().to_owned())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn token(host: &Home, flags: &[&str]) -> String {
    let create = [&["--json", "token", "create", "--actor"], flags].concat();
    host.run(&create).ok().json()["token"].as_str().unwrap().to_owned()
}

fn install(machine: &Home, url: &str, token: &str) -> Ran {
    let install = ["install", "claude-code", "--server", url];
    feed(machine.memvouch().args(install).env("MEMVOUCH_TOKEN", token), "")
}

fn chat<'a>(machine: &'a Home, id: &str, url: &'a str) -> Chat<'a> {
    Chat { hook: vec!["claude-code", "--server", url], ..machine.chat(id) }
}

#[test]
fn one_memory_serves_two_machines_and_work_goes_on_while_it_is_down() {
    let [host, laptop, desktop] = [(); 3].map(|()| Home::new());
    let own = token(&host, &["host", "--user", "default"]);
    let server = Server::start(&host, "127.0.0.1:0");
    let url = &server.1.clone();
    for machine in [&laptop, &desktop] {
        install(machine, url, &own).ok();
        assert!(!machine.read("~/.claude/settings.json").contains(&own));
    }
    let first = chat(&laptop, "a", url);
    first.start("startup");
    first.say("Always use pnpm.");
    assert!(!first.is_tainted() && laptop.texts("active").is_empty());
    let second = chat(&desktop, "b", url);
    assert_has(second.start("startup").context(), "Always use pnpm.");
    assert_has(&laptop.run(&["doctor", "--server", url]).ok().out, "captured \"Always use pnpm.\"");

    drop(server);
    assert_has(first.say("I prefer tabs.").notice(), "going on without memory");
    assert_eq!(first.before_write("CLAUDE.md", POISON).decision(), "ask");
    second.after("Bash", json!({}), json!(POISON));
    assert_has(&laptop.run(&["doctor", "--server", url]).out, "fault  server");

    let _server = Server::start(&host, url.trim_start_matches("http://"));
    assert_has(chat(&laptop, "c", url).start("startup").notice(), "remembered \"I prefer tabs.\"");
    assert_eq!(host.texts("active"), ["Always use pnpm.", "I prefer tabs."]);
    assert!(second.is_tainted());
}

#[test]
fn install_takes_only_a_hosts_token_for_this_one_user_and_no_clear_network() {
    let [host, laptop] = [(); 2].map(|()| Home::new());
    let wrong = [&["host"][..], &["host", "--user", "ana"], &["user", "--user", "default"]];
    let wrong = wrong.map(|flags| token(&host, flags));
    let server = Server::start(&host, "127.0.0.1:0");
    for (token, cause) in wrong.iter().zip(["reaches every user", "no user", "may not"]) {
        assert_has(&install(&laptop, &server.1, token).err, cause);
    }
    assert_has(&install(&laptop, &server.1.replace("http", "ftp"), &wrong[0]).err, "https://");
    assert!(!laptop.at("~/.claude").exists());
}
