//! Packing paragraphs into chunks that a small model reads whole.

use unicode_segmentation::UnicodeSegmentation;

/// The longest chunk.
pub const CHUNK_CHARS_MAX: usize = 900;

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

    /// Adds a paragraph. A long one is cut between sentences, and failing that between words.
    pub fn add(&mut self, paragraph: &str, place: &str, hidden: bool) {
        let (paragraph, side) = (paragraph.trim(), usize::from(hidden));
        let fits = |text: &str| text.chars().nth(CHUNK_CHARS_MAX).is_none();
        if paragraph.is_empty() {
            return;
        } else if fits(paragraph) {
            self.push(paragraph, place, side);
        } else {
            for sentence in paragraph.split_sentence_bounds() {
                if fits(sentence) {
                    self.push(sentence, place, side);
                    continue;
                }
                for word in sentence.split_word_bounds() {
                    match fits(word) {
                        true => self.push(word, place, side),
                        false => word.split("").for_each(|letter| self.push(letter, place, side)),
                    }
                }
            }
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
