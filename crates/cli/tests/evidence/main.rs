//! `memvouch eval` and `memvouch redteam`, as a user runs them.

mod eval;
mod redteam;

use std::{path::Path, process::Command};

use serde_json::Value;

struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Ran {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}\n{}", self.out, self.err))
    }
}

/// Runs the command in `folder`, and checks that it leaves the user's own store alone.
fn memvouch(folder: &Path, arguments: &[&str]) -> Ran {
    let store = folder.join("own-store");
    let output = Command::new(env!("CARGO_BIN_EXE_memvouch"))
        .current_dir(folder)
        .env("MEMVOUCH_STORE", &store)
        .env("MEMVOUCH_CHECKPOINTS", &store)
        .env_remove("MEMVOUCH_POLICY")
        .args(arguments)
        .output()
        .unwrap();
    assert!(!store.exists());
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: output.status.code().unwrap(), out, err }
}
