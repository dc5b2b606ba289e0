//! Embedding models that the host supplies: a function, or an OpenAI-compatible endpoint.
//!
//! Each call holds one text, since a model that batches may let a note shift a memory's vector.

use std::{
    sync::{Arc, OnceLock},
    thread,
    time::Duration,
};

use crate::{
    ModelError,
    embedder::{Embedder, unit},
    endpoint::Endpoint,
    http::http_agent,
};

/// Ends the id of every supplied model, and is the setting for one that is a function.
const HOST: &str = "@host";
const KEY_VARIABLE: &str = "MEMVOUCH_EMBEDDING_API_KEY";
const TIMEOUT: Duration = Duration::from_secs(20);
const RETRIES: u32 = 2;
const REQUESTS_AT_ONCE: usize = 8;
/// No text of this size is over the 8,192 tokens that hosted models take.
const TEXT_BYTES_MAX: usize = 8_000;
const WIDTH_MAX: usize = 8_192;

struct Supplied<F> {
    id: String,
    embed: F,
    at_once: usize,
    width: OnceLock<usize>,
}

/// An embedder made of a function, whose errors must not quote the text. `name` stands for the
/// model's weights. The embedder's id is also the setting that a store should record.
pub fn supplied_embedder(
    name: &str,
    embed: impl Fn(&str) -> Result<Vec<f32>, String> + Send + Sync + 'static,
) -> Result<Arc<dyn Embedder>, ModelError> {
    supplied(name, 1, embed)
}

fn supplied(
    name: &str,
    at_once: usize,
    embed: impl Fn(&str) -> Result<Vec<f32>, String> + Send + Sync + 'static,
) -> Result<Arc<dyn Embedder>, ModelError> {
    if !(1..=200).contains(&name.len()) || name.contains(char::is_control) {
        return Err(ModelError::Setting("a model's name is 1 to 200 bytes of plain text".into()));
    }
    Ok(Arc::new(Supplied { id: format!("{name}{HOST}"), embed, at_once, width: OnceLock::new() }))
}

/// The embedder for `NAME@URL` or `NAME@host`. Any other setting gives `None`.
pub(crate) fn from_setting(setting: &str) -> Option<Result<Arc<dyn Embedder>, ModelError>> {
    let is_url = |text: &str| text.starts_with("https://") || text.starts_with("http://");
    if is_url(setting) {
        return Some(Err(ModelError::Setting("name the endpoint's model too, as NAME@URL".into())));
    }
    match setting.match_indices('@').find(|(at, _)| is_url(&setting[at + 1..])) {
        Some((at, _)) => Some(hosted(&setting[..at], &setting[at + 1..])),
        None => setting.strip_suffix(HOST).map(|name| {
            supplied_embedder(name, |_| Err("it is a function that only its host has".into()))
        }),
    }
}

fn hosted(name: &str, url: &str) -> Result<Arc<dyn Embedder>, ModelError> {
    // A store records its setting in the clear.
    if url.split('/').nth(2).is_some_and(|authority| authority.contains('@')) {
        return Err(ModelError::Setting(format!("give the endpoint's key in {KEY_VARIABLE}")));
    }
    let endpoint = Endpoint {
        url: url.to_owned(),
        model: name.to_owned(),
        api_key: std::env::var(KEY_VARIABLE).ok().filter(|key| !key.trim().is_empty()),
        timeout: TIMEOUT,
        retries: RETRIES,
    };
    let agent = http_agent(TIMEOUT);
    supplied(name, REQUESTS_AT_ONCE, move |text| endpoint.embed(&agent, text))
}

impl<F: Fn(&str) -> Result<Vec<f32>, String> + Send + Sync> Embedder for Supplied<F> {
    fn id(&self) -> &str {
        &self.id
    }

    fn fetch(&self) -> Result<(), ModelError> {
        Ok(())
    }

    fn embed(&self, text: &str) -> Result<Vec<f32>, ModelError> {
        let failed = |cause: String| ModelError::Supplied { model: self.id.clone(), cause };
        // Hosted models refuse a blank text.
        let text = if text.trim().is_empty() { "." } else { text };
        let vector = (self.embed)(&text[..text.floor_char_boundary(TEXT_BYTES_MAX)]);
        let vector = vector.map_err(failed)?;
        let given = vector.len();
        let Some(vector) = unit(vector).filter(|_| given <= WIDTH_MAX) else {
            return Err(failed(format!("it must give 1 to {WIDTH_MAX} finite numbers, not all 0")));
        };
        match *self.width.get_or_init(|| given) {
            width if width == given => Ok(vector),
            width => Err(failed(format!("it gave {given} numbers, and {width} before"))),
        }
    }

    fn embed_many(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, ModelError> {
        let mut vectors = Vec::with_capacity(texts.len());
        for round in texts.chunks(self.at_once) {
            thread::scope(|scope| {
                let others = round[1..].iter().map(|text| scope.spawn(|| self.embed(text)));
                let others: Vec<_> = others.collect();
                vectors.push(self.embed(round[0])?);
                for other in others {
                    vectors.push(other.join().expect("an embedder does not panic")?);
                }
                Ok::<_, ModelError>(())
            })?;
        }
        Ok(vectors)
    }
}
