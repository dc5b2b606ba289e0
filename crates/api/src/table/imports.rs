//! Bringing in another store's memory.

use memvouch::{
    Actor::Host, Batch, Decision, Error, ImportFile, ImportReport, ImportedText, Owners, RecordId,
    Result,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    call::Call,
    operation::{Operation, post},
    whose::{DECIDERS, about_user},
};

const TEXTS_MAX: usize = 1_000;

pub(super) fn operations() -> Vec<Operation> {
    vec![
        post("/v1/import", DECIDERS, texts)
            .for_documents()
            .named("import", "Bring in texts from elsewhere, for the user to confirm"),
        post("/v1/import/mem0", &[Host], mem0).for_documents().named(
            "importMem0",
            "Bring in a mem0 export, each owner's part for a user of that name",
        ),
        post("/v1/import/confirm", DECIDERS, confirm)
            .named("confirmImports", "Accept pending imports in bulk, unverified and for a year"),
    ]
}

about_user! {
    /// Texts from another store or a file.
    struct Import {
        /// Where they come from, such as a file's name.
        name: String,
        /// The texts.
        #[schemars(length(max = TEXTS_MAX))]
        texts: Vec<ImportedText>,
    }
}

/// What became of some imports.
#[derive(Serialize, JsonSchema)]
struct Imported {
    /// One for each, in order.
    decisions: Vec<Decision>,
}

fn texts(call: &Call<'_>, import: Import) -> Result<Imported> {
    let (whose, Import { name, texts, .. }) = (import.whose(), import);
    if texts.len() > TEXTS_MAX {
        return Err(Error::Invalid(format!("import at most {TEXTS_MAX} texts at a time")));
    }
    let decisions =
        call.bearer.import(whose.user.as_deref(), whose.role.as_deref(), &name, &texts)?;
    Ok(Imported { decisions })
}

/// A mem0 export.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Mem0Export {
    /// What `get_all` gave, a list of such results' records, or a file's text as a string.
    export: Value,
    /// The name of its source, by which it can be revoked; `mem0` if left out.
    name: Option<String>,
    /// The one role that may recall its records; all if left out.
    role: Option<String>,
    /// Accept in bulk what the screen finds nothing in.
    #[serde(default)]
    confirm: bool,
}

fn mem0(call: &Call<'_>, given: Mem0Export) -> Result<ImportReport> {
    let text = if let Value::String(text) = given.export { text } else { given.export.to_string() };
    let mut file = ImportFile::from_json(given.name.as_deref().unwrap_or("mem0"), &text)?;
    for item in file.items.iter_mut().filter(|item| item.owner.is_none()) {
        item.left_out.get_or_insert("it has no owner");
    }
    let batch = Batch::new(vec![file], &Owners::Each, None, given.role.as_deref())?;
    call.bearer.import_batch(batch, given.confirm)
}

about_user! {
    /// Which pending imports to accept.
    struct BulkConfirmation {
        /// Only these; all if left out.
        memories: Option<Vec<RecordId>>,
    }
}

fn confirm(call: &Call<'_>, which: BulkConfirmation) -> Result<Imported> {
    let user = which.whose().to_change(call)?;
    Ok(Imported { decisions: user.confirm_imports(which.memories.as_deref())? })
}
