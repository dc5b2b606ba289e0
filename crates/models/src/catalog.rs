//! The models known by name, each pinned to a revision and to its files' hashes.

/// The embedding model used unless another is set: all-MiniLM-L6-v2 with int8 weights.
pub const DEFAULT_EMBEDDER: &str = "all-MiniLM-L6-v2";

pub(crate) struct Pinned {
    pub name: &'static str,
    pub repository: &'static str,
    pub revision: &'static str,
    pub tokenizer: PinnedFile,
    pub weights: PinnedFile,
    /// For weights that are not ONNX themselves: a graph whose tensors point into them.
    pub graph: Option<&'static [u8]>,
    /// For a MiniLM model, which needs no graph: where its tensors lie, and their hashes.
    pub layout: Option<&'static str>,
}

pub(crate) struct PinnedFile {
    /// Its place in the repository.
    pub path: &'static str,
    pub bytes: u64,
    /// Checked on download. This is the hash that the hub shows.
    pub sha256: &'static str,
    /// Checked whenever the whole file is loaded, since SHA-256 is slower than the load.
    pub blake3: &'static str,
}

impl Pinned {
    /// Stores keep this beside their vectors, so it must never change for the same weights.
    pub fn id(&self) -> String {
        format!("{}@{}", self.name, &self.weights.sha256[..8])
    }

    /// Of the models that share a repository, the first listed answers to its name.
    pub fn is_called(&self, name: &str) -> bool {
        let (owner, published) = self.repository.split_once('/').unwrap_or_default();
        let name = name.strip_prefix(&format!("{owner}/")).unwrap_or(name);
        name == self.name || name == published
    }
}

impl PinnedFile {
    pub fn name(&self) -> &'static str {
        self.path.rsplit_once('/').map_or(self.path, |(_, name)| name)
    }

    pub fn is(&self, hash: blake3::Hash) -> bool {
        hash.to_hex().as_str() == self.blake3
    }
}

const MINILM_REPOSITORY: &str = "Xenova/all-MiniLM-L6-v2";
const MINILM_REVISION: &str = "751bff37182d3f1213fa05d7196b954e230abad9";
const MINILM_TOKENIZER: PinnedFile = PinnedFile {
    path: "tokenizer.json",
    bytes: 711_661,
    sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    blake3: "43e7f76ab347da19c09233073ccddd0e4d07eb8070ced05f89569bc43a1bad9e",
};

pub(crate) const EMBEDDERS: &[Pinned] = &[
    Pinned {
        name: DEFAULT_EMBEDDER,
        repository: MINILM_REPOSITORY,
        revision: MINILM_REVISION,
        tokenizer: MINILM_TOKENIZER,
        graph: None,
        layout: Some(include_str!("../layout/all-MiniLM-L6-v2.txt")),
        weights: PinnedFile {
            path: "onnx/model_quantized.onnx",
            bytes: 22_972_370,
            sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
            blake3: "5cc64684f474bc626dd9aa32a50e54653de2274fdd02801a2381b56ba1aaa7a7",
        },
    },
    Pinned {
        name: "all-MiniLM-L6-v2-fp32",
        repository: MINILM_REPOSITORY,
        revision: MINILM_REVISION,
        tokenizer: MINILM_TOKENIZER,
        graph: None,
        layout: None,
        weights: PinnedFile {
            path: "onnx/model.onnx",
            bytes: 90_387_606,
            sha256: "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
            blake3: "60ffc732bc462dde10090e5c5aed6495c90b423d9a5a8713cb1b4b45cc7a4977",
        },
    },
    Pinned {
        name: "multilingual",
        repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        tokenizer: PinnedFile {
            path: "tokenizer.json",
            bytes: 9_081_518,
            sha256: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
            blake3: "fbe61980d218854e1bd62160382749d786ee9ba7bb59659ff2db1a79cd934ca7",
        },
        graph: None,
        layout: Some(include_str!("../layout/multilingual.txt")),
        weights: PinnedFile {
            path: "model.safetensors",
            bytes: 470_641_600,
            sha256: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
            blake3: "5a37b8eae6a1199539544c5b5ff0ccebe832e9215987486777fa4fc52995576b",
        },
    },
];

pub(crate) const ENTAILMENT_MODELS: &[Pinned] = &[Pinned {
    name: "nli-deberta-v3-xsmall",
    repository: "cross-encoder/nli-deberta-v3-xsmall",
    revision: "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    tokenizer: PinnedFile {
        path: "tokenizer.json",
        bytes: 8_656_624,
        sha256: "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
        blake3: "0f0e403efc732ba818cb609cc4ce961164db4aa358be717627d6dc4bc65c9498",
    },
    graph: Some(include_bytes!("../graph/nli-deberta-v3-xsmall.onnx")),
    layout: None,
    weights: PinnedFile {
        path: "model.safetensors",
        bytes: 283_353_172,
        sha256: "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
        blake3: "678f2c0e4c5b44b7627722812797db7b568f05fa30c368044389185a5f524b39",
    },
}];
