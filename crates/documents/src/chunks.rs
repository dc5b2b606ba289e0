//! Packing paragraphs into chunks that a small model reads whole.

use text_splitter::{ChunkConfig, TextSplitter};

/// The longest chunk.
pub const CHUNK_CHARS_MAX: usize = 900;
/// The bytes that the splitter sees at a time. For every cut it reads on to the end of the sentence,
/// which can be the end of the file.
const WINDOW: usize = 4 * CHUNK_CHARS_MAX + 256;

/// A part of a document.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Chunk {
    /// Its words.
    pub text: String,
    /// Its headings, page or first line.
    pub place: String,
    /// A reader of the page would not see it.
    pub hidden: bool,
}

#[derive(Default)]
pub(crate) struct Chunker {
    done: Vec<Chunk>,
    /// What is shown and what is hidden, each with its length. They never share a chunk.
    open: [(Chunk, usize); 2],
}

impl Chunker {
    /// Adds paragraphs that blank lines divide. `place` is given the number of each one's line.
    pub fn add_lines(&mut self, text: &str, place: impl Fn(usize) -> String) {
        let lines = Vec::from_iter((1..).zip(text.lines().map(str::trim_end)));
        for paragraph in lines.split(|(_, line)| line.is_empty()).filter(|lines| !lines.is_empty())
        {
            let text = Vec::from_iter(paragraph.iter().map(|(_, line)| *line)).join("\n");
            self.add(&text, &place(paragraph[0].0), false);
        }
    }

    /// Adds a paragraph. A long one is cut between lines, sentences, or failing that words.
    pub fn add(&mut self, paragraph: &str, place: &str, hidden: bool) {
        let (paragraph, side) = (paragraph.trim(), usize::from(hidden));
        if paragraph.is_empty() {
            return;
        }
        let splitter = TextSplitter::new(ChunkConfig::new(CHUNK_CHARS_MAX).with_trim(false));
        let mut rest = paragraph;
        while let Some(piece) = splitter.chunks(&rest[..rest.floor_char_boundary(WINDOW)]).next() {
            self.push(piece, place, side);
            rest = &rest[piece.len()..];
        }
        self.push("\n", place, side);
        // Ends that depend on the paragraph alone keep an edit from moving all that follow it.
        if self.open[side].1 > CHUNK_CHARS_MAX / 2 && paragraph.len().is_multiple_of(3) {
            self.close(side);
        }
    }

    fn push(&mut self, piece: &str, place: &str, side: usize) {
        let length = piece.chars().count();
        if self.open[side].1 + length > CHUNK_CHARS_MAX {
            self.close(side);
        }
        let (chunk, filled) = &mut self.open[side];
        if *filled == 0 && piece.trim().is_empty() {
            return;
        } else if *filled == 0 {
            (chunk.place, chunk.hidden) = (place.to_owned(), side == 1);
        }
        chunk.text.push_str(piece);
        *filled += length;
    }

    fn close(&mut self, side: usize) {
        let (mut chunk, filled) = std::mem::take(&mut self.open[side]);
        chunk.text.truncate(chunk.text.trim_end().len());
        self.done.extend((filled > 0).then_some(chunk));
    }

    pub fn end_section(&mut self) {
        self.close(0);
    }

    pub fn finish(mut self) -> Vec<Chunk> {
        (0..2).for_each(|side| self.close(side));
        self.done
    }
}
