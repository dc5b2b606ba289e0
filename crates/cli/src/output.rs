//! Printing: JSON for programs, and text that is safe in a terminal for people.
//! Anyone else's text goes through [`reveal`] first.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use memvouch::{Error, Result, reveal};
use serde::Serialize;

use crate::Global;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARN: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

/// Writes to standard output. A reader that has gone, such as `head`, is no failure.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = io::BufWriter::new(anstream::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::Storage(format!("standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints one line of JSON.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    // Past the filter for styles, which would drop some control characters from strings.
    let mut out = io::BufWriter::new(io::stdout().lock());
    print(|_| {
        serde_json::to_writer(&mut out, value)?;
        writeln!(out).and_then(|()| out.flush())
    })
}

impl Global {
    /// Prints `value` as JSON under `--json`, and otherwise what `readable` writes.
    pub fn show<T: Serialize>(
        &self,
        value: &T,
        readable: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        if self.json { print_json(value) } else { print(readable) }
    }
}

/// Says something on standard error.
pub fn warn(message: &str) {
    _ = writeln!(anstream::stderr(), "{WARN}warning:{WARN:#} {}", reveal(message));
}

/// Says why a command failed.
pub fn report(global: &Global, error: &Error) {
    if global.json {
        _ = print_json(&error.to_json());
    }
    let lines: Vec<String> = error.to_string().lines().map(reveal).collect();
    _ = writeln!(anstream::stderr(), "{BAD}error:{BAD:#} {}", lines.join("\n  "));
}
