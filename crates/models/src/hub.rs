//! Downloads pinned files from a model hub into the user's cache folder.

use std::{
    env,
    fs::{self, File},
    io::{self, IsTerminal, Read, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ring::digest;
use ureq::config::RedirectAuthHeaders;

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
#[derive(Clone, Default)]
pub(crate) struct Hub {
    pub endpoint: String,
    pub token: Option<String>,
    pub offline: bool,
    /// Downloads go here.
    pub cache: PathBuf,
    /// The default cache, which still serves once `HF_HOME` has moved it.
    pub default_cache: Option<PathBuf>,
    /// Where Hugging Face's own clients keep what they have downloaded. It is only read.
    pub clients_cache: Option<PathBuf>,
}

impl Hub {
    pub fn from_env() -> Result<Self, ModelError> {
        let var = |name| env::var_os(name).filter(|value| !value.is_empty());
        let text = |name| var(name).map(|value| value.to_string_lossy().trim().to_owned());
        let folder = |name| var(name).map(PathBuf::from);
        let mut hub = Self {
            endpoint: text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into()),
            token: text("HF_TOKEN"),
            offline: text("HF_HUB_OFFLINE")
                .is_some_and(|value| matches!(&*value.to_lowercase(), "1" | "true" | "yes" | "on")),
            ..Self::default()
        };
        if let Some(cache) = folder("MEMVOUCH_MODELS") {
            return Ok(Self { cache, ..hub });
        }
        let home = folder("HF_HOME");
        hub.default_cache = dirs::cache_dir().map(|cache| cache.join("memvouch").join("models"));
        hub.clients_cache = folder("HF_HUB_CACHE").or_else(|| Some(home.as_ref()?.join("hub")));
        let cache = home.map(|home| home.join("memvouch")).or_else(|| hub.default_cache.clone());
        let cache = cache.ok_or_else(|| {
            ModelError::Setting("this user has no cache folder: set MEMVOUCH_MODELS".into())
        })?;
        Ok(Self { cache, ..hub })
    }

    /// The first place that has the file, or else where a download would put it.
    pub fn path(&self, model: &Pinned, file: &PinnedFile) -> PathBuf {
        let own = self.own_path(model, file);
        if own.exists() {
            return own;
        }
        let default =
            self.default_cache.iter().map(|cache| cache.join(model.name).join(file.name()));
        let repository = format!("models--{}", model.repository.replace('/', "--"));
        let snapshots = (self.clients_cache.iter())
            .flat_map(|cache| fs::read_dir(cache.join(&repository).join("snapshots")));
        let theirs = snapshots.flatten().flatten().map(|entry| entry.path().join(file.path));
        let fits = |path: &PathBuf| path.metadata().is_ok_and(|found| found.len() == file.bytes);
        default.chain(theirs).find(fits).unwrap_or(own)
    }

    fn own_path(&self, model: &Pinned, file: &PinnedFile) -> PathBuf {
        self.cache.join(model.name).join(file.name())
    }

    fn url(&self, model: &Pinned, file: &PinnedFile) -> String {
        let endpoint = self.endpoint.trim_end_matches('/');
        format!("{endpoint}/{}/resolve/{}/{}", model.repository, model.revision, file.path)
    }

    /// The file's path and bytes. These very bytes are hashed, so what loads is what was pinned.
    pub fn read(
        &self,
        model: &Pinned,
        file: &PinnedFile,
    ) -> Result<(PathBuf, Vec<u8>), ModelError> {
        let checked = || {
            let path = self.path(model, file);
            let bytes = fs::read(&path).ok().filter(|bytes| file.is(blake3::hash(bytes)))?;
            Some((path, bytes))
        };
        if let Some(read) = checked() {
            return Ok(read);
        }
        self.fetch(model)?;
        checked().ok_or_else(|| {
            ModelError::load(&self.path(model, file), "it changed after it was downloaded")
        })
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
            self.request(model, file)
                .and_then(|body| save(body, file, &partial, &progress))
                .and_then(|()| fs::rename(&partial, self.own_path(model, file)))
                .map_err(|error| {
                    let _ = fs::remove_file(&partial);
                    io::Error::other(format!("downloading {} failed: {error}", file.name()))
                })?;
        }
        Ok(())
    }

    fn request(&self, model: &Pinned, file: &PinnedFile) -> io::Result<impl Read + use<>> {
        let mut request = http_agent(DOWNLOAD_TIME_MAX).get(self.url(model, file));
        if let Some(token) = &self.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        // Hubs redirect to a CDN. That is safe here: it gets no token, and the hash is pinned.
        let request = request
            .config()
            .max_redirects(REDIRECTS_MAX)
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .timeout_resolve(Some(CONNECT_TIME_MAX))
            .timeout_connect(Some(CONNECT_TIME_MAX))
            .timeout_per_read(Some(STALL_TIME_MAX))
            .build();
        match request.call() {
            Ok(response) => Ok(response.into_body().into_reader().take(file.bytes + 1)),
            Err(ureq::Error::StatusCode(401)) => {
                Err(io::Error::other("the hub answered 401: set or correct HF_TOKEN"))
            }
            Err(error) => Err(error.into_io()),
        }
    }

    fn unavailable(&self, model: &Pinned, cause: &io::Error) -> ModelError {
        let mut remedy = String::from("To install it yourself, download:");
        for file in self.wanted(model) {
            let path = self.own_path(model, file);
            let note = if path.exists() { " (the file there is damaged)" } else { "" };
            remedy += &format!("\n  {}\n    to {}{note}", self.url(model, file), path.display());
        }
        ModelError::Unavailable { model: model.name.into(), cause: cause.to_string(), remedy }
    }
}

pub(crate) fn hash_file(path: &Path) -> io::Result<blake3::Hash> {
    Ok(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize())
}

fn save(
    mut body: impl Read,
    file: &PinnedFile,
    to: &Path,
    progress: &ProgressBar,
) -> io::Result<()> {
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
