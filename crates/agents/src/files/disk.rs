//! Reading, writing and following the person's files.

use std::{
    fs::{self, File},
    io::{Read, Write},
    path::{Component, Path, PathBuf},
    time::Duration,
};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use memvouch::{Error, Result};
use ring::digest::{SHA256, digest};
use tempfile::NamedTempFile;

/// Far more than any agent loads from one file.
pub(crate) const BYTES_MAX: u64 = 4 << 20;
const LINKS_MAX: usize = 40;

pub(crate) fn failed(path: &Path) -> impl Fn(std::io::Error) -> Error {
    move |error| Error::Storage(format!("{}: {error}", path.display()))
}

/// Where a path leads, even if the file, or the target of a link, is not there yet.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    follow(&path, &mut 0)
}

fn follow(path: &Path, links: &mut usize) -> PathBuf {
    let mut real = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            real.pop();
            continue;
        }
        real.push(component);
        if *links < LINKS_MAX
            && let Ok(target) = fs::read_link(&real)
        {
            *links += 1;
            real.pop();
            real = follow(&real.join(target), links);
        }
    }
    real
}

/// What tells a file that has hard links from every other.
#[cfg(unix)]
pub(crate) fn shared_inode(path: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    let file = path.metadata().ok().filter(|file| file.is_file() && file.nlink() > 1)?;
    Some((file.dev(), file.ino()))
}

#[cfg(not(unix))]
pub(crate) fn shared_inode(_: &Path) -> Option<(u64, u64)> {
    None
}

/// A regular file's first [`BYTES_MAX`] bytes, or nothing if there is no such file.
pub(crate) fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    if !path.is_file() {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    let file = File::open(path).map_err(failed(path))?;
    file.take(BYTES_MAX).read_to_end(&mut bytes).map_err(failed(path))?;
    Ok(Some(bytes))
}

/// The same as text, for showing: bytes that are not text must not hide the rest.
pub(crate) fn read_text(path: &Path) -> Result<Option<String>> {
    Ok(read(path)?.as_deref().map(as_text))
}

pub(crate) fn as_text(bytes: &[u8]) -> String {
    memvouch::read_text(bytes, BYTES_MAX).unwrap_or_else(|_| String::from_utf8_lossy(bytes).into())
}

/// Replaces what is at `path`, whole or not at all. A new file is private; an old one keeps its mode.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let (failed, folder) = (failed(path), path.parent().unwrap_or(Path::new(".")));
    fs::create_dir_all(folder).map_err(&failed)?;
    let mut file = NamedTempFile::new_in(folder).map_err(&failed)?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions()).map_err(&failed)?;
    }
    file.write_all(bytes).and_then(|()| file.as_file().sync_all()).map_err(&failed)?;
    file.persist(path).map(drop).map_err(|error| failed(error.error))
}

/// Makes a folder and those above it, for the person alone.
pub(crate) fn create_folder(path: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(failed(path))
}

/// A file's name that stands for these words, whatever they hold.
pub(crate) fn name_for(words: &[&str]) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(digest(&SHA256, words.join("\0").as_bytes()))
}

/// How long ago a file was written.
pub(crate) fn age(path: &Path) -> Option<Duration> {
    path.metadata().ok()?.modified().ok()?.elapsed().ok()
}

/// Removes a file or a link, if it is there.
pub(crate) fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => Err(failed(path)(error)),
        _ => Ok(()),
    }
}
