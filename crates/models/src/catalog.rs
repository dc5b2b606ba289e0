//! The models known by name, each pinned to a revision and to its files' hashes.

pub(crate) struct Pinned {
    pub name: &'static str,
    pub repository: &'static str,
    pub revision: &'static str,
    pub tokenizer: PinnedFile,
    pub weights: PinnedFile,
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
        weights: PinnedFile {
            path: "onnx/model.onnx",
            bytes: 90_387_606,
            sha256: "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
            blake3: "60ffc732bc462dde10090e5c5aed6495c90b423d9a5a8713cb1b4b45cc7a4977",
        },
    },
];
