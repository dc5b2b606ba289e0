//! Laying a graph out in rows by distance from its start. Where a row has too many nodes, those
//! that are alike share a box, so a graph of any size fits one width.

use std::collections::{BTreeMap, HashMap};

use super::nodes::{Node, NodeKind};

/// There are as many kinds, so a row always fits.
pub const BOXES_PER_ROW: usize = NodeKind::ALL.len();
/// All that lies further shares the last row.
const ROWS_MAX: usize = 10;

/// How many boxes one may become at each split. Many lone nodes would only tangle the links.
const PARTS_MAX: [usize; 3] = [BOXES_PER_ROW, BOXES_PER_ROW, 3];

type Difference = fn(&Node) -> (&str, &str);

/// The nodes that share a box.
pub type Bundle = Vec<usize>;

pub struct Layout {
    pub rows: Vec<Vec<Bundle>>,
    /// How many edges join two boxes: by the first one's row, its place, and the place of the
    /// second in the next row.
    pub links: BTreeMap<(usize, usize, usize), usize>,
}

/// Lays out `nodes`, following `edges` from `starts`.
pub fn lay_out(nodes: &[Node], edges: &[(usize, usize)], starts: &[usize]) -> Layout {
    let depths = depths(nodes.len(), edges, starts);
    let mut layout = Layout { rows: Vec::new(), links: BTreeMap::new() };
    let mut places_above: HashMap<usize, usize> = HashMap::new();
    for row in 0..=depths.iter().copied().max().unwrap_or(0) {
        let mut bundles = bundle(nodes, (0..nodes.len()).filter(|n| depths[*n] == row).collect());
        let mut parents: HashMap<usize, Vec<usize>> = HashMap::new();
        for (from, to) in edges.iter().filter(|(_, to)| depths[*to] == row) {
            parents.entry(*to).or_default().extend(places_above.get(from));
        }
        let above = |bundle: &Bundle| -> Vec<usize> {
            bundle.iter().filter_map(|node| parents.get(node)).flatten().copied().collect()
        };
        // Each box goes under the middle of its parents, so that few links cross.
        bundles.sort_by_cached_key(|bundle| {
            let above = above(bundle);
            (100 * above.iter().sum::<usize>()).checked_div(above.len())
        });
        for (place, bundle) in bundles.iter().enumerate() {
            for parent in above(bundle) {
                *layout.links.entry((row - 1, parent, place)).or_default() += 1;
            }
        }
        let placed = bundles.iter().enumerate();
        places_above =
            placed.flat_map(|(place, b)| b.iter().map(move |node| (*node, place))).collect();
        layout.rows.push(bundles);
    }
    layout
}

/// Each node's row. One that nothing leads to joins the first.
fn depths(count: usize, edges: &[(usize, usize)], starts: &[usize]) -> Vec<usize> {
    let mut next = vec![Vec::new(); count];
    edges.iter().for_each(|(from, to)| next[*from].push(*to));
    let mut depths = vec![None; count];
    let (mut frontier, mut depth) = (starts.to_vec(), 0);
    while !frontier.is_empty() {
        frontier.retain(|node| depths[*node].is_none() && depths[*node].replace(depth).is_none());
        frontier = frontier.iter().flat_map(|node| &next[*node]).copied().collect();
        depth = (depth + 1).min(ROWS_MAX - 1);
    }
    depths.into_iter().map(Option::unwrap_or_default).collect()
}

/// Splits a row by kind, and then by ever finer differences for as long as there is room.
fn bundle(nodes: &[Node], row: Vec<usize>) -> Vec<Bundle> {
    let differences: [Difference; 3] = [
        |node| (node.kind.noun(), ""),
        |node| match node.kind {
            NodeKind::Session => (&node.detail, ""),
            _ => (node.noun, &node.state),
        },
        // One page is one box, however many sessions read it.
        |node| (if node.kind == NodeKind::Source { &node.detail } else { &node.id }, ""),
    ];
    let mut bundles = vec![row];
    for (difference, parts_max) in differences.into_iter().zip(PARTS_MAX) {
        let mut room = BOXES_PER_ROW.saturating_sub(bundles.len());
        bundles.sort_by_key(Vec::len);
        let split = |bundle: Bundle| {
            let mut parts: BTreeMap<(&str, &str), Bundle> = BTreeMap::new();
            bundle.iter().for_each(|n| parts.entry(difference(&nodes[*n])).or_default().push(*n));
            match (room + 1).checked_sub(parts.len()).filter(|_| parts.len() <= parts_max) {
                Some(left) => {
                    room = left;
                    parts.into_values().collect()
                }
                None => vec![bundle],
            }
        };
        bundles = bundles.into_iter().flat_map(split).collect();
    }
    bundles.sort_by_key(|bundle| (nodes[bundle[0]].kind, bundle[0]));
    bundles
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_node(id: usize, random: &mut fastrand::Rng) -> Node {
        Node {
            id: id.to_string(),
            kind: NodeKind::ALL[random.usize(..NodeKind::ALL.len())],
            noun: "node",
            state: random.u8(..3).to_string(),
            is_spent: false,
            detail: random.u8(..4).to_string(),
            user: Some(random.u8(..9).to_string()),
            at: memvouch::Timestamp::UNIX_EPOCH,
            address: None,
        }
    }

    #[test]
    fn any_graph_fits_with_every_node_in_one_linked_box() {
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let nodes: Vec<Node> =
                (0..random.usize(1..600)).map(|id| random_node(id, &mut random)).collect();
            let reach = random.usize(1..600);
            let mut edges: Vec<(usize, usize)> = (1..nodes.len())
                .map(|to| (random.usize(to.saturating_sub(reach)..to), to))
                .collect();
            edges
                .extend((0..5).map(|_| (random.usize(..nodes.len()), random.usize(..nodes.len()))));

            let Layout { rows, links } = lay_out(&nodes, &edges, &[0]);

            assert!(rows.len() <= ROWS_MAX, "seed {seed}");
            assert!(rows.iter().all(|row| row.len() <= BOXES_PER_ROW), "seed {seed}");
            let mut placed = rows.concat().concat();
            placed.sort_unstable();
            assert_eq!(placed, Vec::from_iter(0..nodes.len()), "seed {seed}");
            for (row, bundles) in rows.iter().enumerate().take(ROWS_MAX - 1).skip(1) {
                let is_linked =
                    |place| links.keys().any(|link| (link.0 + 1, link.2) == (row, place));
                assert!((0..bundles.len()).all(is_linked), "seed {seed}");
            }
        }
    }
}
