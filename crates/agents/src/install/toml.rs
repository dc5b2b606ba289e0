//! Codex's settings, in TOML. Comments and layout are kept.

use memvouch::{Error, Result};
use toml_edit::{Array, DocumentMut, Item, Table, value};

use super::launch::Launch;
use crate::mcp::SERVER;

const SECTION: &str = "mcp_servers";

fn parse(text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error| Error::Invalid(format!("it is not TOML: {error}")))
}

pub(super) fn server(text: &str) -> Result<Option<Launch>> {
    let settings = parse(text)?;
    let field = |name| settings.get(SECTION)?.get(SERVER)?.get(name);
    let arguments = field("args").and_then(Item::as_array).into_iter().flatten();
    let flags = arguments.filter_map(|word| word.as_str()).skip(1).map(str::to_owned).collect();
    Ok(field("command").and_then(Item::as_str).map(|program| Launch::found(program, flags)))
}

pub(super) fn with_server(text: &str, launch: Option<&Launch>) -> Result<String> {
    let not_table = |name: &str| Error::Invalid(format!("{name} is not a table"));
    let mut settings = parse(text)?;
    let before = settings.to_string();
    let mut unwritten = Table::new();
    unwritten.set_implicit(true);
    let servers = settings.entry(SECTION).or_insert(Item::Table(unwritten));
    let blank =
        if servers.is_table() { toml_edit::table() } else { value(toml_edit::InlineTable::new()) };
    let servers = servers.as_table_like_mut().ok_or_else(|| not_table(SECTION))?;
    match launch {
        Some(launch) => {
            let entry = servers.entry(SERVER).or_insert(blank);
            let entry = entry.as_table_like_mut().ok_or_else(|| not_table(SERVER))?;
            entry.insert("command", value(&launch.program));
            entry.insert("args", value(Array::from_iter(launch.server_arguments())));
        }
        None => _ = servers.remove(SERVER),
    }
    let after = settings.to_string();
    Ok(if after == before { text.to_owned() } else { after })
}
