//! The simple commands of a shell script, from tree-sitter's grammar of Bash.

use std::{
    ops::ControlFlow,
    time::{Duration, Instant},
};

use memvouch::{Error, Result};
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

/// Twice what Linux lets one argument of `sh -c` hold.
const SCRIPT_BYTES_MAX: usize = 256 << 10;
const NESTING_MAX: usize = 16;
/// Recovering from a great many syntax errors takes more than linear time.
const PARSE_TIME_MAX: Duration = Duration::from_secs(3);

/// Nodes whose words are a command's. Those of a loop's list, or of a part that does not parse,
/// count as an unknown program's.
const COMMANDS: [&str; 7] = [
    "command",
    "declaration_command",
    "unset_command",
    "variable_assignment",
    "for_statement",
    "test_command",
    "ERROR",
];
const SUBSTITUTIONS: [&str; 2] = ["command_substitution", "process_substitution"];
/// Nodes that make one word of their parts.
const COMPOUND_WORDS: [&str; 6] = [
    "command_name",
    "concatenation",
    "string",
    "translated_string",
    "variable_assignment",
    "array",
];

/// One command, with its quotes removed. A substitution stands as the words of its first command.
#[derive(Debug, Default)]
pub(super) struct Simple {
    pub words: Vec<String>,
    /// The files that its output goes to.
    pub outputs: Vec<String>,
    /// The files and here-documents that it reads.
    pub inputs: Vec<String>,
    /// Whether it reads from a pipe.
    pub piped: bool,
}

pub(super) fn commands(script: &str) -> Result<Vec<Simple>> {
    let tree = parse(script)?;
    let (mut commands, mut piped) = (Vec::<Simple>::new(), false);
    // A redirection belongs to the latest command that is nested as deep as it is.
    let mut latest = [None::<usize>; NESTING_MAX + 1];
    let mut open = vec![(tree.root_node(), "", 0)];
    while let Some((node, parent, depth)) = open.pop() {
        let (kind, parts) = (node.kind(), children(node));
        let is_word = kind == "variable_assignment" && COMMANDS.contains(&parent);
        if COMMANDS.contains(&kind) && !is_word {
            latest[depth] = Some(commands.len());
            let (words, piped) = (words(node, script, depth)?, std::mem::take(&mut piped));
            commands.push(Simple { words, piped, ..Simple::default() });
        } else if kind.ends_with("_redirect") {
            let is_output = parts.iter().any(|part| !part.is_named() && part.kind().contains('>'));
            let targets = parts.iter().filter(|part| is_argument(part));
            let targets = targets.map(|part| text(*part, script, depth)).collect::<Result<_>>()?;
            match latest[depth].filter(|_| !is_output) {
                Some(command) => commands[command].inputs.extend::<Vec<_>>(targets),
                None if is_output => {
                    commands.push(Simple { outputs: targets, ..Simple::default() })
                }
                None => commands.push(Simple { inputs: targets, ..Simple::default() }),
            }
        }
        piped |= matches!(kind, "|" | "|&");
        let depth = if SUBSTITUTIONS.contains(&kind) { deeper(depth)? } else { depth };
        // Substitutions that are never closed come as a row of their openings.
        parts
            .iter()
            .filter(|part| part.kind() == "$(")
            .skip(1)
            .try_fold(depth, |at, _| deeper(at))?;
        open.extend(parts.into_iter().rev().map(|part| (part, kind, depth)));
    }
    Ok(commands)
}

fn parse(script: &str) -> Result<Tree> {
    let refuse = |cause: String| Error::Invalid(format!("the command {cause}: put it in a file"));
    if script.len() > SCRIPT_BYTES_MAX {
        return Err(refuse(format!("is over {} KiB", SCRIPT_BYTES_MAX >> 10)));
    }
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).expect("the two versions agree");
    let started = Instant::now();
    let mut in_time = |_: &ParseState| match started.elapsed() < PARSE_TIME_MAX {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    };
    let options = ParseOptions::new().progress_callback(&mut in_time);
    let mut rest = |at: usize, _| script.as_bytes().get(at..).unwrap_or_default();
    let tree = parser.parse_with_options(&mut rest, None, Some(options));
    tree.ok_or_else(|| refuse("takes too long to parse".into()))
}

fn deeper(depth: usize) -> Result<usize> {
    let refuse = || Error::Invalid(format!("the command nests over {NESTING_MAX} deep"));
    (depth < NESTING_MAX).then_some(depth + 1).ok_or_else(refuse)
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}

/// Whether a part of a command or a redirection is a word, or a here-document's text.
fn is_argument(node: &Node<'_>) -> bool {
    let kind = node.kind();
    let is_syntax = ["_redirect", "_statement", "_group", "_descriptor", "_start", "_end"]
        .iter()
        .any(|end| kind.ends_with(end));
    node.is_named() && !is_syntax && !["command", "comment", "list", "pipeline"].contains(&kind)
}

fn words(command: Node<'_>, script: &str, depth: usize) -> Result<Vec<String>> {
    let parts = match command.kind() {
        "variable_assignment" => vec![command],
        _ => children(command),
    };
    // The first part may be a keyword, such as `export` or `[[`.
    let words = parts
        .into_iter()
        .enumerate()
        .filter(|(at, part)| is_argument(part) || *at == 0 && !part.is_named());
    words.map(|(_, part)| text(part, script, depth)).collect()
}

fn text(node: Node<'_>, script: &str, depth: usize) -> Result<String> {
    let source = script.get(node.byte_range()).unwrap_or_default();
    Ok(match node.kind() {
        "\"" => String::new(),
        "word" => unescaped(source, |_| true),
        "string_content" => unescaped(source, |c| "\"\\$`\n".contains(c)),
        "raw_string" | "ansi_c_string" => {
            source.trim_start_matches('$').trim_matches('\'').to_owned()
        }
        kind if SUBSTITUTIONS.contains(&kind) => {
            let mut inside = std::iter::successors(Some(node), |node| node.named_child(0));
            let first = inside.find(|node| node.kind() == "command");
            let words = first.map(|first| words(first, script, deeper(depth)?)).transpose()?;
            format!(" {} ", words.unwrap_or_default().join(" "))
        }
        kind if COMPOUND_WORDS.contains(&kind) => {
            let depth = if kind == "array" { deeper(depth)? } else { depth };
            let (mut word, mut end) = (String::new(), node.start_byte());
            for part in children(node) {
                word += script.get(end..part.start_byte()).unwrap_or_default();
                word += &text(part, script, depth)?;
                end = part.end_byte();
            }
            word
        }
        _ => source.to_owned(),
    })
}

fn unescaped(text: &str, is_escapable: impl Fn(char) -> bool) -> String {
    let (mut plain, mut chars) = (String::new(), text.chars().peekable());
    while let Some(c) = chars.next() {
        match chars.next_if(|next| c == '\\' && is_escapable(*next)) {
            Some('\n') => {}
            escaped => plain.push(escaped.unwrap_or(c)),
        }
    }
    plain
}
