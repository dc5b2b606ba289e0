//! A user's records: for the user, for a host that relays their decisions, and for a reviewer
//! to look at.

use memvouch::{
    Actor, Class, Confirmation, Decision, Diff, Digest, Error, Explanation, Filter, Lane, Listing,
    Query, Recall, RecordId, Report, Result, Status, Transition,
};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    call::{Call, run},
    operation::{Operation, get, post},
    page::{Limit, Page, Paging},
    whose::{DECIDERS, Owner, READERS, Whose, about_user},
};

pub(super) fn operations() -> Vec<Operation> {
    vec![
        get("/v1/memories", READERS, list).named("listMemories", "List a user's records"),
        post("/v1/memories", DECIDERS, remember)
            .named("remember", "Keep the user's own words, or a fact of the host's"),
        get("/v1/memories/{memory}", READERS, show)
            .named("getMemory", "See why a record was kept or held, and where it came from"),
        post("/v1/memories/{memory}/confirm", DECIDERS, confirm)
            .named("confirm", "Make a pending record a verified memory"),
        post("/v1/memories/{memory}/reject", READERS, reject)
            .named("reject", "Turn down a pending record or, as a reviewer, a quarantined one"),
        post("/v1/memories/{memory}/edit", DECIDERS, edit)
            .named("edit", "Replace a record with the user's own words"),
        post("/v1/memories/{memory}/reinstate", DECIDERS, reinstate)
            .named("reinstate", "Bring back what was replaced, or lately forgotten by asking"),
        post("/v1/recall", DECIDERS, recall).named("search", "Recall outside any model's session"),
        post("/v1/forget", DECIDERS, forget).named("forget", "Erase records, or a whole user"),
        get("/v1/history", READERS, history).named("history", "List the changes to records"),
        get("/v1/diff", READERS, diff).named("diff", "Compare the active records at two moments"),
        get("/v1/export", DECIDERS, export).named("export", "Get all that is kept about a user"),
    ]
}

about_user! {
    pub(super) struct Selection {
        /// Only this status; `active` if left out.
        status: Option<Status>,
        /// As things stood at this time or snapshot. Text erased since is never shown.
        as_of: Option<String>,
        /// Only this lane. Past turns are listed only if it is `history`.
        lane: Option<Lane>,
        /// Only this class.
        class: Option<Class>,
        /// Only texts that contain this, in any case.
        contains: Option<String>,
        /// Only records that have this tag.
        tag: Option<String>,
        /// Newest first, instead of oldest.
        #[serde(default)]
        newest_first: bool,
        #[serde(default)]
        limit: Limit,
        /// Go on from the `next` of an earlier page.
        cursor: Option<String>,
    }
}

impl Selection {
    pub fn filter(self, call: &Call<'_>) -> Result<Filter> {
        let mut filter = Filter::default();
        filter.status = self.status.unwrap_or(filter.status);
        filter.as_of = self.as_of.map(|moment| call.bearer.moment(&moment)).transpose()?;
        (filter.lane, filter.class, filter.contains) = (self.lane, self.class, self.contains);
        (filter.tags, filter.newest_first) = (Vec::from_iter(self.tag), self.newest_first);
        (filter.limit, filter.cursor) = (self.limit.size(call)?, self.cursor);
        Ok(filter)
    }
}

fn list(call: &Call<'_>, selection: Selection) -> Result<Listing> {
    selection.whose().to_read(call)?.list(&selection.filter(call)?)
}

fn show(call: &Call<'_>, owner: Owner) -> Result<Explanation> {
    match (call.bearer.reviewer(), owner.whose()) {
        (Ok(reviewer), Whose { user: None, role: None }) => reviewer.show(call.id()?),
        (_, whose) => whose.or_owner(call)?.to_read(call)?.show(call.id()?),
    }
}

about_user! {
    /// The user's own words.
    struct Words {
        /// What the user typed. Never send the agent's words here.
        text: String,
    }
}

