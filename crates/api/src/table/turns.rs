//! What a user typed in past chats, and their profile, as they see them in person.

use memvouch::{Error, Record, Report, Result, TurnFilter, TurnQuery, Turns, User};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    call::{Call, run},
    operation::{Operation, get, post},
    page::Limit,
    whose::{DECIDERS, Owner, READERS, about_user},
};

pub(super) fn operations() -> Vec<Operation> {
    vec![
        post("/v1/turns", READERS, list).named("listTurns", "List or search a user's past turns"),
        post("/v1/turns/forget", DECIDERS, forget)
            .named("forgetTurns", "Erase past turns by chat, period or tag"),
        get("/v1/profile", READERS, profile)
            .named("getProfile", "See the needs, name and standing orders that open each context"),
    ]
}

/// Declares arguments that go on with the fields of a [`TurnFilter`].
macro_rules! about_turns {
    ($(#[$meta:meta])* struct $name:ident { $($fields:tt)* }) => {
        about_user! {
            $(#[$meta])*
            struct $name {
                /// Only the turns of one chat: its session's id, or the host's id for it.
                chat: Option<String>,
                /// Only those said at this time, date or snapshot, or later.
                since: Option<String>,
                /// Only those said before this time, date or snapshot.
                until: Option<String>,
                /// Only those that have all of these tags.
                #[serde(default)]
                tags: Vec<String>,
                $($fields)*
            }
        }

        impl $name {
            fn filter(&self, call: &Call<'_>) -> Result<TurnFilter> {
                let moment = |text: &Option<String>| {
                    text.as_ref().map(|text| call.bearer.moment(text)).transpose()
                };
                let mut filter = TurnFilter::default();
                (filter.since, filter.until) = (moment(&self.since)?, moment(&self.until)?);
                (filter.chat, filter.tags) = (self.chat.clone(), self.tags.clone());
                Ok(filter)
            }
        }
    };
}

about_turns! {
    /// Which past turns to list or search.
    struct TurnSelection {
        /// Only those that bear on these words, best first, in one page. Otherwise newest first.
        query: Option<String>,
        #[serde(default)]
        limit: Limit,
        /// Go on from the `next` of an earlier page.
        cursor: Option<String>,
    }
}

fn list(call: &Call<'_>, selection: TurnSelection) -> Result<Turns> {
    let (user, mut wanted) = (selection.whose().to_read(call)?, TurnQuery::default());
    (wanted.filter, wanted.limit) = (selection.filter(call)?, selection.limit.size(call)?);
    (wanted.query, wanted.cursor) = (selection.query, selection.cursor);
    user.turns(&wanted)
}

about_turns! {
    /// Which past turns to erase: some, or `all`.
    struct TurnErasure {
        /// Every past turn.
        #[serde(default)]
        all: bool,
        /// Keep the memories that only these turns said, which otherwise go with them.
        #[serde(default)]
        keep_memories: bool,
        /// Report what would be touched, and change nothing.
        #[serde(default)]
        dry_run: bool,
    }
}

fn forget(call: &Call<'_>, what: TurnErasure) -> Result<Report> {
    let (user, filter) = (what.whose().to_change(call)?, what.filter(call)?);
    if what.all != (filter == TurnFilter::default()) {
        return Err(Error::Invalid(
            "give `chat`, `since`, `until` or `tags`, or else `all`".into(),
        ));
    }
    let forget = if what.keep_memories { User::forget_turns_alone } else { User::forget_turns };
    forget(&user, &filter, run(what.dry_run))
}

/// What a model is told of the user whatever they ask.
#[derive(Serialize, JsonSchema)]
struct Profile {
    /// The records, in the order that a block gives them room.
    records: Vec<Record>,
}

fn profile(call: &Call<'_>, owner: Owner) -> Result<Profile> {
    Ok(Profile { records: owner.whose().to_read(call)?.profile()? })
}
