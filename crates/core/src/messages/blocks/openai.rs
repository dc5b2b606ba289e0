//! The calls of OpenAI's Chat Completions, and the items of its Responses.

use serde_json::Value;

use crate::{
    Channel,
    messages::{
        reader::{Read, Reader},
        text, tools,
    },
};

/// The provider's own tools, whose items are `NAME_call` and `NAME_call_output`.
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

/// A call with a `name`. Anthropic's and LangChain's differ only in where the arguments are.
pub fn call(reader: &mut Reader, id: &Value, call: &Value) -> Read {
    let tool = reader.string(call, "name")?;
    let name = match call["namespace"].as_str().or(call["toolset_name"].as_str()) {
        Some(namespace) => format!("{namespace}.{tool}"),
        None => tool.to_owned(),
    };
    let arguments = call.get("arguments").or(call.get("args")).unwrap_or(&call["input"]);
    tools::call(reader, id, &name, arguments);
    Ok(())
}

/// An assistant message's `function_call` and `tool_calls`.
pub fn calls(reader: &mut Reader, message: &Value) -> Read {
    reader.field(message, "function_call", |reader, tool| call(reader, &Value::Null, tool))?;
    reader.field(message, "tool_calls", |reader, calls| {
        reader.each(calls, |reader, entry| {
            let id = &entry["id"];
            match ["function", "custom"].into_iter().find(|kind| entry[kind].is_object()) {
                Some(kind) => reader.field(entry, kind, |reader, tool| call(reader, id, tool)),
                None if entry["args"].is_object() => call(reader, id, entry),
                None => {
                    reader.calls.claim(id, None, None);
                    reader.unknown(entry);
                    Ok(())
                }
            }
        })
    })
}

/// Reads a Responses item other than a message, and says whether it is one.
pub fn item(reader: &mut Reader, kind: &str, item: &Value) -> Read<bool> {
    match kind {
        "reasoning" => {}
        "function_call" | "custom_tool_call" => call(reader, &item["call_id"], item)?,
        "function_call_output" | "custom_tool_call_output" => {
            tools::answer(reader, &item["call_id"], &item["output"]);
        }
        "mcp_call" => {
            let tool = reader.string(item, "name")?;
            tools::propose_if_asked(reader, tool, &item["arguments"]);
            let content = if item["output"].is_null() { &item["error"] } else { &item["output"] };
            tools::result(reader, tools::mcp_name(&item["server_label"], tool).as_deref(), content);
        }
        "web_search_call" => tools::web(reader, item, &item["action"]["url"]),
        "item_reference" | "compaction" => reader.unknown(item),
        _ => {
            let tool = kind.strip_suffix("_call").or(kind.strip_suffix("_call_output"));
            let Some(tool) = tool.filter(|tool| HOSTED_TOOLS.contains(tool)) else {
                return Ok(false);
            };
            let name = tools::hosted_name(tool);
            let result =
                HOSTED_RESULT_FIELDS.iter().map(|field| &item[field]).find(|v| !v.is_null());
            reader.input(
                Channel::Tool,
                Some(&name),
                result.map(text::readable).unwrap_or_default(),
            );
            reader.calls.claim(&item["call_id"], Some(name), None);
        }
    }
    Ok(true)
}

/// An item reference may leave out its `type`.
pub fn is_bare_reference(value: &Value) -> bool {
    let is_bare = |key: &String| key == "id" || key == "type";
    value["id"].is_string() && value.as_object().is_some_and(|fields| fields.keys().all(is_bare))
}
