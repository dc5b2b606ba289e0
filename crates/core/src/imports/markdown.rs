//! Markdown memory and rule files, as passages that can each stand alone.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};

use super::item::{Item, Lines};

/// What a passage is.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// A heading.
    Heading(HeadingLevel),
    /// An item of an outermost list, with all that is nested in it.
    ListItem,
    /// A paragraph, a quotation or code.
    Text,
    /// Front matter, HTML, rules and link definitions.
    Other,
}

/// A text taken apart. Every character that is not blank lies in one passage.
pub struct Outline {
    /// The passages, in order.
    pub passages: Vec<(Form, Range<usize>)>,
    /// The code spans and blocks, in order.
    pub code: Vec<Range<usize>>,
}

/// Takes a text apart.
pub fn outline(text: &str) -> Outline {
    let (mut passages, mut code, mut end) = (Vec::new(), Vec::new(), 0);
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
        if matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))) {
            code.push(range.clone());
        }
        let kind = match event {
            Event::Start(Tag::Heading { level, .. }) => Form::Heading(level),
            Event::Start(Tag::Item) => Form::ListItem,
            Event::Start(Tag::Paragraph | Tag::BlockQuote(_) | Tag::CodeBlock(_)) => Form::Text,
            Event::Start(Tag::HtmlBlock | Tag::MetadataBlock(_)) => Form::Other,
            _ => continue,
        };
        if range.start >= end {
            passages.extend([(Form::Other, end..range.start), (kind, range.clone())]);
            end = range.end;
        }
    }
    passages.push((Form::Other, end..text.len()));
    passages.retain(|(_, range)| !text[range.clone()].trim().is_empty());
    Outline { passages, code }
}

/// Each paragraph and list item, after the heading or lead-in that its meaning may hang on:
/// "push to main" is the opposite of itself under "Never".
pub fn items(text: &str) -> Vec<Item> {
    let text = &text.replace("\r\n", "\n").replace('\r', "\n");
    let (lines, passages) = (Lines::of(text), outline(text).passages);
    // A file's one top heading is its title, which is about the file.
    let top = Form::Heading(HeadingLevel::H1);
    let has_title = passages.iter().filter(|(kind, _)| *kind == top).count() == 1;
    let (mut heading, mut lead_in, mut items) = ("", "", Vec::new());
    for (index, (kind, range)) in passages.iter().enumerate() {
        let passage = text[range.clone()].trim();
        let next = passages.get(index + 1).map(|(kind, _)| *kind);
        let leads_on = matches!(next, Some(Form::ListItem | Form::Text));
        let words = match kind {
            Form::Heading(_) => {
                let is_title = *kind == top && has_title;
                let words = passage.lines().next().unwrap_or_default().trim_matches(['#', ' ']);
                (heading, lead_in) = (if is_title { "" } else { words }, "");
                continue;
            }
            Form::Text if lead_in.is_empty() && passage.ends_with(':') && leads_on => {
                lead_in = passage;
                continue;
            }
            Form::Text => passage,
            Form::ListItem => passage.split_once(char::is_whitespace).map_or("", |(_, rest)| rest),
            Form::Other => continue,
        };
        let context = [heading, lead_in].into_iter().filter(|part| !part.is_empty());
        let context: String =
            context.map(|part| format!("{}: ", part.trim_end_matches(':'))).collect();
        if !words.trim().is_empty() {
            let (line, text) = (Some(lines.at(range.start)), context + words.trim());
            items.push(Item { line, text, ..Item::default() });
        }
        if *kind == Form::Text || next != Some(Form::ListItem) {
            lead_in = "";
        }
    }
    items
}
