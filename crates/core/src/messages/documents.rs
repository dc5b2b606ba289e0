//! A whole log: arrays, request and response bodies, and JSON Lines of those.

use serde_json::{Value, value::RawValue};

use super::{
    blocks::{self, gemini},
    fields,
    formats::{chatgpt, claude_ai},
    items, message,
    part::{MessageError, Part},
    raw::{self, Fields},
    reader::{Read, Reader},
};
use crate::Channel;

const BYTES_MAX: usize = 256 << 20;

const NOT_A_LOG: &str = "not a chat log: expected messages with a `role`, or a body with \
    `messages`, `input`, `contents`, `choices` or `output`";

type ReadField = fn(&mut Reader, &RawValue) -> Read;

/// The fields of a body that hold the conversation, in the order in which a model meets them.
const BODY: [(&str, ReadField); 10] = [
    ("system", system),
    ("systemInstruction", system),
    ("system_instruction", system),
    ("instructions", |reader, raw| text_or_items(reader, raw, Channel::System)),
    ("messages", list),
    ("contents", contents),
    ("input", |reader, raw| text_or_items(reader, raw, Channel::Typed)),
    ("output", output),
    ("choices", |reader, raw| reader.each_raw(raw, |reader, raw| reader.tree(raw, choice))),
    ("candidates", |reader, raw| reader.each_raw(raw, |reader, raw| reader.tree(raw, candidate))),
];

/// The host's own settings and labels, which may well hold words.
const SETTINGS: [&str; 25] = [
    "config",
    "functions",
    "generationConfig",
    "generation_config",
    "inferenceConfig",
    "mcp_servers",
    "metadata",
    "name",
    "outputConfig",
    "output_config",
    "output_format",
    "output_text",
    "parsed",
    "prediction",
    "requestMetadata",
    "response_format",
    "sdkHttpResponse",
    "stop",
    "stop_sequences",
    "text",
    "title",
    "toolConfig",
    "tool_config",
    "tools",
    "user",
];

/// Reads one chat: an array of messages, a request or response body, one message, or JSON Lines of
/// those. For an export of many, see [`chats`](super::chats()).
pub fn parse(log: &str) -> Result<Vec<Part>, MessageError> {
    let log = log.trim_start_matches('\u{feff}');
    let mut reader = Reader::default();
    if log.trim().is_empty() {
        return Err(MessageError { place: "line 1".into(), cause: "the chat log is empty".into() });
    }
    if log.len() > BYTES_MAX {
        return Err(reader.error(format!("the chat is over the limit of {} MiB", BYTES_MAX >> 20)));
    }
    for document in raw::documents(log) {
        let document = document?;
        let read = match raw::is_array(document) {
            true => reader.each_raw(document, entry),
            false => entry(&mut reader, document),
        };
        read.map_err(|mut error| {
            if document.get().len() < log.trim().len() {
                let start = document.get().as_ptr().addr() - log.as_ptr().addr();
                let line = log[..start].matches('\n').count() + 1;
                error.place = format!("line {line}, {}", error.place);
            }
            error
        })?;
    }
    match reader.understood {
        Some(false) => {
            Err(reader.error(format!("no message is understood, so this is {NOT_A_LOG}")))
        }
        _ => Ok(reader.parts),
    }
}

/// Reads an array of messages, a request or response body, or one message.
pub fn parts(value: &Value) -> Result<Vec<Part>, MessageError> {
    parse(&value.to_string())
}

/// An element of the log's own array, or one of its lines.
fn entry(reader: &mut Reader, raw: &RawValue) -> Read {
    let Some(fields) = Fields::of(raw) else {
        let is_item = raw::is_array(raw) || raw::is_object(raw);
        return if is_item {
            item(reader, raw)
        } else {
            Err(reader.error(format!("expected an object, so this is {NOT_A_LOG}")))
        };
    };
    let read: fn(&mut Reader, &Fields) -> Read =
        if ["role", "type", "parts"].iter().any(|name| fields.has(name)) {
            return item(reader, raw);
        } else if chatgpt::is_chat(&fields) {
            |reader, chat| alone(reader).and_then(|()| chatgpt::chat(reader, chat))
        } else if claude_ai::is_chat(&fields) {
            |reader, chat| alone(reader).and_then(|()| claude_ai::chat(reader, chat))
        } else if BODY.iter().any(|(name, _)| fields.has(name)) {
            body
        } else if fields.has("id") && reader.understood.is_some() {
            return item(reader, raw);
        } else {
            return Err(reader.error(NOT_A_LOG));
        };
    reader.within(&fields.head(), |reader| read(reader, &fields))
}

fn alone(reader: &Reader) -> Read {
    match reader.understood {
        None => Ok(()),
        Some(_) => {
            Err(reader.error("this holds more than one chat: read it with `memvouch ingest`"))
        }
    }
}

