//! Running incidents, and their reports.

use std::collections::HashMap;

use maud::{Markup, html};
use memvouch::{Error, Incident, IncidentId, IncidentInfo, Result, Status};

use super::trace::{describe, reach, target};
use crate::{
    graph::graph,
    reply::{Notice, Page, Reply},
    view::{
        paging::{PAGE_SIZE, Paging},
        parts::{badge, button, empty, panel, table},
        records::{self, EXCERPT_CHARS, Reader, and_more},
        sections::{INCIDENTS, TRACE},
        text::{name, owner, words_of},
    },
    visit::Visit,
    words::{count, label, number},
};

const STEPS: u8 = 7;

fn address(id: IncidentId) -> String {
    format!("/incidents/{id}")
}

pub fn list(visit: &Visit) -> Result<Reply> {
    let (mut incidents, paging) = (visit.reviewer()?.incidents()?, Paging::new(visit, PAGE_SIZE)?);
    incidents.reverse();
    let row = |info: &IncidentInfo| {
        html! { tr {
            td.tight { (visit.clock.exact(info.opened_at)) }
            td.wide { (describe(&info.target)) }
            td.tight { @if info.steps_done < STEPS {
                (badge("warn", format!("{} of {STEPS} steps", info.steps_done)))
            } @else {
                (badge("good", "Done"))
            } }
            td.tight { @if info.steps_done < STEPS {
                (button(visit, &address(info.id), "small", "Resume"))
            } @else {
                a.button.small href=(address(info.id)) { "Report" }
            } }
        } }
    };
    let page = Page::new(INCIDENTS, INCIDENTS.name)
        .lead("Each one disables all that came of a source, and reports what it reached.");
    Ok(page.body(html! {
        @if incidents.is_empty() {
            (empty(INCIDENTS.icon, "No incidents", html! {
                "To open one, " a href=(TRACE.address) { "trace a source" } " and preview it."
            }))
        } @else {
            .card { (table("Incidents", &["Opened", "On", "State", "Go to"], html! {
                @for info in paging.of(&incidents) { (row(info)) }
            })) }
        }
        (paging.links(incidents.len()))
    }))
}

pub fn run(visit: &Visit) -> Result<Reply> {
    let (reviewer, target) = (visit.reviewer()?, target(visit)?);
    Ok(done(&reviewer.incident(&target, visit.get("erase").is_some())?))
}

pub fn resume(visit: &Visit) -> Result<Reply> {
    Ok(done(&visit.reviewer()?.resume_incident(visit.id()?)?))
}

fn done(incident: &Incident) -> Reply {
    let changed = count(incident.disabled.len(), "record");
    Notice::done(format!("The incident has run, and changed {changed}."))
        .at(address(incident.info.id))
}

/// The report of an incident that has no step left, since a link must not run one.
fn finished(visit: &Visit) -> Result<Incident> {
    let (reviewer, id) = (visit.reviewer()?, visit.id()?);
    if reviewer.incidents()?.iter().any(|info| info.id == id && info.steps_done < STEPS) {
        return Err(Error::Conflict(
            "this incident has steps left: resume it from the list".into(),
        ));
    }
    reviewer.resume_incident(id)
}

pub fn markdown(visit: &Visit) -> Result<Reply> {
    let incident = finished(visit)?;
    let name = format!("{}.md", incident.info.id);
    Ok(Reply::Download {
        name,
        media_type: "text/markdown; charset=utf-8",
        body: incident.markdown(),
    })
}

pub fn scenario(visit: &Visit) -> Result<Reply> {
    let incident = finished(visit)?;
    let name = format!("{}.jsonl", incident.info.id);
    Ok(Reply::Download { name, media_type: "application/jsonl", body: incident.scenario })
}

pub fn report(visit: &Visit) -> Result<Reply> {
    let incident = finished(visit)?;
    let info = &incident.info;
    let lead = html! {
        "On " (describe(&info.target)) ", opened " (visit.clock.exact(info.opened_at)) "."
    };
    let downloads = html! {
        a.button href={ (address(info.id)) "/report" } { "Download the report" }
        a.button href={ (address(info.id)) "/scenario" } { "Download the regression scenario" }
    };
    Ok(Page::new(INCIDENTS, "Incident report").lead(lead).tools(downloads).body(html! {
        (reach(&visit.reviewer()?, &incident.trace)?)
        (panel("Follow-up", follow_up(&incident)))
        (graph(visit, &incident.trace, None)?)
        (fold("Records that changed", incident.disabled.len(), html! {
            (records::touched(visit, incident.disabled.iter().take(PAGE_SIZE), Reader::Reviewer))
            (and_more(incident.disabled.len()))
        }))
        (replayed(&incident))
        (fold("Notices for users", incident.notices.len(), html! {
            (table("Notices", &["To", "Notice"], html! {
                @for notice in incident.notices.iter().take(PAGE_SIZE) {
                    tr { td { (owner(notice.user.as_deref())) } td.wide { (notice.text) } }
                }
            }))
            (and_more(incident.notices.len()))
        }))
    }))
}

fn fold(title: &str, items: usize, body: Markup) -> Markup {
    html! {
        @if items > 0 {
            details.card { summary { (title) " " span.count { (number(items)) } } (body) }
        }
    }
}

fn follow_up(incident: &Incident) -> Markup {
    let records = &incident.trace.records;
    let with_status = |status| number(records.iter().filter(|r| r.status == status).count());
    let names = |names: &[String]| {
        html! {
            @if names.is_empty() { "None" }
            @for each in names.iter().take(PAGE_SIZE) { (name(each)) " " }
        }
    };
    html! {
        dl.terms.padded {
            dt.stressed[!incident.tools.is_empty()] { "Revoke the credentials of" }
            dd { (names(&incident.tools)) }
            dt.stressed[!incident.credentials.is_empty()] { "Calls that held a credential" }
            dd { (number(incident.credentials.len())) }
            dt { "Users to tell" } dd { (number(incident.notices.len())) }
            dt { "Blocked from now on" } dd { (names(&incident.blocked)) }
            dt { "Texts erased" } dd { (with_status(Status::Erased)) }
            dt { "Texts disabled, and kept as evidence" } dd { (with_status(Status::Disabled)) }
            dt { "Reference" } dd { code { (incident.info.id) } }
        }
    }
}

fn replayed(incident: &Incident) -> Markup {
    let actions: HashMap<_, _> =
        incident.trace.actions.iter().map(|action| (action.id, action)).collect();
    let changed = incident.replayed.iter().filter(|replayed| replayed.changed);
    let changed: Vec<_> =
        changed.filter_map(|again| Some((again, *actions.get(&again.action)?))).collect();
    fold(
        "Answers that change on clean memory",
        changed.len(),
        html! {
            (table("Replayed actions", &["User", "Query or tool", "Change"], html! {
                @for (again, action) in changed.iter().take(PAGE_SIZE) {
                    @let asked = action.query.as_deref().or(action.tool.as_deref());
                    tr {
                        td { (owner(action.user.as_deref())) }
                        td.wide { (words_of(asked.unwrap_or_default(), EXCERPT_CHARS)) }
                        td.tight { @match action.outcome.zip(again.outcome) {
                            Some((then, now)) => {
                                (label(then.as_str())) " → " (label(now.as_str()))
                            }
                            None => {
                                "Loses " (count(again.removed.len(), "record"))
                                ", gains " (again.added.len())
                            }
                        } }
                    }
                }
            }))
            (and_more(changed.len()))
        },
    )
}
