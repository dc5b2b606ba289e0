//! mem0's and Memvouch's exports, and the files of the MCP memory server.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{
    item::{Item, Lines, Owner},
    mem0,
};
use crate::json::mended;

/// The fields under which mem0's `get_all`, the server's `read_graph` and our API list records.
const LISTS: [&str; 5] = ["results", "memories", "records", "entities", "relations"];

type Result<T> = std::result::Result<T, String>;
type Fields<'a> = HashMap<String, &'a RawValue>;

/// Records stay unparsed slices of the text until they are read, which is what gives their lines.
struct Reader<'a> {
    text: &'a str,
    lines: Lines,
    items: Vec<Item>,
    /// The line of the first value that is no record.
    stranger: Option<usize>,
    is_known: bool,
}

/// The records of a JSON or JSON Lines text, or nothing if it is of another kind.
pub fn read(text: &str) -> Result<Option<Vec<Item>>> {
    let mended = mended(text.as_bytes());
    let text = &*String::from_utf8_lossy(&mended);
    let (lines, items) = (Lines::of(text), Vec::new());
    let mut reader = Reader { text, lines, items, stranger: None, is_known: false };
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let value = value.map_err(|error| format!("it is not JSON: {error}"))?;
        for record in reader.records_in(value)? {
            reader.record(record)?;
        }
    }
    match reader.stranger {
        None => Ok(Some(reader.items)),
        Some(_) if !reader.is_known => Ok(None),
        Some(line) => Err(format!("line {line} is no memory, entity or relation")),
    }
}

impl<'a> Reader<'a> {
    fn line(&self, value: &RawValue) -> usize {
        self.lines.at(value.get().as_ptr().addr() - self.text.as_ptr().addr())
    }

    fn parse<T: Deserialize<'a>>(&self, value: &'a RawValue) -> Result<T> {
        serde_json::from_str(value.get()).map_err(|error| {
            let cause = error.to_string();
            // The parser's own position counts from the start of the value.
            let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
            format!("line {}: {cause}", self.line(value))
        })
    }

    fn records_in(&self, value: &'a RawValue) -> Result<Vec<&'a RawValue>> {
        let is_list = |value: &&RawValue| value.get().starts_with('[');
        if is_list(&value) {
            return self.parse(value);
        }
        let fields: Fields<'a> = self.parse(value).unwrap_or_default();
        let lists = LISTS.iter().filter_map(|name| fields.get(*name).copied().filter(is_list));
        let lists: Vec<Vec<_>> = lists.map(|list| self.parse(list)).collect::<Result<_>>()?;
        Ok(if lists.is_empty() { vec![value] } else { lists.concat() })
    }

    fn record(&mut self, raw: &'a RawValue) -> Result<()> {
        let (fields, line) = (self.parse::<Fields<'a>>(raw).unwrap_or_default(), self.line(raw));
        let text = |name: &str| fields.get(name).and_then(|raw| self.parse::<String>(raw).ok());
        let items = if text("memory").is_some() {
            vec![Item { line: Some(self.line(fields["memory"])), ..mem0::item(self.parse(raw)?) }]
        } else if let (Some(words), Some(status), Some(_)) =
            (text("text"), text("status"), text("trust"))
        {
            let time = |name| text(name).and_then(|text| text.parse().ok());
            let every_role = fields.get("every_role").is_some_and(|raw| raw.get() == "true");
            let tags = fields.get("tags").map(|tags| self.parse(tags)).transpose()?;
            vec![Item {
                line: Some(line),
                said_at: time("said_at"),
                expires_at: time("expires_at").filter(|_| status == "active"),
                tags: tags.unwrap_or_default(),
                record: text("id"),
                owner: text("user").map(Owner::User),
                role: text("role").filter(|_| !every_role),
                class: text("class").and_then(|class| class.parse().ok()),
                left_out: not_current(&status, text("lane").as_deref()),
                text: words,
                ..Item::default()
            }]
        } else if fields.len() == 1 && fields.contains_key("activity") {
            // The last line of an export: what sessions did, which is no memory.
            Vec::new()
        } else if let (Some(name), Some(kind)) = (text("name"), text("entityType")) {
            let observations = fields.get("observations").map(|list| self.parse::<Vec<_>>(list));
            self.entity(line, name, kind, observations.transpose()?.unwrap_or_default())?
        } else if let (Some(from), Some(relation), Some(to)) = (
            text("from").or(text("source")),
            text("relationType").or(text("relationship")),
            text("to").or(text("target")).or(text("destination")),
        ) {
            let text = format!("{from} {} {to}", relation.replace('_', " "));
            vec![Item { line: Some(line), text, ..Item::default() }]
        } else {
            self.stranger.get_or_insert(line);
            return Ok(());
        };
        self.is_known = true;
        self.items.extend(items);
        Ok(())
    }

    /// An observation says little without its entity, so it takes the entity's name.
    fn entity(
        &self,
        line: usize,
        name: String,
        kind: String,
        observations: Vec<&'a RawValue>,
    ) -> Result<Vec<Item>> {
        let item = |line, text, beside| Item {
            line: Some(line),
            record: Some(name.clone()),
            text,
            beside,
            ..Item::default()
        };
        let said = if observations.is_empty() { format!("{name}: {kind}") } else { String::new() };
        let mut items = vec![item(line, said, vec![name.clone(), kind])];
        for raw in observations {
            let observation: String = self.parse(raw)?;
            items.push(item(self.line(raw), format!("{name}: {observation}"), vec![observation]));
        }
        Ok(items)
    }
}

/// Why an exported record must not come back as something to confirm.
fn not_current(status: &str, lane: Option<&str>) -> Option<&'static str> {
    match (status, lane) {
        (_, Some("history" | "documents")) => Some("it is a past turn or a document"),
        ("active" | "pending", _) => None,
        _ => Some("it was no longer in use"),
    }
}
