//! What a trace leaves out: other readers of its sources, and near matches of their addresses.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use maud::{Markup, html};
use memvouch::{Error, Result, Reviewer, SourceRef, Status, Target, Trace};

use crate::{
    request::link,
    sites,
    view::{
        paging::PAGE_SIZE,
        parts::{callout, panel, table},
        records::and_more,
        sections::TRACE,
        text::{name, owner},
    },
    words::{count, number},
};

const USERS_NAMED: usize = 5;

/// The readings of one name that a trace does not have.
#[derive(Default)]
struct Others {
    users: BTreeSet<String>,
    in_use: usize,
}

/// By the name that each was read under.
pub struct Elsewhere(BTreeMap<String, Others>);

/// The name by which to find a source in everyone's sessions.
pub fn name_of(source: &SourceRef) -> Option<&str> {
    source.url.as_deref().or(source.name.as_deref())
}

impl Elsewhere {
    pub fn of(reviewer: &Reviewer, trace: &Trace) -> Result<Self> {
        let names: Vec<&str> = trace.sources.iter().filter_map(|s| name_of(&s.source)).collect();
        let pages: HashSet<String> = names.iter().map(|name| sites::page(name)).collect();
        let around = names.iter().map(|name| sites::domain(name).unwrap_or((*name).to_owned()));
        let mut covered: HashSet<String> = trace.sources.iter().map(|s| s.node.clone()).collect();
        covered.extend(trace.records.iter().map(|record| record.id.to_string()));

        let mut found: BTreeMap<String, Others> = BTreeMap::new();
        for site in around.collect::<BTreeSet<String>>() {
            let mut target = Target::default();
            target.source = Some(site);
            let wider = match reviewer.trace(&target) {
                Err(Error::NotFound(_)) => continue,
                wider => wider?,
            };
            let mut below: HashMap<&str, Vec<&str>> = HashMap::new();
            wider.edges.iter().for_each(|e| below.entry(&e.from).or_default().push(&e.to));
            let in_use = wider.records.iter().filter(|record| record.status == Status::Active);
            let in_use: HashSet<String> = in_use.map(|record| record.id.to_string()).collect();
            for reading in wider.sources.iter().filter(|reading| !reading.revoked) {
                let name = name_of(&reading.source).filter(|n| pages.contains(&sites::page(n)));
                let Some(name) = name.filter(|_| !covered.contains(&reading.node)) else {
                    continue;
                };
                let others = found.entry(name.to_owned()).or_default();
                others.users.extend(reading.user.clone());
                // From its session, since an edge leads there only from the first page read.
                let session = reading.source.session.to_string();
                let mut work = vec![reading.node.as_str(), &session];
                while let Some(node) = work.pop() {
                    if covered.insert(node.to_owned()) {
                        others.in_use += usize::from(in_use.contains(node));
                        work.extend(below.get(node).into_iter().flatten());
                    }
                }
            }
        }
        Ok(Self(found))
    }

    /// How many records that came of them are in use.
    pub fn in_use(&self) -> usize {
        self.0.values().map(|others| others.in_use).sum()
    }

    pub fn render(&self) -> Markup {
        let users: BTreeSet<&String> = self.0.values().flat_map(|others| &others.users).collect();
        let warning = format!(
            "This leaves out other readings of the same source or a near match, by {}, with {} in \
             use.",
            count(users.len(), "user"),
            count(self.in_use(), "record"),
        );
        let rows = html! { @for (source, others) in self.0.iter().take(PAGE_SIZE) {
            @let more = others.users.len().saturating_sub(USERS_NAMED);
            tr {
                td.wide { (name(source)) }
                td data-column="Read by" {
                    @for (place, user) in others.users.iter().take(USERS_NAMED).enumerate() {
                        @if place > 0 { ", " } (owner(Some(user)))
                    }
                    @if more > 0 { " and " (number(more)) " more" }
                }
                td data-column="In use" { (number(others.in_use)) }
                td.tight {
                    a.button.small href=(link(TRACE.address, &[("source", source)])) { "Trace" }
                }
            }
        } };
        html! { @if !self.0.is_empty() {
            (callout("warn", warning))
            (panel("Also read", html! {
                (table("Also read", &["Source", "Read by", "In use", "Go to"], rows))
                (and_more(self.0.len()))
            }))
        } }
    }
}
