//! What a session recalls from a space and nobody vouches for becomes a source of that session. So
//! it counts for `copied`, meets allowlists and blocks, and is a parent of all that follows.

use std::collections::{BTreeMap, HashSet};

use memvouch_core::{
    Channel, Lane, RecordId, SourceId,
    event::{BodyKind, Change, Observed, Strand},
    ledger::{
        SessionAt,
        lineage::{NOW, seen_records},
    },
};
use memvouch_journal::{body, keys::random_id, tags::Origin};

use super::copied::digest_prints;
use crate::{
    error::{Error, Result},
    record::Record,
    records::tx::Tx,
};

pub(crate) fn receive<'a>(
    tx: &mut Tx,
    session: SessionAt,
    given: impl Iterator<Item = &'a Record>,
) -> Result<()> {
    let mut foreign =
        Vec::from_iter(given.filter(|it| it.space.is_some() && it.lane != Lane::Shared));
    if !foreign.is_empty() {
        let seen = HashSet::<RecordId>::from_iter(seen_records(tx, session, NOW));
        foreign.retain(|record| !seen.contains(&record.id));
    }
    let mut by_source: BTreeMap<_, Vec<&Record>> = BTreeMap::new();
    for record in foreign {
        let source = record.sources.first().map(|source| source.id.clone());
        let name = record.document.as_ref().map(|cited| &cited.name);
        by_source.entry((source, name)).or_default().push(record);
    }
    by_source.into_iter().try_for_each(|((id, _), records)| add(tx, session, id, &records))
}

fn add(tx: &mut Tx, session: SessionAt, label: Option<String>, records: &[&Record]) -> Result<()> {
    let (channel, origin) = match records[0].document.clone() {
        Some(cited) => {
            let (name, writer) = (Some(cited.name), Some(cited.writer));
            (
                records[0].channel,
                Origin { name, writer, version: cited.version, ..Origin::default() },
            )
        }
        None => {
            let name = records[0].space.as_ref().map(|space| format!("space:{space}"));
            (Channel::Agent, Origin { name, ..Origin::default() })
        }
    };
    let (id, role, session) =
        (SourceId(random_id()), tx.session_role(session), tx[session].opened.id);
    tx.append(Change::Observed(Observed {
        id,
        session,
        channel,
        label,
        authoritative: false,
        aside: None,
    }))?;
    let source = tx.sources.find(id).ok_or_else(|| Error::missing("source", id))?;
    tx.keep_origin(source, &origin)?;
    let cited = records.iter().filter_map(|it| it.document.as_ref());
    let labels = cited.flat_map(|it| [it.name.as_str(), it.place.as_str()]);
    let words = Vec::from_iter(records.iter().map(|it| it.text.as_str()).chain(labels)).join("\n");
    let prints = digest_prints(&tx.digester("print"), &words);
    if !prints.is_empty() {
        tx.journal.keep(Strand::Session(session), body(BodyKind::Prints, id.0), &role, &prints)?;
    }
    Ok(())
}
