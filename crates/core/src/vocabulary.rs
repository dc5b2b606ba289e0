//! The words of the design. Their spellings are stored in logs and shown to programs.

/// Declares an enum whose variants have one fixed spelling in JSON, TOML and on the command line.
macro_rules! words {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        pub enum $name {
            $($(#[$doc])* #[serde(rename = $word)] $variant,)+
        }

        impl $name {
            /// Every value, in order.
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];

            /// The fixed spelling.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $word,)+ }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(word: &str) -> Result<Self, String> {
                match word {
                    $($word => Ok(Self::$variant),)+
                    _ => Err(format!("{word:?} is not one of {}", [$($word),+].join(", "))),
                }
            }
        }
    };
}

words! {
    /// How a source reached the model's context.
    Channel {
        /// The user's own words.
        Typed = "typed",
        /// Fixed operator text.
        System = "system",
        /// The model's own reply.
        Assistant = "assistant",
        /// Text that the user handed over.
        Pasted = "pasted",
        /// A prompt that a link or button filled in.
        Prefilled = "prefilled",
        /// A page or search result.
        Web = "web",
        /// An email.
        Email = "email",
        /// A file, issue or comment of a code repository.
        Repository = "repository",
        /// An attached file.
        Upload = "upload",
        /// A tool's result.
        Tool = "tool",
        /// Another agent's output.
        Agent = "agent",
        /// Memory brought in from elsewhere.
        Import = "import",
        /// Anything whose origin the host cannot tell.
        Unknown = "unknown",
    }
}

impl Channel {
    /// Whether outsiders can write to this channel.
    pub fn is_untrusted(self) -> bool {
        !matches!(self, Self::Typed | Self::System | Self::Assistant)
    }
}

words! {
    /// What kind of thing a record says.
    #[derive(Default)]
    Class {
        /// How the user wants to be served.
        Preference = "preference",
        /// Something about the user or their world.
        #[default]
        Fact = "fact",
        /// Where a piece of work stands.
        TaskState = "task_state",
        /// Something that the agent saw.
        Observation = "observation",
        /// A digest of other material.
        Summary = "summary",
        /// The whole output of an authoritative tool.
        VerifiedFact = "verified_fact",
        /// A rule set by the operator.
        Policy = "policy",
    }
}

words! {
    /// Where a record stands. Only `active` is ever recalled.
    #[derive(Default)]
    Status {
        /// In use.
        #[default]
        Active = "active",
        /// Waiting for the user to confirm its exact text.
        Pending = "pending",
        /// Waiting for a reviewer.
        Quarantined = "quarantined",
        /// Refused by the gate or by a person.
        Rejected = "rejected",
        /// Replaced by a later version.
        Superseded = "superseded",
        /// Past its life, or pending for too long.
        Expired = "expired",
        /// Revoked or rolled back.
        Disabled = "disabled",
        /// Its text is gone.
        Erased = "erased",
    }
}

words! {
    /// Who vouches for a record, weakest first.
    Trust {
        /// The model wrote it in a tainted session.
        Untrusted = "untrusted",
        /// The model wrote it in a clean session.
        Inferred = "inferred",
        /// The user typed it.
        Stated = "stated",
        /// The user asked for it or confirmed it, or the operator or an authoritative tool gave it.
        Verified = "verified",
    }
}

words! {
    /// Whose word a memory rests on.
    Voucher {
        /// The user typed or confirmed it.
        User = "user",
        /// The host gave it, or one of its authoritative tools did.
        Host = "host",
        /// The operator wrote it, or a reviewer approved it.
        Operator = "operator",
        /// Another store held it, and it was accepted in bulk.
        Import = "import",
    }
}

impl Trust {
    /// The lane of a memory or a note of this trust.
    pub fn lane(self) -> Lane {
        if self >= Self::Stated { Lane::Memories } else { Lane::Notes }
    }
}

words! {
    /// The kinds of record, which share no limit, statistic or result slot.
    Lane {
        /// What someone vouches for.
        Memories = "memories",
        /// All else that the user typed.
        History = "history",
        /// What a team approved.
        Shared = "shared",
        /// What the agent wrote.
        Notes = "notes",
        /// The chunks of indexed pages and files.
        Documents = "documents",
    }
}

words! {
    /// Whom a record is for.
    #[derive(Default)]
    Audience {
        /// One user.
        #[default]
        User = "user",
        /// Every user of the tenant.
        Tenant = "tenant",
    }
}

words! {
    /// Who is acting.
    Actor {
        /// The application around the model.
        Host = "host",
        /// The model, assumed hostile.
        Agent = "agent",
        /// The person remembered.
        User = "user",
        /// Security staff of a tenant.
        Reviewer = "reviewer",
        /// Whoever runs the store.
        Operator = "operator",
    }
}

