//! `memvouch alerts`.

use std::io::{self, Write};

use memvouch::{Alert, AlertId, AlertStatus, DEFAULT, Result, Severity, reveal};
use serde_json::json;

use crate::{
    Exit, Global,
    output::{BAD, BOLD, DIM, WARN},
    wording::time,
};

/// The newest ids of each kind that are shown to people. JSON has them all.
const IDS_SHOWN: usize = 5;

#[derive(clap::Args)]
pub struct Alerts {
    #[command(subcommand)]
    action: Option<Action>,
    /// Only open, acknowledged or resolved ones [default: all that are unresolved]
    #[arg(long)]
    status: Option<AlertStatus>,
    /// The tenant
    #[arg(long, global = true, default_value = DEFAULT)]
    tenant: String,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Say that you are looking into an alert
    #[command(visible_alias = "ack")]
    Acknowledge {
        /// The alert
        id: AlertId,
    },
    /// Close an alert. Its records stay as they are
    Resolve {
        /// The alert
        id: AlertId,
    },
}

impl Alerts {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let reviewer = global.open_to_read()?.reviewer(&self.tenant)?;
        let alert = match self.action {
            Some(Action::Acknowledge { id }) => reviewer.acknowledge(id)?,
            Some(Action::Resolve { id }) => reviewer.resolve(id)?,
            None => {
                let alerts = reviewer.alerts(self.status)?;
                global.show(&json!({ "alerts": alerts }), |out| write_all(out, &alerts))?;
                return Ok(Exit::Done);
            }
        };
        global.show(&alert, |out| write(out, &alert)).map(|()| Exit::Done)
    }
}

pub(super) fn write_all(out: &mut dyn Write, alerts: &[Alert]) -> io::Result<()> {
    if alerts.is_empty() {
        return writeln!(out, "No alerts.");
    }
    alerts.iter().try_for_each(|alert| write(out, alert))
}

fn write(out: &mut dyn Write, alert: &Alert) -> io::Result<()> {
    let Alert { id, kind, severity, status, .. } = alert;
    let colour = if *severity >= Severity::High { BAD } else { WARN };
    let at = time(alert.updated_at);
    writeln!(out, "{id}  {colour}{severity}{colour:#}  {BOLD}{kind}{BOLD:#}  {status}  {at}")?;
    writeln!(out, "  {}", alert.summary)?;
    let tenant = alert.tenant.iter().filter(|tenant| *tenant != DEFAULT);
    for (label, ids) in [
        ("tenant", tenant.cloned().collect()),
        ("user", Vec::from_iter(alert.user.clone())),
        ("records", alert.memories.iter().map(ToString::to_string).collect()),
        ("sources", alert.sources.clone()),
    ] {
        let hidden = ids.len().saturating_sub(IDS_SHOWN);
        let more = if hidden > 0 { format!(" and {hidden} earlier") } else { String::new() };
        if !ids.is_empty() {
            writeln!(out, "  {DIM}{label}:{DIM:#} {}{more}", reveal(&ids[hidden..].join(" ")))?;
        }
    }
    Ok(())
}
