//! The arguments of one operation, taken out as they are used.

use memvouch::{Error, Memvouch, Result, Reviewer, Run, TimeZone, Timestamp, from_json};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};

pub struct Request<'a> {
    pub engine: &'a Memvouch,
    pub tenant: &'a str,
    arguments: Map<String, Value>,
}

impl<'a> Request<'a> {
    pub fn new(engine: &'a Memvouch, tenant: &'a str, body: &[u8]) -> Result<Self> {
        let unreadable = |error| Error::Invalid(format!("the arguments cannot be read: {error}"));
        Ok(Self { engine, tenant, arguments: serde_json::from_slice(body).map_err(unreadable)? })
    }

    pub fn has(&self, name: &str) -> bool {
        self.arguments.contains_key(name)
    }

    pub fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<T> {
        from_json(self.arguments.shift_remove(name).unwrap_or_default())
            .map_err(|error| Error::Invalid(format!("{name}: {error}")))
    }

    pub fn text(&mut self, name: &str) -> Result<String> {
        self.take(name)
    }

    pub fn optional_text(&mut self, name: &str) -> Result<Option<String>> {
        self.take(name)
    }

    pub fn flag(&mut self, name: &str) -> Result<bool> {
        self.take(name).map(Option::unwrap_or_default)
    }

    /// All the arguments that are left.
    pub fn rest<T: DeserializeOwned>(&mut self) -> Result<T> {
        from_json(std::mem::take(&mut self.arguments).into())
    }

    pub fn reviewer(&self) -> Result<Reviewer> {
        self.engine.reviewer(self.tenant)
    }

    /// A time, a date or a snapshot's name.
    pub fn moment(&mut self, name: &str) -> Result<Option<Timestamp>> {
        let text = self.optional_text(name)?;
        text.map(|text| self.reviewer()?.moment(&text, &TimeZone::UTC)).transpose()
    }

    pub fn required_moment(&mut self, name: &str) -> Result<Timestamp> {
        self.moment(name)?.ok_or_else(|| Error::Invalid(format!("{name}: a time is needed")))
    }

    pub fn run(&mut self) -> Result<Run> {
        Ok(if self.flag("dry_run")? { Run::Preview } else { Run::Apply })
    }
}

/// A list as the server pages it, all on one page.
pub fn page(items: Vec<impl Serialize>) -> Value {
    json!({ "items": items, "next": null })
}
