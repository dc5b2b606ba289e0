//! Downloads pinned files from a model hub into the user's cache folder.

use std::{
    env,
    fs::{self, File},
    io::{self, IsTerminal, Read, Seek, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ring::digest;

use crate::{
    ModelError,
    catalog::{Pinned, PinnedFile},
    http_agent,
};

const DOWNLOAD_TIME_MAX: Duration = Duration::from_secs(2 * 60 * 60);
const CONNECT_TIME_MAX: Duration = Duration::from_secs(15);
const STALL_TIME_MAX: Duration = Duration::from_secs(60);
const REDIRECTS_MAX: u32 = 5;

/// Where models come from, and where they are kept.
pub(crate) struct Hub {
    pub endpoint: String,
    pub cache: PathBuf,
    pub offline: bool,
}

impl Hub {
    pub fn from_env() -> Result<Self, ModelError> {
        let var = |name| env::var_os(name).filter(|value| !value.is_empty());
        let text = |name| var(name).map(|value| value.to_string_lossy().into_owned());
        let cache = var("MEMVOUCH_MODELS")
            .map(PathBuf::from)
            .or_else(|| Some(dirs::cache_dir()?.join("memvouch").join("models")))
            .ok_or_else(|| {
                ModelError::Setting("this user has no cache folder: set MEMVOUCH_MODELS".into())
            })?;
        Ok(Self {
            endpoint: text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into()),
            cache,
            offline: text("HF_HUB_OFFLINE")
                .is_some_and(|value| matches!(&*value.to_lowercase(), "1" | "true" | "yes" | "on")),
        })
    }

    pub fn path(&self, model: &Pinned, file: &PinnedFile) -> PathBuf {
        self.cache.join(model.name).join(file.name())
    }

    fn url(&self, model: &Pinned, file: &PinnedFile) -> String {
        let endpoint = self.endpoint.trim_end_matches('/');
        format!("{endpoint}/{}/resolve/{}/{}", model.repository, model.revision, file.path)
    }

    /// The file is checked each time that it is opened, so what is loaded is what was pinned.
    pub fn open(&self, model: &Pinned, file: &PinnedFile) -> Result<File, ModelError> {
        let path = self.path(model, file);
        let checked = || Some(open_hashed(&path).ok().filter(|(_, hash)| file.is(*hash))?.0);
        if let Some(opened) = checked() {
            return Ok(opened);
        }
        self.fetch(model)?;
        checked().ok_or_else(|| ModelError::load(&path, "it changed after it was downloaded"))
    }

    /// Downloads whichever of the model's files are missing or damaged.
    pub fn fetch(&self, model: &Pinned) -> Result<(), ModelError> {
        if self.wanted(model).is_empty() {
            return Ok(());
        }
        self.download_wanted(model).map_err(|cause| self.unavailable(model, &cause))
    }

    fn wanted<'a>(&self, model: &'a Pinned) -> Vec<&'a PinnedFile> {
        let intact = |file| hash_file(&self.path(model, file)).is_ok_and(|hash| file.is(hash));
        [&model.tokenizer, &model.weights].into_iter().filter(|file| !intact(file)).collect()
    }

    fn download_wanted(&self, model: &Pinned) -> io::Result<()> {
        if self.offline {
            return Err(io::Error::other("HF_HUB_OFFLINE forbids downloads"));
        }
        // One process downloads while the others wait. The system frees the lock if it dies.
        let folder = self.cache.join(model.name);
        let lock =
            fs::create_dir_all(&folder).and_then(|()| File::create(folder.join(".lock"))).map_err(
                |error| io::Error::other(format!("cannot write to {}: {error}", folder.display())),
            )?;
        lock.lock()?;

        let wanted = self.wanted(model);
        if wanted.is_empty() {
            return Ok(());
        }
        let progress = progress(model.name, wanted.iter().map(|file| file.bytes).sum());
        // Only the lock's holder writes here, so a killed download leaves one file, reused later.
        let partial = folder.join(".partial");
        for file in wanted {
            download(&self.url(model, file), file, &partial, &progress)
                .and_then(|()| fs::rename(&partial, self.path(model, file)))
                .map_err(|error| {
                    let _ = fs::remove_file(&partial);
                    io::Error::other(format!("downloading {} failed: {error}", file.name()))
                })?;
        }
        Ok(())
    }

    fn unavailable(&self, model: &Pinned, cause: &io::Error) -> ModelError {
        let mut remedy = String::from("To install it yourself, download:");
        for file in self.wanted(model) {
            let path = self.path(model, file);
            let note = if path.exists() { " (the file there is damaged)" } else { "" };
            remedy += &format!("\n  {}\n    to {}{note}", self.url(model, file), path.display());
        }
        ModelError::Unavailable { model: model.name.into(), cause: cause.to_string(), remedy }
    }
}

pub(crate) fn hash_file(path: &Path) -> io::Result<blake3::Hash> {
    Ok(open_hashed(path)?.1)
}

/// The file at its start, and its hash. Holding it whole meanwhile would slow a start down.
pub(crate) fn open_hashed(path: &Path) -> io::Result<(File, blake3::Hash)> {
    let mut file = File::open(path)?;
    let hash = blake3::Hasher::new().update_reader(&file)?.finalize();
    file.rewind().map(|()| (file, hash))
}

fn download(url: &str, file: &PinnedFile, to: &Path, progress: &ProgressBar) -> io::Result<()> {
    // Hubs redirect to a CDN. That is safe here: nothing secret is sent, and the hash is pinned.
    let response = http_agent(DOWNLOAD_TIME_MAX)
        .get(url)
        .config()
        .max_redirects(REDIRECTS_MAX)
        .timeout_resolve(Some(CONNECT_TIME_MAX))
        .timeout_connect(Some(CONNECT_TIME_MAX))
        .timeout_per_read(Some(STALL_TIME_MAX))
        .build()
        .call()
        .map_err(ureq::Error::into_io)?;
    let mut body = response.into_body().into_reader().take(file.bytes + 1);
    let mut output = File::create(to)?;
    let mut sha256 = digest::Context::new(&digest::SHA256);
    let mut buffer = vec![0; 1 << 16];
    loop {
        let count = body.read(&mut buffer)?;
        if count == 0 {
            break;
        }
        output.write_all(&buffer[..count])?;
        sha256.update(&buffer[..count]);
        progress.inc(count as u64);
    }
    if hex::encode(sha256.finish()) != file.sha256 {
        return Err(io::Error::other(format!("its SHA-256 is not the pinned {}", file.sha256)));
    }
    Ok(())
}

fn progress(model: &str, bytes: u64) -> ProgressBar {
    if !io::stderr().is_terminal() {
        let megabytes = bytes.div_ceil(1_000_000);
        // Not `eprintln!`, which panics when standard error is closed.
        let _ = writeln!(io::stderr(), "Downloading the model {model} ({megabytes} MB)");
        return ProgressBar::hidden();
    }
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(bytes)
        .with_style(style)
        .with_message(format!("Downloading {model}"))
        .with_finish(ProgressFinish::AndClear)
}
