//! LangGraph's `SqliteStore`: a table `store` of JSON values, by namespace and key.

use std::path::Path;

use memvouch::{Error, Result};
use memvouch_core::imports::{Item, Owner, strings};
use rusqlite::{Connection, OpenFlags};
use serde_json::Value;

/// The fields in which LangMem and most hosts keep a memory's words.
const TEXT_FIELDS: [&str; 4] = ["content", "text", "memory", "data"];

const HAS_STORE: &str =
    "SELECT count(*) = 3 FROM sqlite_schema AS s, pragma_table_info(s.name) AS c
    WHERE s.type = 'table' AND s.name = 'store' AND c.name IN ('prefix', 'key', 'value')";
const ROWS: &str = "SELECT prefix, key, CAST(value AS BLOB) FROM store ORDER BY prefix, key";

/// The store's items, or nothing if the database is of another kind.
pub(super) fn read(path: &Path) -> Result<Option<Vec<Item>>> {
    let failed = |error: rusqlite::Error| Error::Invalid(error.to_string());
    let database =
        Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY).map_err(failed)?;
    database.pragma_update(None, "trusted_schema", false).map_err(failed)?;
    if !database.query_row(HAS_STORE, [], |row| row.get::<_, bool>(0)).map_err(failed)? {
        return Ok(None);
    }
    let mut statement = database.prepare(ROWS).map_err(failed)?;
    let rows = statement.query_map([], |row| row.try_into()).map_err(failed)?;
    rows.map(|row| item(row.map_err(failed)?)).collect::<Result<_>>().map(Some)
}

fn item((namespace, key, value): (String, String, Vec<u8>)) -> Result<Item> {
    let record = format!("{namespace}/{key}");
    let value: Value = memvouch_core::json::from_slice(&value)
        .map_err(|error| Error::Invalid(format!("the value of {record} is not JSON: {error}")))?;
    let mut beside = vec![key];
    strings(&value, &mut beside);
    Ok(Item {
        record: Some(record),
        owner: Some(Owner::Namespace(namespace)),
        text: words(&value),
        beside,
        ..Item::default()
    })
}

/// A value's one text if it has one, and otherwise all its fields, as in a profile.
fn words(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(list) => Vec::from_iter(list.iter().map(words)).join(", "),
        Value::Object(map) => match TEXT_FIELDS.iter().find_map(|name| map.get(*name)) {
            Some(text) => words(text),
            None => {
                let set = map.iter().filter(|(_, value)| !value.is_null());
                let fields = set.map(|(name, value)| format!("{name}: {}", words(value)));
                Vec::from_iter(fields).join("; ")
            }
        },
        Value::Null => String::new(),
        other => other.to_string(),
    }
}
