//! Tool calls and their results.
//!
//! A policy can make a tool authoritative by name. So a name is given only where it is certain,
//! and never to text that the model wrote.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::{
    Part,
    reader::{Read, Reader},
    text,
};
use crate::Channel;

const PROPOSE: &str = "propose_memory";
const HOSTED: &str = "hosted:";
const MCP: &str = "mcp:";

/// The provider's own tools in the Responses format, whose items are `NAME_call` and
/// `NAME_call_output`.
const HOSTED_TOOLS: [&str; 8] = [
    "apply_patch",
    "code_interpreter",
    "computer",
    "file_search",
    "image_generation",
    "local_shell",
    "shell",
    "tool_search",
];
const HOSTED_RESULT_FIELDS: [&str; 5] = ["output", "outputs", "result", "results", "error"];

/// The calls seen so far.
#[derive(Default)]
pub(super) struct Calls {
    /// `None` once an id's tool is in doubt.
    by_id: HashMap<String, Option<String>>,
    without_id: HashSet<String>,
    /// The page that each call asked for.
    urls: HashMap<String, String>,
}

impl Calls {
    pub fn claim(&mut self, id: &Value, name: Option<String>) {
        let Some(id) = id.as_str() else {
            return self.without_id.extend(name);
        };
        let claimed = self.by_id.entry(id.to_owned()).or_insert_with(|| name.clone());
        if *claimed != name {
            *claimed = None;
        }
    }

    pub fn name(&self, id: &Value) -> Option<String> {
        self.by_id.get(id.as_str()?)?.clone()
    }

    /// The older `function` role names its tool instead of a call.
    pub fn called_without_id(&self, name: &Value) -> Option<String> {
        self.without_id.get(name.as_str()?).cloned()
    }
}

impl Reader {
    /// A call to one of the host's own tools.
    pub(super) fn call(&mut self, id: &Value, call: &Value) -> Read {
        let tool = self.string(call, "name")?;
        let name = match call["namespace"].as_str().or(call["toolset_name"].as_str()) {
            Some(namespace) => format!("{namespace}.{tool}"),
            None => tool.to_owned(),
        };
        self.calls.claim(id, Some(name).filter(|name| !is_prefixed(name)));
        self.calls.urls.extend(id.as_str().map(str::to_owned).zip(url_in(&arguments(call))));
        self.propose_if_asked(tool, call);
        Ok(())
    }

    fn propose_if_asked(&mut self, tool: &str, call: &Value) {
        if tool.rsplit("__").next() == Some(PROPOSE) {
            self.parts.push(Part::Proposal { arguments: arguments(call) });
        }
    }

    /// The result of the host's own call with this id.
    pub(super) fn answer(&mut self, id: &Value, content: &Value) {
        let first = self.parts.len();
        self.result(self.calls.name(id).as_deref(), content);
        let asked_for = id.as_str().and_then(|id| self.calls.urls.get(id));
        for part in &mut self.parts[first..] {
            if let Part::Input { url, .. } = part {
                *url = asked_for.cloned();
            }
        }
    }

    /// A result's text is one input, even when empty, and its attachments follow.
    ///
    /// The tool may have written all of `content`, so nothing in it is an error, a call or a mark.
    pub(super) fn result(&mut self, name: Option<&str>, content: &Value) {
        let mut attachments = Vec::new();
        let text = match content {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            Value::Array(blocks) if blocks.iter().all(|block| block["type"].is_string()) => {
                let mut texts = Vec::new();
                for block in blocks {
                    match plain_text(block) {
                        Some(text) => texts.push(text),
                        None => attachments.push(block),
                    }
                }
                texts.join("\n")
            }
            _ => text::readable(content),
        };
        self.input(Channel::Tool, name, text);
        attachments.into_iter().for_each(|block| self.attachment(block));
    }

