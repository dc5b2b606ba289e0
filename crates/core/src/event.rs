//! The log format. An event holds ids, codes and commitments, and never anyone's text.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{
    ActionId, Actor, Audience, Channel, Class, Commitment, Digest, IncidentId, Lane, Reason,
    RecordId, SessionId, SourceId, Status, TokenId, Trust, action::Permission, detect::Watched,
    policy::CaptureMode, spaces::Spaced,
};

/// The version of the log format that this release writes.
pub const FORMAT: u32 = 2;

/// A part of a log that is read, and dropped, on its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Strand {
    /// What is on record, which is small and lasts.
    Records,
    /// What one session did.
    Session(SessionId),
    /// The replies kept for retries on one day, counted from 1970.
    Replies(i64),
    /// The signatures of one stretch of sealed events, to compare old checkpoints with.
    Trail(u64),
}

impl Strand {
    /// The strand for the replies of a moment's day.
    pub fn replies(at: Timestamp) -> Self {
        Self::Replies(at.as_second().div_euclid(86_400))
    }
}

words! {
    /// What an erasable body holds.
    BodyKind {
        /// A record's text and fields.
        Text = "text",
        /// A record's embedding.
        Vector = "vector",
        /// What a search keeps in memory of a chunk.
        Sketch = "sketch",
        /// A session's task.
        Task = "task",
        /// A source's name and version.
        Origin = "origin",
        /// A source's digests.
        Prints = "prints",
        /// A recall's query, or a call's arguments.
        Call = "call",
        /// The question that a reply ends with, until it is answered.
        Question = "question",
        /// A reply kept for retries.
        Answer = "answer",
        /// An incident's subject and progress.
        Incident = "incident",
        /// Where each log stood at a snapshot.
        Places = "places",
        /// The receipt of a forget.
        Receipt = "receipt",
        /// Word that a sign-in link has been used.
        Link = "link",
        /// The faults that the last full check found.
        Check = "check",
        /// Sealed changes, or a list of where they are.
        Archive = "archive",
        /// Many small bodies of one kind.
        Pack = "pack",
    }
}

/// Names a body: its kind, and the id of what it belongs to.
pub type BodyId = (BodyKind, Digest);

/// One step of a log's history.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// A body was written.
    Kept(BodyId, Commitment),
    /// A body was deleted.
    Erased(BodyId),
    /// A text was forgotten at this time, and no proposal or import may bring it back.
    Tombstone(Digest, Timestamp),
    /// The whole user was forgotten at this time.
    Cleared(Timestamp),
    /// Rows that the log does not account for were deleted.
    Swept,
    /// A session began.
    Opened(Opened),
    /// A session turned out to go on from this earlier one, and inherits from it.
    Continued(SessionId, SessionId),
    /// A session took in a source.
    Observed(Observed),
    /// A record needs this of a session's activity.
    Pinned(Box<Pin>),
    /// A session took in these parts of a message list, so a longer list adds only the rest.
    Marked(SessionId, Vec<Digest>),
    /// These were the typed ones among them.
    Typed(SessionId, Vec<Digest>),
    /// These turns, typed in this role and session, are known as old whenever they are sent again.
    Known(String, SessionId, Vec<Digest>),
    /// The user made these choices at this time.
    Chose(Timestamp, Choices),
    /// A turn with this digest was typed while memory was off, or has been typed openly since.
    TypedWhileOff(Digest, bool),
    /// A session's context holds such a turn.
    Hushed(SessionId),
    /// A capture or a proposal met the gate.
    Written(Written),
    /// A proposal equalled this record, and changed nothing.
    Repeated(SessionId, RecordId),
    /// A record's status, trust or life changed.
    Moved(Moved),
    /// A record reaches every role of its user.
    Widened(RecordId),
    /// These records' vectors now come from this model.
    Embedded(String, Vec<RecordId>),
    /// A session recalled, checked a call, or had a call denied.
    Acted(Acted),
    /// A source was revoked.
    SourceRevoked(SourceId),
    /// A session has seen something revoked, and may propose no more.
    SessionRevoked(SessionId),
    /// Sources with this name, domain or digest are refused from now on, or again allowed.
    Blocked(Digest, bool),
    /// This moment was given a name.
    Snapshot(String),
    /// An incident was opened.
    IncidentOpened(IncidentId),
    /// A token was issued.
    TokenIssued(Grant),
    /// A token was revoked.
    TokenRevoked(TokenId),
    /// The log was put back from a backup. A higher epoch outranks an older checkpoint.
    Restored(u64),
    /// What a compromised key had signed was quarantined.
    KeyRetired(String),
    /// The store's vectors come from this model: its setting and its id.
    ModelChosen(String, String),
    /// The signing key changed. Other processes learn of it from this event.
    KeyAdopted,
    /// Detection noted something.
    Watched(Watched),
    /// Something concerning a space.
    Spaced(Spaced),
    /// A strand's activity is swept up to this time.
    Tended(Timestamp),
    /// The tour that sweeps idle logs is to go on from this tenant and user, or has ended.
    Toured(Option<(String, String)>),
    /// The start of the signature of each event from this one on, in base64.
    Trail(u64, String),
}

