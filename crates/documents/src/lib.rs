//! Reads Markdown, text, HTML and PDF into chunks, each with the place that it came from.

mod chunks;
mod error;
mod hidden;
mod html;

use std::path::Path;

use pulldown_cmark::{Options, Parser, html::push_html};
use serde::{Deserialize, Serialize};

pub use chunks::{CHUNK_CHARS_MAX, Chunk};
pub use error::Unreadable;

/// The largest document, and the most text that a PDF may unfold to.
pub const BYTES_MAX: usize = 20 << 20;

/// How a document is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "DocumentFormat")]
pub enum Format {
    /// Plain text.
    Text,
    /// CommonMark, with tables and front matter.
    Markdown,
    /// A web page.
    Html,
    /// A PDF that has text, and not only pictures of it.
    Pdf,
}

impl Format {
    /// The format that the extension of a path or URL stands for.
    pub fn of(name: &str) -> Option<Self> {
        match Path::new(name).extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "txt" | "text" | "rst" => Some(Self::Text),
            "md" | "markdown" => Some(Self::Markdown),
            "html" | "htm" | "xhtml" => Some(Self::Html),
            "pdf" => Some(Self::Pdf),
            _ => None,
        }
    }
}

/// The chunks of a document that is text.
pub fn read(text: &str, format: Format) -> Result<Vec<Chunk>, Unreadable> {
    check_size(text.len())?;
    let (text, mut chunks) = (text.trim_start_matches('\u{feff}'), chunks::Chunker::default());
    match format {
        Format::Text => chunks.add_lines(text, |line| format!("line {line}")),
        Format::Html => html::read(text, &mut chunks)?,
        Format::Markdown => {
            let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
            let mut page = String::new();
            push_html(&mut page, Parser::new_ext(text, options));
            html::read(&page, &mut chunks)?;
        }
        Format::Pdf => return Err(Unreadable("is a PDF, so it must be given as bytes".into())),
    }
    Ok(chunks.finish())
}

/// The chunks of a PDF.
pub fn read_pdf(bytes: &[u8]) -> Result<Vec<Chunk>, Unreadable> {
    check_size(bytes.len())?;
    let unreadable = |error| Unreadable(format!("is not a PDF that can be read: {error}"));
    let pdf = lopdf::Document::load_mem(bytes).map_err(unreadable)?;
    let (mut chunks, mut size) = (chunks::Chunker::default(), 0);
    for page in pdf.get_pages().into_keys() {
        let text = pdf.extract_text_with_limit(&[page], BYTES_MAX).map_err(unreadable)?;
        size += text.len();
        check_size(size)?;
        chunks.add_lines(&text, |_| format!("page {page}"));
        chunks.end_section();
    }
    Some(chunks.finish())
        .filter(|chunks| !chunks.is_empty())
        .ok_or_else(|| Unreadable("has no text: it may be scanned, or locked".into()))
}

fn check_size(bytes: usize) -> Result<(), Unreadable> {
    let refuse = || Unreadable(format!("is over {} MiB: split it", BYTES_MAX >> 20));
    (bytes <= BYTES_MAX).then_some(()).ok_or_else(refuse)
}
