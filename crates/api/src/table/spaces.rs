//! Spaces: running one, its documents, and what its members share.

use memvouch::{
    Actor::{self, Host, Reviewer},
    Confirmation, Decision, Digest, Document, DocumentInfo, Indexed, Listing, Member, RecordId,
    Report, Result, Space, SpaceInfo, SpaceSettings,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::memories::Selection;
use crate::{
    call::{Call, run},
    operation::{Operation, get, post},
    page::{Limit, Page, Paging},
    whose::{DECIDERS, Owner, READERS, Whose, about_user},
};

const STAFF: &[Actor] = &[Host, Reviewer];

pub(super) fn operations() -> Vec<Operation> {
    vec![
        get("/v1/spaces", READERS, list)
            .named("listSpaces", "List the tenant's spaces, or a user's"),
        post("/v1/spaces", STAFF, configure)
            .named("configureSpace", "Make a space, or set its members and rules"),
        get("/v1/spaces/{space}", READERS, info)
            .named("getSpace", "Get a space's members and rules"),
        post("/v1/spaces/{space}/members", STAFF, add).named("addMember", "Add a member"),
        post("/v1/spaces/{space}/members/remove", STAFF, remove)
            .named("removeMember", "Remove a member, at once"),
        post("/v1/spaces/{space}/delete", STAFF, delete)
            .named("deleteSpace", "Erase all that a space holds"),
        get("/v1/spaces/{space}/memories", READERS, records)
            .named("listSpaceMemories", "List a space's shared memories and notes"),
        post("/v1/spaces/{space}/share", DECIDERS, share)
            .named("share", "Offer one of the user's memories to a space"),
        post("/v1/spaces/{space}/confirm", DECIDERS, confirm)
            .named("confirmShared", "Confirm the exact text of an offer"),
        post("/v1/spaces/{space}/reject", DECIDERS, reject)
            .named("rejectShared", "Turn down an offer"),
        post("/v1/spaces/{space}/withdraw", READERS, withdraw)
            .named("withdraw", "Erase what the user has shared or, as staff, anyone has"),
        get("/v1/spaces/{space}/documents", READERS, documents)
            .named("listDocuments", "List a space's documents"),
        post("/v1/spaces/{space}/documents", STAFF, index)
            .for_documents()
            .named("index", "Index documents, each in place of any with its name"),
        post("/v1/spaces/{space}/documents/remove", STAFF, remove_document)
            .named("removeDocument", "Erase every version of a document"),
    ]
}

/// The space in the path, as the caller sees it.
enum View {
    Member(Member),
    Staff(Space),
}

fn is_staff(call: &Call<'_>, whose: &Whose) -> bool {
    whose.user.is_none() && call.bearer.runs_spaces()
}

fn member(call: &Call<'_>, whose: &Whose) -> Result<Member> {
    whose.to_change(call)?.space(call.id)
}

fn view(call: &Call<'_>, whose: &Whose) -> Result<View> {
    match is_staff(call, whose) {
        true => call.bearer.space(call.id).map(View::Staff),
        false => whose.to_read(call)?.space(call.id).map(View::Member),
    }
}

about_user! {
    struct SpacePaging {
        #[serde(default)]
        limit: Limit,
        /// Go on from the `next` of an earlier page.
        cursor: Option<String>,
    }
}

impl SpacePaging {
    fn paging(self) -> Paging {
        Paging { limit: self.limit, cursor: self.cursor }
    }
}

fn list(call: &Call<'_>, wanted: SpacePaging) -> Result<Page<SpaceInfo>> {
    let spaces = match wanted.whose() {
        whose if is_staff(call, &whose) => call.bearer.spaces()?,
        whose => whose.to_read(call)?.spaces()?,
    };
    wanted.paging().keyed(call, spaces, |_, space| space.name.clone())
}

/// A space to make or change.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewSpace {
    /// Its name.
    name: String,
    #[serde(flatten)]
    settings: SpaceSettings,
}

fn configure(call: &Call<'_>, new: NewSpace) -> Result<SpaceInfo> {
    call.bearer.space(&new.name)?.configure(&new.settings)
}