impl Change {
    /// The strand that it belongs to. A body's and a sweep's are told by whoever makes them.
    pub fn strand(&self) -> Strand {
        match *self {
            Self::Opened(Opened { id: session, .. })
            | Self::Observed(Observed { session, .. })
            | Self::Acted(Acted { session, .. })
            | Self::Continued(session, _)
            | Self::Marked(session, _)
            | Self::Typed(session, _)
            | Self::Hushed(session)
            | Self::Spaced(Spaced::Reads(session, _))
            | Self::Repeated(session, _) => Strand::Session(session),
            _ => Strand::Records,
        }
    }

    /// The session that must be read before it.
    pub fn follows(&self) -> Option<SessionId> {
        match *self {
            Self::Opened(Opened { parent, .. }) => parent,
            Self::Continued(_, parent) => Some(parent),
            _ => None,
        }
    }
}

/// What a user has chosen about their own memory.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Choices {
    /// Their sessions neither keep nor recall anything of theirs. What was kept stays.
    pub paused: bool,
    /// Which of their turns are captured, unless the policy allows fewer.
    pub capture: CaptureMode,
}

impl Default for Choices {
    fn default() -> Self {
        Self { paused: false, capture: CaptureMode::All }
    }
}

/// A copy of activity that stays on record, with its own tick and time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pin {
    /// A session that wrote a record.
    Session(u64, Timestamp, Opened),
    /// A turn that said one.
    Turn(u64, Timestamp, Observed),
}

/// A session began.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    /// The session.
    pub id: SessionId,
    /// The role of its scope.
    pub role: String,
    /// The agent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// The model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The context that it continues.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<SessionId>,
    /// The host's own id for the conversation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conversation: Option<Digest>,
    /// The project that its notes stay with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub project: Option<Digest>,
    /// It neither keeps nor recalls anything of the user's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub incognito: bool,
}

/// A session took in a source.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Observed {
    /// The source.
    pub id: SourceId,
    /// The session.
    pub session: SessionId,
    /// How it arrived.
    pub channel: Channel,
    /// The host's own id for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The policy listed it as an authoritative tool.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub authoritative: bool,
    /// What a typed turn says of how it, or those after it, are meant.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub aside: Option<Aside>,
}

words! {
    /// How the user means a turn.
    Aside {
        /// It is not to be kept.
        OffRecord = "off_record",
        /// It starts a game of role-play.
        Plays = "plays",
        /// It ends one.
        StopsPlaying = "stops_playing",
    }
}

words! {
    /// What a request to forget that waits would take.
    Forgets {
        /// The records that it lists, and their earlier versions.
        Named = "named",
        /// The records that it lists. What they replaced comes back.
        LastTurn = "last_turn",
        /// All of its role that came before it.
        Everything = "everything",
    }
}

impl Observed {
    /// Whether it taints its session.
    pub fn taints(&self) -> bool {
        self.channel.is_untrusted() && !self.authoritative
    }
}

words! {
    /// How a record came to be written.
    Path {
        /// The user said it.
        Statement = "statement",
        /// The user asked for it to be remembered.
        Request = "request",
        /// The agent proposed it.
        Proposal = "proposal",
        /// It came from another store or a file.
        Import = "import",
        /// The operator wrote it, or a reviewer approved it for the tenant.
        Staff = "staff",
        /// The host gave it as a fact of its own.
        Host = "host",
        /// A member or their agent put it in a space.
        Shared = "shared",
        /// It is a chunk of a document.
        Indexed = "indexed",
    }
}

impl Path {
    /// Whether the words are someone else's, so that all that the session had seen is a parent.
    pub fn is_derived(self) -> bool {
        matches!(self, Self::Proposal | Self::Import)
    }
}

/// Where a record stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    /// Its status, leaving expiry aside.
    pub status: Status,
    /// Who vouches for it.
    pub trust: Trust,
    /// When it expires, or lapses if pending.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Timestamp>,
}

impl State {
    /// The status at a moment, counting expiry.
    pub fn status_at(&self, now: Timestamp) -> Status {
        let runs_out = matches!(self.status, Status::Active | Status::Pending);
        if runs_out && self.expires_at.is_some_and(|end| end <= now) {
            Status::Expired
        } else {
            self.status
        }
    }

