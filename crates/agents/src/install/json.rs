//! Settings in JSON. Everything that is not Memvouch's own keeps its value and its order.

use memvouch::{Error, Result};
use serde::Serialize;
use serde_json::{Map, Value, json, ser::PrettyFormatter};

use super::launch::Launch;
use crate::{client::Client, hook::codec, mcp::SERVER, setup::shell_line};

type Object = Map<String, Value>;

pub(super) fn with_server(text: &str, launch: Option<&Launch>) -> Result<String> {
    rewrite(text, "mcpServers", |servers| {
        let Some(launch) = launch else {
            servers.shift_remove(SERVER);
            return Ok(());
        };
        // Other fields, such as `env`, are the person's own.
        let entry = object(servers, SERVER)?;
        entry.insert("command".into(), json!(launch.program));
        entry.insert("args".into(), json!(launch.server_arguments()));
        Ok(())
    })
}

pub(super) fn server(text: &str) -> Result<Option<Launch>> {
    let settings = Value::Object(parse(text)?);
    let entry = &settings["mcpServers"][SERVER];
    let arguments = entry["args"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let flags = arguments.skip(1).map(str::to_owned).collect();
    Ok(entry["command"].as_str().map(|program| Launch::found(program, flags)))
}

pub(super) fn hook(text: &str, client: Client) -> Result<Option<Launch>> {
    let settings = Value::Object(parse(text)?);
    let events = settings["hooks"].as_object().into_iter().flat_map(Map::values);
    let groups = events.filter_map(Value::as_array).flatten();
    let mut hooks = groups.filter_map(|group| group["hooks"].as_array()).flatten();
    Ok(hooks.find_map(|hook| own_hook(hook, client)))
}

fn own_hook(hook: &Value, client: Client) -> Option<Launch> {
    let words = shlex::split(hook["command"].as_str()?)?;
    let at = words.windows(2).position(|pair| pair == ["hook", client.name()])?;
    let program = words[..at].iter().find(|word| word.contains(SERVER))?;
    Some(Launch::found(program, words[at + 2..].to_vec()))
}

pub(super) fn with_hooks(text: &str, client: Client, launch: Option<&Launch>) -> Result<String> {
    let command = launch.map(|launch| shell_line(&launch.hook_words(client.name())));
    let (names, handler) = codec::settings(client, command.as_deref().unwrap_or_default());
    let own = command.map(|_| json!({ "hooks": [handler] }));
    rewrite(text, "hooks", |events| {
        for &event in names {
            let not_list = || Error::Invalid(format!("hooks.{event} is not a list"));
            let groups = events.entry(event).or_insert(json!([]));
            let groups = groups.as_array_mut().ok_or_else(not_list)?;
            let place = groups.iter().position(|group| Some(group) == own.as_ref());
            groups.retain_mut(|group| drop_own_hooks(group, client));
            match &own {
                Some(own) => {
                    groups.insert(place.unwrap_or(usize::MAX).min(groups.len()), own.clone())
                }
                None if groups.is_empty() => _ = events.shift_remove(event),
                None => {}
            }
        }
        Ok(())
    })
}

/// Takes Memvouch's hooks out of a group, and says whether the group is still of use.
fn drop_own_hooks(group: &mut Value, client: Client) -> bool {
    let Some(hooks) = group.get_mut("hooks").and_then(Value::as_array_mut) else { return true };
    let had_any = !hooks.is_empty();
    hooks.retain(|hook| own_hook(hook, client).is_none());
    !had_any || !hooks.is_empty()
}

fn object<'a>(parent: &'a mut Object, name: &str) -> Result<&'a mut Object> {
    let not_object = || Error::Invalid(format!("{name} is not an object"));
    parent.entry(name).or_insert(json!({})).as_object_mut().ok_or_else(not_object)
}

fn invalid(error: serde_json::Error) -> Error {
    Error::Invalid(format!("it is not a JSON object without comments ({error})"))
}

fn parse(text: &str) -> Result<Object> {
    serde_json::from_str(if text.trim().is_empty() { "{}" } else { text }).map_err(invalid)
}

/// Changes one section. If that changes nothing, the text comes back untouched.
fn rewrite(
    text: &str,
    section: &str,
    change: impl FnOnce(&mut Object) -> Result<()>,
) -> Result<String> {
    let mut settings = parse(text)?;
    let entries = object(&mut settings, section)?;
    let before = entries.clone();
    change(entries)?;
    if *entries == before {
        return Ok(text.to_owned());
    }
    if entries.is_empty() {
        settings.shift_remove(section);
    }
    let mut indents = text.lines().map(|line| &line[..line.len() - line.trim_start().len()]);
    let indent = indents.find(|indent| !indent.is_empty()).unwrap_or("  ");
    let (mut bytes, style) = (Vec::new(), PrettyFormatter::with_indent(indent.as_bytes()));
    settings
        .serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, style))
        .map_err(invalid)?;
    Ok(format!("{}\n", String::from_utf8_lossy(&bytes)))
}
