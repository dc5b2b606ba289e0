//! Tool calls, their results, and the attachments in either a result or a message.

use serde_json::Value;

use super::{part::Part, raw, reader::Reader, text};
use crate::Channel;

const PROPOSE: &str = "propose_memory";
const HOSTED: &str = "hosted:";
const MCP: &str = "mcp:";

/// The kinds of block that hold a file, or for Gemini and Bedrock the fields.
const UPLOADS: [&str; 31] = [
    "audio",
    "audio-url",
    "binary",
    "computer_screenshot",
    "container_upload",
    "document",
    "document-url",
    "file",
    "file-data",
    "file-url",
    "fileData",
    "file_data",
    "image",
    "image-data",
    "image-url",
    "image_url",
    "inlineData",
    "inline_data",
    "input_audio",
    "input_file",
    "input_image",
    "input_video",
    "media",
    "searchResult",
    "search_result",
    "source-document",
    "text-plain",
    "uploaded-file",
    "video",
    "video-url",
    "video_url",
];

/// Where the formats put an attachment's name, best first.
const UPLOAD_NAMES: [&str; 21] = [
    "/source/url",
    "/source/s3Location/uri",
    "/source",
    "/file_url",
    "/image_url/url",
    "/image_url",
    "/filename",
    "/file/filename",
    "/file_name",
    "/name",
    "/url",
    "/fileUri",
    "/file_uri",
    "/displayName",
    "/display_name",
    "/title",
    "/file_id",
    "/file/file_id",
    "/source/file_id",
    "/video_url/url",
    "/asset_pointer",
];

/// A call to one of the host's own tools. `name` has its namespace, if any.
pub(super) fn call(reader: &mut Reader, id: &Value, name: &str, arguments: &Value) {
    if id.as_str().is_some_and(|id| !reader.message.calls.insert(format!("{id} {name}"))) {
        return;
    }
    let arguments = parsed(arguments);
    let certain = Some(text::name(name)).filter(|name| !is_prefixed(name));
    reader.calls.claim(id, certain, url_in(&arguments));
    propose_if_asked(reader, name, &arguments);
}

pub(super) fn propose_if_asked(reader: &mut Reader, tool: &str, arguments: &Value) {
    let prefix = tool.strip_suffix(PROPOSE);
    if prefix.is_some_and(|it| it.is_empty() || it.ends_with("__") || it.ends_with('.')) {
        reader.parts.push(Part::Proposal { arguments: parsed(arguments) });
    }
}

/// A call that the provider runs, and whose result a log may leave out. Its arguments are the
/// model's words, so they are no part of the input.
pub(super) fn hosted_call(reader: &mut Reader, id: &Value, tool: &str, arguments: &Value) {
    let (name, url) = (hosted_name(tool), url_in(&parsed(arguments)));
    match tool {
        "web_search" | "web_fetch" => reader.input(Channel::Web, url.as_deref(), ""),
        _ => reader.input(Channel::Tool, Some(&name), ""),
    }
    reader.calls.claim(id, Some(name), url);
}

/// The result of the call with this id.
pub(super) fn answer(reader: &mut Reader, id: &Value, content: &Value) {
    let first = reader.parts.len();
    result(reader, reader.calls.name(id).as_deref(), content);
    let asked_for = reader.calls.url(id);
    for part in &mut reader.parts[first..] {
        if let Part::Input { url, .. } = part {
            url.clone_from(&asked_for);
        }
    }
}

/// The result of a call that the provider ran. It cannot pass for that of the host's own tool.
pub(super) fn hosted_answer(reader: &mut Reader, id: &Value, content: &Value) {
    let name = reader.calls.name(id).filter(|name| is_prefixed(name));
    result(reader, name.as_deref(), content);
}

/// A result's text is one input, even when empty, and its attachments follow.
///
/// The tool may have written all of `content`, so nothing in it is an error, a call or a mark.
pub(super) fn result(reader: &mut Reader, name: Option<&str>, content: &Value) {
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
    reader.input(Channel::Tool, name, text);
    attachments.into_iter().for_each(|block| attachment(reader, block));
}

/// Reads a block that is not plain text: an upload, or else something unknown.
pub(super) fn attachment(reader: &mut Reader, block: &Value) {
    let file = match block["type"].as_str().or(block["kind"].as_str()) {
        Some(kind) => UPLOADS.contains(&kind).then_some(block),
        None => UPLOADS.into_iter().map(|field| &block[field]).find(|file| file.is_object()),
    };
    match file {
        Some(file) => reader.input(Channel::Upload, name_of(file), text::readable(block)),
        None => reader.unknown(block),
    }
}

/// Reads a list that holds nothing but files.
pub(super) fn uploads(reader: &mut Reader, files: &Value) {
    for file in files.as_array().into_iter().flatten() {
        reader.input(Channel::Upload, name_of(file), text::readable(file));
    }
}

pub(super) fn name_of(file: &Value) -> Option<&str> {
    let mut names = UPLOAD_NAMES.into_iter().filter_map(|pointer| file.pointer(pointer)?.as_str());
    names.find(|name| !name.is_empty() && !text::is_encoded(name))
}

pub(super) fn web(reader: &mut Reader, page: &Value, url: &Value) {
    reader.input(Channel::Web, url.as_str(), text::readable(page));
}

/// Citations come before the text that bears them, since the model read them first.
pub(super) fn citations(reader: &mut Reader, citations: &Value) {
    const URLS: [&str; 4] = ["/url", "/url_citation/url", "/location/web/url", "/web/uri"];
    let alone = std::slice::from_ref(citations);
    for citation in citations.as_array().map_or(alone, |list| list).iter().filter(|c| !c.is_null())
    {
        let url = URLS.into_iter().find_map(|pointer| citation.pointer(pointer)?.as_str());
        let channel = if url.is_some() { Channel::Web } else { Channel::Tool };
        reader.input(channel, url, text::readable(citation));
    }
}

pub(super) fn hosted_name(tool: &str) -> String {
    text::name(&format!("{HOSTED}{tool}"))
}

/// A colon in the server's name would let two servers' tools share a name.
pub(super) fn mcp_name(server: &Value, tool: &str) -> Option<String> {
    let server = server.as_str().filter(|server| !server.contains(':'))?;
    Some(text::name(&format!("{MCP}{server}:{tool}")))
}

fn is_prefixed(name: &str) -> bool {
    name.starts_with(HOSTED) || name.starts_with(MCP)
}

fn parsed(arguments: &Value) -> Value {
    match arguments {
        Value::String(json) => raw::tree_of(json).unwrap_or_else(|| arguments.clone()),
        arguments => arguments.clone(),
    }
}

/// The first argument that is a web address and nothing more.
fn url_in(arguments: &Value) -> Option<String> {
    match arguments {
        Value::Object(map) => map.values().find_map(url_in),
        Value::Array(list) => list.iter().find_map(url_in),
        Value::String(url) => {
            let is_web = ["http://", "https://"].iter().any(|scheme| url.starts_with(scheme));
            (is_web && !url.contains(char::is_whitespace)).then(|| text::name(url))
        }
        _ => None,
    }
}

fn plain_text(block: &Value) -> Option<&str> {
    let is_text = matches!(block["type"].as_str(), Some("text" | "input_text" | "output_text"));
    block["text"].as_str().filter(|_| is_text && block["memvouch"].is_null())
}
