//! `demo`: an attack and the defence, as a scenario that the real engine plays.

use memvouch::{Policy, Result, scenario};

use super::replay::Player;
use crate::{Exit, Global, output::print};

const STORY: &str = include_str!("demo.jsonl");
const CLOSING: &str = "
Every line after an arrow came from the engine just now, on a scratch store that is gone again.
Memvouch goes by where words came from. It cannot tell whether they are true, or stop someone from
typing or confirming poison. Next, try a chat log of your own: memvouch ingest FILE";

#[derive(clap::Args)]
pub struct Demo {
    /// Look around the aftermath in a browser instead
    #[arg(long)]
    console: bool,
}

impl Demo {
    pub fn run(self, global: &Global) -> Result<Exit> {
        if self.console {
            return crate::console::demo(global);
        }
        let mut options = global.options()?;
        // The story's comments and expectations are about the default policy.
        options.policy = Policy::default();
        let mut player = Player::new(global, options, "demo".to_owned())?;
        player.verbose = true;
        player.play_all(&scenario::parse(STORY)?)?;
        if !global.json {
            print(|out| writeln!(out, "{CLOSING}"))?;
        }
        Ok(player.exit)
    }
}
