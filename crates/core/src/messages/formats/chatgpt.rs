//! One conversation of a ChatGPT data export.

use serde_json::Value;

use crate::{
    Channel,
    messages::{
        branch::{self, Node},
        fields,
        raw::{self, Fields},
        reader::{PARTS_MAX, Read, Reader},
        text, tools,
    },
};

/// Where a message's metadata holds the pages that were read for it.
const PAGES: [&str; 3] = ["search_result_groups", "content_references", "citations"];

pub fn is_chat(chat: &Fields) -> bool {
    chat.get("mapping").is_some_and(raw::is_object)
        && (chat.has("current_node") || chat.has("create_time"))
}

pub fn chat(reader: &mut Reader, chat: &Fields) -> Read {
    let mut nodes = Vec::new();
    if let Some(mapping) = chat.get("mapping") {
        raw::each(mapping, |id, node| {
            if let Some(node) = Fields::of(node) {
                nodes.push(Node {
                    id,
                    parent: node.string("parent"),
                    message: node.get("message"),
                });
            }
            nodes.len() <= PARTS_MAX
        });
    }
    reader.check_count(nodes.len())?;
    let messages = branch::current(&nodes, chat.string("current_node").as_deref());
    reader.each_message(messages, message)
}

fn message(reader: &mut Reader, message: &Value) {
    let (author, content, metadata) =
        (&message["author"], &message["content"], &message["metadata"]);
    let role = author["role"].as_str().unwrap_or_default();
    *reader.understood.get_or_insert(false) |=
        ["user", "assistant", "system", "tool"].contains(&role);
    tools::uploads(reader, &metadata["attachments"]);
    for pages in PAGES.map(|field| &metadata[field]).into_iter().filter(|it| fields::holds_text(it))
    {
        tools::web(reader, pages, &Value::Null);
    }
    if let Some(quoted) = metadata["targeted_reply"].as_str() {
        reader.input(Channel::Pasted, None, quoted);
    }
    match (role, content["content_type"].as_str().unwrap_or_default()) {
        ("tool", _) if content["url"].is_string() => tools::web(reader, content, &content["url"]),
        ("tool", _) => {
            let name = author["name"].as_str().map(tools::hosted_name);
            reader.input(Channel::Tool, name.as_deref(), text::readable(content));
        }
        // Custom instructions come inside the product's own wording.
        ("user" | "system", "user_editable_context") => {
            reader.said(Channel::System, &text::readable(content))
        }
        (_, "model_editable_context") => {
            let memory = text::readable(content);
            if !memory.trim().is_empty() {
                reader.input(Channel::Import, Some("ChatGPT's memory"), memory);
            }
        }
        ("assistant", "thoughts" | "reasoning_recap" | "code") => {}
        // A message to a tool is a call.
        ("assistant", _) if message["recipient"].as_str().is_some_and(|to| to != "all") => {}
        ("assistant", "text" | "multimodal_text") => parts(reader, content, Channel::Assistant),
        ("system", "text") => parts(reader, content, Channel::System),
        ("user", "text" | "multimodal_text") => parts(reader, content, writer(message)),
        _ => reader.unknown(content),
    }
}

fn writer(message: &Value) -> Channel {
    let metadata = &message["metadata"];
    // A shared chat that the user went on with starts with someone else's words.
    let by_other = metadata["is_visually_hidden_from_conversation"] == true
        || !metadata["shared_conversation_id"].is_null()
        || !message["author"]["metadata"]["real_author"].is_null();
    match by_other {
        true => Channel::Unknown,
        false if metadata["is_starter_prompt"] == true => Channel::Prefilled,
        false => Channel::Typed,
    }
}

fn parts(reader: &mut Reader, content: &Value, speaker: Channel) {
    for part in content["parts"].as_array().into_iter().flatten() {
        let spoken =
            part["text"].as_str().filter(|_| part["content_type"] == "audio_transcription");
        match part.as_str().or(spoken) {
            Some("") => {}
            Some(text) => reader.said(speaker, text),
            None => reader.input(Channel::Upload, tools::name_of(part), text::readable(part)),
        }
    }
}
