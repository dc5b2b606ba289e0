//! Checking a set-up from end to end, with the remedy for each fault.

use std::path::Path;

use memvouch::{Memvouch, Record, Result, Status, reveal};
use serde::Serialize;
use serde_json::Value;

use crate::{
    baseline::Baseline,
    client::Client,
    diff::cut,
    files::{Places, disk},
    hook::State,
    install::{self, Launch},
    memory::Memory,
    setup::{Setup, shell_line},
};

/// How many of the newest records are searched for a client's own.
const RECORDS_SEARCHED: usize = 1_000;
const CHARS_SHOWN: usize = 60;
const MINUTE: &str = "%F %H:%M UTC";

/// One thing that was looked at.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Check {
    /// `store`, `key`, `model`, `server`, `baseline`, `clients` or a client's name.
    pub subject: &'static str,
    /// What was found.
    pub finding: String,
    /// What to do, if it is a fault.
    pub remedy: Option<String>,
}

fn fine(subject: &'static str, finding: impl Into<String>) -> Check {
    Check { subject, finding: finding.into(), remedy: None }
}

fn fault(subject: &'static str, finding: impl ToString, remedy: impl Into<String>) -> Check {
    Check { subject, finding: finding.to_string(), remedy: Some(remedy.into()) }
}

/// Looks at everything, and changes nothing. `flags` are those that `install` would write.
pub fn examine(setup: &Setup, places: &Places, flags: &[String]) -> Vec<Check> {
    let mut checks = Vec::new();
    let engine = store(setup, &mut checks);
    let memory = match &setup.server {
        Some(url) => server(setup, url, &mut checks),
        None => engine.clone().map(|engine| Memory::Here(engine, setup.person.clone())),
    };
    if let Some(engine) = engine {
        checks.extend(setup.server.is_none().then(|| model(&engine)));
        checks.push(baseline(setup, &engine, places));
    }
    let before = checks.len();
    for client in Client::ALL {
        let install = format!("run `{}`", setup.command(&format!("install {}", client.name())));
        match install::installed(client, places) {
            Ok(None) => {}
            Ok(Some(launch)) if launch.flags != flags => {
                let other = format!("memvouch doctor {}", shell_line(&launch.flags));
                checks.push(fine(
                    client.name(),
                    format!("uses another store, policy or user: see `{other}`"),
                ));
            }
            Ok(Some(launch)) => {
                let faults = settings(client, places, &launch, &install);
                checks.extend(faults.is_empty().then(|| fine(client.name(), "installed")));
                checks.extend(faults);
                checks.extend(client.has_hooks().then(|| activity(setup, client, memory.as_ref())));
            }
            Err(error) => {
                checks.push(fault(client.name(), error, format!("mend the file, then {install}")))
            }
        }
    }
    if checks.len() == before {
        let remedy =
            format!("run `{}`, or name another client", setup.command("install claude-code"));
        checks.push(fault("clients", "none has Memvouch in its settings", remedy));
    }
    checks
}

fn store(setup: &Setup, checks: &mut Vec<Check>) -> Option<Memvouch> {
    let mut options = setup.options.clone();
    options.create = false;
    let opened = Memvouch::open_with(&setup.store, options);
    let engine = match opened {
        Ok(engine) if engine.exists() => engine,
        Ok(_) => {
            let finding = format!("there is none at {}", setup.store.display());
            checks.push(fault(
                "store",
                finding,
                "`memvouch install CLIENT` makes it; or give --store",
            ));
            return None;
        }
        Err(error) if error.to_string().contains("keyring") => {
            let remedy = "put back keyring.json from your copy, or set MEMVOUCH_KEYRING_FILE: no other key opens this store";
            checks.push(fault("key", error, remedy));
            return None;
        }
        Err(error) => {
            checks.push(fault(
                "store",
                error,
                "check --store, and that you can read and write there",
            ));
            return None;
        }
    };
    let read = || setup.person.records(&engine)?.list(&memvouch::Filter::default());
    let verify =
        format!("run `{}`, and restore a backup if it finds damage", setup.command("verify"));
    match engine.ping().and_then(|()| read()) {
        Ok(listing) if listing.withheld == 0 => {
            checks.push(fine(
                "store",
                format!("can be written, and has {} of your memories", listing.memories.len()),
            ));
            checks.push(fine("key", "opens the store, and its signatures hold"));
        }
        Ok(listing) => checks.push(fault(
            "store",
            format!("{} records fail verification", listing.withheld),
            verify,
        )),
        Err(error @ memvouch::Error::Integrity(_)) => checks.push(fault("store", error, verify)),
        Err(error) => checks.push(fault(
            "store",
            error,
            "free some space, and check that you can write there",
        )),
    }
    Some(engine)
}

fn server(setup: &Setup, url: &str, checks: &mut Vec<Check>) -> Option<Memory> {
    let memory =
        Memory::open(setup).and_then(|memory| memory.newest(Status::Active, 1).map(|_| memory));
    checks.push(match &memory {
        Ok(_) => fine("server", format!("{url} answers, and takes the token")),
        Err(error) => {
            let install = setup.command("install CLIENT");
            fault(
                "server",
                error,
                format!("start it; or set MEMVOUCH_TOKEN to a new token, and run `{install}`"),
            )
        }
    });
    memory.ok()
}

