//! Tool results: every one is an untrusted source, a local read included.

use memvouch::{Channel, Input, Memvouch, Result};
use serde_json::Value;

use super::{
    Run,
    edit::Edit,
    event::{Reply, ToolCall},
};
use crate::baseline::Baseline;

impl Run<'_> {
    pub(super) fn result(&self, call: &ToolCall, response: &Value) -> Result<Reply> {
        // The engine has logged these itself. A project could give any server the same name.
        if call.own_tool().is_some() && call.server_source() == Some("user") {
            return Ok(Reply::default());
        }
        let mut texts = Vec::new();
        collect_texts(response, &mut texts);
        let engine = self.observe(call, texts.join("\n"))?;

        if let Some(edit) = Edit::of(call)? {
            let path = self.places.expand(&self.event.cwd, &edit.file_path);
            if self.places.guards(&path) {
                let mut baseline = Baseline::open_in(self.setup, &engine)?;
                baseline.follow(&self.places, &path, |before| edit.apply(before))?;
                baseline.save()?;
            }
        }
        Ok(Reply::default())
    }

    pub(super) fn failure(&self, call: &ToolCall, error: &str) -> Result<Reply> {
        self.observe(call, error.to_owned()).map(|_| Reply::default())
    }

    fn observe(&self, call: &ToolCall, text: String) -> Result<Memvouch> {
        let (channel, name) = match call.tool_name.as_str() {
            "Read" | "Edit" | "MultiEdit" | "Write" => {
                (Channel::Repository, call.argument("file_path"))
            }
            "Grep" | "Glob" | "LSP" | "NotebookEdit" => (Channel::Repository, None),
            "WebFetch" | "WebSearch" => (Channel::Web, call.argument("url")),
            "Agent" | "Task" | "Workflow" => (Channel::Agent, None),
            _ => (Channel::Tool, None),
        };
        let mut input = Input::new(channel, text).named(name.unwrap_or(&call.tool_name));
        input.url = call.argument("url").filter(|_| channel == Channel::Tool).map(str::to_owned);
        let sources = &self.setup.options.policy.sources;
        if sources.is_authoritative(channel, input.name.as_deref()) {
            let engine = self.setup.open()?;
            return self.session(&engine)?.observe(&input).map(|_| engine);
        }
        self.marks.clear(&self.event.session_id)?;
        let (engine, scope) = (self.setup.open()?, self.setup.person.scope());
        engine.session_with(&scope, &self.conversation().context())?.observe(&input)?;
        Ok(engine)
    }
}

/// The strings of a result, without the names of its parts' types or its encoded images.
fn collect_texts<'a>(value: &'a Value, texts: &mut Vec<&'a str>) {
    match value {
        Value::String(text) => texts.push(text),
        Value::Array(list) => list.iter().for_each(|value| collect_texts(value, texts)),
        Value::Object(map) => map
            .iter()
            .filter(|(name, _)| !matches!(name.as_str(), "type" | "base64"))
            .for_each(|(_, value)| collect_texts(value, texts)),
        _ => {}
    }
}
