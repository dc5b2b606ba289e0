//! The content blocks of Bedrock's Converse, each of which has one field that names its kind.

use serde_json::Value;

use crate::{
    Channel,
    messages::{
        reader::{Read, Reader},
        text, tools,
    },
};

/// Reads a block if it is one of this format's, and says whether it did.
pub fn block(reader: &mut Reader, block: &Value, speaker: Channel) -> Read<bool> {
    let mut fields = block
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(name, value)| *name != "memvouch" && !value.is_null());
    let (Some((kind, inner)), None) = (fields.next(), fields.next()) else { return Ok(false) };
    let by_model = speaker == Channel::Assistant;
    match kind.as_str() {
        "toolUse" if by_model => {
            let is_hosted = inner["type"] == "server_tool_use";
            let call = if is_hosted { tools::hosted_call } else { tools::call };
            call(reader, &inner["toolUseId"], reader.string(inner, "name")?, &inner["input"]);
        }
        "toolResult" => {
            tools::answer(reader, &inner["toolUseId"], inner.get("content").unwrap_or(inner))
        }
        "reasoningContent" if by_model => {}
        "cachePoint" => {}
        "citationsContent" if by_model => {
            tools::citations(reader, &inner["citations"]);
            reader.said(speaker, &text::readable(&inner["content"]));
        }
        // Hosts give a guardrail the user's words, or the source that an answer must rest on.
        "guardContent" => {
            let Some(text) = inner["text"]["text"].as_str() else { return Ok(false) };
            let mut qualifiers = inner["text"]["qualifiers"].as_array().into_iter().flatten();
            let is_source = qualifiers.any(|qualifier| qualifier == "grounding_source");
            reader.said(if is_source { Channel::Upload } else { speaker }, text);
        }
        _ => return Ok(false),
    }
    Ok(true)
}
