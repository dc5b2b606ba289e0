//! Alerts with their evidence, to acknowledge and resolve.

use std::cmp::Reverse;

use maud::{Markup, html};
use memvouch::{Alert, AlertStatus, Result, Reviewer, Severity, Timestamp};

use super::evidence;
use crate::{
    reply::{Notice, Page, Reply},
    request::link,
    view::{
        paging::Paging,
        parts::{Tab, badge, button, empty, panel_with, tabs},
        sections::ALERTS,
        text::{owner, text},
    },
    visit::Visit,
    words::{label, number},
};

const ALERTS_PER_PAGE: usize = 20;
const ALERTS_AT_A_GLANCE: usize = 5;

/// The gravest first, and of those the newest.
fn read(reviewer: &Reviewer, status: Option<AlertStatus>) -> Result<Vec<Alert>> {
    let mut alerts = reviewer.alerts(status)?;
    alerts.sort_by_key(|alert| Reverse(alert.severity));
    Ok(alerts)
}

fn heading(alert: &Alert) -> Markup {
    let tone = match alert.severity {
        Severity::Low => "plain",
        Severity::Medium => "warn",
        _ => "bad",
    };
    html! { (badge(tone, label(alert.severity.as_str()))) " " (label(alert.kind.as_str())) }
}

/// The overview's panel.
pub fn at_a_glance(visit: &Visit, reviewer: &Reviewer) -> Result<Markup> {
    let alerts = read(reviewer, None)?;
    let all = html! {
        @if !alerts.is_empty() { a href=(ALERTS.address) { "See all " (number(alerts.len())) } }
    };
    Ok(panel_with(
        "Open alerts",
        all,
        html! {
            @if alerts.is_empty() { p.padded.quiet { "Nothing unusual has been noticed." } }
            ul.rows { @for alert in alerts.iter().take(ALERTS_AT_A_GLANCE) {
                li {
                    .spread {
                        strong { a href={ (ALERTS.address) "#" (alert.id) } { (heading(alert)) } }
                        span.quiet.small { (visit.clock.relative(alert.updated_at)) }
                    }
                    p.quiet.small {
                        @if alert.user.is_some() { (owner(alert.user.as_deref())) " · " }
                        (text(&alert.summary))
                    }
                }
            } }
        },
    ))
}

pub fn list(visit: &Visit) -> Result<Reply> {
    let (reviewer, paging) = (visit.reviewer()?, Paging::new(visit, ALERTS_PER_PAGE)?);
    let status: Option<AlertStatus> = visit.parse("status")?;
    let alerts = read(&reviewer, status)?;
    let views = [("", "To handle"), (AlertStatus::Resolved.as_str(), "Resolved")];
    let page = Page::new(ALERTS, ALERTS.name)
        .lead("Patterns that the gate cannot see one write at a time. An alert changes no record.");
    Ok(page.body(html! {
        (tabs(visit, "status", status.map_or("", AlertStatus::as_str), views.map(Tab::from)))
        @if alerts.is_empty() {
            (empty(ALERTS.icon, "No alerts", "Floods, drift and attempts on memory appear here."))
        } @else {
            ul.card.records { @for alert in paging.of(&alerts) { (row(visit, &reviewer, alert)) } }
        }
        (paging.links(alerts.len()))
    }))
}

fn row(visit: &Visit, reviewer: &Reviewer, alert: &Alert) -> Markup {
    let seen = alert.updated_at.to_string();
    let action = |verb, label| {
        let address = link(&format!("/alerts/{}/{verb}", alert.id), &[("seen", &seen)]);
        button(visit, &address, "small", label)
    };
    let user = alert.user.as_deref();
    html! {
        li.record id=(alert.id) {
            .about {
                h2 {
                    (heading(alert))
                    @if alert.status != AlertStatus::Open {
                        " " (badge("info", label(alert.status.as_str())))
                    }
                }
                p { (text(&alert.summary)) }
                dl.terms {
                    dt { "Raised" } dd { (visit.clock.exact(alert.raised_at)) }
                    @if user.is_some() { dt { "User" } dd { (owner(user)) } }
                    (evidence::terms(&visit.clock, reviewer, alert))
                }
            }
            .buttons {
                @if alert.status == AlertStatus::Open { (action("acknowledge", "Acknowledge")) }
                @if alert.status != AlertStatus::Resolved { (action("resolve", "Resolve")) }
            }
        }
    }
}

pub fn acknowledge(visit: &Visit) -> Result<Reply> {
    visit.reviewer()?.acknowledge(visit.id()?)?;
    Ok(Notice::done("Acknowledged. It opens again if it goes on growing.").at(visit.back()))
}

pub fn resolve(visit: &Visit) -> Result<Reply> {
    let (reviewer, id) = (visit.reviewer()?, visit.id()?);
    // Resolved evidence raises nothing again, so none may be resolved unseen.
    if reviewer.alert(id)?.updated_at != visit.require::<Timestamp>("seen")? {
        return Ok(Notice::stale().at(visit.back()));
    }
    reviewer.resolve(id)?;
    Ok(Notice::done("Resolved. Its records are as they were.").at(visit.back()))
}
