//! What frameworks and coding agents put in a user message, and nobody typed.
//!
//! Only the message itself is looked at, so nothing that an agent sends can silence a later turn.

/// Lines with which a host starts to quote a tool, a file or a model, with no sign of the end.
const OPENERS: [&str; 17] = [
    // smolagents, and agents that follow the ReAct prompt
    "Observation:",
    "Call id: ",
    "You're a helpful agent named ",
    "Now proceed and carry out this plan.",
    "You are a world expert at analyzing a situation",
    // LangChain, LlamaIndex, Pydantic AI, CrewAI and AutoGen
    "Here is a summary of the conversation to date:",
    "Use the following pieces of ",
    "Context information is below.",
    "Validation feedback:",
    "Current Task: ",
    "exitcode: ",
    // Claude Code, Codex and Gemini CLI
    "This session is being continued from a previous conversation",
    "Base directory for this skill:",
    "Stop hook feedback:",
    "# AGENTS.md instructions",
    "Another language model started to solve this problem",
    "--- Content from referenced files ---",
];

/// How hosts whose model has no tool role head a result, in any case and before a colon.
const HEADINGS: [&str; 5] =
    ["Tool result", "Tool output", "Tool response", "Function result", "Function response"];

/// What follows `[NAME] ` where Google's ADK relays another agent, and Cline a tool.
const RELAYS: [&str; 4] = ["said:", "called tool", "`", "Result:"];

/// Tags of one word that hold retrieved text. Any tag with `-` or `_` in its name is a host's too.
const TAGS: [&str; 16] = [
    "attachment",
    "attachments",
    "context",
    "doc",
    "document",
    "documents",
    "email",
    "file",
    "instructions",
    "memories",
    "notes",
    "observation",
    "output",
    "result",
    "results",
    "sources",
];

/// Tags in which hosts put the user's own words.
const USERS_TAGS: [&str; 6] =
    ["user_input", "user_message", "user_prompt", "user_query", "user_question", "user_request"];

const TAG_BYTES_MAX: usize = 64;

/// How far a wrapper goes past the text block that it starts in.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Reach {
    #[default]
    Block,
    NextBlock,
    Message,
}

/// A text block with a wrapper in it.
pub(super) struct Wrapped<'a> {
    pub before: &'a str,
    pub inside: &'a str,
    pub after: &'a str,
    /// The first tag or opening words.
    pub sign: String,
    pub reach: Reach,
}

pub(super) fn find(text: &str) -> Option<Wrapped<'_>> {
    let wrapped = |start, end, sign, reach| {
        let (before, inside, after) = (&text[..start], &text[start..end], &text[end..]);
        Wrapped { before, inside, after, sign, reach }
    };
    let opened = |start, sign: &str| {
        wrapped(start, text.len(), format!("{:?}", sign.trim()), Reach::Message)
    };
    let Some((start, end, tag)) = tagged(text) else {
        return opener(text).map(|(start, sign)| opened(start, sign));
    };
    if let Some((start, sign)) = opener(&text[..start]) {
        return Some(opened(start, sign));
    }
    let to_end = |reach| wrapped(start, text.len(), format!("<{tag}>"), reach);
    let Some(end) = end else { return Some(to_end(Reach::Message)) };
    // Claude Code follows a slash command with its bare text, and a built-in one with its output.
    let (message, name) = (text.find("<command-message>"), text.find("<command-name>"));
    let ends_command =
        text[..end].rsplit("</").next().is_some_and(|tag| tag.starts_with("command-"));
    // An opener between tags is quoted text, and ends with them.
    Some(
        if message.is_some_and(|at| name.is_none_or(|name| at < name))
            || opener(&text[end..]).is_some()
        {
            to_end(Reach::Message)
        } else if ends_command {
            to_end(Reach::NextBlock)
        } else {
            wrapped(start, end, format!("<{tag}>"), Reach::Block)
        },
    )
}

fn opener(text: &str) -> Option<(usize, &'static str)> {
    if text.starts_with("Error:\n") {
        return Some((0, "Error:"));
    }
    let mut at = 0;
    text.split_inclusive('\n').find_map(|whole| {
        let start = at;
        at += whole.len();
        let line = whole.trim_start();
        let relayed = line.strip_prefix('[').and_then(|line| line.split_once("] "));
        let relay = relayed.and_then(|(_, said)| RELAYS.into_iter().find(|r| said.starts_with(r)));
        let is_heading = |heading: &&str| {
            line.split_at_checked(heading.len()).is_some_and(|(words, rest)| {
                let rest = rest.trim_start_matches('s').trim_start();
                words.eq_ignore_ascii_case(heading)
                    && rest.contains(':')
                    && [":", "(", "[", "for ", "from "].iter().any(|next| rest.starts_with(next))
            })
        };
        let opener = OPENERS.into_iter().find(|opener| line.starts_with(opener));
        Some((start, opener.or(relay).or_else(|| HEADINGS.into_iter().find(is_heading))?))
    })
}

/// From the first tag to the last, since what is wrapped may hold closing tags of its own. A tag
/// that is left open has no end, unless it is only mentioned in the middle of a line.
fn tagged(text: &str) -> Option<(usize, Option<usize>, &str)> {
    let (mut first, mut end, mut is_open) = (None, None, false);
    for (at, _) in text.match_indices('<') {
        let Some((name, closes)) = tag_at(&text[at + 1..]) else { continue };
        if closes {
            let past = at + name.len() + "</>".len();
            // A closing tag alone ends what began in an earlier block.
            first.get_or_insert((0, name));
            (end, is_open) = (Some(past), false);
        } else {
            first.get_or_insert((at, name));
            let before = text[..at].trim_end_matches([' ', '\t']);
            is_open |= before.is_empty() || before.ends_with(['\n', '>']);
        }
    }
    let (start, name) = first?;
    Some((start, if is_open { None } else { Some(end?) }, name))
}

/// The name of the host's tag that starts after a `<`, and whether it closes.
fn tag_at(text: &str) -> Option<(&str, bool)> {
    let (text, closes) = text.strip_prefix('/').map_or((text, false), |text| (text, true));
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
    let (name, rest) = text.split_at(text.bytes().take(TAG_BYTES_MAX).take_while(in_name).count());
    let is_tag = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && (rest.starts_with('>') || !closes && rest.starts_with([' ', '\n']));
    let is_hosts =
        || name.contains(['-', '_']) || TAGS.iter().any(|tag| tag.eq_ignore_ascii_case(name));
    (is_tag && is_hosts() && !USERS_TAGS.contains(&name)).then_some((name, closes))
}
