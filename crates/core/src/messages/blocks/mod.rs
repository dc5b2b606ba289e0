//! The content of a message, block by block, in whichever format each block is.

pub(super) mod ai_sdk;
mod anthropic;
mod bedrock;
pub(super) mod gemini;
pub(super) mod openai;

use serde_json::Value;

use super::{
    fields,
    reader::{Read, Reader},
    tools,
};
use crate::Channel;

const THOUGHTS: [&str; 5] =
    ["reasoning", "reasoning_content", "redacted-reasoning", "redacted_thinking", "thinking"];

/// Reads a message's content. `speaker` is the channel of its plain text.
pub(super) fn content(reader: &mut Reader, content: &Value, speaker: Channel) -> Read {
    match content {
        Value::String(_) => block(reader, content, speaker),
        Value::Array(_) => reader.each(content, |reader, value| block(reader, value, speaker)),
        _ => Err(reader.error("expected a string or an array")),
    }
}

pub(super) fn block(reader: &mut Reader, block: &Value, speaker: Channel) -> Read {
    if let Value::String(text) = block {
        reader.said(speaker, text);
        return Ok(());
    }
    if !block.is_object() {
        return Err(reader.error("expected a string or an object"));
    }
    reader.within(block, |reader| {
        let is_read = match &block["type"] {
            Value::Null => untyped(reader, block, speaker)?,
            _ => typed(reader, reader.string(block, "type")?, block, speaker)?,
        };
        if !is_read {
            tools::attachment(reader, block);
        }
        Ok(())
    })
}

fn typed(reader: &mut Reader, kind: &str, block: &Value, speaker: Channel) -> Read<bool> {
    let by_model = speaker == Channel::Assistant;
    match kind {
        "text" | "input_text" => text(reader, block, "text", speaker)?,
        "output_text" if by_model => text(reader, block, "text", speaker)?,
        "refusal" if by_model => text(reader, block, "refusal", speaker)?,
        kind if by_model && THOUGHTS.contains(&kind) => {}
        // LangChain's standard blocks. It also passes on each provider's own.
        "tool_call" if by_model => openai::call(reader, &block["id"], block)?,
        "invalid_tool_call" | "tool_call_chunk" if by_model => {}
        "server_tool_call" if by_model => {
            tools::hosted_call(reader, &block["id"], reader.string(block, "name")?, &block["args"]);
        }
        "server_tool_result" => {
            tools::hosted_answer(reader, &block["tool_call_id"], &block["output"])
        }
        _ => {
            return Ok(anthropic::block(reader, kind, block, by_model)?
                || ai_sdk::part(reader, kind, block, by_model)?
                || by_model && openai::item(reader, kind, block)?);
        }
    }
    Ok(true)
}

fn untyped(reader: &mut Reader, block: &Value, speaker: Channel) -> Read<bool> {
    if gemini::part(reader, block, speaker == Channel::Assistant)? {
        return Ok(true);
    }
    if block["text"].is_string() && block["thought"] != true {
        return text(reader, block, "text", speaker).map(|()| true);
    }
    bedrock::block(reader, block, speaker)
}

/// A block whose words stand in `field`.
pub(super) fn text(reader: &mut Reader, block: &Value, field: &str, speaker: Channel) -> Read {
    let text = reader.string(block, field)?;
    tools::citations(reader, &block["citations"]);
    tools::citations(reader, &block["annotations"]);
    fields::taint(reader, block, &[field, "citations", "annotations", "parsed", "parsed_output"]);
    reader.said(speaker, text);
    Ok(())
}
