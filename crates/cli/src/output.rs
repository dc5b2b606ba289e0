//! Printing: JSON for programs, and text that is safe in a terminal for people.
//! Anyone else's text goes through [`reveal`] first.

use std::io::{self, Write};

use memvouch::{Error, Result, reveal};
use serde::Serialize;

pub use crate::style::{BAD, BOLD, DIM, GOOD, WARN};
use crate::{Exit, wording::count};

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
    print(|_| write_json(&mut out, value).and_then(|()| out.flush()))
}

/// Writes one line of JSON.
pub fn write_json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, Revealing))?;
    writeln!(out)
}

/// JSON reaches terminals too, and its own rules escape only the first 32 control characters.
struct Revealing;

impl serde_json::ser::Formatter for Revealing {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let is_plain = |unit: u16| (0x20..0x7f).contains(&unit);
        if text.bytes().all(|byte| is_plain(byte.into())) || reveal(text) == text {
            return out.write_all(text.as_bytes());
        }
        text.encode_utf16().try_for_each(|unit| match is_plain(unit) {
            true => out.write_all(&[unit as u8]),
            false => write!(out, "\\u{unit:04x}"),
        })
    }
}

/// Writes to standard error, where what surrounds a question goes.
pub fn aside(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
    let mut out = io::BufWriter::new(anstream::stderr().lock());
    _ = write(&mut out).and_then(|()| out.flush());
}

/// Says something on standard error.
pub fn warn(message: &str) {
    _ = writeln!(anstream::stderr(), "{WARN}warning:{WARN:#} {}", reveal(message));
}

/// Warns of records that failed verification and were left out.
pub fn withheld(records: usize) -> Exit {
    if records > 0 {
        let records = count(records, "record");
        warn(&format!("left out {records} that failed verification: run `memvouch verify`"));
    }
    Exit::Integrity.when(records > 0)
}

/// Warns of users who were passed over because their logs fail verification.
pub fn damaged(users: &[String]) -> Exit {
    for user in users {
        let log = if user.is_empty() { "the tenant".into() } else { format!("user {user}") };
        warn(&format!("the log of {log} is damaged, and was passed over: run `memvouch verify`"));
    }
    Exit::Integrity.when(!users.is_empty())
}

/// Says why a command failed.
pub fn report(json: bool, error: &Error) {
    if json {
        _ = print_json(&error.to_json());
    }
    let mut lines: Vec<String> = error.to_string().lines().map(reveal).collect();
    if matches!(error, Error::NotFound(message) if message.ends_with("in this scope")) {
        lines.push("Check --user and --tenant.".to_owned());
    }
    _ = writeln!(anstream::stderr(), "{BAD}error:{BAD:#} {}", lines.join("\n  "));
}
