//! Following a source, session or record down to all that came of it, or a record back up.

use axum::http::StatusCode;
use maud::{Markup, html};
use memvouch::{Error, Permission, Result, Reviewer, Run, Status, Target, Trace};

use super::{elsewhere::Elsewhere, integrity::damaged, quarantine, sources, timeline};
use crate::{
    graph::graph,
    preview,
    reply::{Page, Reply},
    request::link,
    view::{
        chart::Periods,
        details, icons,
        parts::{callout, empty, figures, panel},
        records::{self, Reader},
        sections::TRACE,
        text::{holder, name, owner},
    },
    visit::Visit,
    words::count,
};

/// A typed `target` may be any id. A `source` is never read as one: an outsider chose its name.
pub fn target(visit: &Visit) -> Result<Target> {
    let mut target = Target::default();
    match visit.get("source") {
        Some(source) => target.source = Some(source.to_owned()),
        None => target = Target::named(visit.require::<String>("target")?.trim()),
    }
    target.user = visit.parse("user")?;
    Ok(target)
}

/// The same target on another page.
fn carried_to(visit: &Visit, path: &str) -> String {
    link(
        path,
        &["source", "target", "user"].map(|field| (field, visit.get(field).unwrap_or_default())),
    )
}

pub fn describe(target: &Target) -> Markup {
    html! {
        @if let Some(source) = &target.source { (name(source)) }
        @if let Some(id) = target.session { "session " code { (id) } }
        @if let Some(id) = target.memory { "record " code { (id) } }
        @if let Some(user) = &target.user { " in the sessions of " strong { (owner(Some(user))) } }
    }
}

pub fn page(visit: &Visit) -> Result<Reply> {
    let reviewer = visit.reviewer()?;
    let page = Page::new(TRACE, TRACE.name)
        .lead("All that came of a source: sessions, records, summaries and actions.");
    let sought = visit.get("source").or(visit.get("target"));
    let search = html! {
        form.filters role="search" action=(TRACE.address) {
            label.grow {
                "A URL, domain, tool, SHA-256 or id"
                input type="search" name="target" value=[sought] required data-key="/";
            }
            label { "Only this user" input name="user" value=[visit.get("user")]; }
            button { "Trace" }
        }
    };
    if sought.is_none() {
        let overview = reviewer.overview(&Periods::days(&visit.clock, 30).starts)?;
        return Ok(page.body(html! {
            (search)
            (damaged(&overview.damaged_users))
            (sources::at_a_glance(visit, &overview.origins))
        }));
    }
    let target = target(visit)?;
    let trace = match reviewer.trace(&target) {
        Err(Error::NotFound(_)) => {
            let hint = html! { "Nothing is on record about " (describe(&target)) "." };
            let body = html! { (search) (empty(icons::SEARCH, "Nothing found", hint)) };
            return Ok(page.status(StatusCode::NOT_FOUND).body(body));
        }
        trace => trace?,
    };
    let preview = html! {
        a.button.primary href=(carried_to(visit, "/trace/incident")) { "Preview an incident" }
    };
    let page = page.lead(html! { "All that came of " (describe(&target)) "." });
    let reach = reach(&reviewer, &trace)?;
    Ok(page.tools(preview).body(html! { (search) (reach) (graph(visit, &trace, None)?) }))
}

/// How far a trace reaches, and what of the same source it leaves out.
pub fn reach(reviewer: &Reviewer, trace: &Trace) -> Result<Markup> {
    let in_use = trace.records.iter().filter(|record| record.status == Status::Active);
    let unasked = trace.actions.iter().filter(|action| action.outcome == Some(Permission::Allow));
    let elsewhere = Elsewhere::of(reviewer, trace)?;
    Ok(html! {
        (damaged(&trace.damaged_users))
        (figures(&[
            ("Users", trace.users.len()),
            ("Sessions", trace.sessions.len()),
            ("Records", trace.records.len()),
            ("In use of these", in_use.count()),
            ("In use elsewhere", elsewhere.in_use()),
            ("Calls allowed", unasked.count()),
        ]))
        (elsewhere.render())
    })
}

pub fn preview(visit: &Visit) -> Result<Reply> {
    let (reviewer, target) = (visit.reviewer()?, target(visit)?);
    let report = reviewer.revoke(&target, Run::Preview)?;
    let disabled = report.changes.iter().filter(|change| change.to == Status::Disabled).count();
    let restored = report.changes.iter().filter(|change| change.to == Status::Active).count();
    let elsewhere = Elsewhere::of(&reviewer, &reviewer.trace(&target)?)?;
    let lead = html! { "On " (describe(&target)) ". Nothing has changed yet." };
    Ok(Page::new(TRACE, "Preview of an incident").lead(lead).body(html! {
        (damaged(&report.damaged_users))
        (elsewhere.render())
        form.card.padded.stack method="post" {
            (preview::fields(visit, &report))
            h2 { "Running it will" }
            ul.bullets {
                li {
                    "disable " strong { (count(disabled, "record")) }
                    " of " (count(report.users.len(), "user"))
                    ", confirmed ones too"
                    @if restored > 0 { ", and bring back " (restored) " that they replaced" } ";"
                }
                li {
                    "stop the affected sessions from proposing"
                    @if target.source.is_some() { ", and block the source from now on" } ";"
                }
                li { "erase derived vectors, and replay recalls and checks on clean memory;" }
                li { "write a notice for each user, and a regression scenario." }
            }
            label.choice {
                input type="checkbox" name="erase";
                "Erase the texts too, instead of keeping them as evidence"
            }
            (callout("warn", "A rollback does not undo this."))
            .buttons {
                button.primary.danger { "Run the incident" }
                a.button href=(carried_to(visit, TRACE.address)) { "Cancel" }
            }
        }
        (records::previewed(visit, &report.changes, Reader::Reviewer)?)
    }))
}

pub fn record(visit: &Visit) -> Result<Reply> {
    let (reviewer, id, clock) = (visit.reviewer()?, visit.id()?, &visit.clock);
    let shown = reviewer.show(id)?;
    let (record, user) = (&shown.record, shown.record.user.as_deref());
    let lead = html! { "In the memory of " @match record.space.as_deref() {
        None => a href=(timeline::address(user, "")) { (owner(user)) },
        space => (holder(space, user)),
    } "." };
    Ok(Page::new(TRACE, "Record").lead(lead).body(html! {
        (details::summary(clock, &shown, Reader::Reviewer, html! {
            @if record.status == Status::Quarantined {
                (quarantine::buttons(visit, record, visit.address()))
            }
            a.button.small href=(link(TRACE.address, &[("target", &id.to_string())])) {
                "Trace what came of it"
            }
        }))
        (graph(visit, &reviewer.trace_back(id)?, Some(id))?)
        (details::provenance(clock, &shown, |id| reviewer.show(id), Reader::Reviewer))
        (panel(
            "History",
            records::changes(clock, shown.history.iter().rev(), Reader::Reviewer, |_| html! {}),
        ))
    }))
}
