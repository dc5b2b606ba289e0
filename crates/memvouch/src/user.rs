//! What the person remembered can do with their own records.

use jiff::Timestamp;
use memvouch_core::{
    Class, Digest, Lane, RecordId, Status,
    event::{Cause, Path},
};
use memvouch_store::LogId;
use serde::{Deserialize, Serialize};

use crate::{
    Decision, Error, Explanation, Listing, Memvouch, Record, Result, Transition,
    book::Book,
    record::Time,
    scope::{DEFAULT, check_id, user_log},
    write::Decided,
};

/// The user's word that a pending record is right.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Confirmation {
    /// The record.
    pub memory: RecordId,
    /// Its exact text, as the user saw it.
    pub text: String,
    /// Its digest, if the whole record was shown. Only then does its `ttl_days` apply.
    #[serde(default)]
    pub digest: Option<Digest>,
}

impl Confirmation {
    /// Confirms a record by its exact text.
    pub fn new(memory: RecordId, text: impl Into<String>) -> Self {
        Self { memory, text: text.into(), digest: None }
    }

    /// Confirms a record just as it was shown.
    pub fn of(record: &Record) -> Self {
        Self { memory: record.id, text: record.text.clone(), digest: record.digest }
    }
}

/// Which records to list.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Filter {
    /// Only this status; `active` if left out.
    pub status: Status,
    /// As things stood at this moment. Text erased since is never shown.
    #[schemars(with = "Option<Time>")]
    pub as_of: Option<Timestamp>,
    /// Only this lane.
    pub lane: Option<Lane>,
    /// Only this class.
    pub class: Option<Class>,
    /// Only texts that contain this, in any case.
    pub contains: Option<String>,
    /// Newest first, instead of oldest.
    pub newest_first: bool,
    /// At most this many.
    #[schemars(range(min = 1))]
    pub limit: Option<usize>,
    /// Go on from the `next` of an earlier page.
    pub cursor: Option<String>,
}

impl Filter {
    /// Every record with this status.
    pub fn status(status: Status) -> Self {
        Self { status, ..Self::default() }
    }
}

/// One user's records, across roles unless narrowed to one.
#[derive(Clone)]
pub struct User {
    pub(crate) engine: Memvouch,
    pub(crate) log: LogId,
    pub(crate) role: Option<String>,
}

impl Memvouch {
    /// Acts as this user.
    pub fn user(&self, tenant: &str, user: &str) -> Result<User> {
        Ok(User { engine: self.clone(), log: user_log(tenant, user)?, role: None })
    }
}

impl User {
    /// The same user, seeing and writing only the records of one role.
    pub fn in_role(self, role: &str) -> Result<Self> {
        check_id("role", role)?;
        Ok(Self { role: Some(role.to_owned()), ..self })
    }

    pub(crate) fn sees(&self, book: &Book, record: usize) -> bool {
        self.role.as_deref().is_none_or(|role| book.role_of(record) == role)
    }

    /// Lists records, oldest first.
    pub fn list(&self, filter: &Filter) -> Result<Listing> {
        self.engine.read(&self.log, |book| book.list(filter, self.role.as_deref()))
    }

    /// Says why a record was kept or held, and where it came from.
    pub fn show(&self, id: RecordId) -> Result<Explanation> {
        self.engine.read(&self.log, |book| book.explain(book.find(id, self.role.as_deref())?))
    }

    /// Keeps all of `text` as the user's own request: verified, and for good. The screen still applies.
    pub fn remember(&self, text: &str) -> Result<Decision> {
        if self.log.user.is_empty() {
            return Err(Error::Forbidden("operators alone write tenant-wide memories".into()));
        }
        self.engine.write_once(&self.log, |book| {
            let session = book.open_own_session(self.role.as_deref().unwrap_or(DEFAULT))?;
            let read = memvouch_text::capture(text, &[]).statements;
            let class =
                if read.iter().any(|s| s.preference) { Class::Preference } else { Class::Fact };
            let decided = book.remember(session, text, class)?;
            self.engine.conclude_one(book, decided)
        })
    }

    /// Replaces a record with the user's own words. With its own text, this keeps it for good.
    pub fn edit(&self, id: RecordId, text: &str) -> Result<Decision> {
        self.engine.write_once(&self.log, |book| {
            let record = book.find(id, self.role.as_deref())?;
            let role = book.role_of(record).to_owned();
            let session = book.open_own_session(&role)?;
            let decided = book.edit(session, record, text)?;
            self.engine.conclude_one(book, decided)
        })
    }

    /// Makes a pending record a verified memory. It works once, and cannot release quarantine.
    pub fn confirm(&self, confirmation: &Confirmation) -> Result<Decision> {
        let Confirmation { memory, text, digest } = confirmation;
        self.settle(*memory, |book, record| book.confirm(record, text, *digest))
    }

    /// Turns down a pending record.
    pub fn reject(&self, id: RecordId) -> Result<Decision> {
        self.settle(id, |book, record| book.decline(record, &[Status::Pending]))
    }

    fn settle(
        &self,
        id: RecordId,
        how: impl Fn(&mut Book, usize) -> Result<Decided>,
    ) -> Result<Decision> {
        self.engine.write_once(&self.log, |book| {
            let decided = how(book, book.find(id, self.role.as_deref())?)?;
            book.decision(decided)
        })
    }
}

