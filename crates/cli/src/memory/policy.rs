//! `policy`: the settings in force, and the operator's own memories.

use memvouch::{DEFAULT, Result};

use super::remember::write_text;
use crate::{Exit, Global, global::Tenant};

#[derive(clap::Args)]
pub struct Policy {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print the policy in force, as a TOML file that --policy reads
    Show,
    /// Write a memory of class policy, which only the operator can
    Add {
        /// The rule
        #[arg(required = true)]
        text: Vec<String>,
        /// For this user alone [default: every user of the tenant]
        #[arg(long)]
        user: Option<String>,
        #[command(flatten)]
        tenant: Tenant,
        /// The agent's role that recalls it
        #[arg(long, default_value = DEFAULT)]
        role: String,
    },
}

impl Policy {
    pub fn run(self, global: &Global) -> Result<Exit> {
        match self.action.unwrap_or(Action::Show) {
            Action::Show => {
                let policy = global.load_policy()?;
                global.show(&policy, |out| out.write_all(policy.to_toml().as_bytes()))?;
                Ok(Exit::Done)
            }
            Action::Add { text, user, tenant, role } => write_text(global, |store| {
                store.operator().set_rule(&tenant.tenant, user.as_deref(), &role, &text.join(" "))
            }),
        }
    }
}
