//! Reading the memory that people already have.

mod langgraph;

use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use memvouch::{Error, Result};
use memvouch_core::imports::{Item, json};

use crate::files::{
    disk::resolve,
    names::{has_extension, is_guarded, is_markdown, is_vendored},
};

const FILE_BYTES_MAX: u64 = 256 << 20;
const DEPTH_MAX: usize = 32;
const SQLITE_HEADER: &[u8] = b"SQLite format 3\0";
const JSON: [&str; 3] = ["json", "jsonl", "ndjson"];
const DATABASES: [&str; 3] = ["db", "sqlite", "sqlite3"];
const MEMORY_FOLDERS: [&str; 3] = ["memory", "memories", "memory-bank"];

/// What a file holds.
pub(crate) enum Memory {
    /// A memory or rule file.
    Markdown(String),
    /// The records of an export or a database.
    Records(Vec<Item>),
}

/// Calls `each` once for every file that `paths` name or hold, with its memory or what is wrong.
pub(crate) fn read_all(paths: &[impl AsRef<Path>], mut each: impl FnMut(&Path, Result<Memory>)) {
    let mut seen = std::collections::HashSet::new();
    for path in paths.iter().map(AsRef::as_ref) {
        let mut files = Vec::new();
        if path.is_dir() {
            gather(path, 0, false, &mut files);
        } else {
            files.push((path.to_owned(), Ok(())));
        }
        for (file, listed) in files.into_iter().filter(|(file, _)| seen.insert(resolve(file))) {
            // A folder is full of JSON and databases that are nobody's memory.
            let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            let is_meant = file == path || is_markdown(&file) || listed.is_err();
            match listed.and_then(|()| read(&file)) {
                Ok(Some(memory)) => each(&file, Ok(memory)),
                Ok(None) if is_meant => each(&file, Err(unknown_format())),
                Err(error) if is_meant || name.contains("mem") => each(&file, Err(error)),
                _ => {}
            }
        }
    }
}

fn unknown_format() -> Error {
    Error::Invalid(
        "it is not a mem0 export, a server-memory file, a LangGraph store or our own export".into(),
    )
}

fn unreadable(error: std::io::Error) -> Error {
    Error::Invalid(error.to_string())
}

/// Lists a folder's candidates. In a repository most Markdown is documentation, and is left out.
fn gather(
    folder: &Path,
    depth: usize,
    in_repository: bool,
    files: &mut Vec<(PathBuf, Result<()>)>,
) {
    let in_repository = in_repository || folder.join(".git").exists();
    let listing = fs::read_dir(folder).and_then(|entries| entries.map(|e| Ok(e?.path())).collect());
    let mut paths: Vec<PathBuf> = match listing {
        Ok(paths) => paths,
        Err(error) => return files.push((folder.to_owned(), Err(unreadable(error)))),
    };
    paths.sort();
    for path in paths.into_iter().filter(|path| !is_vendored(path)) {
        if path.is_dir() {
            // Rules are often shared through a link; other links could lead anywhere, or in circles.
            let is_followed = !path.is_symlink() || is_guarded(&path) && !folder.is_symlink();
            if is_followed && depth < DEPTH_MAX && !resolve(folder).starts_with(resolve(&path)) {
                let holds_memory = MEMORY_FOLDERS.iter().any(|name| path.ends_with(name));
                gather(&path, depth + 1, in_repository && !holds_memory, files);
            }
        } else if path.is_file()
            && (is_markdown(&path) && (!in_repository || is_guarded(&path))
                || has_extension(&path, &JSON)
                || has_extension(&path, &DATABASES))
        {
            files.push((path, Ok(())));
        }
    }
}

/// A file's memory, or nothing if it is JSON or a database of another kind.
fn read(path: &Path) -> Result<Option<Memory>> {
    let (mut file, mut header) = (File::open(path).map_err(unreadable)?, Vec::new());
    file.by_ref().take(SQLITE_HEADER.len() as u64).read_to_end(&mut header).map_err(unreadable)?;
    if header == SQLITE_HEADER {
        return Ok(langgraph::read(path)?.map(Memory::Records));
    }
    if has_extension(path, &DATABASES) {
        return Ok(None);
    }
    let text = memvouch::read_text(header.chain(file), FILE_BYTES_MAX)?;
    if has_extension(path, &["json"]) && text.trim().is_empty() {
        return Err(Error::Invalid("it is empty".into()));
    }
    if has_extension(path, &JSON) {
        return Ok(json::read(&text).map_err(Error::Invalid)?.map(Memory::Records));
    }
    let records = if is_markdown(path) { None } else { json::read(&text).ok().flatten() };
    Ok(Some(records.map_or(Memory::Markdown(text), Memory::Records)))
}
