//! The files that commands read and write.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::Path,
};

use memvouch::{Error, Result, read_text};
use tempfile::NamedTempFile;

const FILE_BYTES_MAX: u64 = 256 << 20;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// What messages call a file.
pub fn name(path: &Path) -> String {
    if is_stdin(path) { "standard input".to_owned() } else { path.display().to_string() }
}

/// Says that a file is bad input, and why.
pub fn refuse(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("{}: {cause}", name(path)))
}

/// The text of a file or, for `-`, of standard input.
pub fn read(path: &Path) -> Result<String> {
    read_up_to(path, FILE_BYTES_MAX)
}

pub fn read_up_to(path: &Path, bytes_max: u64) -> Result<String> {
    let text = match is_stdin(path) {
        true => read_text(io::stdin(), bytes_max),
        false => read_text(File::open(path).map_err(|e| refuse(path, e))?, bytes_max),
    };
    text.map_err(|error| refuse(path, error))
}

/// Writes a file that only its owner can read, whole or not at all, in place of any other.
pub fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let write = || -> io::Result<()> {
        let mut out = BufWriter::new(NamedTempFile::new_in(folder.unwrap_or(Path::new(".")))?);
        fill(&mut out)?;
        let file = out.into_inner()?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(|error| unwritable(path, &error))
}

/// Like [`replace`], but refuses to take another file's place.
pub fn create(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    match path.exists() {
        true => Err(refuse(path, "it is there already: name a new file")),
        false => replace(path, fill),
    }
}

/// Makes a folder, and those above it, unless they are there.
pub fn create_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path).map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::Storage(format!("{}: {error}", path.display()))
}
