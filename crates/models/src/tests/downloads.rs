//! Downloads of the real default model from a loopback hub.

use std::{env, fs, process::Command, sync::LazyLock};

use tempfile::{TempDir, tempdir};

use super::server::{Request, Server, response};
use crate::{
    DEFAULT_EMBEDDER, Embedder,
    catalog::{EMBEDDERS, Pinned},
    embedder,
    embedding::LocalEmbedder,
    hub::Hub,
    minilm::MiniLm,
    source::Source,
};

const MODEL: &Pinned = &EMBEDDERS[0];

/// The tokenizer and the weights.
pub static FILES: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    let hub = Hub::from_env().unwrap();
    hub.fetch(MODEL).unwrap();
    [&MODEL.tokenizer, &MODEL.weights].map(|file| fs::read(hub.path(MODEL, file)).unwrap())
});

fn file(request: &Request) -> &'static [u8] {
    &FILES[usize::from(request.head.contains(".onnx"))]
}

fn hub(server: &Server, cache: &TempDir) -> Hub {
    LazyLock::force(&FILES);
    Hub { endpoint: server.url.clone(), cache: cache.path().into(), ..Hub::default() }
}

fn model(hub: Hub) -> LocalEmbedder<MiniLm> {
    LocalEmbedder::new(Source::Hub { hub, model: MODEL })
}

