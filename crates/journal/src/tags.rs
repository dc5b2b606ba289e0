//! Tags: keyed digests that say which of a tenant's logs and sessions to open, so that a search
//! need not open them all. They are only hints. The log confirms each hit, and `verify` finds a
//! missing tag.

use memvouch_core::{
    Channel, Digest, RecordId, SessionId, Status,
    ledger::{Entry, Source},
};
use memvouch_store::{BodyKey, TagRow};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{
    error::Result,
    keys::{Digester, Keys},
    log::Log,
    vault::Vault,
};

/// What is known of a source. Its text is not kept.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// Its URL, path or tool.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The page that a tool was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// Its version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// Whoever controls a document's content.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub writer: Option<String>,
    /// Of its SHA-256, by which a reviewer can name it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<Digest>,
    /// Of its whole text, if it is authoritative.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Digest>,
}

/// Something to find across a tenant.
#[derive(Clone, Copy)]
pub enum Finder<'a> {
    /// A session.
    Session(SessionId),
    /// A record.
    Record(RecordId),
    /// Any quarantined record.
    Quarantine,
    /// A source, by the id that callers know.
    SourceId(&'a str),
    /// A source's name or URL.
    Name(&'a str),
    /// A host, or any domain above it.
    Domain(&'a str),
    /// The SHA-256 of a source's text, in hex.
    Sha256(&'a str),
}

/// The logs of a tenant that may hold what is sought.
pub fn logs_with(vault: &Vault, tenant: &str, finder: Finder<'_>) -> Result<Vec<Log>> {
    let tagged = vault.store.tagged(tenant, Tagger::new(&vault.keys, tenant).tag(finder).0)?;
    Ok(tagged.iter().map(|user| Log::within(tenant, Some(user))).collect())
}

/// Makes one tenant's tags.
pub struct Tagger(Digester);

impl Tagger {
    pub(crate) fn new(keys: &Keys, tenant: &str) -> Self {
        Self(keys.get().digester("tag", &Log::within(tenant, None)))
    }

    /// The tag of what is sought.
    pub fn tag(&self, finder: Finder<'_>) -> Digest {
        match finder {
            Finder::Session(id) => self.0.of(&["session", &id.to_string()]),
            Finder::Record(id) => self.0.of(&["record", &id.to_string()]),
            Finder::Quarantine => self.0.of(&["quarantine"]),
            Finder::SourceId(id) => self.0.of(&["source", id]),
            Finder::Name(name) => self.0.of(&["name", &plain_name(name)]),
            Finder::Domain(domain) => {
                let host =
                    url::Host::parse(domain).map_or_else(|_| domain.into(), |h| h.to_string());
                self.0.of(&["domain", host.trim_end_matches('.')])
            }
            Finder::Sha256(hex) => self.0.of(&["sha256", &hex.to_ascii_lowercase()]),
        }
    }

    /// The tags that a source has by its name, its domains and its text.
    pub fn of_origin(&self, origin: &Origin) -> Vec<Digest> {
        let mut tags: Vec<Digest> = origin.digest.into_iter().collect();
        let writer = origin.writer.as_ref().map(|writer| format!("writer:{writer}"));
        tags.extend(writer.map(|writer| self.tag(Finder::Name(&writer))));
        for name in origin.name.iter().chain(&origin.url) {
            tags.push(self.tag(Finder::Name(name)));
            let Some(host) = host_of(name) else { continue };
            let mut domain = host.trim_end_matches('.');
            tags.push(self.tag(Finder::Domain(domain)));
            while let Some((_, above)) =
                domain.split_once('.').filter(|(_, rest)| rest.contains('.'))
            {
                tags.push(self.tag(Finder::Domain(above)));
                domain = above;
            }
        }
        tags
    }

    /// All of a session's tags share one key, and go with its activity.
    pub(crate) fn session_row(&self, session: SessionId, tag: Digest) -> TagRow {
        TagRow { key: session_key(session), tag: tag.0 }
    }

    pub(crate) fn source_row(&self, source: &Source) -> Option<TagRow> {
        let neutral = matches!(source.observed.channel, Channel::System | Channel::Assistant);
        let tag = || self.tag(Finder::SourceId(&source.public_id()));
        (!neutral).then(|| self.session_row(source.observed.session, tag()))
    }

    pub(crate) fn record_rows(&self, entry: &Entry) -> impl Iterator<Item = TagRow> + use<> {
        let row = |key, finder| TagRow { key, tag: self.tag(finder).0 };
        let (id, held) = (entry.id(), entry.state().status == Status::Quarantined);
        let held = held.then(|| row(quarantine_key(id), Finder::Quarantine));
        [row(record_key(id), Finder::Record(id))].into_iter().chain(held)
    }
}

pub(crate) fn session_key(id: SessionId) -> BodyKey {
    BodyKey { kind: "session".to_owned(), id: id.0 }
}

pub(crate) fn record_key(id: RecordId) -> BodyKey {
    BodyKey { kind: "record".to_owned(), id: id.0 }
}

pub(crate) fn quarantine_key(id: RecordId) -> BodyKey {
    BodyKey { kind: "quarantine".to_owned(), id: id.0 }
}

/// One spelling for the many of a URL.
fn plain_name(name: &str) -> String {
    let Some(mut url) = Url::parse(name).ok().filter(Url::has_host) else { return name.to_owned() };
    url.set_fragment(None);
    url.as_str().trim_end_matches('/').to_owned()
}

/// The host of a URL, with or without its scheme, or of an email address.
fn host_of(name: &str) -> Option<String> {
    let host = |text: &str| Url::parse(text).ok()?.host_str().map(str::to_owned);
    let bare = || name.rsplit([' ', '<']).next().map(|word| word.trim_end_matches('>'));
    host(name).or_else(|| host(&format!("https://{}", bare()?)).filter(|host| host.contains('.')))
}
