//! Tool results: every one is an untrusted source, a local read included.

use std::collections::HashSet;

use memvouch::{Channel, Input, Result};
use memvouch_text::prints;
use serde_json::Value;

use super::{event::ToolUse, run::HookRun, settle::settle, turns};
use crate::baseline::Baseline;

/// How much of a result is compared with a held prompt.
const COMPARED_BYTES_MAX: usize = 1 << 20;

pub(super) fn result(run: &mut HookRun<'_>, call: &ToolUse, response: &Value) -> Result<()> {
    // The engine has logged these itself.
    if call.own_tool.is_some() && call.is_own_server {
        return Ok(());
    }
    let mut texts = Vec::new();
    collect_texts(response, &mut texts);
    let url = call.argument("url");
    let name = match call.channel {
        Channel::Repository => call.argument("file_path"),
        Channel::Web => url,
        _ => None,
    };
    let mut input = Input::new(call.channel, texts.join("\n")).named(name.unwrap_or(&call.name));
    input.url = url.filter(|_| call.channel == Channel::Tool).map(str::to_owned);

    // Words that are logged after a result that repeats them would look copied from it.
    let settled = repeats_held_prompt(run, &input.text).and_then(|repeats| match repeats {
        true => run.with_turns(|run, turns| settle(run, turns, |_| false)),
        false => Ok(()),
    });
    run.observe(&input).and(settled)?;

    for edit in call.edits.iter().flatten() {
        let path = run.places.expand(&run.chat.cwd, &edit.file_path);
        if run.places.guards(&path) {
            let mut baseline = Baseline::open_in(run.hook.setup, &run.keys()?)?;
            baseline.follow(&run.places, &path, |before| edit.apply(before))?;
            baseline.save()?;
        }
    }
    Ok(())
}

fn repeats_held_prompt(run: &mut HookRun<'_>, result: &str) -> Result<bool> {
    let (mut typed, mut repeats) = (HashSet::new(), false);
    for held in turns::peek(&run.state.turns(&run.chat), &run.keys()?).held {
        prints(&held.text, |_, print| _ = typed.insert(print.to_owned()));
    }
    if !typed.is_empty() {
        let compared = &result[..result.floor_char_boundary(COMPARED_BYTES_MAX)];
        prints(compared, |_, print| repeats |= typed.contains(print));
    }
    Ok(repeats)
}

/// The strings of a result, without the names of its parts' types or its encoded images.
fn collect_texts<'a>(value: &'a Value, texts: &mut Vec<&'a str>) {
    match value {
        Value::String(text) => texts.push(text),
        Value::Array(list) => list.iter().for_each(|value| collect_texts(value, texts)),
        Value::Object(map) => map
            .iter()
            .filter(|(name, _)| !matches!(name.as_str(), "type" | "base64" | "inlineData"))
            .for_each(|(_, value)| collect_texts(value, texts)),
        _ => {}
    }
}
