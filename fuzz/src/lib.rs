//! Stands in for the little of the engine that parsers use, so that none of it is instrumented.

#[derive(Debug)]
pub enum Error {
    Invalid(String),
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self::Invalid(message) = self;
        f.write_str(message)
    }
}

pub type Result<T> = std::result::Result<T, Error>;

pub fn from_json<T: serde::de::DeserializeOwned>(value: serde_json::Value) -> Result<T> {
    serde_json::from_value(value).map_err(|error| Error::Invalid(error.to_string()))
}
