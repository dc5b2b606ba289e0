//! `memvouch setup`.

use clap::Args;
use memvouch::{Result, reveal};
use serde_json::json;

use crate::Global;

// Not flags, since other users of the machine can read a command line.
const WRITER_PASSWORD: &str = "MEMVOUCH_WRITER_PASSWORD";
const READER_PASSWORD: &str = "MEMVOUCH_READER_PASSWORD";

#[derive(Args)]
#[command(after_help = "Give --store the URL of the database's owner. The roles' passwords are \
    set from MEMVOUCH_WRITER_PASSWORD and MEMVOUCH_READER_PASSWORD, and otherwise left as they are.")]
pub struct Setup {
    /// The role for servers, which can append and erase but not rewrite history
    #[arg(long, value_name = "ROLE", default_value = "memvouch_writer")]
    writer: String,
    /// The role that can only read
    #[arg(long, value_name = "ROLE", default_value = "memvouch_reader")]
    reader: String,
}

impl Setup {
    pub fn run(self, global: &Global) -> Result<()> {
        let password = |name| std::env::var(name).ok().filter(|password| !password.is_empty());
        let (writer, reader) = (password(WRITER_PASSWORD), password(READER_PASSWORD));
        memvouch::set_up(
            &global.location()?,
            (&self.writer, writer.as_deref()),
            (&self.reader, reader.as_deref()),
        )?;
        global.show(&json!({ "writer": self.writer, "reader": self.reader }), |out| {
            writeln!(out, "The database is ready.")?;
            for (what, role, password, variable) in [
                ("Writer", &self.writer, &writer, WRITER_PASSWORD),
                ("Read-only", &self.reader, &reader, READER_PASSWORD),
            ] {
                let done = if password.is_some() { "set from" } else { "not set: no" };
                writeln!(out, "{what} role: {} (password {done} {variable})", reveal(role))?;
            }
            Ok(())
        })
    }
}