fn body(reader: &mut Reader, body: &Fields) -> Read {
    // Google's SDKs take the system prompt and the cache among the settings.
    let config = body.get("config").and_then(Fields::of);
    let in_config = config.iter().flat_map(Fields::iter);
    let in_config = in_config.filter(|(name, _)| name.starts_with("system") || is_cache(name));
    let all: Vec<_> = body.iter().chain(in_config).collect();
    let is_known = |name: &str| {
        BODY.iter().any(|(known, _)| *known == name)
            || SETTINGS.contains(&name)
            || fields::is_recorded(name)
    };
    let mut others: Vec<_> = all.iter().copied().filter(|(name, _)| !is_known(name)).collect();
    others.sort_unstable_by_key(|(name, _)| *name);
    for (name, raw) in others {
        reader.tree(raw, |reader, value| {
            match unseen_context(name, value) {
                Some(context) => reader.unknown(context),
                None if fields::holds_prose(value, &[]) => fields::unknown(reader, name, value),
                None => {}
            }
            Ok(())
        })?;
    }
    for (name, read) in BODY {
        for (_, raw) in all.iter().filter(|(given, _)| *given == name) {
            reader.at(name, |reader| read(reader, raw))?;
        }
    }
    Ok(())
}

/// Where a request points to context that the provider holds and the log does not show.
fn unseen_context<'a>(name: &str, value: &'a Value) -> Option<&'a Value> {
    match name {
        "previous_response_id" | "previous_interaction_id" | "conversation" => Some(value),
        "prompt" => value.get("id").map(|_| value),
        "thread" => value.get("previous_message_id").filter(|id| !id.is_null()),
        name => is_cache(name).then_some(value),
    }
}

fn is_cache(name: &str) -> bool {
    name == "cachedContent" || name == "cached_content"
}

fn item(reader: &mut Reader, raw: &RawValue) -> Read {
    reader.tree(raw, |reader, item| match is_roleless_content(item) {
        true => gemini_content(reader, item, Channel::Typed),
        false => items::read(reader, item),
    })
}

fn list(reader: &mut Reader, raw: &RawValue) -> Read {
    reader.each_raw(raw, item)
}

fn system(reader: &mut Reader, raw: &RawValue) -> Read {
    reader.tree(raw, |reader, value| match value {
        Value::Object(_) if value["text"].is_null() => {
            message::said(reader, value, Channel::System)
        }
        Value::Object(_) => blocks::block(reader, value, Channel::System),
        _ => blocks::content(reader, value, Channel::System),
    })
}

fn text_or_items(reader: &mut Reader, raw: &RawValue, channel: Channel) -> Read {
    if raw::is_array(raw) {
        return list(reader, raw);
    }
    reader.understood = Some(true);
    reader.tree(raw, |reader, text| blocks::content(reader, text, channel))
}

/// Bedrock's `output` holds one message, and OpenAI's a list of items.
fn output(reader: &mut Reader, raw: &RawValue) -> Read {
    match Fields::of(raw).and_then(|output| output.get("message")) {
        Some(message) => reader.at("message", |reader| item(reader, message)),
        None => list(reader, raw),
    }
}

fn choice(reader: &mut Reader, choice: &Value) -> Read {
    if !choice["message"].is_object() {
        return Err(reader.error("a choice needs a whole `message`, not a streamed piece"));
    }
    reader.field(choice, "message", items::read)
}

/// Google's SDKs take messages, or the bare parts of one user message, alone or in a list.
fn contents(reader: &mut Reader, raw: &RawValue) -> Read {
    let mut message = Default::default();
    let mut content = |reader: &mut Reader, raw: &RawValue| {
        if Fields::of(raw).is_some_and(|content| content.has("parts")) {
            return item(reader, raw);
        }
        reader.understood = Some(true);
        reader.tree(raw, |reader, part| {
            reader.message = std::mem::take(&mut message);
            blocks::block(reader, part, Channel::Typed)?;
            message = std::mem::take(&mut reader.message);
            Ok(())
        })
    };
    if raw::is_array(raw) { reader.each_raw(raw, content) } else { content(reader, raw) }
}

fn candidate(reader: &mut Reader, candidate: &Value) -> Read {
    gemini::sources(reader, candidate);
    reader.field(candidate, "content", |reader, content| match is_roleless_content(content) {
        true => gemini_content(reader, content, Channel::Assistant),
        false if content["parts"].is_null() => Ok(()),
        false => items::read(reader, content),
    })
}

/// Gemini lets a message leave out its role. Any other field may be some other format's author.
fn is_roleless_content(item: &Value) -> bool {
    let is_own =
        |(name, value): (&String, &Value)| name == "parts" || name == "memvouch" || value.is_null();
    item["parts"].is_array() && item.as_object().is_some_and(|fields| fields.iter().all(is_own))
}

fn gemini_content(reader: &mut Reader, content: &Value, channel: Channel) -> Read {
    reader.understood = Some(true);
    reader.within(content, |reader| message::said(reader, content, channel))
}
