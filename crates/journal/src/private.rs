//! Files and folders that only their owner can read.

use std::{
    fs::{DirBuilder, OpenOptions},
    io::Write,
    path::Path,
};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// Makes a folder, and those above it.
pub fn create_folder(path: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(Error::file(path))
}

pub(crate) fn open_options() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true).create(true).truncate(false);
    options
}

/// What to do about a file that is there already.
#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    /// Leave it.
    Keep,
    /// Replace it.
    Replace,
}

/// Writes a file whole and durably, or not at all.
pub fn write_file<T>(
    path: &Path,
    existing: Existing,
    fill: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    let failed = Error::file(path);
    let folder = path.parent().filter(|p| !p.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let file = NamedTempFile::new_in(folder).map_err(&failed)?;
    let mut buffered = std::io::BufWriter::new(file.as_file());
    let value = fill(&mut buffered)?;
    buffered.flush().and_then(|()| file.as_file().sync_all()).map_err(&failed)?;
    drop(buffered);
    match existing {
        Existing::Replace => drop(file.persist(path).map_err(|e| failed(e.error))?),
        Existing::Keep => match file.persist_noclobber(path) {
            Err(e) if e.error.kind() != std::io::ErrorKind::AlreadyExists => {
                return Err(failed(e.error));
            }
            _ => {}
        },
    }
    #[cfg(unix)]
    std::fs::File::open(folder).and_then(|folder| folder.sync_all()).map_err(&failed)?;
    Ok(value)
}

/// Finds out whether a folder can still take a few pages.
pub fn probe(folder: &Path) -> Result<()> {
    let written = tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&[0; 1 << 16]));
    written.map_err(Error::file(folder))
}
