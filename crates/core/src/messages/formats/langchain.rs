//! LangChain's messages: a model's own fields, `messages_to_dict`, or `dumpd` and JavaScript's JSON.

use serde_json::Value;

use crate::{
    Channel,
    messages::{
        message,
        reader::{Read, Reader},
    },
};

/// Reads an item if it is one of this format's, and says whether it was understood.
pub fn item(reader: &mut Reader, kind: &str, item: &Value) -> Read<Option<bool>> {
    let class = item["id"].as_array().and_then(|path| path.last()?.as_str());
    let (kind, fields) = match (kind, class) {
        ("constructor", Some(class)) => (class, &item["kwargs"]),
        _ if item["data"].is_object() && item["content"].is_null() => (kind, &item["data"]),
        _ => (kind, item),
    };
    let kind = kind.trim_end_matches("Chunk").trim_end_matches("Message").to_ascii_lowercase();
    let role = match kind.as_str() {
        _ if fields["content"].is_null() && fields["tool_calls"].is_null() => return Ok(None),
        "remove" => return Ok(Some(true)),
        "chat" | "generic" => reader.string(fields, "role")?,
        // A `type` beside another `role` is some other format's.
        _ if !fields["role"].is_null() => return Ok(None),
        role @ ("human" | "ai" | "system" | "tool" | "function") => role,
        _ => return Ok(None),
    };
    let mut understood = true;
    reader.within(fields, |reader| {
        // LangChain says so where it wrote a human message itself, such as a summary.
        if role == "human" && !fields["additional_kwargs"]["lc_source"].is_null() {
            return message::said(reader, fields, Channel::Agent);
        }
        understood = message::read(reader, role, fields)?;
        Ok(())
    })?;
    Ok(Some(understood))
}
