//! Turns a setting, a known name or a folder, into a model's files.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::{
    ModelError,
    catalog::Pinned,
    hub::{Hub, hash_file},
};

#[derive(Clone)]
pub(crate) enum Source {
    Hub {
        hub: Hub,
        model: &'static Pinned,
    },
    Folder {
        tokenizer: PathBuf,
        weights: PathBuf,
        hash: blake3::Hash,
        pinned: Option<&'static Pinned>,
    },
}

impl Source {
    /// A known name touches no file. A folder's weights are hashed, since that is their identity.
    pub fn new(setting: &str, known: &'static [Pinned]) -> Result<Self, ModelError> {
        if let Some(model) = known.iter().find(|model| model.is_called(setting)) {
            return Ok(Self::Hub { hub: Hub::from_env()?, model });
        }
        let folder = Path::new(setting);
        if !folder.is_dir() {
            let names: Vec<&str> = known.iter().map(|model| model.name).collect();
            return Err(ModelError::Setting(format!(
                "the model {setting:?} is neither a folder nor a known name ({})",
                names.join(", ")
            )));
        }
        let lacks =
            |what| ModelError::Setting(format!("the model folder {setting:?} needs {what}"));
        let tokenizer = folder.join("tokenizer.json");
        if !tokenizer.is_file() {
            return Err(lacks("a tokenizer.json"));
        }
        let weights = find_weights(folder, known)
            .ok_or_else(|| lacks("a model.onnx, or exactly one .onnx file"))?;
        let hash = hash_file(&weights).map_err(|error| ModelError::load(&weights, error))?;
        let pinned = known.iter().find(|model| model.weights.is(hash));
        if pinned.is_none() && !is_onnx(&weights) {
            return Err(lacks(
                "an .onnx file, since its other weights are not those of a known model",
            ));
        }
        Ok(Self::Folder { tokenizer, weights, hash, pinned })
    }

    /// Names the weights, wherever they came from.
    pub fn id(&self) -> String {
        match self {
            Self::Hub { model, .. } | Self::Folder { pinned: Some(model), .. } => model.id(),
            Self::Folder { hash, .. } => format!("custom@{}", &hash.to_hex()[..16]),
        }
    }

    /// The known model that has these weights.
    pub fn pinned(&self) -> Option<&'static Pinned> {
        match self {
            Self::Hub { model, .. } => Some(model),
            Self::Folder { pinned, .. } => *pinned,
        }
    }

    /// Files that are present are hashed, and fetched again if damaged, when they are read.
    pub fn fetch(&self) -> Result<(), ModelError> {
        match self {
            Self::Hub { hub, model } if hub.path(model, &model.weights).exists() => Ok(()),
            Self::Hub { hub, model } => hub.fetch(model),
            Self::Folder { tokenizer, weights, .. } => {
                [tokenizer, weights].into_iter().try_for_each(|path| {
                    path.metadata().map(drop).map_err(|error| ModelError::load(path, error))
                })
            }
        }
    }

    /// Fetches again whatever is damaged, unless the files are the user's own.
    pub fn mend(&self) -> Result<(), ModelError> {
        match self {
            Self::Hub { hub, model } => hub.fetch(model),
            Self::Folder { .. } => self.fetch(),
        }
    }

    pub fn tokenizer(&self) -> Result<(PathBuf, Vec<u8>), ModelError> {
        match self {
            Self::Hub { hub, model } => hub.read(model, &model.tokenizer),
            Self::Folder { tokenizer, .. } => Ok((tokenizer.clone(), read(tokenizer)?)),
        }
    }

    pub fn weights_path(&self) -> PathBuf {
        match self {
            Self::Hub { hub, model } => hub.path(model, &model.weights),
            Self::Folder { weights, .. } => weights.clone(),
        }
    }

    /// The very bytes that were hashed, so that no other weights make vectors under this id.
    pub fn weights(&self) -> Result<(PathBuf, Vec<u8>), ModelError> {
        match self {
            Self::Hub { hub, model } => hub.read(model, &model.weights),
            Self::Folder { weights, hash, .. } => match read(weights)? {
                bytes if blake3::hash(&bytes) == *hash => Ok((weights.clone(), bytes)),
                _ => Err(ModelError::load(weights, "it changed after the model was chosen")),
            },
        }
    }
}

fn read(path: &Path) -> Result<Vec<u8>, ModelError> {
    fs::read(path).map_err(|error| ModelError::load(path, error))
}

fn is_onnx(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "onnx")
}

/// Prefers the files of the known models, in the hub's layout or a flat one.
fn find_weights(folder: &Path, known: &[Pinned]) -> Option<PathBuf> {
    let names = known.iter().flat_map(|model| [model.weights.name(), model.weights.path]);
    let usual = names.chain(["model.onnx", "onnx/model.onnx"]).map(|name| folder.join(name));
    let (onnx, others): (Vec<_>, Vec<_>) =
        usual.filter(|path| path.is_file()).partition(|path| is_onnx(path));
    let only_onnx = || {
        let entries = [folder.to_owned(), folder.join("onnx")].into_iter().flat_map(fs::read_dir);
        let mut found =
            entries.flatten().flatten().map(|entry| entry.path()).filter(|path| is_onnx(path));
        found.next().filter(|_| found.next().is_none())
    };
    onnx.into_iter().next().or_else(only_onnx).or(others.into_iter().next())
}
