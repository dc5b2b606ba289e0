//! Drawing a trace.

use std::{
    collections::{BTreeSet, HashMap},
    io::{self, Write},
};

use memvouch::{Trace, TracedAction, reveal};

use crate::{
    output::DIM,
    wording::{self, owner},
};

/// Below this depth a tree stops moving right, or a long chain would take quadratic space.
const DEPTH_DRAWN_MAX: usize = 24;
/// A flowchart's labels are cut at this many characters.
const LABEL_CHARS_MAX: usize = 120;

#[derive(Clone, Copy)]
enum NodeKind {
    Source,
    Session,
    Record,
    Action,
}

struct Node {
    id: String,
    kind: NodeKind,
    /// Already revealed.
    label: String,
}

/// A trace's nodes, and its edges as places among them.
pub struct Graph {
    nodes: Vec<Node>,
    edges: BTreeSet<(usize, usize)>,
}

impl Graph {
    pub fn new(trace: &Trace) -> Self {
        let mut nodes = Vec::new();
        let mut add =
            |id: &dyn ToString, kind, label| nodes.push(Node { id: id.to_string(), kind, label });
        for traced in &trace.sources {
            let revoked = if traced.revoked { " (revoked)" } else { "" };
            add(&traced.node, NodeKind::Source, wording::source(&traced.source) + revoked);
        }
        for record in &trace.records {
            let text = if record.text.is_empty() { "(no text is kept)" } else { &record.text };
            let label = format!("{}, {}: {}", record.status, record.trust, reveal(text));
            add(&record.id, NodeKind::Record, label);
        }
        for session in &trace.sessions {
            let agent = session.agent.as_deref().map(|agent| format!(" with {}", reveal(agent)));
            let (user, at) = (owner(session.user.as_deref()), wording::time(session.opened_at));
            let label = format!("session of {user}{}, {at}", agent.unwrap_or_default());
            add(&session.id, NodeKind::Session, label);
        }
        for action in &trace.actions {
            add(&action.id, NodeKind::Action, reveal(&describe(action)));
        }

        let places: HashMap<&String, usize> = nodes.iter().map(|node| &node.id).zip(0..).collect();
        let edges = trace.edges.iter();
        let edges =
            edges.filter_map(|e| Some((*places.get(&e.from)?, *places.get(&e.to)?))).collect();
        Self { nodes, edges }
    }

    /// Each node under what it came from or, going `back`, under what came of it.
    pub fn write_tree(&self, out: &mut dyn Write, back: bool) -> io::Result<()> {
        let all = 0..self.nodes.len();
        let (mut below, mut is_root) = (vec![Vec::new(); all.len()], vec![true; all.len()]);
        for &(from, to) in &self.edges {
            let (parent, child) = if back { (to, from) } else { (from, to) };
            below[parent].push(child);
            is_root[child] = false;
        }
        let mut drawn = vec![false; all.len()];
        // A session that recalls its own note makes a cycle, which may have no root.
        let records = all.clone().filter(|node| matches!(self.nodes[*node].kind, NodeKind::Record));
        for root in all.clone().filter(|node| is_root[*node]).chain(records).chain(all) {
            let mut work =
                Vec::from_iter((!drawn[root]).then(|| (root, String::new(), String::new())));
            while let Some((node, branch, stem)) = work.pop() {
                let Node { id, label, .. } = &self.nodes[node];
                if std::mem::replace(&mut drawn[node], true) {
                    writeln!(out, "{DIM}{branch}{id}  (see above){DIM:#}")?;
                    continue;
                }
                writeln!(out, "{DIM}{branch}{id}{DIM:#}  {label}")?;
                let has_room = stem.chars().count() < 3 * DEPTH_DRAWN_MAX;
                work.extend(below[node].iter().rev().enumerate().map(|(from_last, child)| {
                    let (twig, trunk) =
                        if from_last == 0 { ("└─ ", "   ") } else { ("├─ ", "│  ") };
                    (
                        *child,
                        format!("{stem}{twig}"),
                        format!("{stem}{}", if has_room { trunk } else { "" }),
                    )
                }));
            }
        }
        Ok(())
    }

    pub fn write_mermaid(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "flowchart LR")?;
        for Node { id, kind, label } in &self.nodes {
            let (open, close) = match kind {
                NodeKind::Source => ("[/", "/]"),
                NodeKind::Session => ("([", "])"),
                NodeKind::Record => ("[", "]"),
                NodeKind::Action => ("{{", "}}"),
            };
            writeln!(out, "  {id}{open}\"{}\"{close}", mermaid_label(label))?;
        }
        let mut edges =
            self.edges.iter().map(|(from, to)| (&self.nodes[*from].id, &self.nodes[*to].id));
        edges.try_for_each(|(from, to)| writeln!(out, "  {from} --> {to}"))
    }
}

fn describe(action: &TracedAction) -> String {
    let asked = match (&action.query, &action.tool) {
        (Some(query), _) => format!("\"{query}\""),
        (None, Some(tool)) if action.arguments.is_null() => tool.clone(),
        (None, Some(tool)) => format!("{tool} {}", action.arguments),
        (None, None) => "(not kept)".to_owned(),
    };
    let credential = if action.held_credential { " (held a credential)" } else { "" };
    let outcome = action.outcome.map(|outcome| format!(": {outcome}")).unwrap_or_default();
    format!("{} {asked}{credential}{outcome}", action.kind)
}

/// Mermaid reads markup, Markdown and directives inside labels, so all ASCII punctuation but the
/// plainest becomes an entity. So does `¶`, which ends Mermaid's own stand-in for one.
fn mermaid_label(label: &str) -> String {
    let escape = |c: char| match c == '¶' || c.is_ascii_punctuation() && !",.'?".contains(c) {
        true => format!("#{};", u32::from(c)),
        false => c.to_string(),
    };
    let cut = label.chars().nth(LABEL_CHARS_MAX).map(|_| "…".to_owned());
    label.chars().take(LABEL_CHARS_MAX).map(escape).chain(cut).collect()
}
