//! One conversation of a Claude.ai data export.

use serde_json::Value;

use crate::{
    Channel,
    messages::{
        branch::{self, Node},
        raw::{self, Fields},
        reader::{Read, Reader},
        tools,
    },
};

pub fn is_chat(chat: &Fields) -> bool {
    chat.get("chat_messages").is_some_and(raw::is_array)
}

pub fn chat(reader: &mut Reader, chat: &Fields) -> Read {
    let mut nodes: Vec<Node> = Vec::new();
    let mut has_branches = false;
    if let Some(messages) = chat.get("chat_messages") {
        reader.at("chat_messages", |reader| {
            reader.each_raw(messages, |reader, raw| {
                let fields = Fields::of(raw).ok_or_else(|| reader.error("expected a message"))?;
                let parent = fields.string("parent_message_uuid");
                has_branches |= parent.is_some();
                nodes.push(Node {
                    id: fields.string("uuid").unwrap_or_else(|| nodes.len().to_string()),
                    parent: parent.or_else(|| Some(nodes.last()?.id.clone())),
                    message: Some(raw),
                });
                reader.check_count(nodes.len())
            })
        })?;
    }
    // Older exports name no parents.
    let messages = match has_branches {
        true => branch::current(&nodes, chat.string("current_leaf_message_uuid").as_deref()),
        false => nodes.iter().filter_map(|node| node.message).collect(),
    };
    reader.each_message(messages, message)
}

fn message(reader: &mut Reader, message: &Value) {
    let speaker = match message["sender"].as_str() {
        Some("human") => Channel::Typed,
        Some("assistant") => Channel::Assistant,
        _ => Channel::Unknown,
    };
    *reader.understood.get_or_insert(false) |= speaker != Channel::Unknown;
    for files in ["attachments", "files", "files_v2", "sync_sources"] {
        tools::uploads(reader, &message[files]);
    }
    // `text` repeats the blocks, where there are any.
    match message["content"].as_array().filter(|blocks| !blocks.is_empty()) {
        Some(blocks) => blocks.iter().for_each(|value| block(reader, value, speaker)),
        None => message["text"].as_str().into_iter().for_each(|text| reader.said(speaker, text)),
    }
}

/// Every tool here is the product's, so none may pass for the host's own of the same name.
fn block(reader: &mut Reader, block: &Value, speaker: Channel) {
    match (block["type"].as_str(), block["text"].as_str()) {
        (Some("text"), Some(text)) => {
            tools::citations(reader, &block["citations"]);
            reader.said(speaker, text);
        }
        (Some("thinking" | "tool_use" | "token_budget"), _) if speaker == Channel::Assistant => {}
        (Some("tool_result"), _) => {
            let name = block["name"].as_str().map(tools::hosted_name);
            tools::result(reader, name.as_deref(), &block["content"]);
        }
        _ => tools::attachment(reader, block),
    }
}
