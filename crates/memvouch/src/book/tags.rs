//! Tags: keyed digests that say which of a tenant's logs to open, so that a search need not open
//! them all. They are only hints. The log confirms each hit, and `verify` finds a missing tag.

use std::collections::BTreeSet;

use memvouch_core::{
    Channel, Digest, RecordId, SessionId, Status,
    event::{BodyKind, Change},
    ledger::{Entry, Source},
};
use memvouch_store::{BodyKey, TagRow};
use url::Url;

use super::{Book, Origin, body, body_key};
use crate::{
    Result,
    keys::{Digester, Keys},
    scope::tenant_log,
};

/// Something to find across a tenant.
#[derive(Clone, Copy)]
pub(crate) enum Finder<'a> {
    Session(SessionId),
    Record(RecordId),
    Quarantine,
    SourceId(&'a str),
    Name(&'a str),
    /// A host, or any domain above it.
    Domain(&'a str),
    /// The SHA-256 of a source's text, in hex.
    Sha256(&'a str),
}

pub(crate) struct Tagger(Digester);

impl Tagger {
    pub fn new(keys: &Keys, tenant: &str) -> Self {
        Self(keys.get().digester("tag", &tenant_log(tenant)))
    }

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

    fn row(&self, kind: &str, id: u64, finder: Finder<'_>) -> TagRow {
        TagRow { key: BodyKey { kind: kind.to_owned(), id }, tag: self.tag(finder).0 }
    }

    fn session_row(&self, id: SessionId) -> TagRow {
        self.row("session", id.0, Finder::Session(id))
    }

    fn record_row(&self, id: RecordId) -> TagRow {
        self.row("record", id.0, Finder::Record(id))
    }

    fn quarantine_row(&self, id: RecordId) -> TagRow {
        self.row("quarantine", id.0, Finder::Quarantine)
    }

    fn source_row(&self, source: &Source) -> Option<TagRow> {
        let neutral = matches!(source.observed.channel, Channel::System | Channel::Assistant);
        (!neutral).then(|| {
            self.row("source", source.observed.id.0, Finder::SourceId(&source.public_id()))
        })
    }

    /// These share the key of the origin's body, and are erased with it.
    fn origin_rows(&self, source: u64, origin: &Origin) -> impl Iterator<Item = TagRow> {
        let key = body_key(body(BodyKind::Origin, source));
        self.of_origin(origin).into_iter().map(move |tag| TagRow { key: key.clone(), tag: tag.0 })
    }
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

fn is_quarantined(entry: &Entry) -> bool {
    entry.state().status == Status::Quarantined
}

impl Book {
    pub fn tagger(&self) -> Tagger {
        Tagger::new(&self.parts.keys, &self.log.tenant)
    }

    /// Writes a source's origin, with its tags.
    pub fn keep_origin(&mut self, source: u64, role: &str, origin: &Origin) -> Result<()> {
        self.staged.tags.extend(self.tagger().origin_rows(source, origin));
        self.keep(body(BodyKind::Origin, source), role, origin)
    }

    pub fn add_tags(&mut self, tags: impl IntoIterator<Item = TagRow>) {
        self.staged.tags.extend(tags);
    }

    /// Deletes the rows under a key: its tags, and any body.
    pub fn untag(&mut self, key: BodyKey) {
        let (first, last) =
            (TagRow { key: key.clone(), tag: 0 }, TagRow { key: key.clone(), tag: u64::MAX });
        self.staged.tags.extract_if(first..=last, |_| true).for_each(drop);
        self.staged.delete.push(key);
    }

    /// Stages the tags that the change just made calls for.
    pub(super) fn retag_last(&mut self) {
        let record = match self.staged.changes.last() {
            Some(Change::Opened(opened)) => {
                let row = self.tagger().session_row(opened.id);
                return self.staged.tags.extend([row]);
            }
            Some(Change::Observed(_)) => {
                let row = self.ledger.sources.last().and_then(|s| self.tagger().source_row(s));
                return self.staged.tags.extend(row);
            }
            Some(Change::Written(written)) => written.id,
            Some(Change::Moved(moved)) => moved.id,
            _ => return,
        };
        let Some(entry) = self.ledger.records.by_id(record) else { return };
        let before = entry.steps.iter().nth_back(1).map(|step| step.state.status);
        if before.is_none() {
            self.staged.tags.insert(self.tagger().record_row(record));
        }
        if is_quarantined(entry) {
            self.staged.tags.insert(self.tagger().quarantine_row(record));
        } else if before == Some(Status::Quarantined) {
            self.untag(self.tagger().quarantine_row(record).key);
        }
    }

    /// Every tag that the log should have, given the origins of its sources.
    pub fn expected_tags(&self, origins: &[(u64, Origin)]) -> BTreeSet<TagRow> {
        let (tagger, ledger) = (self.tagger(), &self.ledger);
        let mut rows = BTreeSet::new();
        rows.extend(ledger.sessions.iter().map(|session| tagger.session_row(session.opened.id)));
        rows.extend(ledger.sources.iter().filter_map(|source| tagger.source_row(source)));
        rows.extend(ledger.records.iter().map(|entry| tagger.record_row(entry.id())));
        let quarantined = ledger.records.iter().filter(|entry| is_quarantined(entry));
        rows.extend(quarantined.map(|entry| tagger.quarantine_row(entry.id())));
        rows.extend(
            origins.iter().flat_map(|(source, origin)| tagger.origin_rows(*source, origin)),
        );
        rows
    }
}
