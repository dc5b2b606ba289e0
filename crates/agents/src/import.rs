//! Reading other stores' files, for the engine to import.

use std::path::Path;

use memvouch::{Error, ImportFile, Result};
use memvouch_core::imports::markdown;

use crate::formats::{self, Memory};

/// Reads these files and folders. One that cannot be read stops them all.
pub fn read(paths: &[impl AsRef<Path>]) -> Result<Vec<ImportFile>> {
    let (mut files, mut problems) = (Vec::new(), Vec::new());
    formats::read_all(paths, |path, memory| {
        let items = match memory {
            Ok(Memory::Markdown(text)) => markdown::items(&text),
            Ok(Memory::Records(items)) => items,
            Err(error) => return problems.push(format!("{}: {error}", path.display())),
        };
        let source = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let [path, source] = [path, &source].map(|path| path.to_string_lossy().into_owned());
        files.push(ImportFile { path, source, items });
    });
    if !problems.is_empty() {
        return Err(Error::Invalid(format!("{}\nNothing was imported.", problems.join("\n"))));
    }
    Ok(files)
}
