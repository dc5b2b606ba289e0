//! What can go wrong with a model.

/// A model's failure. It never holds users' text or an API key, so it is safe to log.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The setting names no usable model or endpoint.
    #[error("{0}")]
    Setting(String),
    /// The model's files are not here, and could not be downloaded.
    #[error("the model {model} is not available: {cause}\n{remedy}")]
    Unavailable {
        /// The model's name.
        model: String,
        /// Why the download failed or was not tried.
        cause: String,
        /// Which URLs to download, and where to put them.
        remedy: String,
    },
    /// A model's file could not be read or understood.
    #[error("cannot load {file}: {cause}")]
    Load {
        /// The file's path.
        file: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The model loaded but gave no usable answer.
    #[error("the model failed: {0}")]
    Inference(String),
    /// An embedding function or endpoint of the host's gave no usable vector.
    #[error("the embedding model {model} failed: {cause}")]
    Supplied {
        /// The model's id.
        model: String,
        /// What went wrong.
        cause: String,
    },
    /// The chat endpoint gave no usable answer, even after retries.
    #[error("the chat endpoint failed: {0}")]
    Endpoint(String),
    /// The chat model answered, and gave no whole text. Asking the same again would not help.
    #[error("the chat endpoint failed: {0}")]
    Answer(&'static str),
}

impl ModelError {
    pub(crate) fn load(file: &std::path::Path, cause: impl ToString) -> Self {
        Self::Load { file: file.display().to_string(), cause: cause.to_string() }
    }
}