impl Book {
    pub fn list(&mut self, filter: &Filter, role: Option<&str>) -> Result<Listing> {
        let limit = filter.limit.unwrap_or(usize::MAX);
        if limit == 0 {
            return Err(Error::Invalid("limit must be at least 1".into()));
        }
        let bad_cursor = || Error::Invalid("cursor is not the `next` of an earlier page".into());
        let from = filter.cursor.as_ref().map(|cursor| {
            cursor.parse().ok().and_then(|id| self.find(id, role).ok()).ok_or_else(bad_cursor)
        });
        let count = self.ledger.records.len();
        let places: Box<dyn Iterator<Item = usize>> = match (from.transpose()?, filter.newest_first)
        {
            (from, false) => Box::new(from.unwrap_or(0)..count),
            (from, true) => Box::new((0..from.map_or(count, |from| from + 1)).rev()),
        };

        let needle = filter.contains.as_deref().map(str::to_lowercase);
        let (mut listing, mut page) = (Listing::default(), Vec::new());
        for record in places {
            if !self.passes(record, filter) || role.is_some_and(|role| self.role_of(record) != role)
            {
                continue;
            }
            if let Some(needle) = &needle
                && !self.text(record)?.is_some_and(|text| text.text.to_lowercase().contains(needle))
            {
                continue;
            }
            if page.len() == limit {
                listing.next = Some(self.ledger.records[record].id().to_string());
                break;
            }
            page.push(record);
        }
        let views = self.views(&page, filter.as_of)?;
        listing.withheld = page.len() - views.len();
        views.into_iter().for_each(|record| listing.push(record));
        Ok(listing)
    }

    fn passes(&self, record: usize, filter: &Filter) -> bool {
        let entry = &self.ledger.records[record];
        let step = filter.as_of.map_or(Some(entry.last()), |moment| entry.step_at(moment));
        step.is_some_and(|step| {
            step.state.status_at(filter.as_of.unwrap_or(self.now)) == filter.status
                && (entry.state().status != Status::Erased || filter.status == Status::Erased)
                && filter.lane.is_none_or(|lane| lane == step.state.trust.lane())
                && filter.class.is_none_or(|class| class == entry.written.class)
        })
    }

    /// Every state that a record has had, with the tick at which each began.
    pub fn transitions(&mut self, record: usize) -> Result<Vec<(u64, Transition)>> {
        let text = self.text(record)?.map(|text| text.text.clone()).unwrap_or_default();
        let entry = &self.ledger.records[record];
        let transition = |step: &memvouch_core::ledger::Step| Transition {
            memory: entry.id(),
            at: step.at,
            cause: step.cause,
            status: step.state.status,
            trust: step.state.trust,
            expires_at: step.state.expires_at,
            text: text.clone(),
        };
        Ok(entry.steps.iter().map(|step| (step.tick, transition(step))).collect())
    }

    pub fn explain(&mut self, place: usize) -> Result<Explanation> {
        let record = self.view(place)?;
        let history =
            self.transitions(place)?.into_iter().map(|(_, transition)| transition).collect();
        let (ledger, entry) = (&self.ledger, &self.ledger.records[place]);
        let (path, extra) = (entry.written.path, entry.extra().clone());
        let mut recalled: Vec<RecordId> = Vec::new();
        if path.is_derived() {
            recalled.extend(ledger.seen_records(entry.session, entry.first().tick));
            recalled.sort_unstable();
            recalled.dedup();
        }

        let origin = match (path, entry.first().state.trust) {
            (Path::Statement, _) => "The user typed it.",
            (Path::Request, _) => "The user asked for it to be remembered.",
            (Path::Staff, _) => "The operator or a reviewer vouches for it.",
            (Path::Import, _) => "It was imported, and nobody here vouched for it.",
            (Path::Proposal, memvouch_core::Trust::Verified) => {
                "An authoritative tool said exactly this."
            }
            (Path::Proposal, memvouch_core::Trust::Inferred) => {
                "The agent wrote it, having read nothing untrusted."
            }
            (Path::Proposal, _) => "The agent wrote it after reading untrusted text.",
        };
        let mut why = vec![origin.to_owned()];
        let first = entry.first().state.status;
        let reasons: Vec<&str> = record.reasons.iter().map(|reason| reason.explain()).collect();
        match (first, reasons.is_empty()) {
            (_, true) => {}
            (Status::Active, false) => why.push(format!("It was kept; {}.", reasons.join("; "))),
            (Status::Rejected, false) => {
                why.push(format!("It was refused: {}.", reasons.join("; ")))
            }
            (_, false) => why.push(format!("It was held: {}.", reasons.join("; "))),
        }
        why.extend(entry.steps[1..].last().and_then(|step| since(step.cause)).map(str::to_owned));
        let copied = extra.copied_from.and_then(|id| ledger.sources.find(id));
        let copied_from = self.source_refs(copied.as_slice())?.pop();
        Ok(Explanation {
            record,
            path,
            why,
            recalled,
            copied_from,
            contradicts: extra.contradicts,
            history,
        })
    }
}

/// What last happened to a record, in plain words.
fn since(cause: Cause) -> Option<&'static str> {
    Some(match cause {
        Cause::Renewed => "The user has said it again since.",
        Cause::Confirmed => "The user has confirmed its exact text.",
        Cause::Edited => "It is a new version of an earlier record.",
        Cause::Released => "A reviewer has released it from quarantine.",
        Cause::Declined => "A person has turned it down.",
        Cause::Replaced => "A later version has replaced it.",
        Cause::Dropped => "The agent has deleted it.",
        Cause::Chosen => "The user has chosen it over a record that it conflicts with.",
        Cause::Consolidated => "It is a summary that took the place of older notes.",
        Cause::Reinstated => "What had replaced or disabled it has been undone.",
        Cause::Revoked => "It, or something that it came from, has been revoked.",
        Cause::RolledBack => "A rollback has undone what happened to it.",
        Cause::KeyCompromised => "It was signed with a key that is compromised.",
        Cause::Forgotten => "It has been forgotten.",
        Cause::Swept => "Its text was erased when its retention period ended.",
        _ => return None,
    })
}
