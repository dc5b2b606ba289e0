//! `keys`: the keyring.

use std::path::{Path, PathBuf};

use memvouch::{KeyInfo, Result, TimeZone, parse_moment, reveal};
use serde_json::json;

use super::report::{self, carry_out};
use crate::{
    Exit, Global,
    ask::Caution,
    output::{BAD, GOOD, warn},
    wording::{count, time},
};

#[derive(clap::Args)]
pub struct Keys {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the keys, without their secrets
    List,
    /// Add a key that signs from now on. Old events still verify
    Rotate {
        /// Write the new keyring here, for one that comes from the environment or a command
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Retire a key that has leaked, and quarantine what it has signed since
    Compromised {
        /// The key
        id: String,
        /// From when it may have been in other hands
        #[arg(long, value_name = "DATE")]
        from: String,
        /// Write the new keyring here, for one that comes from the environment or a command
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        #[command(flatten)]
        caution: Caution,
    },
}

impl Keys {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let store = global.open_required()?;
        let operator = store.operator();
        match self.action.unwrap_or(Action::List) {
            Action::List => show(global, &operator.keys()),
            Action::Rotate { out } => {
                let keys = operator.rotate_key(out.as_deref())?;
                out.iter().for_each(|out| ask_to_install(out, ""));
                show(global, &keys)
            }
            Action::Compromised { id, from, out, caution } => {
                let from = parse_moment(&from, store.now(), &TimeZone::system())?;
                let retire = |run| operator.retire_key(&id, from, out.as_deref(), run);
                let report = carry_out(&caution, retire, |preview| {
                    let (id, records) = (reveal(&id), count(preview.changes.len(), "record"));
                    Ok(Some(format!("retire key {id} from {} and change {records}", time(from))))
                })?;
                match out.filter(|_| !report.applied && !caution.dry_run) {
                    Some(out) => {
                        ask_to_install(
                            &out,
                            ", then run this again to quarantine what the key signed",
                        );
                        global.show(&report, |_| Ok(())).map(|()| Exit::Done)
                    }
                    None => report::show(global, &report),
                }
            }
        }
    }
}

fn ask_to_install(keyring: &Path, then: &str) {
    warn(&format!(
        "the new keyring is in {} and not yet in use: install it{then}",
        keyring.display()
    ));
}

fn show(global: &Global, keys: &[KeyInfo]) -> Result<Exit> {
    global.show(&json!({ "keys": keys }), |out| {
        keys.iter().try_for_each(|key| {
            let made = key.created_at.map(|at| format!("  made {}", time(at))).unwrap_or_default();
            let state = match (key.compromised_from, key.signing) {
                (Some(from), _) => format!("{BAD}compromised from {}{BAD:#}", time(from)),
                (None, true) => format!("{GOOD}signs{GOOD:#}"),
                (None, false) => "only verifies".to_owned(),
            };
            writeln!(out, "{}{made}  {state}", reveal(&key.id))
        })
    })?;
    Ok(Exit::Done)
}