fn info(call: &Call<'_>, owner: Owner) -> Result<SpaceInfo> {
    match view(call, &owner.whose())? {
        View::Member(space) => space.info(),
        View::Staff(space) => space.info(),
    }
}

/// A member of a space.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Membership {
    /// Their user id.
    user: String,
}

fn add(call: &Call<'_>, member: Membership) -> Result<SpaceInfo> {
    call.bearer.space(call.id)?.add_member(&member.user)
}

fn remove(call: &Call<'_>, member: Membership) -> Result<SpaceInfo> {
    call.bearer.space(call.id)?.remove_member(&member.user)
}

/// How to delete a space.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SpaceDeletion {
    /// Report what would be touched, and change nothing.
    #[serde(default)]
    dry_run: bool,
}

fn delete(call: &Call<'_>, how: SpaceDeletion) -> Result<Report> {
    call.bearer.space(call.id)?.delete(run(how.dry_run))
}

fn records(call: &Call<'_>, selection: Selection) -> Result<Listing> {
    match view(call, &selection.whose())? {
        View::Member(space) => space.list(&selection.filter(call)?),
        View::Staff(space) => space.list(&selection.filter(call)?),
    }
}

about_user! {
    /// A memory to offer.
    struct Offer {
        /// One of the user's own.
        memory: RecordId,
        /// The shared memory whose place it is to take.
        replaces: Option<RecordId>,
    }
}

fn share(call: &Call<'_>, offer: Offer) -> Result<Decision> {
    member(call, &offer.whose())?.share(offer.memory, offer.replaces)
}

about_user! {
    /// An offer as the member saw it.
    struct Approval {
        /// The pending record.
        memory: RecordId,
        /// Its exact text.
        text: String,
        /// Its digest, if the whole record was shown.
        digest: Option<Digest>,
    }
}

fn confirm(call: &Call<'_>, shown: Approval) -> Result<Decision> {
    let mut confirmation = Confirmation::new(shown.memory, &shown.text);
    confirmation.digest = shown.digest;
    member(call, &shown.whose())?.confirm(&confirmation)
}

about_user! {
    /// An offer to turn down.
    struct Refusal {
        /// The pending record.
        memory: RecordId,
    }
}

fn reject(call: &Call<'_>, refusal: Refusal) -> Result<Decision> {
    member(call, &refusal.whose())?.reject(refusal.memory)
}

about_user! {
    /// A record of a space to erase.
    struct Withdrawal {
        /// Its id in the space.
        memory: RecordId,
        /// Report what would be touched, and change nothing.
        #[serde(default)]
        dry_run: bool,
    }
}

fn withdraw(call: &Call<'_>, what: Withdrawal) -> Result<Report> {
    match view(call, &what.whose())? {
        View::Member(space) => space.withdraw(what.memory, run(what.dry_run)),
        View::Staff(space) => space.withdraw(what.memory, run(what.dry_run)),
    }
}

fn documents(call: &Call<'_>, wanted: SpacePaging) -> Result<Page<DocumentInfo>> {
    let documents = match view(call, &wanted.whose())? {
        View::Member(space) => space.documents()?,
        View::Staff(space) => space.documents()?,
    };
    wanted.paging().keyed(call, documents, |_, document| document.name.clone())
}

/// Documents to index: all of them, or none.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewDocuments {
    /// The documents.
    #[schemars(length(max = memvouch::DOCUMENTS_PER_CALL_MAX))]
    documents: Vec<Document>,
}

/// What became of some documents.
#[derive(Serialize, JsonSchema)]
struct IndexedDocuments {
    /// One for each, in order.
    documents: Vec<Indexed>,
}

fn index(call: &Call<'_>, new: NewDocuments) -> Result<IndexedDocuments> {
    Ok(IndexedDocuments { documents: call.bearer.space(call.id)?.index(&new.documents)? })
}

/// A document to erase.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DocumentRemoval {
    /// Its name.
    name: String,
    /// Report what would be touched, and change nothing.
    #[serde(default)]
    dry_run: bool,
}

fn remove_document(call: &Call<'_>, what: DocumentRemoval) -> Result<Report> {
    call.bearer.space(call.id)?.remove_document(&what.name, run(what.dry_run))
}
