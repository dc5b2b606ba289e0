//! Sources: what a session takes in, and whether that taints it.

use memvouch_core::{
    Channel, SourceId,
    event::{BodyKind, Change, Observed},
    policy::CaptureMode,
};
use memvouch_text::{Finding, capture, sanitise, screen};
use serde::{Deserialize, Serialize};

use super::Decided;
use crate::{
    Result,
    book::{Book, Finder, Origin, body},
    keys::random_id,
    scope::check_id,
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
}

fn unknown() -> Channel {
    Channel::Unknown
}

impl Input {
    /// Text that arrived on a channel.
    pub fn new(channel: Channel, text: impl Into<String>) -> Self {
        Self { channel, text: text.into(), name: None, url: None, version: None, id: None }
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
}

impl Book {
    /// Takes in one input. From a typed turn it captures, unless that was done before.
    pub fn observe(
        &mut self,
        session: usize,
        input: &Input,
        captures: bool,
    ) -> Result<Vec<Decided>> {
        input.id.iter().try_for_each(|id| check_id("a source's id", id))?;
        if input.channel != Channel::Typed {
            self.add_source(session, input, &input.text)?;
            return Ok(Vec::new());
        }

        let settings = &self.parts.policy.capture;
        let mut turn = capture(&input.text, &settings.single_valued);
        turn.statements.retain(|statement| match settings.mode {
            CaptureMode::All => captures,
            CaptureMode::Explicit => captures && statement.explicit,
            CaptureMode::Off => false,
        });
        // The pasted part goes first: what the user types beside it may be copied from it.
        if !turn.pasted.is_empty() {
            let pasted = Input::new(Channel::Pasted, turn.pasted.join("\n"));
            let pasted = Input { id: input.id.clone(), ..pasted };
            self.add_source(session, &pasted, &pasted.text)?;
        }
        // Even a keyed digest of a card number is more than should be kept.
        let own = if screen(&turn.own).contains(&Finding::Secret) { "" } else { &turn.own };
        let source = self.add_source(session, input, own)?;
        turn.statements.into_iter().map(|statement| self.capture(source, statement)).collect()
    }

    /// Logs a source. `words` is the part of it that later typed turns are compared with.
    pub fn add_source(&mut self, session: usize, input: &Input, words: &str) -> Result<usize> {
        let cut = |text: &String| text.chars().take(NAME_CHARS_MAX).collect::<String>();
        let (id, channel) = (SourceId(random_id()), input.channel);
        let authoritative =
            self.parts.policy.sources.is_authoritative(channel, input.name.as_deref());
        let (label, role) = (input.id.clone(), self.session_role(session));
        let in_session = self.ledger.sessions[session].opened.id;
        self.append(Change::Observed(Observed {
            id,
            session: in_session,
            channel,
            label,
            authoritative,
        }))?;
        let source = self.ledger.sources.len() - 1;

        let sha256 =
            || hex::encode(ring::digest::digest(&ring::digest::SHA256, input.text.as_bytes()));
        let origin = Origin {
            name: input.name.as_ref().map(cut),
            url: input.url.as_ref().map(cut),
            version: input.version.as_ref().map(cut),
            digest: channel.is_untrusted().then(|| self.tagger().tag(Finder::Sha256(&sha256()))),
            evidence: authoritative.then(|| self.evidence_digest(&sanitise(&input.text).text)),
        };
        if origin != Origin::default() {
            self.keep_origin(id.0, &role, &origin)?;
        }
        if channel == Channel::Typed || self.is_suspect(source) {
            let prints = super::copied::digest_prints(&self.digester("print"), words);
            if !prints.is_empty() {
                self.keep_bytes(body(BodyKind::Prints, id.0), &role, &prints)?;
            }
        }
        Ok(source)
    }

    pub(super) fn evidence_digest(&self, text: &str) -> memvouch_core::Digest {
        self.digester("evidence").of(&[text])
    }
}