fn cached(cache: &TempDir) -> Vec<String> {
    let entries = fs::read_dir(cache.path().join(MODEL.name)).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn twenty_processes_download_each_file_once() {
    if env::var_os("MEMVOUCH_TEST_CHILD").is_some() {
        return embedder(DEFAULT_EMBEDDER).unwrap().fetch().unwrap();
    }
    LazyLock::force(&FILES);
    let (server, cache) =
        (Server::start(|_, request| response("200 OK", file(request))), tempdir().unwrap());
    let mut command = Command::new(env::current_exe().unwrap());
    command
        .arg("twenty_processes")
        .env("MEMVOUCH_TEST_CHILD", "1")
        .env("MEMVOUCH_MODELS", cache.path())
        .env("HF_ENDPOINT", &server.url)
        .env_remove("HF_HUB_OFFLINE")
        .stdout(std::process::Stdio::null());
    let children: Vec<_> = (0..20).map(|_| command.spawn().unwrap()).collect();
    for mut child in children {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(server.requests().len(), 2);
    assert!(server.requests()[0].head.contains(MODEL.revision));
    assert_eq!(cached(&cache), [".lock", "model_quantized.onnx", "tokenizer.json"]);
}

#[test]
fn a_failed_download_leaves_nothing_and_is_retried() {
    let server = Server::start(|number, request| match number {
        0 => response("403 Forbidden", b""),
        1 => response("200 OK", &vec![b' '; file(request).len()]),
        2 => response("200 OK", &[file(request), b"more"].concat()),
        3 => response("200 OK", file(request)).map(|bytes| bytes[..9_000].to_vec()),
        4 => Some(Vec::new()),
        5 => response("302 Found\r\nlocation: /cdn", b""),
        _ => response("200 OK", file(request)),
    });
    let cache = tempdir().unwrap();
    let model = model(hub(&server, &cache));
    for cause in ["403", "SHA-256", "SHA-256", "tokenizer.json failed", "tokenizer.json failed"] {
        let error = model.embed("hello").unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(cached(&cache), [".lock"]);
    }
    assert_eq!(model.embed("hello").unwrap().len(), 384);
}

#[test]
fn a_damaged_file_is_replaced() {
    let (server, cache) =
        (Server::start(|_, request| response("200 OK", file(request))), tempdir().unwrap());
    let expected = model(hub(&server, &cache)).embed("hello").unwrap();
    let path = hub(&server, &cache).path(MODEL, &MODEL.weights);
    let [matrix, word] = ["encoder.layer.5.output.dense.weight", "words.0"].map(altered_in);
    for damaged in [&matrix[..], &word[..], &FILES[1][..1_000]] {
        fs::write(&path, damaged).unwrap();
        let offline = model(Hub { offline: true, ..hub(&server, &cache) });
        assert!(offline.embed("hello").unwrap_err().to_string().contains("damaged"));
        assert_eq!(model(hub(&server, &cache)).embed("hello").unwrap(), expected);
        assert!(fs::read(&path).unwrap() == FILES[1]);
    }
    assert_eq!(server.requests().len(), 5);
}

/// The weights with one bit of this piece flipped.
fn altered_in(piece: &str) -> Vec<u8> {
    let line = MODEL.layout.unwrap().lines().find(|line| line.starts_with(&format!("{piece} ")));
    let offset: usize = line.unwrap().split(' ').nth(1).unwrap().parse().unwrap();
    let mut altered = FILES[1].clone();
    altered[offset] ^= 1;
    altered
}

#[test]
fn a_file_altered_while_the_model_runs_makes_no_vector() {
    let (server, cache) =
        (Server::start(|_, request| response("200 OK", file(request))), tempdir().unwrap());
    let expected = model(hub(&server, &cache)).embed("hello").unwrap();
    let running = model(Hub { offline: true, ..hub(&server, &cache) });
    running.embed("").unwrap();
    // "hello" is token 7592.
    fs::write(hub(&server, &cache).path(MODEL, &MODEL.weights), altered_in("words.29")).unwrap();
    assert!(running.embed("hello").unwrap_err().to_string().contains("damaged"));
    hub(&server, &cache).fetch(MODEL).unwrap();
    assert_eq!(running.embed("hello").unwrap(), expected);
}

#[test]
fn the_hubs_usual_variables_are_followed() {
    if env::var_os("MEMVOUCH_TEST_CHILD").is_some() {
        return drop(embedder(DEFAULT_EMBEDDER).unwrap().embed("hello").unwrap());
    }
    let (home, user) = (tempdir().unwrap(), tempdir().unwrap());
    let snapshot = home.path().join("hub/models--Xenova--all-MiniLM-L6-v2/snapshots/any");
    fs::create_dir_all(&snapshot).unwrap();
    fs::write(snapshot.join("tokenizer.json"), &FILES[0]).unwrap();
    let cdn = Server::start(|_, _| response("200 OK", &FILES[1]));
    let moved = format!("302 Found\r\nlocation: {}", cdn.url.replace("127.0.0.1", "localhost"));
    let server = Server::start(move |_, request| {
        response(if request.head.contains("Bearer hf_good") { &moved } else { "401 No" }, b"")
    });
    let run = |token| {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["the_hubs_usual_variables", "--nocapture"]).env_clear();
        command.envs([("MEMVOUCH_TEST_CHILD", "1"), ("HF_ENDPOINT", &server.url)]);
        command.env("HF_TOKEN", token).env("HF_HOME", home.path()).env("HOME", user.path());
        command.output().unwrap()
    };
    let refusal = String::from_utf8(run("hf_bad").stderr).unwrap();
    assert!(refusal.contains("HF_TOKEN") && !refusal.contains("hf_bad"), "{refusal}");
    assert!(run("hf_good").status.success());
    assert!(home.path().join("memvouch/all-MiniLM-L6-v2/model_quantized.onnx").exists());
    assert!(server.requests().iter().all(|request| request.head.contains(".onnx")));
    assert!(!cdn.requests()[0].head.contains("hf_good"));
}

#[test]
fn following_the_offline_error_installs_the_model() {
    let (server, cache) = (Server::start(|_, _| response("500 Oops", b"")), tempdir().unwrap());
    let model = model(Hub { offline: true, ..hub(&server, &cache) });
    let error = model.fetch().unwrap_err().to_string();
    let lines: Vec<&str> = error.lines().skip(2).map(str::trim).collect();
    assert_eq!(lines.len(), 4, "{error}");
    fs::create_dir(cache.path().join(MODEL.name)).unwrap();
    for step in lines.chunks(2) {
        assert!(step[0].starts_with(&format!(
            "{}/{}/resolve/{}/",
            server.url, MODEL.repository, MODEL.revision
        )));
        let bytes = &FILES[usize::from(step[0].ends_with(".onnx"))];
        fs::write(step[1].strip_prefix("to ").unwrap(), bytes).unwrap();
    }
    assert_eq!(model.embed("hello").unwrap().len(), 384);
    assert!(server.requests().is_empty());
}
