//! Reading people's files.

use std::io::Read;

use crate::{Error, Result};

/// Reads at most `bytes_max` bytes of UTF-8, or of UTF-16 with a byte order mark.
pub fn read_text(reader: impl Read, bytes_max: u64) -> Result<String> {
    let mut bytes = Vec::new();
    let unreadable = |error: std::io::Error| Error::Invalid(error.to_string());
    reader.take(bytes_max + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > bytes_max {
        return Err(Error::Invalid(format!("it is over the limit of {} MiB", bytes_max >> 20)));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (text, _, true) => {
            let line = text.lines().position(|line| line.contains('\u{fffd}')).unwrap_or(0) + 1;
            Err(Error::Invalid(format!("line {line} is not UTF-8 text: save the file as UTF-8")))
        }
    }
}

/// Parses JSON into `T`, naming the field at fault.
pub fn from_json<T: serde::de::DeserializeOwned>(value: serde_json::Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| Error::Invalid(error.to_string()))
}
