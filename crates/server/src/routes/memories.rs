//! A user's records: for the user, for a host that relays their decisions, and for a reviewer
//! to look at.

use memvouch::{
    Actor::{self, Host, Reviewer},
    Class, Confirmation, DEFAULT, Decision, Diff, Digest, Error, Explanation, Filter, Lane,
    Listing, Query, Recall, RecordId, Report, Result, Status, Transition, User,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::run;
use crate::{
    page::{Limit, Page, Paging},
    route::{Call, Route, get, post},
};

pub(super) const DECIDERS: &[Actor] = &[Actor::User, Host];
pub(super) const READERS: &[Actor] = &[Actor::User, Host, Reviewer];

pub(super) fn routes() -> Vec<Route> {
    vec![
        get("/v1/memories", READERS, list).named("listMemories", "List a user's records"),
        post("/v1/memories", DECIDERS, remember).named("remember", "Keep the user's own words"),
        get("/v1/memories/{memory}", READERS, show)
            .named("getMemory", "See why a record was kept or held, and where it came from"),
        post("/v1/memories/{memory}/confirm", DECIDERS, confirm)
            .named("confirm", "Make a pending record a verified memory"),
        post("/v1/memories/{memory}/reject", READERS, reject)
            .named("reject", "Turn down a pending record or, as a reviewer, a quarantined one"),
        post("/v1/memories/{memory}/edit", DECIDERS, edit)
            .named("edit", "Replace a record with the user's own words"),
        post("/v1/recall", DECIDERS, recall).named("search", "Recall outside any model's session"),
        post("/v1/forget", DECIDERS, forget).named("forget", "Erase records, or a whole user"),
        post("/v1/import", DECIDERS, import)
            .for_documents()
            .named("import", "Bring in texts from elsewhere, for the user to confirm"),
        get("/v1/history", READERS, history).named("history", "List the changes to records"),
        get("/v1/diff", READERS, diff).named("diff", "Compare the active records at two moments"),
        get("/v1/export", DECIDERS, export).named("export", "Get all that is kept about a user"),
    ]
}

/// Whose records are meant.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Whose {
    /// The user. A user's own token, or a record's id in the path, makes this optional.
    pub user: Option<String>,
    /// The agent's role. If left out: `default` to write or recall, and otherwise every role.
    pub role: Option<String>,
}

impl Whose {
    pub fn to_change(&self, call: &Call<'_>) -> Result<User> {
        self.narrow(call.bearer.user(self.user.as_deref())?)
    }

    pub fn to_read(&self, call: &Call<'_>) -> Result<User> {
        self.narrow(call.bearer.user_under_review(self.user.as_deref())?)
    }

    pub fn narrow(&self, user: User) -> Result<User> {
        self.role.iter().try_fold(user, |user, role| user.in_role(role))
    }

    /// The same, with the owner of the record in the path if it names no user.
    fn or_owner(self, call: &Call<'_>) -> Result<Self> {
        let user = self.user.map_or_else(|| call.bearer.owner_of(call.id()?), Ok)?;
        Ok(Self { user: Some(user), ..self })
    }

    fn role(&self) -> &str {
        self.role.as_deref().unwrap_or(DEFAULT)
    }
}

// A query's fields are spelled out, since serde reads flattened ones only as strings.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Selection {
    /// The user. A user's own token makes this optional.
    pub user: Option<String>,
    /// Only this role.
    pub role: Option<String>,
    /// Only this status; `active` if left out.
    status: Option<Status>,
    /// As things stood at this time or snapshot. Text erased since is never shown.
    as_of: Option<String>,
    /// Only this lane.
    lane: Option<Lane>,
    /// Only this class.
    class: Option<Class>,
    /// Only texts that contain this, in any case.
    contains: Option<String>,
    /// Newest first, instead of oldest.
    #[serde(default)]
    newest_first: bool,
    #[serde(default)]
    limit: Limit,
    /// Go on from the `next` of an earlier page.
    cursor: Option<String>,
}

impl Selection {
    pub fn split(self, call: &Call<'_>) -> Result<(Whose, Filter)> {
        let mut filter = Filter::default();
        filter.status = self.status.unwrap_or(filter.status);
        filter.as_of = self.as_of.map(|moment| call.bearer.moment(&moment)).transpose()?;
        (filter.lane, filter.class, filter.contains) = (self.lane, self.class, self.contains);
        filter.newest_first = self.newest_first;
        (filter.limit, filter.cursor) = (Some(self.limit.0), self.cursor);
        Ok((Whose { user: self.user, role: self.role }, filter))
    }
}

fn list(call: &Call<'_>, selection: Selection) -> Result<Listing> {
    let (whose, filter) = selection.split(call)?;
    whose.to_read(call)?.list(&filter)
}

fn show(call: &Call<'_>, whose: Whose) -> Result<Explanation> {
    match (call.bearer.reviewer(), &whose) {
        (Ok(reviewer), Whose { user: None, role: None }) => reviewer.show(call.id()?),
        _ => whose.or_owner(call)?.to_read(call)?.show(call.id()?),
    }
}

