//! Records, their sources and their changes, as users and reviewers both see them.

use maud::{Markup, html};
use memvouch::{
    Channel, Explanation, Lane, Record, RecordId, Result, SourceRef, Status, Touched, Transition,
    Trust, overview::Upstream,
};

use super::{
    paging::{PAGE_SIZE, Paging},
    parts::{badge, button, panel, table},
    text::{holder, name, text, words_of},
};

use crate::{
    clock::Clock,
    visit::Visit,
    words::{self, count, label, number},
};

/// How much of a text a table shows.
pub const EXCERPT_CHARS: usize = 200;

/// To whom a record is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    User,
    Reviewer,
}

impl Reader {
    pub fn address(self, id: RecordId) -> String {
        format!("/{}/{id}", if self == Self::User { "memory" } else { "records" })
    }

    fn show(self, visit: &Visit, id: RecordId) -> Result<Explanation> {
        if self == Self::User { visit.user()?.show(id) } else { visit.reviewer()?.show(id) }
    }

    /// Words about "the user", as this reader should have them.
    pub fn hears(self, said: &str) -> String {
        if self == Self::User { words::to_you(said) } else { said.to_owned() }
    }
}

pub fn status(status: Status) -> Markup {
    let (label, tone) = words::status(status);
    badge(tone, label)
}

pub fn trust(trust: Trust) -> Markup {
    let (meaning, tone) = words::trust(trust);
    html! { span class={ "badge " (tone) } title=(meaning) { (label(trust.as_str())) } }
}

/// A record's whole text. The agent's words are set as a quotation.
pub fn quote(record: &Record) -> Markup {
    html! {
        p.words.quoted[matches!(record.lane, Lane::Notes | Lane::Documents)] { (words_of(&record.text, usize::MAX)) }
    }
}

/// A record's trust, origin, age and expiry in one line.
pub fn facts(clock: &Clock, record: &Record, reader: Reader) -> Markup {
    html! {
        ul.facts {
            li {
                (trust(record.trust)) " "
                @if record.status != Status::Active { (status(record.status)) " " }
                @if record.possibly_outdated { (badge("held", "Possibly outdated")) " " }
                (reader.hears(&words::origin(record))) " " (clock.relative(record.said_at))
            }
            (life_and_kind(clock, record))
        }
    }
}

/// The same for a record in a queue, whose heading says where it came from.
pub fn brief_facts(clock: &Clock, record: &Record) -> Markup {
    html! {
        ul.facts {
            li { "Written " (clock.relative(record.created_at)) }
            (life_and_kind(clock, record))
        }
    }
}

fn life_and_kind(clock: &Clock, record: &Record) -> Markup {
    html! {
        @match (record.status, record.expires_at) {
                (Status::Active, None) => li { "Kept for good" },
            (Status::Active | Status::Expired, Some(end)) => li {
                (if end > clock.now { "Expires " } else { "Expired " }) (clock.relative(end))
            },
            (Status::Pending, Some(end)) => li { "Lapses " (clock.relative(end)) },
            _ => {}
        }
        li { (label(record.class.as_str())) }
        @if record.role != memvouch::DEFAULT { li { "Role " (name(&record.role)) } }
    }
}

/// A record in a list, with what can be done to it.
pub fn row(clock: &Clock, record: &Record, reader: Reader, buttons: Markup) -> Markup {
    html! {
        li.record id=(record.id) {
            .about { (quote(record)) (facts(clock, record, reader)) }
            .buttons { a.button.small href=(reader.address(record.id)) { "Details" } (buttons) }
        }
    }
}

pub fn forget_button(record: &Record) -> Markup {
    let address = Reader::User.address(record.id);
    html! {
        @if record.status != Status::Erased {
            a.button.small.danger href={ (address) "/forget" } { "Forget" }
        }
    }
}

pub fn restore_button(visit: &Visit, record: &Record, label: &str) -> Markup {
    button(visit, &format!("/memory/{}/restore", record.id), "small", label)
}

