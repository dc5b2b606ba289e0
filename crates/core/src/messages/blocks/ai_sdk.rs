//! The parts of the Vercel AI SDK's model messages and UI messages, from version 4 on.

use serde_json::Value;

use crate::messages::{
    reader::{Read, Reader},
    tools,
};

/// Reads a part if it is one of this format's, and says whether it did.
pub fn part(reader: &mut Reader, kind: &str, part: &Value, by_model: bool) -> Read<bool> {
    // A UI part's type holds its tool's name, which may well be "call" or "result".
    let shown_tool = kind.strip_prefix("tool-").filter(|_| part["state"].is_string());
    match (kind, shown_tool) {
        (_, Some(tool)) if by_model => invocation(reader, tool, part),
        ("dynamic-tool", _) if by_model => named_invocation(reader, part)?,
        ("tool-invocation", _) if by_model => {
            reader.field(part, "toolInvocation", named_invocation)?
        }
        ("tool-call", None) if by_model => call(reader, reader.string(part, "toolName")?, part),
        ("tool-result", None) => {
            let output = &part["output"];
            let content =
                [&output["value"], output, &part["result"]].into_iter().find(|v| !v.is_null());
            tools::answer(reader, &part["toolCallId"], content.unwrap_or(output));
        }
        ("source-url", _) => tools::web(reader, part, &part["url"]),
        ("source", _) => tools::web(reader, part, &part["source"]["url"]),
        ("step-start" | "tool-approval-request" | "tool-approval-response", _) => {}
        _ => return Ok(false),
    }
    Ok(true)
}

/// A call with its `toolName`, and its result once there is one.
pub fn named_invocation(reader: &mut Reader, part: &Value) -> Read {
    invocation(reader, reader.string(part, "toolName")?, part);
    Ok(())
}

fn invocation(reader: &mut Reader, tool: &str, part: &Value) {
    // Version 4 lists each one twice, and streams a call's arguments in pieces.
    let id = &part["toolCallId"];
    let is_partial = matches!(part["state"].as_str(), Some("partial-call" | "input-streaming"));
    if is_partial || id.is_string() && !reader.message.calls.insert(format!("invocation {id}")) {
        return;
    }
    call(reader, tool, part);
    if let Some(content) = ["output", "result", "errorText"].into_iter().find_map(|f| part.get(f)) {
        tools::answer(reader, id, content);
    }
}

fn call(reader: &mut Reader, tool: &str, part: &Value) {
    let arguments = part.get("input").unwrap_or(&part["args"]);
    let call = if part["providerExecuted"] == true { tools::hosted_call } else { tools::call };
    call(reader, &part["toolCallId"], tool, arguments);
}
