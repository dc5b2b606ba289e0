//! The paragraphs of a page, under its headings.

use html5ever::tendril::TendrilSink;
use scraper::{ElementRef, Html, HtmlTreeSink};

use crate::{
    chunks::Chunker,
    error::Unreadable,
    hidden::{Look, Sheet},
};

/// Parsing takes time by the square of the depth.
const DEPTH_MAX: usize = 256;
const BYTES_PER_FEED: usize = 4_096;
const HEADING_CHARS_MAX: usize = 80;

/// Elements that hold nothing of what a page says.
const SKIPPED: &str = "head script style template noscript nav svg iframe button select";
const BLOCKS: &str = "address article aside blockquote caption dd details div dl dt figcaption \
    figure footer form header hr li main ol p pre section summary table tr ul h1 h2 h3 h4 h5 h6";

pub(crate) fn read(text: &str, chunks: &mut Chunker) -> Result<(), Unreadable> {
    let page = parse(text)?;
    let (sheet, (headings, paragraph)) = (Sheet::of(&page), Default::default());
    let mut reader = Reader { sheet, chunks, headings, paragraph, is_bare: false };
    reader.walk(page.root_element(), Manner::default(), &Look::default());
    reader.flush();
    Ok(())
}

fn parse(mut text: &str) -> Result<Html, Unreadable> {
    let sink = HtmlTreeSink::new(Html::new_document());
    let mut parser = html5ever::parse_document(sink, Default::default());
    while !text.is_empty() {
        let (piece, rest) = text.split_at(text.ceil_char_boundary(BYTES_PER_FEED));
        parser.process(piece.into());
        let page = parser.tokenizer.sink.sink.0.borrow();
        if page.tree.nodes().next_back().is_some_and(|n| n.ancestors().nth(DEPTH_MAX).is_some()) {
            return Err(Unreadable(format!("is nested more than {DEPTH_MAX} deep")));
        }
        text = rest;
    }
    Ok(parser.finish())
}

#[derive(Clone, Copy, Default)]
struct Manner {
    hidden: bool,
    preformatted: bool,
    depth: usize,
}

struct Reader<'a> {
    sheet: Sheet,
    chunks: &'a mut Chunker,
    /// Each with its level.
    headings: Vec<(u8, String)>,
    /// The paragraph under way: what is shown, and what is hidden.
    paragraph: [String; 2],
    /// Nothing has followed the last heading yet.
    is_bare: bool,
}

impl Reader<'_> {
    fn walk(&mut self, element: ElementRef<'_>, outer: Manner, around: &Look) {
        let name = element.value().name();
        let is_among = |names: &str| names.split(' ').any(|known| known == name);
        // The parser's own check looks only now and then.
        if is_among(SKIPPED) || outer.depth > 2 * DEPTH_MAX {
            return;
        }
        let look = self.sheet.look(&element, around);
        let manner = Manner {
            hidden: look.is_hidden(),
            preformatted: outer.preformatted || name == "pre",
            depth: outer.depth + 1,
        };
        match name {
            "br" => self.write("\n", Manner { preformatted: true, ..manner }),
            "td" | "th" if element.prev_siblings().any(|it| it.value().is_element()) => {
                self.write(" | ", manner);
            }
            _ if is_among(BLOCKS) => self.flush(),
            _ => {}
        }
        for child in element.children() {
            match (ElementRef::wrap(child), child.value().as_text()) {
                (Some(inner), _) => self.walk(inner, manner, &look),
                (_, Some(text)) => self.write(text, manner),
                _ => {}
            }
        }
        match name.as_bytes() {
            [b'h', level @ b'1'..=b'6'] if !manner.hidden => self.head(*level),
            _ if is_among(BLOCKS) => self.flush(),
            _ => {}
        }
    }

    fn write(&mut self, text: &str, manner: Manner) {
        let paragraph = &mut self.paragraph[usize::from(manner.hidden)];
        for letter in text.chars() {
            if manner.preformatted || !letter.is_ascii_whitespace() {
                paragraph.push(letter);
            } else if !paragraph.ends_with([' ', '\n']) {
                paragraph.push(' ');
            }
        }
    }

    /// Ends a heading. One that has nothing under it stays with the next.
    fn head(&mut self, level: u8) {
        if !self.is_bare {
            self.chunks.end_section();
        }
        self.headings.retain(|(above, _)| *above < level);
        let title = self.paragraph[0].trim().chars().take(HEADING_CHARS_MAX);
        self.headings.push((level, title.collect()));
        self.flush();
        self.is_bare = true;
    }

    fn flush(&mut self) {
        for (paragraph, hidden) in std::mem::take(&mut self.paragraph).iter().zip([false, true]) {
            if !paragraph.trim().is_empty() {
                let place = Vec::from_iter(self.headings.iter().map(|(_, title)| title.as_str()));
                self.chunks.add(paragraph, &place.join(" > "), hidden);
                self.is_bare &= hidden;
            }
        }
    }
}
