//! `index`: reading files into a space.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use indicatif::{ProgressBar, ProgressStyle};
use memvouch::{
    DEFAULT, DOCUMENT_BYTES_MAX, Document, Error, Format, Indexed, Result, Run, Space,
    SpaceSettings, reveal,
};
use serde_json::json;
use walkdir::{DirEntry, WalkDir};

use crate::{
    Exit, Global, files,
    output::warn,
    wording::{count, shell_word},
};

/// Files are sent together up to this size, since each transaction waits for the disk.
const BATCH_BYTES: u64 = 256 << 10;
const BATCH_FILES_MAX: usize = 100;

#[derive(clap::Args)]
pub struct Index {
    /// Files, or folders to search. Hidden files and links in a folder are left out
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The space. If it is missing, it is made, with the user as its only member
    #[arg(long, value_name = "NAME")]
    space: String,
    /// Whoever controls the files' content [default: the host of --prefix, or "unknown"]
    #[arg(long)]
    writer: Option<String>,
    /// Their version, such as a commit
    #[arg(long)]
    version: Option<String>,
    /// Name each by this, such as a URL, and its path within PATH [default: by its whole path]
    #[arg(long)]
    prefix: Option<String>,
    /// Also erase the documents of these folders whose files are gone
    #[arg(long)]
    prune: bool,
    /// The first member of a new space
    #[arg(long, default_value = DEFAULT)]
    user: String,
    /// The tenant
    #[arg(long, default_value = DEFAULT)]
    tenant: String,
}

struct File {
    path: PathBuf,
    name: String,
    bytes: u64,
}

#[derive(Default)]
struct Done {
    indexed: Vec<Indexed>,
    failed: Vec<String>,
}

impl Index {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let (mut found, mut folders) = (Vec::new(), Vec::new());
        self.paths.iter().try_for_each(|path| self.find(path, &mut found, &mut folders))?;
        if found.is_empty() {
            return Err(Error::Invalid(
                "there is no Markdown, text, HTML or PDF file there".into(),
            ));
        }
        let store =
            global.open_for_text(|store| store.space(&self.tenant, &self.space).map(drop))?;
        let space = store.space(&self.tenant, &self.space)?;
        let is_new = matches!(space.info(), Err(Error::NotFound(_)));
        if is_new {
            space.configure(&SpaceSettings::members([&self.user]))?;
        }
        let Done { indexed, failed } = self.index_all(&space, &found)?;
        let removed = if self.prune { prune(&space, &found, &folders)? } else { Vec::new() };