    /// An Anthropic call that the provider runs. Its arguments are the model's words, so they are
    /// left out of the input.
    pub(super) fn hosted_call(&mut self, call: &Value) -> Read {
        let tool = self.string(call, "name")?;
        let name = if call["type"] == "mcp_tool_use" {
            self.propose_if_asked(tool, call);
            mcp_name(&call["server_name"], tool)
        } else {
            Some(format!("{HOSTED}{tool}"))
        };
        match name.as_deref().and_then(|name| name.strip_prefix(HOSTED)) {
            Some("web_search" | "web_fetch") => self.web(&Value::Null, &call["input"]["url"]),
            _ => self.input(Channel::Tool, name.as_deref(), ""),
        }
        self.calls.claim(&call["id"], name);
        Ok(())
    }

    pub(super) fn hosted_result(&mut self, result: &Value) {
        let name = self.calls.name(&result["tool_use_id"]).filter(|name| is_prefixed(name));
        self.result(name.as_deref(), &result["content"]);
    }

    pub(super) fn mcp_call(&mut self, call: &Value) -> Read {
        let tool = self.string(call, "name")?;
        self.propose_if_asked(tool, call);
        let content = if call["output"].is_null() { &call["error"] } else { &call["output"] };
        self.result(mcp_name(&call["server_label"], tool).as_deref(), content);
        Ok(())
    }

    /// Reads a Responses item if it belongs to one of the provider's tools, and says whether it did.
    pub(super) fn hosted_item(&mut self, kind: &str, item: &Value) -> bool {
        let tool = kind.strip_suffix("_call").or(kind.strip_suffix("_call_output"));
        let Some(tool) = tool.filter(|tool| HOSTED_TOOLS.contains(tool)) else {
            return false;
        };
        let name = format!("{HOSTED}{tool}");
        let result =
            HOSTED_RESULT_FIELDS.iter().map(|field| &item[field]).find(|value| !value.is_null());
        self.input(Channel::Tool, Some(&name), result.map(text::readable).unwrap_or_default());
        self.calls.claim(&item["call_id"], Some(name));
        true
    }

    /// One input a page, and one even for a search that found nothing.
    pub(super) fn web_results(&mut self, content: &Value) {
        match content.as_array().filter(|pages| !pages.is_empty()) {
            Some(pages) => pages.iter().for_each(|page| self.web(page, &page["url"])),
            None => self.web(content, &content["url"]),
        }
    }

    pub(super) fn web(&mut self, page: &Value, url: &Value) {
        self.input(Channel::Web, url.as_str(), text::readable(page));
    }
}

fn arguments(call: &Value) -> Value {
    match call.get("arguments").unwrap_or(&call["input"]) {
        Value::String(json) => {
            crate::json::from_slice(json.as_bytes()).unwrap_or_else(|_| json.as_str().into())
        }
        arguments => arguments.clone(),
    }
}

/// The first argument that is a web address and nothing more.
fn url_in(arguments: &Value) -> Option<String> {
    match arguments {
        Value::Object(map) => map.values().find_map(url_in),
        Value::Array(list) => list.iter().find_map(url_in),
        Value::String(text) => {
            let is_web = ["http://", "https://"].iter().any(|scheme| text.starts_with(scheme));
            (is_web && !text.contains(char::is_whitespace)).then(|| text.clone())
        }
        _ => None,
    }
}

fn plain_text(block: &Value) -> Option<&str> {
    let is_text = matches!(block["type"].as_str(), Some("text" | "input_text" | "output_text"));
    block["text"].as_str().filter(|_| is_text && block["memvouch"].is_null())
}

/// A colon in the server's name would let two servers' tools share a name.
fn mcp_name(server: &Value, tool: &str) -> Option<String> {
    let server = server.as_str().filter(|server| !server.contains(':'))?;
    Some(format!("{MCP}{server}:{tool}"))
}

fn is_prefixed(name: &str) -> bool {
    name.starts_with(HOSTED) || name.starts_with(MCP)
}
