//! `reindex`: changing the embedding model.

use memvouch::{Result, reveal};

use crate::{Exit, Global, wording::count};

#[derive(clap::Args)]
pub struct Reindex {
    /// The new model, by name or folder [default: --embedding-model, or else the store's own,
    /// which replaces missing and damaged vectors]
    model: Option<String>,
}

impl Reindex {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let model = self.model.as_deref().or(global.embedding_model.as_deref());
        let done = global.open_required()?.operator().reindex(model)?;
        let (records, model) = (count(done.records, "record"), reveal(&done.model));
        global.show(&done, |out| writeln!(out, "Embedded {records}. The store uses {model}."))?;
        Ok(Exit::Done)
    }
}