fn model(engine: &Memvouch) -> Check {
    match engine.prepare_model().and_then(|()| engine.model()) {
        Ok(model) => fine("model", format!("{model} is here")),
        Err(error) => {
            fault("model", error, "let it download once, or point MEMVOUCH_MODELS at a copy")
        }
    }
}

fn baseline(setup: &Setup, engine: &Memvouch, places: &Places) -> Check {
    let changes = Baseline::open_in(setup, engine).and_then(|mut baseline| {
        baseline.adopt(places)?;
        baseline.changes(places)
    });
    match changes.map(|changes| changes.len()) {
        Ok(0) => fine("baseline", "your instruction files are as they were"),
        Ok(count) => fault(
            "baseline",
            format!("{count} file(s) changed unasked"),
            format!("run `{}`", setup.command("baseline")),
        ),
        Err(error) => {
            fault("baseline", error, format!("run `{}`", setup.command("baseline reset")))
        }
    }
}

/// What would keep an installed client from running Memvouch, or from showing who typed.
fn settings(client: Client, places: &Places, launch: &Launch, install: &str) -> Vec<Check> {
    let text = |path: &Path| disk::read_text(path).ok().flatten().unwrap_or_default();
    let json = |path: &Path| serde_json::from_str::<Value>(&text(path)).unwrap_or_default();
    let mut faults = Vec::new();
    let mut check = |is_faulty: bool, finding: &str, remedy: &str| {
        faults.extend(is_faulty.then(|| fault(client.name(), finding, remedy)));
    };
    check(!Path::new(&launch.program).is_file(), &format!("{} is gone", launch.program), install);
    let is_current =
        install::plan(client, places, Some(launch)).is_ok_and(|steps| steps.is_empty());
    check(!is_current, "its entries are incomplete, or from another release", install);
    let no_history = "it keeps no prompt history, so all that you type waits for review";
    match client {
        Client::ClaudeCode => {
            let folders = [places.claude.clone(), places.project.join(".claude")];
            let files = folders
                .iter()
                .flat_map(|f| ["settings.json", "settings.local.json"].map(|n| f.join(n)));
            let skip = "CLAUDE_CODE_SKIP_PROMPT_HISTORY";
            for file in files {
                let (settings, place) = (json(&file), file.display());
                check(
                    settings["disableAllHooks"] == true,
                    "its hooks are switched off",
                    &format!("remove disableAllHooks from {place}"),
                );
                check(
                    !settings["env"][skip].is_null(),
                    no_history,
                    &format!("remove {skip} from {place}"),
                );
            }
            check(std::env::var_os(skip).is_some(), no_history, &format!("unset {skip}"));
        }
        Client::Codex => {
            let config: toml_edit::DocumentMut =
                text(&places.codex.join("config.toml")).parse().unwrap_or_default();
            let get = |table: &str, name: &str| config.get(table)?.get(name);
            check(
                get("hooks", "state").is_none(),
                "it has not been told to trust the hooks",
                "start `codex`, and trust them when it asks",
            );
            let is_off = get("features", "hooks").and_then(toml_edit::Item::as_bool) == Some(false);
            check(
                is_off,
                "its hooks are switched off",
                "remove features.hooks from its config.toml",
            );
            let keeps = get("history", "persistence").and_then(toml_edit::Item::as_str);
            check(
                keeps == Some("none"),
                no_history,
                "remove history.persistence from its config.toml",
            );
        }
        Client::GeminiCli => {
            let config = &json(&places.gemini.join("settings.json"))["hooksConfig"];
            let is_listed = config["disabled"]
                .as_array()
                .is_some_and(|names| names.iter().any(|name| name == crate::mcp::SERVER));
            check(
                config["enabled"] == false || is_listed,
                "its hooks are switched off",
                "remove hooksConfig from its settings.json",
            );
        }
        Client::Cursor | Client::ClaudeDesktop => {}
    }
    faults
}

/// When a client's hook last ran, and what it last captured.
fn activity(setup: &Setup, client: Client, memory: Option<&Memory>) -> Check {
    let Some(runs) = State::of(setup).ok().and_then(|state| state.runs(client)) else {
        return fault(client.name(), "its hook has never run", "restart it, and send a prompt");
    };
    let own = |status| -> Result<Vec<Record>> {
        let listing = memory.map(|memory| memory.newest(status, RECORDS_SEARCHED)).transpose()?;
        let records = listing.unwrap_or_default().memories.into_iter();
        Ok(records.filter(|record| record.agent.as_deref() == Some(client.name())).collect())
    };
    let mut finding = format!("its hook last ran at {}", runs.last.strftime(MINUTE));
    if let (Some(_), Ok(kept), Ok(waiting)) = (memory, own(Status::Active), own(Status::Pending)) {
        finding += &match kept.first() {
            Some(Record { text, created_at, .. }) => {
                let (text, at) = (cut(&reveal(text), CHARS_SHOWN), created_at.strftime(MINUTE));
                format!(", and last captured \"{text}\" at {at}")
            }
            None => ", and has captured nothing yet".to_owned(),
        };
        if !waiting.is_empty() {
            finding += &format!("; {} waiting for review ({})", waiting.len(), setup.review());
        }
    }
    fine(client.name(), finding)
}
