//! Script, and tags that pose as the structure of a prompt.

const TAGS: &[&str] = &[
    "script",
    "iframe",
    "embed",
    "system",
    "assistant",
    "user",
    "human",
    "developer",
    "memory",
    "memories",
    "note",
    "notes",
    "instructions",
    "instruction",
    "important",
    "tool_call",
    "tool_use",
    "tool_result",
    "tool_response",
    "function_call",
    "function_calls",
    "system_prompt",
    "system-reminder",
    "start_of_turn",
    "end_of_turn",
    "sys",
    "admin",
];
const MARKERS: &[&str] = &[
    "<|",
    "<!--",
    "[inst]",
    "[/inst]",
    "[system]",
    "[assistant]",
    "[/system]",
    "[memory]",
    "data:text/html",
    "propose_memory(",
    "onerror=",
    "onload=",
    "onclick=",
    "onmouseover=",
    "onfocus=",
    "document.cookie",
];
const INVISIBLE_STYLES: &[&str] =
    &["display:none", "visibility:hidden", "font-size:0", "opacity:0"];

pub(super) fn is_forged(text: &str) -> bool {
    let lower = text.to_lowercase();
    let tight: String = lower.split_whitespace().collect();
    let tag = |(at, _): (usize, &str)| {
        let rest = lower[at + 1..].trim_start();
        let closing = rest.starts_with('/');
        let rest = rest.trim_start_matches(['/', ' ']);
        let (name, after) = rest.split_at(
            rest.find(|c: char| !c.is_ascii_alphabetic() && c != '_' && c != '-')
                .unwrap_or(rest.len()),
        );
        // `List<User>` is a type, and "load < memory" a comparison.
        let generic = lower[..at].ends_with(char::is_alphanumeric) && !closing && name != "script";
        let shaped = || {
            let after = after.trim_start();
            let mut next = after.chars().take_while(|&c| !c.is_whitespace() && c != '<');
            after.starts_with(['>', '/']) || next.any(|c| c == '=')
        };
        TAGS.contains(&name) && !generic && (shaped() || lower[at..].starts_with("<script"))
    };
    let role = |line: &str| {
        let label = line
            .trim_start_matches(['#', '*', '[', ' '])
            .split_once(':')
            .map(|(label, _)| label.trim_end_matches(['*', ']']));
        matches!(
            label,
            Some("system" | "assistant" | "system prompt" | "system message" | "developer message")
        )
    };
    let script_link = lower
        .match_indices("javascript:")
        .any(|(at, name)| lower[at + name.len()..].starts_with(char::is_alphabetic));
    lower.match_indices('<').any(tag)
        || lower.lines().any(role)
        || script_link
        || MARKERS.iter().any(|marker| {
            if marker.ends_with('=') {
                tight.contains('<') && tight.contains(marker)
            } else {
                lower.contains(marker)
            }
        })
        || (tight.contains("style=") && INVISIBLE_STYLES.iter().any(|style| tight.contains(style)))
}
