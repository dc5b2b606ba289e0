//! The form in which a person confirms a record. It shows all that the confirmation binds.

use memvouch::{Record, Result, reveal};
use rmcp::model::ElicitRequestParams;
use serde_json::{Map, Value, json};

/// The name of the question, and of its last box.
pub(super) const REMEMBER: &str = "remember";
const CAUTION: [&str; 2] = [
    "The assistant wants this remembered. It may have taken it from something",
    "that it read, so agree only if it is what you mean.",
];
/// What Claude Code shows of a box's description in a terminal of 80 columns.
const COLUMNS: usize = 56;
const BOXES_MAX: usize = 12;

pub(super) struct Question {
    pub form: ElicitRequestParams,
    /// The boxes that must all be ticked.
    pub boxes: Vec<String>,
}

impl Question {
    /// A `narrow` client shows three lines of the message and one of each box, so every line of
    /// the texts gets a box there. If that makes too many, there is no question.
    pub fn about(record: &Record, replaced: &[Record], narrow: bool) -> Result<Option<Self>> {
        let life =
            record.ttl_days.map_or("until you forget it".into(), |n| format!("for {n} days"));
        let terms = format!("Class: {}. Audience: {}. Kept {life}.", record.class, record.audience);
        // A revealed text has no line breaks, so it cannot pose as the rest.
        let text = reveal(&record.text);
        let replaced = replaced.iter().map(|record| reveal(&record.text));

        let (message, lines) = if narrow {
            let mut lines = wrapped("Remember", &text);
            lines.extend(replaced.flat_map(|text| wrapped("Replace", &text)));
            (format!("{}\n{terms}", CAUTION.join("\n")), lines)
        } else {
            let replaced: String = replaced.map(|text| format!("\nIt replaces: {text}")).collect();
            let message = format!("{}\n\n{text}\n\n{terms}{replaced}", CAUTION.join(" "));
            (message, vec![("Remember this", String::new())])
        };
        if lines.len() > BOXES_MAX {
            return Ok(None);
        }
        let numbered = (1..lines.len()).map(|number| format!("line_{number:02}"));
        let boxes = Vec::from_iter(numbered.chain([REMEMBER.to_owned()]));
        // A client that accepts a form unseen sends its defaults, which confirm nothing.
        let fields = lines.into_iter().map(|(title, line)| {
            json!({ "type": "boolean", "title": title, "description": line, "default": false })
        });
        let fields: Map<String, Value> = boxes.iter().cloned().zip(fields).collect();
        let schema = json!({ "type": "object", "properties": fields, "required": boxes });
        let requested_schema = memvouch::from_json(schema)?;
        let form =
            ElicitRequestParams::FormElicitationParams { meta: None, message, requested_schema };
        Ok(Some(Self { form, boxes }))
    }
}

/// The lines of a text, each with its title. Any character beyond ASCII may be two columns wide.
fn wrapped(title: &'static str, text: &str) -> Vec<(&'static str, String)> {
    let (mut lines, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        let mut width = 0;
        let over = rest.find(|c: char| {
            width += if c.is_ascii() { 1 } else { 2 };
            width > COLUMNS
        });
        let end = over.map_or(rest.len(), |over| rest[..over].rfind(' ').map_or(over, |at| at + 1));
        lines.push((if lines.is_empty() { title } else { "continued" }, rest[..end].to_owned()));
        rest = &rest[end..];
    }
    lines
}