    /// The same state with another status.
    pub fn with(self, status: Status) -> Self {
        Self { status, ..self }
    }
}

/// A capture or a proposal met the gate.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Written {
    /// The record.
    pub id: RecordId,
    /// The session.
    pub session: SessionId,
    /// How it came.
    pub path: Path,
    /// Its class.
    pub class: Class,
    /// Its lane, unless that follows from its trust.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lane: Option<Lane>,
    /// When it was said, if not now.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub said_at: Option<Timestamp>,
    /// Where it starts.
    pub state: State,
    /// The gate's reasons.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<Reason>,
    /// A capture's typed turn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn: Option<SourceId>,
    /// What it superseded; if it is held, what it would have superseded at the time.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replaces: Vec<RecordId>,
    /// What few records have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extra: Option<Box<Extra>>,
}

/// The parts of [`Written`] that few records have.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Extra {
    /// The audience that it asked for.
    pub audience: Audience,
    /// The life that it asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ttl_days: Option<u32>,
    /// The untrusted source that a capture repeats.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copied_from: Option<SourceId>,
    /// The memories that a proposal contradicts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub contradicts: Vec<RecordId>,
    /// For tenant-wide memory, the user and record that it was approved from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shared_from: Option<(String, RecordId)>,
    /// The record that it is a new version of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edits: Option<RecordId>,
    /// It is a request to forget, and never becomes a memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forgets: Option<Forgets>,
    /// It is a memory about its session's project, and stays there.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub in_project: bool,
    /// It is a held sentence, which its turn's history lacks until it is accepted.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub of_turn: bool,
    /// It is a note of the user's short answer, with the agent's question.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_answer: bool,
}

words! {
    /// Why a record's state changed.
    #[non_exhaustive]
    Cause {
        /// It met the gate.
        Written = "written",
        /// The user said it again.
        Renewed = "renewed",
        /// The user confirmed its exact text.
        Confirmed = "confirmed",
        /// The user wrote it as a new version of another record.
        Edited = "edited",
        /// A reviewer released it from quarantine.
        Released = "released",
        /// A person turned it down.
        Declined = "declined",
        /// A later version took its place.
        Replaced = "replaced",
        /// The agent deleted its keyed note.
        Dropped = "dropped",
        /// The user chose it over a record that it conflicts with.
        Chosen = "chosen",
        /// An older statement was read after it, and it stands in that one's place.
        Prevailed = "prevailed",
        /// It is a summary that took the place of older notes.
        Consolidated = "consolidated",
        /// What had replaced or disabled it was undone.
        Reinstated = "reinstated",
        /// It, or something that it came from, was revoked.
        Revoked = "revoked",
        /// It came after the moment rolled back to.
        RolledBack = "rolled_back",
        /// A compromised key had signed it.
        KeyCompromised = "key_compromised",
        /// The user asked in a chat to have it forgotten. It is erased at its expiry.
        AskedToForget = "asked_to_forget",
        /// The user had it forgotten.
        Forgotten = "forgotten",
        /// Its retention period ended.
        Swept = "swept",
    }
}

/// A record's status, trust or life changed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Moved {
    /// The record.
    pub id: RecordId,
    /// Where it stands now.
    pub state: State,
    /// Why.
    pub cause: Cause,
    /// The typed turn that renewed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn: Option<SourceId>,
    /// What it supersedes by becoming active.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replaces: Vec<RecordId>,
    /// When it was last said, if this renews it and that was not now.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub said_at: Option<Timestamp>,
}

impl Moved {
    /// A change of state, and nothing else.
    pub fn new(id: RecordId, state: State, cause: Cause) -> Self {
        Self { id, state, cause, turn: None, replaces: Vec::new(), said_at: None }
    }
}

/// A session recalled, checked a call, or had a call denied.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Acted {
    /// The action.
    pub id: ActionId,
    /// The session.
    pub session: SessionId,
    /// What it was.
    pub act: Act,
    /// The lowest trust among what it recalled, from any log.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weakest: Option<Trust>,
}

/// What a session did.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    /// It recalled these records, best first. Some may be of another log.
    Recall(Vec<RecordId>),
    /// It asked whether a call may go ahead.
    Check(Permission),
    /// The host denied one of its calls.
    Denial,
}

/// What a token allows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Grant {
    /// The token's public id.
    pub id: TokenId,
    /// The hash of the token.
    pub hash: Commitment,
    /// Whom it speaks for.
    pub actor: Actor,
    /// The operator's name for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The user, for a user's or an agent's token.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
    /// An agent's one session, and whether it may recall notes there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session: Option<(SessionId, bool)>,
    /// The host's token that minted it. Revoking that one ends this one too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub issuer: Option<TokenId>,
    /// When it stops working.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Timestamp>,
}