about_user! {
    /// The user's own words, to be kept.
    struct TaggedWords {
        /// What the user typed. Never send the agent's words here.
        text: String,
        /// Tags that a recall can filter by.
        #[serde(default)]
        tags: Vec<String>,
        /// For a host: makes it the host's own fact, in place of the last one with this key.
        key: Option<String>,
    }
}

fn remember(call: &Call<'_>, words: TaggedWords) -> Result<Decision> {
    let user = words.whose().to_change(call)?;
    let Some(key) = &words.key else { return user.remember_tagged(&words.text, &words.tags) };
    call.bearer.require(&[Actor::Host])?;
    user.remember_keyed(&words.text, key, &words.tags)
}

fn edit(call: &Call<'_>, words: Words) -> Result<Decision> {
    words.whose().or_owner(call)?.to_change(call)?.edit(call.id()?, &words.text)
}

about_user! {
    /// A pending record as the user saw it.
    struct Shown {
        /// Its exact text.
        text: String,
        /// Its digest, if the whole record was shown. Only then does its `ttl_days` apply.
        digest: Option<Digest>,
    }
}

fn confirm(call: &Call<'_>, shown: Shown) -> Result<Decision> {
    let mut confirmation = Confirmation::new(call.id()?, &shown.text);
    confirmation.digest = shown.digest;
    shown.whose().or_owner(call)?.to_change(call)?.confirm(&confirmation)
}

fn reinstate(call: &Call<'_>, owner: Owner) -> Result<Decision> {
    owner.whose().or_owner(call)?.to_change(call)?.reinstate(call.id()?)
}

fn reject(call: &Call<'_>, owner: Owner) -> Result<Decision> {
    match call.bearer.reviewer() {
        Ok(reviewer) => show(call, owner).and_then(|found| reviewer.reject(found.record.id)),
        Err(_) => owner.whose().or_owner(call)?.to_change(call)?.reject(call.id()?),
    }
}

about_user! {
    /// A recall, and whose memory it searches.
    struct Search {
        #[serde(flatten)]
        query: Query,
    }
}

fn recall(call: &Call<'_>, search: Search) -> Result<Recall> {
    let whose = search.whose();
    call.bearer.recall_alone(whose.user.as_deref(), whose.role(), search.query)
}

about_user! {
    /// What to erase: `memories`, or `all`.
    struct Forgetting {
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
}

fn forget(call: &Call<'_>, what: Forgetting) -> Result<Report> {
    let user = what.whose().to_change(call)?;
    match (what.all, &what.memories[..]) {
        (true, []) => user.forget_all(run(what.dry_run)),
        (true, _) => Err(Error::Invalid("give `memories` or `all`, not both".into())),
        (false, memories) => user.forget(memories, run(what.dry_run)),
    }
}

about_user! {
    struct Changes {
        /// Only this record and its versions.
        memory: Option<RecordId>,
        #[serde(default)]
        limit: Limit,
        /// Go on from the `next` of an earlier page.
        cursor: Option<String>,
    }
}

fn history(call: &Call<'_>, changes: Changes) -> Result<Page<Transition>> {
    let history = changes.whose().to_read(call)?.history(changes.memory)?;
    Paging { limit: changes.limit, cursor: changes.cursor }.of(call, history)
}

about_user! {
    struct Between {
        /// The earlier time or snapshot.
        from: String,
        /// The later one; now if left out.
        to: Option<String>,
    }
}

fn diff(call: &Call<'_>, between: Between) -> Result<Diff> {
    let to = call.bearer.moment(between.to.as_deref().unwrap_or("now"))?;
    between.whose().to_read(call)?.diff(call.bearer.moment(&between.from)?, to)
}

/// All that is kept about a user.
#[derive(Serialize, JsonSchema)]
struct Export {
    /// Every record that still has its text, in any status.
    records: Vec<Explanation>,
}

fn export(call: &Call<'_>, owner: Owner) -> Result<Export> {
    Ok(Export { records: owner.whose().to_change(call)?.export()? })
}
