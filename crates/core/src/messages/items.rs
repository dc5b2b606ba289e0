//! Request and response bodies, messages, and the items of the Responses format.

use serde_json::Value;

use super::{
    reader::{NOT_A_LOG, Read, Reader},
    text,
};
use crate::Channel;

const BODY_FIELDS: [&str; 6] = ["messages", "input", "system", "instructions", "choices", "output"];

/// Where a request points to context that the provider holds and the log does not show.
const UNSEEN_CONTEXT: [&str; 4] =
    ["/previous_response_id", "/conversation", "/prompt/id", "/thread/previous_message_id"];

impl Reader {
    pub(super) fn document(&mut self, value: &Value) -> Read {
        if value.is_array() {
            self.recognised = true;
            return self.each(value, Self::body_or_item);
        }
        self.body_or_item(value)
    }

    fn body_or_item(&mut self, value: &Value) -> Read {
        let has = |name: &str| !value[name].is_null();
        if has("role") || has("type") {
            self.item(value)
        } else if BODY_FIELDS.into_iter().any(has) {
            self.within(value, |reader| reader.body(value))
        } else if is_bare_reference(value) && self.recognised {
            self.item(value)
        } else {
            Err(self.error(NOT_A_LOG))
        }
    }

    fn body(&mut self, body: &Value) -> Read {
        self.recognised = true;
        for pointer in UNSEEN_CONTEXT {
            if let Some(context) = body.pointer(pointer).filter(|context| !context.is_null()) {
                self.unknown(context);
            }
        }
        self.field(body, "system", |reader, system| reader.content(system, Channel::System))?;
        self.field(body, "instructions", |reader, value| {
            reader.text_or_items(value, Channel::System)
        })?;
        self.field(body, "messages", |reader, messages| reader.each(messages, Self::item))?;
        self.field(body, "input", |reader, input| reader.text_or_items(input, Channel::Typed))?;
        self.field(body, "output", |reader, output| reader.each(output, Self::item))?;
        self.field(body, "choices", |reader, choices| {
            reader.each(choices, |reader, choice| {
                if !choice["message"].is_object() {
                    return Err(
                        reader.error("a choice needs a whole `message`, not a streamed piece")
                    );
                }
                reader.field(choice, "message", Self::item)
            })
        })
    }

    fn text_or_items(&mut self, value: &Value, channel: Channel) -> Read {
        match value {
            Value::Array(_) => self.each(value, Self::item),
            _ => self.content(value, channel),
        }
    }

    fn item(&mut self, item: &Value) -> Read {
        self.within(item, |reader| {
            let kind = match &item["type"] {
                Value::Null if is_bare_reference(item) => "item_reference",
                Value::Null => "message",
                _ => reader.string(item, "type")?,
            };
            match kind {
                "message" => reader.message(item)?,
                "reasoning" => {}
                "function_call" | "custom_tool_call" => reader.call(&item["call_id"], item)?,
                "function_call_output" | "custom_tool_call_output" => {
                    reader.answer(&item["call_id"], &item["output"]);
                }
                "mcp_call" => reader.mcp_call(item)?,
                "web_search_call" => reader.web(item, &item["action"]["url"]),
                "item_reference" | "compaction" => reader.unknown(item),
                _ => {
                    if !reader.hosted_item(kind, item) {
                        reader.unknown(item);
                        return Ok(());
                    }
                }
            }
            reader.recognised = true;
            Ok(())
        })
    }

    fn message(&mut self, message: &Value) -> Read {
        let content = &message["content"];
        let channel = match self.string(message, "role")? {
            "assistant" => return self.assistant(message),
            // Some hosts send results as the user, for models that have no tool role.
            "user" if message["tool_call_id"].is_null() => Channel::Typed,
            "system" | "developer" => Channel::System,
            "tool" | "user" => {
                self.answer(&message["tool_call_id"], content);
                return Ok(());
            }
            "function" => {
                let name = self.calls.called_without_id(&message["name"]);
                self.result(name.as_deref(), content);
                return Ok(());
            }
            // The name tells whoever mistyped a role why nothing was captured.
            role => {
                let name = format!("role {role:?}");
                self.input(Channel::Unknown, Some(&name), text::readable(message));
                return Ok(());
            }
        };
        if content.is_null() {
            return Err(self.error("the message has no `content`"));
        }
        self.speaker = match &message["name"] {
            Value::Null => None,
            Value::String(name) => Some(name.clone()).filter(|name| !name.is_empty()),
            id => Some(id.to_string()),
        };
        self.field(message, "content", |reader, content| reader.content(content, channel))?;
        self.speaker = None;
        Ok(())
    }

    fn assistant(&mut self, message: &Value) -> Read {
        self.citations(message)?;
        self.field(message, "content", |reader, content| {
            reader.content(content, Channel::Assistant)
        })?;
        for said in [&message["refusal"], &message["audio"]["transcript"]] {
            if let Some(text) = said.as_str() {
                self.input(Channel::Assistant, None, text);
            }
        }
        self.field(message, "function_call", |reader, call| reader.call(&Value::Null, call))?;
        self.field(message, "tool_calls", |reader, calls| {
            reader.each(calls, |reader, call| {
                match ["function", "custom"].into_iter().find(|kind| call[kind].is_object()) {
                    Some(kind) => {
                        reader.field(call, kind, |reader, tool| reader.call(&call["id"], tool))
                    }
                    None => {
                        reader.calls.claim(&call["id"], None);
                        reader.unknown(call);
                        Ok(())
                    }
                }
            })
        })
    }
}

/// The Responses format lets an item reference leave out its `type`.
fn is_bare_reference(value: &Value) -> bool {
    value["id"].is_string()
        && value
            .as_object()
            .is_some_and(|fields| fields.keys().all(|key| key == "id" || key == "type"))
}
