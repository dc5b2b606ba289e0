//! The current branch of a chat in which messages were edited or answers made again.

use std::collections::HashMap;

use serde_json::value::RawValue;

use super::{raw::Fields, time};

pub(super) struct Node<'a> {
    pub id: String,
    pub parent: Option<String>,
    pub message: Option<&'a RawValue>,
}

/// The messages from the root to `leaf`, or else to the newest.
pub(super) fn current<'a>(nodes: &[Node<'a>], leaf: Option<&str>) -> Vec<&'a RawValue> {
    let mut by_id: HashMap<&str, &Node> = nodes.iter().map(|node| (&*node.id, node)).collect();
    let written = |node: &&Node| time::of(&Fields::of(node.message?)?.head());
    let newest = || Some(&*nodes.iter().max_by_key(written)?.id);
    let mut next = leaf.filter(|leaf| by_id.contains_key(leaf)).or_else(newest);
    let mut messages = Vec::new();
    // Each node is taken out as it is passed, so a cycle ends.
    while let Some(node) = next.and_then(|id| by_id.remove(id)) {
        messages.extend(node.message);
        next = node.parent.as_deref();
    }
    messages.reverse();
    messages
}