/// The user's own words.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Words {
    #[serde(flatten)]
    whose: Whose,
    /// What the user typed. Never send the agent's words here.
    text: String,
}

fn remember(call: &Call<'_>, words: Words) -> Result<Decision> {
    words.whose.to_change(call)?.remember(&words.text)
}

fn edit(call: &Call<'_>, words: Words) -> Result<Decision> {
    words.whose.or_owner(call)?.to_change(call)?.edit(call.id()?, &words.text)
}

/// A pending record as the user saw it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Shown {
    #[serde(flatten)]
    whose: Whose,
    /// Its exact text.
    text: String,
    /// Its digest, if the whole record was shown. Only then does its `ttl_days` apply.
    digest: Option<Digest>,
}

fn confirm(call: &Call<'_>, shown: Shown) -> Result<Decision> {
    let mut confirmation = Confirmation::new(call.id()?, shown.text);
    confirmation.digest = shown.digest;
    shown.whose.or_owner(call)?.to_change(call)?.confirm(&confirmation)
}

fn reject(call: &Call<'_>, whose: Whose) -> Result<Decision> {
    match call.bearer.reviewer() {
        Ok(reviewer) => show(call, whose).and_then(|found| reviewer.reject(found.record.id)),
        Err(_) => whose.or_owner(call)?.to_change(call)?.reject(call.id()?),
    }
}

/// A recall, and whose memory it searches.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Search {
    #[serde(flatten)]
    whose: Whose,
    #[serde(flatten)]
    query: Query,
}

fn recall(call: &Call<'_>, Search { whose, query }: Search) -> Result<Recall> {
    call.bearer.recall_alone(whose.user.as_deref(), whose.role(), query)
}

/// What to erase: `memories`, or `all`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Forgetting {
    #[serde(flatten)]
    whose: Whose,
    /// These records, with their earlier versions and what was derived from them.
    #[serde(default)]
    memories: Vec<RecordId>,
    /// Everything about the user.
    #[serde(default)]
    all: bool,
    /// Report what would be touched, and change nothing.
    #[serde(default)]
    dry_run: bool,
}

fn forget(call: &Call<'_>, what: Forgetting) -> Result<Report> {
    let user = what.whose.to_change(call)?;
    match (what.all, &what.memories[..]) {
        (true, []) => user.forget_all(run(what.dry_run)),
        (true, _) => Err(Error::Invalid("give `memories` or `all`, not both".into())),
        (false, memories) => user.forget(memories, run(what.dry_run)),
    }
}

/// Texts from another store or a file.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Import {
    #[serde(flatten)]
    whose: Whose,
    /// Where they come from, such as a file's name.
    name: String,
    /// The texts.
    #[schemars(length(max = IMPORT_TEXTS_MAX))]
    texts: Vec<ImportedText>,
}

const IMPORT_TEXTS_MAX: usize = 1_000;

/// One text to import.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ImportedText {
    /// Its words.
    text: String,
    /// What kind of thing it says; `fact` if left out.
    #[serde(default)]
    class: Class,
}

/// What became of an import.
#[derive(Serialize, JsonSchema)]
struct Imported {
    /// One for each text that is not blank, in order.
    decisions: Vec<Decision>,
}

fn import(call: &Call<'_>, Import { whose, name, texts }: Import) -> Result<Imported> {
    if texts.len() > IMPORT_TEXTS_MAX {
        return Err(Error::Invalid(format!("import at most {IMPORT_TEXTS_MAX} texts at a time")));
    }
    let texts: Vec<_> = texts.into_iter().map(|it| (it.text, it.class)).collect();
    let decisions = call.bearer.import(whose.user.as_deref(), whose.role(), &name, &texts)?;
    Ok(Imported { decisions })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Changes {
    /// The user. A user's own token makes this optional.
    user: Option<String>,
    /// Only this role.
    role: Option<String>,
    /// Only this record and its versions.
    memory: Option<RecordId>,
    #[serde(default)]
    limit: Limit,
    /// Go on from the `next` of an earlier page.
    cursor: Option<String>,
}

fn history(call: &Call<'_>, changes: Changes) -> Result<Page<Transition>> {
    let Changes { user, role, memory, limit, cursor } = changes;
    Paging { limit, cursor }.of(Whose { user, role }.to_read(call)?.history(memory)?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Between {
    #[serde(flatten)]
    whose: Whose,
    /// The earlier time or snapshot.
    from: String,
    /// The later one; now if left out.
    to: Option<String>,
}

fn diff(call: &Call<'_>, Between { whose, from, to }: Between) -> Result<Diff> {
    let to = call.bearer.moment(to.as_deref().unwrap_or("now"))?;
    whose.to_read(call)?.diff(call.bearer.moment(&from)?, to)
}

/// All that is kept about a user.
#[derive(Serialize, JsonSchema)]
struct Export {
    /// Every record that still has its text, in any status.
    records: Vec<Explanation>,
}

fn export(call: &Call<'_>, whose: Whose) -> Result<Export> {
    Ok(Export { records: whose.to_change(call)?.export()? })
}
