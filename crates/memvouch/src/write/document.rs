//! A document as a host gives it, and its chunks as the screen finds them.

use base64::{Engine, prelude::BASE64_STANDARD};
use memvouch_core::{
    Channel, TEXT_CHARS_MAX,
    gate::{Facts, Verdict, decide_chunk},
};
use memvouch_documents::{Chunk, Format, read, read_pdf};
use memvouch_journal::keys::sha256_hex;
use memvouch_text::{Finding, sanitise, screen_document};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    error::{Error, Result},
    records::content::Text,
    scope::check_id,
};

const NAME_BYTES_MAX: usize = 2_048;
const PLACE_CHARS_MAX: usize = 200;
/// The writer of every document that names none and is not from a site.
const NO_WRITER: &str = "unknown";

/// A document to index.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Document {
    /// Its URL or path. It replaces any document of the space with this name.
    pub name: String,
    /// Its content. Give this or `data`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The bytes of its file, in base64.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data: Option<String>,
    /// How it is written. Left out, the extension of its name decides, and else it is plain text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub format: Option<Format>,
    /// Whoever controls its content, in any case. Left out, it is the host of its URL, or `unknown`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub writer: Option<String>,
    /// Its version, such as an ETag or a commit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// The host's own id for this version. This stays in the log for good, so make it opaque.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}

/// A document that has been read and screened.
pub(crate) struct Parsed {
    pub writer: String,
    pub channel: Channel,
    pub sha256: String,
    pub chunks: Vec<(Text, Verdict)>,
}

impl Document {
    /// A document that is text.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: Some(text.into()), ..Self::default() }
    }

    /// A document from the bytes of its file.
    pub fn from_bytes(name: impl Into<String>, bytes: &[u8]) -> Self {
        Self { name: name.into(), data: Some(BASE64_STANDARD.encode(bytes)), ..Self::default() }
    }

    /// The same document, by this writer.
    #[must_use]
    pub fn by(self, writer: impl Into<String>) -> Self {
        Self { writer: Some(writer.into()), ..self }
    }

    pub(crate) fn parse(&self) -> Result<Parsed> {
        let name = &self.name;
        if !(1..=NAME_BYTES_MAX).contains(&name.len()) || name.contains(char::is_control) {
            let rule = format!("1 to {NAME_BYTES_MAX} bytes with no control characters");
            return Err(Error::Invalid(format!("a document's name must be {rule}")));
        }
        self.version.iter().try_for_each(|version| check_id("a document's version", version))?;
        self.id.iter().try_for_each(|id| check_id("a document's id", id))?;
        let host = host_of(name);
        let writer =
            checked_writer(self.writer.as_deref().or(host.as_deref()).unwrap_or(NO_WRITER))?;
        let refuse = |cause| Error::Invalid(format!("the document {name:?} {cause}"));
        let (sha256, chunks) = self.chunks().map_err(refuse)?;

        // These are shown beside each chunk, and an outsider may have chosen them.
        let labels = [name, &writer].into_iter().chain(&self.version);
        let mut of_labels = Facts::default();
        of_labels.findings.extend(labels.flat_map(|label| screen_document(label)));
        if of_labels.findings.contains(&Finding::Secret) {
            return Err(Error::Invalid("a document's name or version holds a credential".into()));
        }
        let chunks = chunks.into_par_iter().map(|chunk| screened(chunk, of_labels.clone()));
        Ok(Parsed { writer, channel: channel_of(name), sha256, chunks: chunks.collect() })
    }

    /// The SHA-256 of its content, and its chunks.
    fn chunks(&self) -> std::result::Result<(String, Vec<Chunk>), String> {
        let format = self.format.or(Format::of(&self.name)).unwrap_or(Format::Text);
        let (sha256, chunks) = match (&self.text, &self.data) {
            // What a host has extracted from a PDF is text, whatever its name.
            (Some(text), None) if format == Format::Pdf => {
                (sha256_hex(text.as_bytes()), read(text, Format::Text))
            }
            (Some(text), None) => (sha256_hex(text.as_bytes()), read(text, format)),
            (None, Some(data)) => {
                let bytes =
                    BASE64_STANDARD.decode(data).map_err(|_| "has data that is not base64")?;
                let chunks = match (format, encoding_rs::UTF_8.decode(&bytes)) {
                    _ if format == Format::Pdf || bytes.starts_with(b"%PDF-") => read_pdf(&bytes),
                    (_, (text, _, false)) => read(&text, format),
                    _ => return Err("is not UTF-8 text: save it as UTF-8".into()),
                };
                (sha256_hex(&bytes), chunks)
            }
            _ => return Err("needs either text or data".into()),
        };
        match chunks.map_err(|cause| cause.to_string())? {
            chunks if chunks.is_empty() => Err("has no text".into()),
            chunks => Ok((sha256, chunks)),
        }
    }
}

fn screened(chunk: Chunk, mut facts: Facts) -> (Text, Verdict) {
    let place = String::from_iter(chunk.place.chars().take(PLACE_CHARS_MAX));
    facts.findings.extend([&chunk.text, &place].into_iter().flat_map(|it| screen_document(it)));
    facts.findings.extend(chunk.hidden.then_some(Finding::Hidden));
    let (text, place) = (sanitise(&chunk.text).text, sanitise(&place).text);
    facts.too_long = text.chars().nth(TEXT_CHARS_MAX).is_some();
    (Text { text, place: Some(place), ..Text::default() }, decide_chunk(&facts))
}

fn host_of(name: &str) -> Option<String> {
    url::Url::parse(name).ok()?.host_str().map(str::to_owned)
}

/// The channel by which a document of this name reaches a model.
pub(crate) fn channel_of(name: &str) -> Channel {
    if host_of(name).is_some() { Channel::Web } else { Channel::Upload }
}

/// One spelling of a writer, so that none gains places by another.
pub(crate) fn checked_writer(writer: &str) -> Result<String> {
    let writer = writer.trim().to_lowercase();
    check_id("a writer", &writer).map(|()| writer)
}