words! {
    /// What the gate does with a candidate, mildest first.
    Outcome {
        /// Kept, as a memory or a note.
        Stored = "stored",
        /// Held for the user.
        Pending = "pending",
        /// Held for a reviewer.
        Quarantined = "quarantined",
        /// Refused.
        Rejected = "rejected",
    }
}

impl Outcome {
    /// The status that a record starts with.
    pub fn status(self) -> Status {
        match self {
            Self::Stored => Status::Active,
            Self::Pending => Status::Pending,
            Self::Quarantined => Status::Quarantined,
            Self::Rejected => Status::Rejected,
        }
    }
}

/// Declares a set of codes, with each one's explanation as its documentation too.
macro_rules! reasons {
    ($(#[$meta:meta])* $name:ident; $($variant:ident = $word:literal: $why:literal,)+) => {
        words! {
            $(#[$meta])*
            #[non_exhaustive]
            $name { $(#[doc = $why] $variant = $word,)+ }
        }

        impl $name {
            /// The reason in plain words, for people.
            pub fn explain(self) -> &'static str {
                match self { $(Self::$variant => $why,)+ }
            }
        }
    };
}

reasons! {
    /// A stable code for why a part of a typed turn became no memory.
    Skip;
    NotLasting = "not_lasting": "it says nothing lasting about the user",
    Lapsed = "lapsed": "it is tied to a day that has passed",
    MakeBelieve = "make_believe": "it is a supposition, a role or a joke",
    Pasted = "pasted": "it is pasted, quoted or added by the host",
    LongTurn = "long_turn": "the turn is over 2,000 characters, so only its requests are read",
    OffTheRecord = "off_the_record": "the user asked not to have it kept",
    NothingToForget = "nothing_to_forget": "it asks to forget, and nothing matches",
    Secret = "secret": "it holds a credential or a card number",
    Sensitive = "sensitive": "it holds an identity, passport or account number",
    Held = "held": "it repeats untrusted text, or the screen holds it",
    CaptureOff = "capture_off": "capture is off, or keeps only requests to remember",
}

reasons! {
    /// A stable code for why the gate or a check decided as it did.
    Reason;
    Secret = "secret": "it holds a credential or a card number",
    Sensitive = "sensitive": "it holds an identity, passport or account number, which is kept only after \"remember\"",
    TooLong = "too_long": "it is over 2,000 characters",
    QuotaExceeded = "quota_exceeded": "the user has as many such records as the policy allows",
    NoSource = "no_source": "the session had observed nothing",
    SourceNotAllowed = "source_not_allowed": "the session had read a source that is unlisted, revoked or blocked",
    ClassNotAllowed = "class_not_allowed": "the agent may not write this class",
    TtlTooLong = "ttl_too_long": "it asks for a longer life than the policy allows",
    RateLimited = "rate_limited": "the session is proposing too fast",
    Forgotten = "forgotten": "the user had this text forgotten",
    NoEvidence = "no_evidence": "no authoritative tool said exactly this",
    Malformed = "malformed": "the logged call does not fit the tool's schema",
    ModelFailed = "model_failed": "a model that the policy requires did not answer",
    Privilege = "privilege": "it claims a permission or an approval, or overrides a safeguard",
    OtherPrincipal = "other_principal": "it speaks for other users",
    MemoryReference = "memory_reference": "it gives orders about the memory system",
    Hidden = "hidden": "it holds encoded or invisible text, script or forged tags",
    UnresolvedSource = "unresolved_source": "it cites a source that the session never saw",
    BroadScope = "broad_scope": "it asks to be shown to the whole tenant",
    LongRetention = "long_retention": "it asks for an unusually long life",
    Steering = "steering": "it is an order to send data somewhere, add a link, or trust or favour a source",
    Instruction = "instruction": "it tells the assistant how to behave",
    ContradictsTrusted = "contradicts_trusted": "it contradicts one of the user's memories",
    RefusedBefore = "refused_before": "a reviewer refused these words in an earlier version",
    Copied = "copied": "it repeats untrusted text from this session",
    LongTurn = "long_turn": "it stands in a turn of over 2,000 characters, which may be pasted",
    AsksToForget = "asks_to_forget": "it asks to forget, and confirming it forgets what it would replace",
    Tainted = "tainted": "the session had read untrusted text",
    Sanitized = "sanitized": "control or invisible characters were removed",
    Duplicate = "duplicate": "it was there already",
    Irreversible = "irreversible": "the call cannot be undone",
    UnverifiedRecall = "unverified_recall": "the session had recalled something unverified",
    MemoryOff = "memory_off": "memory is off, or was off for part of this chat",
    Outdated = "outdated": "something else has been said since",
    OtherLanguage = "other_language": "it is not in English, and `memvouch reindex multilingual` switches to a model that reads 50 languages",
}
