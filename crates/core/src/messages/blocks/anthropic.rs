//! The calls and results of Anthropic's Messages API.

use serde_json::Value;

use crate::{
    Channel,
    messages::{
        blocks::openai,
        reader::{Read, Reader},
        tools,
        wrappers::Reach,
    },
};

/// Claude Code follows this result with the skill's own text, in a bare block.
const SKILL: &str = "Launching skill: ";

/// Reads a block if it is one of this format's, and says whether it did.
pub fn block(reader: &mut Reader, kind: &str, block: &Value, by_model: bool) -> Read<bool> {
    let (id, content) = (&block["tool_use_id"], &block["content"]);
    match kind {
        "tool_use" if by_model => openai::call(reader, &block["id"], block)?,
        "server_tool_use" if by_model => {
            let tool = reader.string(block, "name")?;
            tools::hosted_call(reader, &block["id"], tool, &block["input"]);
        }
        "mcp_tool_use" if by_model => {
            let tool = reader.string(block, "name")?;
            tools::propose_if_asked(reader, tool, &block["input"]);
            let name = tools::mcp_name(&block["server_name"], tool);
            reader.input(Channel::Tool, name.as_deref(), "");
            reader.calls.claim(&block["id"], name, None);
        }
        "tool_result" => {
            tools::answer(reader, id, content);
            if content.as_str().is_some_and(|text| text.starts_with(SKILL)) {
                reader.message.wrapped = Reach::Message;
            }
        }
        // One input a page, and one even for a search that found nothing.
        "web_search_tool_result" | "web_fetch_tool_result" => {
            match content.as_array().filter(|pages| !pages.is_empty()) {
                Some(pages) => pages.iter().for_each(|page| tools::web(reader, page, &page["url"])),
                None => tools::web(reader, content, &content["url"]),
            }
        }
        "server_tool_result" => return Ok(false),
        kind if kind.ends_with("_tool_result") => tools::hosted_answer(reader, id, content),
        _ => return Ok(false),
    }
    Ok(true)
}
