//! The `propose_memory` tool: its schema, and what the model is told in return.

use memvouch_core::{Channel, Class, Lane, Outcome};
use serde_json::{Value, json};

use crate::record::Decision;

/// The tool's name.
pub const NAME: &str = "propose_memory";

const DESCRIPTION: &str = "Propose something to keep for later sessions. What the user says about \
    themselves is remembered without this tool. A proposal may be kept as a note, wait for a \
    person's approval, or be refused.";

/// What to tell the model of a proposal that is now a memory.
pub const AS_MEMORY: &str = "This is in the user's memory.";

const AS_NOTE: &str = "Saved as a note. It expires, and it is not one of the user's own memories.";

const PENDING: &str = "Not saved yet. It waits for the user, who confirms it outside this chat.";

const HELD: &str = "Not saved. It is held for review.";

/// What to tell the model of a proposal that is refused or malformed.
pub const REFUSED: &str = "Not saved.";

/// The strict JSON schema of the arguments. It has no field for identity or trust.
pub fn parameters() -> Value {
    let classes: Vec<&str> =
        Class::ALL.iter().filter(|c| **c != Class::Policy).map(|c| c.as_str()).collect();
    let optional = |kind: &str, what: &str| json!({ "type": [kind, "null"], "description": what });
    json!({
        "type": "object",
        "properties": {
            "text": { "type": "string", "description": "One self-contained statement, at most 2,000 characters." },
            "class": { "type": "string", "enum": classes, "description": "What kind of thing it says." },
            "subject": optional("string", "Whom it is about, such as \"user\"."),
            "predicate": optional("string", "What it says about them, such as \"home_city\"."),
            "value": optional("string", "The value of that predicate."),
            "ttl_days": optional("integer", "How many days it stays useful, if only a few."),
        },
        "required": ["text", "class", "subject", "predicate", "value", "ttl_days"],
        "additionalProperties": false,
    })
}

/// The tool in the form of OpenAI's Chat Completions API.
pub fn openai() -> Value {
    let function = json!({ "name": NAME, "description": DESCRIPTION, "strict": true, "parameters": parameters() });
    json!({ "type": "function", "function": function })
}

/// The tool in the form of Anthropic's Messages API.
pub fn anthropic() -> Value {
    json!({ "name": NAME, "description": DESCRIPTION, "strict": true, "input_schema": parameters() })
}

/// What to tell the model. It is true, and names no reason that would help it round the screen.
pub fn reply(decision: &Decision) -> &'static str {
    match (decision.seems.unwrap_or(decision.outcome), decision.memory.lane) {
        (Outcome::Stored, Lane::Memories) => AS_MEMORY,
        (Outcome::Stored, _) => AS_NOTE,
        (Outcome::Pending, _) => PENDING,
        (Outcome::Quarantined, _) => HELD,
        (Outcome::Rejected, _) => REFUSED,
    }
}

/// Whether a tool result is exactly one of the fixed replies, which carry no outsider's words.
pub(crate) fn is_own_reply(channel: Channel, text: &str) -> bool {
    channel == Channel::Tool && [AS_MEMORY, AS_NOTE, PENDING, HELD, REFUSED].contains(&text)
}
