//! The content of a message: text, attachments and citations.

use serde_json::Value;

use super::{
    reader::{Read, Reader},
    text,
};
use crate::Channel;

const UPLOADS: [&str; 13] = [
    "audio",
    "computer_screenshot",
    "container_upload",
    "document",
    "file",
    "image",
    "image_url",
    "input_audio",
    "input_file",
    "input_image",
    "input_video",
    "search_result",
    "video_url",
];

/// Where the formats put an attachment's name, best first.
const UPLOAD_NAMES: [&str; 12] = [
    "/source/url",
    "/source",
    "/file_url",
    "/image_url/url",
    "/image_url",
    "/filename",
    "/file/filename",
    "/title",
    "/file_id",
    "/file/file_id",
    "/source/file_id",
    "/video_url/url",
];

impl Reader {
    /// Reads a message's content. `speaker` is the channel of its plain text.
    pub(super) fn content(&mut self, content: &Value, speaker: Channel) -> Read {
        match content {
            Value::String(text) => {
                self.said(speaker, text);
                Ok(())
            }
            Value::Array(_) => self.each(content, |reader, block| {
                reader.within(block, |reader| reader.block(block, speaker))
            }),
            _ => Err(self.error("expected a string or an array")),
        }
    }

    fn said(&mut self, speaker: Channel, text: &str) {
        // Clients write "" and null alike beside tool calls.
        if !(text.is_empty() && speaker == Channel::Assistant) {
            self.input(speaker, None, text);
        }
    }

    fn block(&mut self, block: &Value, speaker: Channel) -> Read {
        let by_model = speaker == Channel::Assistant;
        match self.string(block, "type")? {
            kind @ ("text" | "input_text" | "output_text") if by_model || kind != "output_text" => {
                self.citations(block)?;
                self.said(speaker, self.string(block, "text")?);
            }
            "refusal" if by_model => self.said(speaker, self.string(block, "refusal")?),
            "thinking" | "redacted_thinking" if by_model => {}
            "tool_use" if by_model => self.call(&block["id"], block)?,
            "server_tool_use" | "mcp_tool_use" if by_model => self.hosted_call(block)?,
            "tool_result" => self.answer(&block["tool_use_id"], &block["content"]),
            "web_search_tool_result" | "web_fetch_tool_result" => {
                self.web_results(&block["content"])
            }
            kind if kind.ends_with("_tool_result") => self.hosted_result(block),
            _ => self.attachment(block),
        }
        Ok(())
    }

    /// Reads a block that is not plain text: an upload, or else something unknown.
    pub(super) fn attachment(&mut self, block: &Value) {
        if !block["type"].as_str().is_some_and(|kind| UPLOADS.contains(&kind)) {
            return self.unknown(block);
        }
        let name = UPLOAD_NAMES
            .into_iter()
            .filter_map(|pointer| block.pointer(pointer)?.as_str())
            .find(|name| !text::is_encoded(name));
        self.input(Channel::Upload, name, text::readable(block));
    }

    /// Citations come before the text that bears them, since the model read them first.
    pub(super) fn citations(&mut self, bearer: &Value) -> Read {
        for field in ["citations", "annotations"] {
            self.field(bearer, field, |reader, citations| {
                reader.each(citations, |reader, citation| {
                    let url = citation["url"].as_str().or(citation["url_citation"]["url"].as_str());
                    let channel = if url.is_some() { Channel::Web } else { Channel::Tool };
                    reader.input(channel, url, text::readable(citation));
                    Ok(())
                })
            })?;
        }
        Ok(())
    }
}
