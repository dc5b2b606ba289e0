//! The parts and grounding of Gemini's `generateContent`. REST spells fields in camel case, and the
//! Python SDK in snake case.

use serde_json::Value;

use crate::{
    Channel,
    messages::{
        fields,
        reader::{Read, Reader},
        tools,
        wrappers::Reach,
    },
};

const CALL: [&str; 2] = ["functionCall", "function_call"];
const RESPONSE: [&str; 2] = ["functionResponse", "function_response"];
const CODE: [&str; 2] = ["executableCode", "executable_code"];
const CODE_RESULT: [&str; 2] = ["codeExecutionResult", "code_execution_result"];
const GROUNDING: [&str; 2] = ["groundingMetadata", "grounding_metadata"];
const CHUNKS: [&str; 2] = ["groundingChunks", "grounding_chunks"];

/// Reads a part if it is a call, a result or a thought, and says whether it did.
pub fn part(reader: &mut Reader, part: &Value, by_model: bool) -> Read<bool> {
    let Some(spellings) =
        [CALL, RESPONSE, CODE, CODE_RESULT].into_iter().find(|s| either(part, *s).is_some())
    else {
        return Ok(by_model && part["thought"] == true);
    };
    let inner = either(part, spellings).unwrap_or(part);
    match spellings {
        CALL if by_model => {
            tools::call(reader, &inner["id"], reader.string(inner, "name")?, &inner["args"])
        }
        CODE if by_model => {}
        CODE_RESULT => tools::result(reader, Some(&tools::hosted_name("code_execution")), inner),
        RESPONSE => {
            // A client may give a result an id that the call lacked.
            match reader.calls.name(&inner["id"]) {
                Some(_) => tools::answer(reader, &inner["id"], &inner["response"]),
                None => {
                    let name = reader.calls.called_without_id(&inner["name"]);
                    tools::result(reader, name.as_deref(), &inner["response"]);
                }
            }
            tools::uploads(reader, &inner["parts"]);
            // A response cannot hold plain text, so clients put a tool's text in the parts after it.
            reader.message.wrapped = Reach::Message;
        }
        _ => return Ok(false),
    }
    fields::taint(reader, part, &spellings);
    Ok(true)
}

pub fn is_response(part: &Value) -> bool {
    either(part, RESPONSE).is_some()
}

/// What a candidate rests on: searches, fetched pages and cited sources.
pub fn sources(reader: &mut Reader, candidate: &Value) {
    if let Some(grounding) = either(candidate, GROUNDING).filter(|value| fields::holds_text(value))
    {
        match either(grounding, CHUNKS).filter(|chunks| fields::holds_text(chunks)) {
            Some(chunks) => tools::citations(reader, chunks),
            None => reader.input(Channel::Web, None, ""),
        }
    }
    let ratings =
        ["finishReason", "finishMessage", "safetyRatings", "logprobsResult", "logprobs_result"];
    fields::taint(reader, candidate, &[&GROUNDING[..], &ratings, &["content"]].concat());
}

fn either<'a>(value: &'a Value, spellings: [&str; 2]) -> Option<&'a Value> {
    spellings.into_iter().map(|name| &value[name]).find(|field| !field.is_null())
}
