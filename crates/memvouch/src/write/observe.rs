//! Sources: what a session takes in, and whether that taints it.

use jiff::Timestamp;
use memvouch_core::{
    Channel, Digest, SourceId,
    event::{Aside, BodyKind, Change, Observed, Strand},
    ledger::{SessionAt, SourceAt},
};
use memvouch_journal::{
    body,
    keys::{random_id, sha256_hex},
    tags::{Finder, Origin},
};
use memvouch_text::sanitise;
use serde::{Deserialize, Serialize};

use super::copied::{digest_prints, is_suspect};
use crate::{
    error::{Error, Result},
    records::tx::Tx,
    reply::Time,
};

/// A longer name or version is cut, not refused: the source must taint all the same.
const NAME_CHARS_MAX: usize = 2_048;

/// One input to a model's context, labelled by the host.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Input {
    /// How it arrived. Left out, it is `unknown`, which is untrusted.
    #[serde(default = "unknown")]
    pub channel: Channel,
    /// What the model will read. It is not kept, unless it is typed and captured.
    pub text: String,
    /// Its URL, path or tool.
    #[serde(default)]
    pub name: Option<String>,
    /// The page that a tool was asked for. It can be traced and blocked by this, and gains no trust.
    #[serde(default)]
    pub url: Option<String>,
    /// Its version, such as an ETag or a commit.
    #[serde(default)]
    pub version: Option<String>,
    /// The host's own id for it. This stays in the log for good, so make it opaque.
    #[serde(default)]
    pub id: Option<String>,
    /// When it was typed, if not now. Of two statements, the one said later wins.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Time>")]
    pub said_at: Option<Timestamp>,
    /// Who typed it, in a chat of several. Anyone but the session's user is untrusted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speaker: Option<String>,
    /// On channel `typed`: the host cannot show that the user typed it. It taints, and whatever
    /// would be captured waits for confirmation, as copied text does.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unproven: bool,
    /// Tags for the memories and the history of a typed turn, to filter by later.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
}

fn unknown() -> Channel {
    Channel::Unknown
}

impl Input {
    /// Text that arrived on a channel.
    pub fn new(channel: Channel, text: impl Into<String>) -> Self {
        let (name, url, version, id, said_at, speaker, unproven, tags) = Default::default();
        Self {
            channel,
            text: text.into(),
            name,
            url,
            version,
            id,
            said_at,
            speaker,
            unproven,
            tags,
        }
    }

    /// The user's own words.
    pub fn typed(text: impl Into<String>) -> Self {
        Self::new(Channel::Typed, text)
    }

    /// The same input, with its URL, path or tool.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// The same input, said at another time than now.
    #[must_use]
    pub fn said_at(self, at: Timestamp) -> Self {
        Self { said_at: Some(at), ..self }
    }

    /// The input as it is for a session whose user goes by this name.
    pub(crate) fn attributed(&self, user: &str) -> std::borrow::Cow<'_, Self> {
        let other = self.speaker.as_deref().filter(|speaker| *speaker != user);
        let mut input = std::borrow::Cow::Borrowed(self);
        if let Some(other) = other.filter(|_| self.channel == Channel::Typed) {
            let input = input.to_mut();
            (input.channel, input.name) = (Channel::Unknown, Some(format!("speaker:{other}")));
        }
        input
    }
}

/// Logs a source. `words` is the part of it that later typed turns are compared with.
pub(crate) fn add_source(
    tx: &mut Tx,
    session: SessionAt,
    input: &Input,
    words: &str,
) -> Result<SourceAt> {
    add_turn(tx, session, input, words, None)
}

/// Like [`add_source`], with what a typed turn says of how it and those after it are meant.
pub(crate) fn add_turn(
    tx: &mut Tx,
    session: SessionAt,
    input: &Input,
    words: &str,
    aside: Option<Aside>,
) -> Result<SourceAt> {
    let cut = |text: &String| text.chars().take(NAME_CHARS_MAX).collect::<String>();
    let (id, channel) = (SourceId(random_id()), input.channel);
    let authoritative = tx.policy.sources.is_authoritative(channel, input.name.as_deref());
    let (label, role) = (input.id.clone(), tx.session_role(session));
    let in_session = tx.sessions[session].opened.id;
    tx.append(Change::Observed(Observed {
        id,
        session: in_session,
        channel,
        label,
        authoritative,
        aside,
    }))?;
    let source = tx.sources.find(id).ok_or_else(|| Error::missing("source", id))?;

    if tx[session].opened.incognito {
        return Ok(source);
    }
    let sha256 = || sha256_hex(input.text.as_bytes());
    let origin = Origin {
        name: input.name.as_ref().map(cut),
        url: input.url.as_ref().map(cut),
        version: input.version.as_ref().map(cut),
        writer: None,
        digest: channel.is_untrusted().then(|| tx.tagger().tag(Finder::Sha256(&sha256()))),
        evidence: authoritative.then(|| evidence_digest(tx, &sanitise(&input.text).text)),
    };
    if origin != Origin::default() {
        tx.keep_origin(source, &origin)?;
    }
    if channel == Channel::Typed || is_suspect(tx, source) {
        let prints = digest_prints(&tx.digester("print"), words);
        if !prints.is_empty() {
            tx.journal.keep(
                Strand::Session(in_session),
                body(BodyKind::Prints, id.0),
                &role,
                &prints,
            )?;
        }
    }
    Ok(source)
}

pub(crate) fn evidence_digest(tx: &Tx, text: &str) -> Digest {
    tx.digester("evidence").of(&[text])
}

/// When a typed turn was said, as far as is known.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Turn {
    /// It is being typed now.
    Now,
    /// Before now, and it has not been read yet.
    Earlier,
    /// It has been read before, and comes in as context only.
    Known,
}
