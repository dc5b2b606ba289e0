//! What waits for review, and how it is shown.

use std::{
    collections::BTreeSet,
    io::{self, Write},
};

use memvouch::{
    Channel, Error, Explanation, Filter, Listing, Memvouch, Record, RecordId, Result, Status, User,
};

use crate::{
    global::Owner,
    memory::show::write_card,
    wording::{self, write_field},
};

/// Which of the waiting records a review is about.
#[derive(clap::Args)]
pub struct Selection {
    #[command(flatten)]
    owner: Owner,
    /// Every user and space of the tenant, as its reviewer
    #[arg(long, conflicts_with_all = ["user", "role", "shared"])]
    all_users: bool,
    /// Only what was imported from another store
    #[arg(long)]
    imports: bool,
    /// Only texts that contain this, in any case
    #[arg(long, value_name = "TEXT")]
    contains: Option<String>,
}

impl Selection {
    pub fn find(&self, store: &Memvouch, id: RecordId) -> Result<Record> {
        let found = match self.all_users {
            true => store.reviewer(&self.owner.whose.tenant)?.show(id),
            false => self.owner.records(store)?.show(id),
        };
        Ok(found?.record)
    }

    /// The pending and quarantined records. With many users, a damaged log counts as one withheld.
    pub fn waiting(&self, store: &Memvouch) -> Result<Listing> {
        let mut all = Listing::default();
        for owner in self.owners(store)? {
            for status in [Status::Pending, Status::Quarantined] {
                let mut filter = Filter::status(status);
                filter.contains.clone_from(&self.contains);
                match owner.list(&filter) {
                    Ok(listing) => {
                        let wanted = |r: &Record| !self.imports || r.channel == Channel::Import;
                        all.memories.extend(listing.memories.into_iter().filter(wanted));
                        all.notes.extend(listing.notes.into_iter().filter(wanted));
                        all.withheld += listing.withheld;
                    }
                    Err(Error::Integrity(_)) if self.all_users => {
                        all.withheld += 1;
                        break;
                    }
                    Err(error) => return Err(error),
                }
            }
        }
        if self.all_users && !self.imports {
            let held = store.reviewer(&self.owner.whose.tenant)?.quarantine(None, None)?;
            let sought = self.contains.as_deref().unwrap_or_default().to_lowercase();
            let wanted =
                |it: &&Record| it.space.is_some() && it.text.to_lowercase().contains(&sought);
            all.memories.extend(held.records().filter(wanted).cloned());
        }
        Ok(all)
    }

    fn owners(&self, store: &Memvouch) -> Result<Vec<User>> {
        if !self.all_users {
            return Ok(vec![self.owner.records(store)?]);
        }
        let tenant = &self.owner.whose.tenant;
        let reviewer = store.reviewer(tenant)?;
        let users = reviewer.users()?.into_iter().map(|user| store.user(tenant, &user));
        users.chain([Ok(reviewer.shared())]).collect()
    }
}

pub fn owner_of(store: &Memvouch, record: &Record) -> Result<User> {
    match &record.user {
        Some(user) => store.user(&record.tenant, user),
        None => Ok(store.reviewer(&record.tenant)?.shared()),
    }
}

/// A waiting record, with what a person needs to judge it.
pub struct Held {
    pub record: Record,
    why: Vec<String>,
    /// The texts of the memories that it would replace, or contradicts.
    rivals: Vec<(&'static str, String)>,
}

/// Adds to each record why it waits. The record itself stays as given, with its digest.
pub fn explain<'a>(
    store: &Memvouch,
    records: impl IntoIterator<Item = &'a Record>,
) -> Result<Vec<Held>> {
    let explain = |record: &Record| {
        let reviewer = store.reviewer(&record.tenant)?;
        let Explanation { why, contradicts, .. } = reviewer.show(record.id)?;
        let replaced = record.replaces.iter().map(|id| ("in place of", *id));
        let rivals = replaced.chain(contradicts.into_iter().map(|id| ("contradicts", id)));
        let rivals = rivals.map(|(label, id)| Ok((label, reviewer.show(id)?.record.text)));
        Ok(Held { record: record.clone(), why, rivals: rivals.collect::<Result<_>>()? })
    };
    records.into_iter().map(explain).collect()
}

pub fn write_held(out: &mut dyn Write, held: &Held) -> io::Result<()> {
    write_card(out, &held.record)?;
    for (label, text) in &held.rivals {
        write_field(out, label, wording::text(text))?;
    }
    let untrusted = held.record.sources.iter().filter(|source| source.untrusted);
    for source in untrusted.map(wording::source).collect::<BTreeSet<_>>() {
        write_field(out, "had read", source)?;
    }
    write_field(out, "why", held.why.join(" "))
}