pub fn origin(origin: &Upstream, reader: Reader) -> Markup {
    html! {
        @match origin.channel {
            Channel::Typed => (reader.hears("Typed by the user")),
            Channel::Assistant => "Written by the agent",
            Channel::System => "Written by staff",
            Channel::Import => "Imported",
            read => { "After reading " (words::channel(read)) }
        }
        @if let Some(source) = &origin.name { " " (name(source)) }
    }
}

pub fn source(source: &SourceRef) -> Markup {
    html! {
        (label(words::channel(source.channel)))
        @for named in source.name.iter().chain(&source.url) { " " code.name { (text(named)) } }
        @if source.untrusted { " " (badge("warn", "Untrusted")) }
    }
}

/// All that the agent had read, in short: each untrusted source, and a count of the rest.
pub fn had_read(shown: &Explanation) -> Markup {
    let sources = &shown.record.sources;
    let mut untrusted: Vec<&SourceRef> = sources.iter().filter(|source| source.untrusted).collect();
    let others = sources.len() - untrusted.len();
    untrusted.sort_by_key(|source| (source.channel, &source.name));
    untrusted.dedup_by_key(|source| (source.channel, source.name.clone()));
    let rest = [(others, "message"), (shown.recalled.len(), "recalled record")];
    let rest: Vec<String> = rest.iter().filter(|r| r.0 > 0).map(|r| count(r.0, r.1)).collect();
    html! {
        ul {
            @for read in untrusted { li { (source(read)) } }
            @if !rest.is_empty() { li.quiet { (rest.join(" and ")) } }
            @if shown.record.more_sources { li.quiet { "Older sources too, which are not listed" } }
        }
    }
}

/// Changes to records, each with any buttons of the page's own.
pub fn changes<'a>(
    clock: &Clock,
    changes: impl IntoIterator<Item = &'a Transition>,
    reader: Reader,
    buttons: impl Fn(&Transition) -> Markup,
) -> Markup {
    table(
        "Changes",
        &["When", "Change", "Record", "Became", "Go to"],
        html! {
            @for change in changes {
                tr {
                    td.tight { (clock.exact(change.at)) }
                    td.tight { (words::cause(change.cause)) }
                    td.wide { (words_of(&change.text, EXCERPT_CHARS)) }
                    td.tight { (status(change.status)) " " (trust(change.trust)) }
                    td.tight { .buttons {
                        a.button.small href=(reader.address(change.memory)) { "Details" }
                        (buttons(change))
                    } }
                }
            }
        },
    )
}

/// The records that an operation changes, or would.
pub fn touched<'a>(
    visit: &Visit,
    changes: impl Iterator<Item = &'a Touched>,
    reader: Reader,
) -> Markup {
    // A turn often has the very words of a memory.
    let is_turn = |id| reader.show(visit, id).is_ok_and(|shown| shown.record.lane == Lane::History);
    let columns = &["User", "Record", "Change"][usize::from(reader == Reader::User)..];
    let rows = html! {
        @for change in changes {
            tr {
                @if reader == Reader::Reviewer {
                    td { (holder(change.space.as_deref(), change.user.as_deref())) }
                }
                td.wide { @match &change.text {
                    Some(words) => {
                        (words_of(words, EXCERPT_CHARS))
                        @if is_turn(change.memory) { " " (badge("plain", "Past chat")) }
                    }
                    None => a href=(reader.address(change.memory)) { code { (change.memory) } },
                } }
                td.tight { (status(change.from)) " → " (status(change.to)) }
            }
        }
    };
    table("Records that change", columns, rows)
}

/// Every record that a preview would change, a page at a time.
pub fn previewed(visit: &Visit, changes: &[Touched], reader: Reader) -> Result<Markup> {
    let paging = Paging::new(visit, PAGE_SIZE)?;
    Ok(html! {
        @if !changes.is_empty() {
            (panel("Records that change", touched(visit, paging.of(changes), reader)))
            (paging.links(changes.len()))
        }
    })
}

/// Ends a list that shows only its first page.
pub fn and_more(total: usize) -> Markup {
    html! { @if total > PAGE_SIZE { footer.quiet { "And " (number(total - PAGE_SIZE)) " more." } } }
}
