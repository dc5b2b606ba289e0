//! One record of mem0's `get_all`, from the library or the hosted platform.

use jiff::{
    Timestamp,
    civil::{Date, DateTime},
    tz::Offset,
};
use serde_json::{Map, Value};

use super::item::{Item, Owner, strings};

/// What mem0 computes from the text, the date or a query.
const DERIVED: [&str; 3] = ["hash", "score", "structured_attributes"];

/// Every field that has no place of its own becomes a tag, `name:value`.
pub(super) fn item(fields: Map<String, Value>) -> Item {
    let mut fields = Map::from_iter(fields.into_iter().map(|(name, it)| (snake_case(&name), it)));
    let mut item = Item::default();
    fields.retain(|name, value| !value.is_null() && !DERIVED.contains(&name.as_str()));
    item.text = fields.remove("memory").as_ref().map(word).unwrap_or_default();
    item.left_out = item.text.trim().is_empty().then_some("it has no text");
    item.owner = fields.remove("user_id").as_ref().map(word).map(Owner::User);
    item.record = fields.get("id").map(word);

    let [created, updated, expires] = ["created_at", "updated_at", "expiration_date"].map(|name| {
        let inner = fields.get("metadata").and_then(|metadata| metadata.get(name));
        let inner = inner.filter(|value| name == "expiration_date" && !value.is_null());
        let value = fields.get(name).or(inner)?;
        let moment = value.as_str().and_then(|text| moment(text, name == "expiration_date"));
        item.unread.extend(moment.is_none().then(|| name.to_owned()));
        moment
    });
    (item.said_at, item.expires_at) = (updated.or(created), expires);
    fields.retain(|name, _| match name.as_str() {
        "created_at" => created.is_some() && created != item.said_at,
        name => !matches!(name, "updated_at" | "expiration_date"),
    });
    for (name, value) in &fields {
        match (name.as_str(), value) {
            ("metadata", Value::Object(map)) => {
                map.iter().for_each(|(name, value)| tag(name, value, &mut item.tags));
            }
            ("categories", _) => tag("category", value, &mut item.tags),
            _ => tag(name, value, &mut item.tags),
        }
        if matches!(name.as_str(), "metadata" | "categories") {
            strings(value, &mut item.beside);
        }
    }
    // The first to be kept, where there are too many.
    item.tags.sort_by_key(|tag| !tag.starts_with("id:"));
    item
}

/// mem0's JavaScript client writes `userId` for `user_id`.
fn snake_case(name: &str) -> String {
    let parts = name.chars().flat_map(|c| [c.is_ascii_uppercase().then_some('_'), Some(c)]);
    parts.flatten().map(|c| c.to_ascii_lowercase()).collect()
}

fn word(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn tag(name: &str, value: &Value, tags: &mut Vec<String>) {
    match value {
        Value::Null => {}
        Value::Array(list) => list.iter().for_each(|value| tag(name, value, tags)),
        Value::Object(map) => {
            map.iter().for_each(|(inner, value)| tag(&format!("{name}.{inner}"), value, tags));
        }
        _ => tags.push(format!("{name}:{}", word(value))),
    }
}

/// A time with no offset is in UTC. mem0 still serves a memory on its day of expiry.
fn moment(text: &str, is_end: bool) -> Option<Timestamp> {
    let civil = || match text.parse::<Date>().ok().filter(|_| is_end && text.len() == 10) {
        Some(day) => day.tomorrow().ok().map(DateTime::from),
        None => text.parse().ok(),
    };
    text.parse().ok().or_else(|| Offset::UTC.to_timestamp(civil()?).ok())
}
