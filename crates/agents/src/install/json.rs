//! Settings in JSON. Everything that is not Memvouch's own keeps its value and its order.

use memvouch::{Error, Result};
use serde::Serialize;
use serde_json::{Map, Value, json, ser::PrettyFormatter};

use super::Launch;
use crate::{hook::EVENTS, mcp::SERVER, setup::shell_line};

const HOOK: [&str; 2] = ["hook", "claude-code"];
/// Long enough for the first download of the model.
const TIMEOUT_SECONDS: u32 = 120;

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
        entry.insert("args".into(), json!(launch.arguments(&["mcp"])));
        Ok(())
    })
}

pub(super) fn with_hooks(text: &str, launch: Option<&Launch>) -> Result<String> {
    let own = launch.map(|launch| {
        let mut words = vec![launch.program.clone()];
        words.extend(launch.arguments(&HOOK));
        words.extend(launch.assume_typed.then(|| "--assume-typed".to_owned()));
        // Without `onFailure`, a hook that crashes or times out lets the action go ahead.
        json!({ "hooks": [{
            "type": "command",
            "command": shell_line(&words),
            "timeout": TIMEOUT_SECONDS,
            "onFailure": "block",
        }] })
    });
    rewrite(text, "hooks", |events| {
        for event in EVENTS {
            let not_list = || Error::Invalid(format!("hooks.{event} is not a list"));
            let groups = events.entry(event).or_insert(json!([]));
            let groups = groups.as_array_mut().ok_or_else(not_list)?;
            let place = groups.iter().position(|group| Some(group) == own.as_ref());
            groups.retain_mut(drop_own_hooks);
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
fn drop_own_hooks(group: &mut Value) -> bool {
    let is_own = |hook: &Value| {
        let words = hook["command"].as_str().and_then(shlex::split).unwrap_or_default();
        words.iter().any(|word| word.contains(SERVER)) && words.windows(2).any(|pair| pair == HOOK)
    };
    let Some(hooks) = group.get_mut("hooks").and_then(Value::as_array_mut) else { return true };
    let had_any = !hooks.is_empty();
    hooks.retain(|hook| !is_own(hook));
    !had_any || !hooks.is_empty()
}

fn object<'a>(parent: &'a mut Object, name: &str) -> Result<&'a mut Object> {
    let not_object = || Error::Invalid(format!("{name} is not an object"));
    parent.entry(name).or_insert(json!({})).as_object_mut().ok_or_else(not_object)
}

/// Changes one section. If that changes nothing, the text comes back untouched.
fn rewrite(
    text: &str,
    section: &str,
    change: impl FnOnce(&mut Object) -> Result<()>,
) -> Result<String> {
    let invalid = |error: serde_json::Error| {
        Error::Invalid(format!("it is not a JSON object without comments ({error})"))
    };
    let mut settings: Object =
        serde_json::from_str(if text.trim().is_empty() { "{}" } else { text }).map_err(invalid)?;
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
