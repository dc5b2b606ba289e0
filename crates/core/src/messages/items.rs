//! One entry of a chat, in whichever format it is.

use serde_json::Value;

use super::{
    blocks::openai,
    formats::{claude_code, langchain, pydantic_ai},
    message,
    reader::{Read, Reader},
};

pub(super) fn read(reader: &mut Reader, item: &Value) -> Read {
    reader.within(item, |reader| {
        let understood = understand(reader, item)?;
        *reader.understood.get_or_insert(false) |= understood;
        Ok(())
    })
}

fn understand(reader: &mut Reader, item: &Value) -> Read<bool> {
    let kind = match item {
        // LangChain takes a role and its content as a pair.
        Value::Array(pair) => match &pair[..] {
            [Value::String(role), content] => {
                return message::read(reader, role, &serde_json::json!({ "content": content }));
            }
            _ => return Err(reader.error("expected an object")),
        },
        _ if !item.is_object() => return Err(reader.error("expected an object")),
        _ if !item["type"].is_null() => reader.string(item, "type")?,
        _ if pydantic_ai::is_message(item) => {
            return pydantic_ai::message(reader, item).map(|()| true);
        }
        _ if openai::is_bare_reference(item) => "item_reference",
        _ => "message",
    };
    if kind == "message" {
        return message::read(reader, reader.string(item, "role")?, item);
    }
    // A host may add a session's id to another format's items, but hardly a `uuid` as well.
    let is_row = claude_code::is_row(kind, item);
    if is_row && item["uuid"].is_string() {
        return claude_code::row(reader, kind, item);
    }
    if let Some(understood) = langchain::item(reader, kind, item)? {
        return Ok(understood);
    }
    let understood = openai::item(reader, kind, item)?;
    if !understood && is_row {
        return claude_code::row(reader, kind, item);
    } else if !understood {
        reader.unknown(item);
    }
    Ok(understood)
}
