//! The provenance graph, drawn from top to bottom: from what was read to what came of it.

mod layout;
mod nodes;

use std::collections::{BTreeSet, HashMap, HashSet};

use maud::{Markup, html};
use memvouch::{RecordId, Result, Trace};

use crate::{
    view::{
        paging::{PAGE_SIZE, Paging},
        parts::{panel, panel_with, table},
        records::EXCERPT_CHARS,
        text::{owner, words_of},
    },
    visit::Visit,
    words::{count, label},
};
use layout::{Layout, lay_out};
use nodes::{Node, NodeKind};

/// The room for one box, and the gap between two rows.
const WIDTH: usize = 186;
const HEIGHT: usize = 84;
const GAP: usize = 22;
const BOX_CHARS: usize = 90;

/// Draws a trace, and lists the box that is opened. A trace `back_from` a record ends in it.
pub fn graph(visit: &Visit, trace: &Trace, back_from: Option<RecordId>) -> Result<Markup> {
    let nodes = nodes::nodes(trace);
    if nodes.is_empty() {
        return Ok(html! {});
    }
    let places: HashMap<&str, usize> = nodes.iter().map(|node| node.id.as_str()).zip(0..).collect();
    let edges = trace.edges.iter().filter_map(|edge| {
        let (from, to) = (*places.get(edge.from.as_str())?, *places.get(edge.to.as_str())?);
        Some(if back_from.is_some() { (to, from) } else { (from, to) })
    });
    let edges: Vec<(usize, usize)> = edges.collect();
    let reached: HashSet<usize> = edges.iter().map(|(_, to)| *to).collect();
    let starts: Vec<usize> = match back_from {
        Some(id) => places.get(id.to_string().as_str()).copied().into_iter().collect(),
        None => (0..nodes.len()).filter(|node| !reached.contains(node)).collect(),
    };
    let layout = lay_out(&nodes, &edges, &starts);
    let drawing = Drawing { visit, nodes: &nodes, layout, upwards: back_from.is_some() };
    let legend = html! {
        ul.legend { @for kind in NodeKind::ALL { li class=(kind.tone()) { (label(kind.noun())) } } }
    };
    Ok(html! {
        (panel_with("Provenance", legend, html! {
            .graph { (drawing.draw()) }
            footer.quiet {
                "A stacked box stands for several alike. Open any box to see what is in it."
            }
        }))
        (drawing.opened()?)
    })
}

struct Drawing<'a> {
    visit: &'a Visit,
    nodes: &'a [Node],
    layout: Layout,
    /// The first row is drawn last.
    upwards: bool,
}

impl Drawing<'_> {
    fn width(&self) -> usize {
        WIDTH * self.layout.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// The middle of a box's upper edge.
    fn top(&self, row: usize, place: usize) -> (usize, usize) {
        let rows = &self.layout.rows;
        let level = if self.upwards { rows.len() - 1 - row } else { row };
        let left = (self.width() - WIDTH * rows[row].len()) / 2;
        (left + WIDTH * place + WIDTH / 2, level * (HEIGHT + GAP))
    }

    fn members(&self, bundle: &[usize]) -> Vec<&Node> {
        bundle.iter().map(|node| &self.nodes[*node]).collect()
    }

    fn draw(&self) -> Markup {
        let height = self.layout.rows.len() * (HEIGHT + GAP) - GAP;
        html! {
            svg width=(self.width()) height=(height) viewBox={ "0 0 " (self.width()) " " (height) }
                role="group" aria-label="Provenance graph"
            {
                @for (&(row, from, to), edges) in &self.layout.links {
                    (link([self.top(row, from), self.top(row + 1, to)], *edges))
                }
                @for (row, bundles) in self.layout.rows.iter().enumerate() {
                    @for (place, bundle) in bundles.iter().enumerate() {
                        @let (x, y) = self.top(row, place);
                        foreignObject x=(x - WIDTH / 2) y=(y) width=(WIDTH) height=(HEIGHT) {
                            (self.draw_box(&self.members(bundle)))
                        }
                    }
                }
            }
        }
    }

    fn draw_box(&self, members: &[&Node]) -> Markup {
        let first = members[0];
        let users: BTreeSet<Option<&str>> =
            members.iter().map(|node| node.user.as_deref()).collect();
        let is_open = self.visit.get("open") == Some(&first.id);
        let class = format!("node {}", first.kind.tone());
        let state =
            if members.iter().all(|node| node.state == first.state) { &first.state } else { "" };
        html! {
            a href={ (self.visit.with(&[("open", &first.id)])) "#opened" }
                class={
                    (class)
                    @if members.len() > 1 { " stacked" }
                    @if members.iter().all(|node| node.is_spent) { " spent" }
                }
                aria-current=[is_open.then_some("true")]
            {
                strong { (title(members)) " " span { (state) } }
                span.detail { (words_of(&first.detail, BOX_CHARS)) }
                span.quiet {
                    @if users.len() > 1 {
                        (count(users.len(), "user"))
                    } @else {
                        (owner(first.user.as_deref()))
                    }
                }
            }
        }
    }

    /// The members of the box that the request names by any one of them.
    fn opened(&self) -> Result<Markup> {
        let (visit, paging) = (self.visit, Paging::new(self.visit, PAGE_SIZE)?);
        let is_named = |node: &usize| visit.get("open") == Some(&self.nodes[*node].id);
        let Some(bundle) = self.layout.rows.iter().flatten().find(|b| b.iter().any(is_named))
        else {
            return Ok(html! {});
        };
        let members = self.members(bundle);
        let rows = html! {
            @for node in paging.of(&members) {
                tr {
                    td.tight { (visit.clock.exact(node.at)) }
                    td { (owner(node.user.as_deref())) }
                    td.wide { (words_of(&node.detail, 2 * EXCERPT_CHARS)) }
                    td.tight { (label(node.noun)) " " span.quiet { (node.state) } }
                    td.tight { @if let Some(address) = &node.address {
                        @let is_record = matches!(node.kind, NodeKind::Record | NodeKind::Summary);
                        a.button.small href=(address) {
                            (if is_record { "Details" } else { "Trace" })
                        }
                    } }
                }
            }
        };
        let columns = ["When", "User", "What", "Kind", "Go to"];
        Ok(html! {
            #opened tabindex="-1" { (panel(title(&members), table("In this box", &columns, rows))) }
            (paging.links(members.len()))
        })
    }
}

fn title(members: &[&Node]) -> String {
    let first = members[0];
    let alike = members.iter().all(|node| node.noun == first.noun);
    match members.len() {
        1 => label(first.noun),
        n if first.kind == NodeKind::Source && members.iter().all(|m| m.detail == first.detail) => {
            format!("Source ×{n}")
        }
        n => count(n, if alike { first.noun } else { first.kind.noun() }),
    }
}

/// An arrow between two boxes, given their tops. It thickens with the edges that it stands for.
fn link(mut ends: [(usize, usize); 2], edges: usize) -> Markup {
    ends.sort_by_key(|(_, y)| *y);
    let [(x1, y1), (x2, y2)] = ends;
    let (y1, y2) = (y1 + HEIGHT - 10, y2 - 4);
    let bend = (y1 + y2) / 2;
    let thickness = 1.25 + 0.6 * (edges as f64).ln().min(4.0);
    let curve = format!("M{x1} {y1}C{x1} {bend} {x2} {bend} {x2} {y2}");
    html! {
        path.link d=(curve) stroke-width=(format!("{thickness:.1}")) {}
        path.arrow d=(format!("M{} {y2}h9l-4.5 7z", x2 as f64 - 4.5)) {}
    }
}
