//! The zip files in which ChatGPT and Claude.ai deliver an export.

use std::{fs::File, io::Read, path::Path};

use flate2::read::DeflateDecoder;
use memvouch::{Error, Result, read_text};
use rawzip::{CompressionMethod, RECOMMENDED_BUFFER_SIZE, ZipArchive};

pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// The name and text of each file of conversations, which together are at most `bytes_max`.
pub fn conversations(path: &Path, bytes_max: u64) -> Result<Vec<(String, String)>> {
    let broken = |error: rawzip::Error| Error::Invalid(format!("not a whole zip file: {error}"));
    let file = File::open(path).map_err(|error| Error::Invalid(error.to_string()))?;
    let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_file(file, &mut buffer).map_err(broken)?;
    let (mut entries, mut texts, mut bytes) = (archive.entries(&mut buffer), Vec::new(), 0_u64);
    while let Some(entry) = entries.next_entry().map_err(broken)? {
        let name = String::from_utf8_lossy(entry.file_path().as_ref()).into_owned();
        let last = name.rsplit(['/', '\\']).next().unwrap_or_default();
        if !(last.starts_with("conversations") && last.ends_with(".json")) {
            continue;
        }
        let refuse = |cause: &dyn std::fmt::Display| Error::Invalid(format!("{name}: {cause}"));
        let size = entry.uncompressed_size_hint();
        bytes = bytes.saturating_add(size);
        if bytes > bytes_max {
            return Err(refuse(&format!(
                "the chats are over the limit of {} MiB",
                bytes_max >> 20
            )));
        }
        let data = archive.get_entry(entry.wayfinder()).map_err(broken)?;
        let unpacked: Box<dyn Read> = match entry.compression_method() {
            _ if entry.flags().is_encrypted() => {
                return Err(refuse(&"it has a password: unzip it first"));
            }
            CompressionMethod::STORE => Box::new(data.reader()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(data.reader())),
            _ => return Err(refuse(&"its compression is not deflate: unzip it first")),
        };
        let text = read_text(data.verifying_reader(unpacked), size).map_err(|e| refuse(&e))?;
        texts.push((name, text));
    }
    if texts.is_empty() {
        return Err(Error::Invalid("it holds no conversations.json".into()));
    }
    Ok(texts)
}
