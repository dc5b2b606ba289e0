//! Reads a weights file piece by piece, checking each against its pinned hash.
//!
//! Most of such a file is the table of words, of which a text needs a few rows. Reading only
//! those saves most of a start's time and memory, and the bytes checked are the bytes used.

use std::{
    collections::HashMap,
    fs::File,
    io::{Read, Seek, SeekFrom},
    sync::{Mutex, PoisonError},
};

use crate::{ModelError, source::Source};

pub(super) struct Pieces {
    source: Source,
    layout: HashMap<&'static str, Piece>,
    file: Mutex<Option<File>>,
}

struct Piece {
    offset: u64,
    length: usize,
    blake3: &'static str,
}

impl Pieces {
    /// `layout` is a file that `layout/make_layout.py` wrote.
    pub fn new(source: Source, layout: &'static str) -> Self {
        let piece = |line: &'static str| {
            let mut fields = line.split(' ');
            let name = fields.next()?;
            let (offset, length) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
            Some((name, Piece { offset, length, blake3: fields.next()? }))
        };
        Self { source, layout: layout.lines().filter_map(piece).collect(), file: Mutex::default() }
    }

    pub fn has(&self, name: &str) -> bool {
        self.layout.contains_key(name)
    }

    pub fn bytes(&self, name: &str) -> Result<Vec<u8>, ModelError> {
        let failure = |cause: &str| ModelError::load(&self.source.weights_path(), cause);
        let piece = self.layout.get(name).ok_or_else(|| failure("it lacks a tensor"))?;
        if let Some(bytes) = self.checked(piece) {
            return Ok(bytes);
        }
        self.source.mend()?;
        *self.file.lock().unwrap_or_else(PoisonError::into_inner) = None;
        self.checked(piece).ok_or_else(|| failure("it changed after the model was chosen"))
    }

    pub fn floats(&self, name: &str) -> Result<Vec<f32>, ModelError> {
        Ok(floats(&self.bytes(name)?).collect())
    }

    fn checked(&self, piece: &Piece) -> Option<Vec<u8>> {
        let mut bytes = vec![0; piece.length];
        let mut open = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        if open.is_none() {
            *open = File::open(self.source.weights_path()).ok();
        }
        let mut file = open.as_ref()?;
        file.seek(SeekFrom::Start(piece.offset)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
        drop(open);
        (blake3::hash(&bytes).to_hex().as_str() == piece.blake3).then_some(bytes)
    }
}

pub(super) fn floats(bytes: &[u8]) -> impl Iterator<Item = f32> {
    bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes))
}
