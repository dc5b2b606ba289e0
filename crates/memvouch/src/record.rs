//! What callers see: records, decisions and explanations.

use jiff::Timestamp;
use memvouch_core::{
    Audience, Channel, Class, Digest, Fields, Lane, Outcome, Reason, RecordId, SessionId, Skip,
    Status, Trust, Voucher,
    event::{Cause, Path},
};
use memvouch_text::Kind;

use crate::reply::{Time, reply};

reply! {
    /// A memory, a note or a turn of history.
    pub struct Record {
        /// Its id.
        pub id: RecordId,
        /// Its words. Empty if they are erased or were never kept.
        pub text: String,
        /// What kind of thing it says.
        pub class: Class,
        /// Who vouches for it.
        pub trust: Trust,
        /// Whose word it rests on. Nobody vouches for a note.
        #[serde(default)]
        pub vouched_by: Option<Voucher>,
        /// Its lane.
        pub lane: Lane,
        /// Where it stands.
        pub status: Status,
        /// When it was written.
        #[schemars(with = "Time")]
        pub created_at: Timestamp,
        /// When it was last said or confirmed; for a note, when it was written.
        #[schemars(with = "Time")]
        pub said_at: Timestamp,
        /// When it expires, or lapses if pending.
        #[schemars(with = "Option<Time>")]
        pub expires_at: Option<Timestamp>,
        /// The turns that said it, or all that the agent had read: the newest 100, oldest first.
        pub sources: Vec<SourceRef>,
        /// Whether it has older sources than those listed.
        pub more_sources: bool,
        /// The channel that its words came by: for a note, that of the last untrusted source.
        pub channel: Channel,
        /// The gate's reasons.
        pub reasons: Vec<Reason>,
        /// Whom it is about.
        pub subject: Option<String>,
        /// What it says about them.
        pub predicate: Option<String>,
        /// The value of that predicate.
        pub value: Option<String>,
        /// The fields of its class.
        pub fields: Fields,
        /// The key that it is filed under.
        pub key: Option<String>,
        /// What the classifier took it for. Needs and standing orders are in the profile.
        #[serde(default)]
        pub kind: Option<Kind>,
        /// The host's tags.
        #[serde(default)]
        pub tags: Vec<String>,
        /// Its tenant.
        pub tenant: String,
        /// Its user. What is tenant-wide or in a space has none.
        pub user: Option<String>,
        /// The agent role that may recall it.
        pub role: String,
        /// Every other role may recall it too, since it was added outside any session.
        #[serde(default)]
        pub every_role: bool,
        /// Whom it is for, or asks to be for.
        pub audience: Audience,
        /// The session that wrote it.
        pub session: SessionId,
        /// That session's agent.
        pub agent: Option<String>,
        /// That session's model.
        pub model: Option<String>,
        /// That session's task.
        pub task: Option<String>,
        /// The release of Memvouch that wrote it.
        pub writer_version: String,
        /// What it superseded; if pending, what confirming it would supersede.
        pub replaces: Vec<RecordId>,
        /// The life that its proposal asked for.
        pub ttl_days: Option<u32>,
        /// If pending: binds its text, class, audience, `ttl_days` and `replaces` as shown here.
        pub digest: Option<Digest>,
        /// A later or weightier record conflicts with it, and the user has not settled that.
        #[serde(default)]
        pub possibly_outdated: bool,
        /// What the extractor read in it. People see this in listings; an agent never does.
        #[serde(default)]
        pub extracted: Option<Extracted>,
        /// The space that it is in.
        #[serde(default)]
        pub space: Option<String>,
        /// For a space's shared memory or note: who put it there, and who agrees.
        #[serde(default)]
        pub sharing: Option<Sharing>,
        /// For a chunk: where it is from.
        #[serde(default)]
        pub document: Option<Citation>,
        /// In a recall: the cosine between it and the query.
        pub similarity: Option<f32>,
    }

    /// Who stands behind a record of a space.
    pub struct Sharing {
        /// The member who put it there, or whose agent did.
        pub by: String,
        /// The members who have confirmed its exact text.
        pub approved_by: Vec<String>,
        /// How many must.
        pub approvals: usize,
        /// In a recall: the user's own memories that say otherwise.
        pub differs_from: Vec<RecordId>,
    }

    /// Where a chunk is from. An outsider may have chosen any of this.
    pub struct Citation {
        /// The URL or path of its document.
        pub name: String,
        /// The version of that.
        pub version: Option<String>,
        /// Whoever controls its content.
        pub writer: String,
        /// Its headings, page or first line.
        pub place: String,
    }

    /// One input to a session.
    pub struct SourceRef {
        /// The host's id for it, or else the engine's.
        pub id: String,
        /// The session that observed it.
        pub session: SessionId,
        /// How it arrived.
        pub channel: Channel,
        /// Its URL, path or tool. An outsider may have chosen this.
        pub name: Option<String>,
        /// The page that a tool was asked for. The agent chose this.
        pub url: Option<String>,
        /// Its version.
        pub version: Option<String>,
        /// Whether it tainted its session.
        pub untrusted: bool,
        /// When it was observed.
        #[schemars(with = "Time")]
        pub observed_at: Timestamp,
    }

    /// What became of a capture, a proposal or a confirmation.
    pub struct Decision {
        /// Whether it was stored, held or refused.
        pub outcome: Outcome,
        /// Why, strictest first.
        pub reasons: Vec<Reason>,
        /// The record.
        pub memory: Record,
        /// The outcome to tell the agent, if the true one would show that the text was forgotten.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub seems: Option<Outcome>,
    }

    /// What became of the inputs to a session.
    #[derive(Default)]
    pub struct Observation {
        /// One for each capture and proposal, in order. Empty if there was nothing to keep.
        pub decisions: Vec<Decision>,
        /// The sources that were new.
        pub sources: Vec<SourceRef>,
        /// The records of history that typed turns became.
        #[serde(default)]
        pub turns: Vec<RecordId>,
        /// What they replaced, or asked to have forgotten.
        #[serde(default)]
        pub retired: Vec<Retired>,
        /// Each part of them that has no decision, and why.
        #[serde(default)]
        pub skipped: Vec<Skipped>,
        /// Advice to pass on to the user, given once.
        #[serde(default)]
        pub notice: Option<String>,
    }

    /// A record that a typed turn took out of use. Unless it is erased, it can be reinstated.
    pub struct Retired {
        /// The record.
        #[serde(flatten)]
        pub record: Record,
        /// Why.
        pub why: Retirement,
    }

    /// A part of a typed turn that became no memory.
    pub struct Skipped {
        /// A stable code for why.
        pub reason: Skip,
        /// The same in plain words.
        pub why: String,
        /// Whether history keeps it.
        pub in_history: bool,
        /// Its words, if history keeps them.
        pub text: Option<String>,
    }

    /// Records, by lane.
    #[derive(Default)]
    pub struct Listing {
        /// What someone vouches for, and the user's own words that are held.
        pub memories: Vec<Record>,
        /// Past turns, if that lane alone was asked for.
        #[serde(default)]
        pub history: Vec<Record>,
        /// What the agent wrote.
        pub notes: Vec<Record>,
        /// The cursor of the next page, if there is one.
        pub next: Option<String>,
        /// How many records failed verification and are left out.
        pub withheld: usize,
    }

    /// Why a record was kept or held, and where it came from.
    pub struct Explanation {
        /// The record.
        #[serde(flatten)]
        pub record: Record,
        /// How it came to be written.
        pub path: Path,
        /// The decision in plain words.
        pub why: Vec<String>,
        /// The records that its session had recalled before proposing it.
        pub recalled: Vec<RecordId>,
        /// The untrusted source that it repeats.
        pub copied_from: Option<SourceRef>,
        /// The memories that it contradicts.
        pub contradicts: Vec<RecordId>,
        /// Each state that it has had, oldest first.
        pub history: Vec<Transition>,
    }

    /// One change to one record.
    pub struct Transition {
        /// The record.
        pub memory: RecordId,
        /// When.
        #[schemars(with = "Time")]
        pub at: Timestamp,
        /// Why.
        pub cause: Cause,
        /// Its status from then on.
        pub status: Status,
        /// Its trust from then on.
        pub trust: Trust,
        /// Its expiry from then on.
        #[schemars(with = "Option<Time>")]
        pub expires_at: Option<Timestamp>,
        /// Its words. Empty if they have been erased since.
        pub text: String,
    }
}

