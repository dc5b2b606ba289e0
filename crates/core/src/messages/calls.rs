//! The tool calls seen so far.
//!
//! A policy can make a tool authoritative by name. So a result has a name only where that is
//! certain, and text that the model wrote never has one.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

#[derive(Default)]
pub(super) struct Calls {
    by_id: HashMap<String, Called>,
    without_id: HashSet<String>,
}

struct Called {
    /// `None` once the id's tool is in doubt.
    name: Option<String>,
    /// The page that it asked for.
    url: Option<String>,
}

impl Calls {
    pub fn claim(&mut self, id: &Value, name: Option<String>, url: Option<String>) {
        let Some(id) = id.as_str() else {
            return self.without_id.extend(name);
        };
        let fresh = || Called { name: name.clone(), url: None };
        let call = self.by_id.entry(id.to_owned()).or_insert_with(fresh);
        if call.name != name {
            call.name = None;
        }
        call.url = url.or(call.url.take());
    }

    pub fn name(&self, id: &Value) -> Option<String> {
        self.by_id.get(id.as_str()?)?.name.clone()
    }

    pub fn url(&self, id: &Value) -> Option<String> {
        self.by_id.get(id.as_str()?)?.url.clone()
    }

    /// Gemini, and OpenAI's older `function` role, name a tool instead of a call.
    pub fn called_without_id(&self, name: &Value) -> Option<String> {
        self.without_id.get(name.as_str()?).cloned()
    }

    pub fn count(&self) -> usize {
        self.by_id.len() + self.without_id.len()
    }
}