        failed.iter().for_each(|failure| warn(failure));
        let sum = |of: fn(&Indexed) -> usize| indexed.iter().map(of).sum::<usize>();
        global.show(
            &json!({ "documents": indexed, "failed": failed, "removed": removed }),
            |out| {
                if is_new {
                    writeln!(
                        out,
                        "Made the space {}, with {} as its member.",
                        reveal(&self.space),
                        reveal(&self.user)
                    )?;
                }
                let (documents, changed) =
                    (count(indexed.len(), "document"), sum(|it| it.changed.into()));
                let (chunks, embedded) =
                    (count(sum(|it| it.document.chunks), "chunk"), sum(|it| it.embedded));
                writeln!(
                    out,
                    "Indexed {documents} ({changed} new or changed): {chunks}, {embedded} embedded."
                )?;
                let review =
                    format!("memvouch review --all-users --tenant {}", shell_word(&self.tenant));
                for (number, noun, what) in [
                    (sum(|it| it.document.held), "chunk", format!("held for a reviewer: {review}")),
                    (sum(|it| it.refused), "chunk", "left out for holding a credential.".into()),
                    (removed.len(), "document", "erased.".into()),
                ] {
                    if number > 0 {
                        writeln!(out, "{} {what}", count(number, noun))?;
                    }
                }
                Ok(())
            },
        )?;
        Ok(Exit::BadInput.when(!failed.is_empty()))
    }

    /// Adds a path's files, and what their names begin with if it is a folder.
    fn find(&self, given: &Path, found: &mut Vec<File>, folders: &mut Vec<String>) -> Result<()> {
        let path = given.canonicalize().map_err(|error| files::refuse(given, error))?;
        let folder = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
        let start = self.prefix.clone().unwrap_or_else(|| folder.to_string_lossy().into_owned());
        let start = format!("{}/", start.trim_end_matches('/'));
        folders.extend(path.is_dir().then(|| start.clone()));
        let is_shown = |entry: &DirEntry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
        };
        for entry in WalkDir::new(&path).sort_by_file_name().into_iter().filter_entry(is_shown) {
            let entry = entry.map_err(|error| files::refuse(given, error))?;
            let within =
                entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_string_lossy();
            if entry.file_type().is_file() && (entry.depth() == 0 || Format::of(&within).is_some())
            {
                let bytes = entry.metadata().map_err(|error| files::refuse(given, error))?.len();
                let name = format!("{start}{within}");
                found.push(File { name, bytes, path: entry.into_path() });
            }
        }
        Ok(())
    }

    fn index_all(&self, space: &Space, mut files: &[File]) -> Result<Done> {
        let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}, {eta} left");
        let bar = ProgressBar::new(files.iter().map(|file| file.bytes).sum());
        let (bar, mut done) = (bar.with_style(style.expect("it is a template")), Done::default());
        while !files.is_empty() {
            let mut bytes = 0;
            let fits = |file: &&File| {
                bytes += file.bytes;
                bytes - file.bytes < BATCH_BYTES
            };
            let (batch, rest) =
                files.split_at(files.iter().take(BATCH_FILES_MAX).take_while(fits).count());
            self.index_batch(space, batch, &mut done)?;
            bar.inc(batch.iter().map(|file| file.bytes).sum());
            files = rest;
        }
        bar.finish_and_clear();
        Ok(done)
    }

    /// A file that is refused does not keep the others out.
    fn index_batch(&self, space: &Space, batch: &[File], done: &mut Done) -> Result<()> {
        let documents = batch.iter().map(|file| self.read(file)).collect::<Result<Vec<_>>>();
        match (documents.and_then(|documents| space.index(&documents)), batch) {
            (Ok(indexed), _) => done.indexed.extend(indexed),
            (Err(Error::Invalid(cause) | Error::Forbidden(cause)), [_]) => done.failed.push(cause),
            (Err(Error::Invalid(_) | Error::Forbidden(_)), _) => {
                batch.chunks(1).try_for_each(|one| self.index_batch(space, one, done))?;
            }
            (Err(error), _) => return Err(error),
        }
        Ok(())
    }

    fn read(&self, File { path, name, bytes }: &File) -> Result<Document> {
        if *bytes > DOCUMENT_BYTES_MAX as u64 {
            return Err(files::refuse(
                path,
                format!("it is over {} MiB", DOCUMENT_BYTES_MAX >> 20),
            ));
        }
        let content = fs::read(path).map_err(|error| files::refuse(path, error))?;
        let mut document = Document::from_bytes(name, &content);
        (document.writer, document.version) = (self.writer.clone(), self.version.clone());
        Ok(document)
    }
}

/// Erases the documents of these folders that have no file, and names them.
fn prune(space: &Space, found: &[File], folders: &[String]) -> Result<Vec<String>> {
    let present = HashSet::<&str>::from_iter(found.iter().map(|file| file.name.as_str()));
    let mut gone = Vec::from_iter(space.documents()?.into_iter().map(|document| document.name));
    gone.retain(|name| !present.contains(&**name) && folders.iter().any(|it| name.starts_with(it)));
    gone.iter().try_for_each(|name| space.remove_document(name, Run::Apply).map(drop))?;
    Ok(gone)
}