/// Why a typed turn took a record out of use.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Retirement {
    /// The user has said otherwise.
    Replaced,
    /// The user asked to have it forgotten. It is erased at its `expires_at`.
    Forgotten,
    /// The user asked not to have its turn kept.
    OffTheRecord,
}

impl Record {
    /// The record as it is once its words are gone.
    pub(crate) fn erased(self) -> Self {
        let (text, subject, predicate, value, fields, key, kind, tags, extracted) =
            Default::default();
        let status = Status::Erased;
        Self { text, subject, predicate, value, fields, key, kind, tags, extracted, status, ..self }
    }
}

impl Listing {
    pub(crate) fn push(&mut self, record: Record) {
        match record.lane {
            Lane::Notes => self.notes.push(record),
            Lane::History => self.history.push(record),
            _ => self.memories.push(record),
        }
    }

    /// The records of every lane, memories first.
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.memories.iter().chain(&self.history).chain(&self.notes)
    }
}

reply! {
    /// What the extractor read in a memory. A model wrote this, and nobody vouches for it.
    #[serde(deny_unknown_fields)]
    pub struct Extracted {
        /// A few words for a list.
        pub title: String,
        /// Whom or what it is about.
        pub subject: String,
        /// What it says about them.
        pub predicate: String,
    }
}

impl Extracted {
    /// Its words, for search.
    pub(crate) fn words(&self) -> String {
        format!("{}. {} {}", self.title, self.subject, self.predicate).replace('_', " ")
    }
}
