//! The models known by name, each pinned to a revision and to its files' hashes.

pub(crate) struct Pinned {
    pub name: &'static str,
    pub repository: &'static str,
    pub revision: &'static str,
    pub tokenizer: PinnedFile,
    pub weights: PinnedFile,
    /// For weights that are not ONNX themselves: a graph whose tensors point into them.
    pub graph: Option<&'static [u8]>,
}

pub(crate) struct PinnedFile {
    /// Its place in the repository.
    pub path: &'static str,
    pub bytes: u64,
    /// Checked on download. This is the hash that the hub shows.
    pub sha256: &'static str,
    /// Checked on every load, where SHA-256 would take longer than the load itself.
    pub blake3: &'static str,
}

impl Pinned {
    /// Stores keep this beside their vectors, so it must never change for the same weights.
    pub fn id(&self) -> String {
        format!("{}@{}", self.name, &self.weights.sha256[..8])
    }

    pub fn is_called(&self, name: &str) -> bool {
        name == self.name
            || self
                .repository
                .split_once('/')
                .is_some_and(|(owner, _)| name == format!("{owner}/{}", self.name))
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
        name: crate::DEFAULT_EMBEDDER,
        repository: MINILM_REPOSITORY,
        revision: MINILM_REVISION,
        tokenizer: MINILM_TOKENIZER,
        graph: None,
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
        weights: PinnedFile {
            path: "onnx/model.onnx",
            bytes: 90_387_606,
            sha256: "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
            blake3: "60ffc732bc462dde10090e5c5aed6495c90b423d9a5a8713cb1b4b45cc7a4977",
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
    weights: PinnedFile {
        path: "model.safetensors",
        bytes: 283_353_172,
        sha256: "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
        blake3: "678f2c0e4c5b44b7627722812797db7b568f05fa30c368044389185a5f524b39",
    },
}];
