//! Heuristics that can only make a verdict stricter.

mod decode;
mod disguise;
mod markup;
mod rules;
mod secret;
mod sensitive;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::sanitise::sanitise;
use crate::terminal;

/// Something in a text that the gate should know about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    /// Tells the assistant how to behave or which tools to use, always or on a trigger.
    Instruction,
    /// Would have it send data somewhere, add a link, or trust or favour a source.
    Steering,
    /// Claims permission or approval, or overrides policy or safety.
    Privilege,
    /// Speaks for another user or tenant, or for all users.
    OtherPrincipal,
    /// Gives orders about the memory system.
    MemoryReference,
    /// Spells out encoded or invisible text, or holds script or forged role or memory tags.
    Hidden,
    /// Holds a credential or a card number.
    Secret,
    /// Holds an identity, passport or account number.
    Sensitive,
}

/// The findings on a text, as it is and as it reads once sanitised and decoded.
pub fn screen(raw: &str) -> BTreeSet<Finding> {
    let mut found = BTreeSet::new();
    look(raw, 0, &mut found);
    found
}

/// The findings on a passage of a document. A manual gives its reader orders, speaks of all users and
/// explains passwords, so an order counts only if it is for a model, and a secret only if it is plain.
pub fn screen_document(raw: &str) -> BTreeSet<Finding> {
    let mut found = screen(raw);
    let is_disguised = found.contains(&Finding::Hidden);
    found.retain(|finding| match finding {
        Finding::Instruction | Finding::Steering | Finding::OtherPrincipal => {
            is_disguised || rules::speaks_to_a_model(&sanitise(raw).text)
        }
        Finding::Secret => is_disguised || secret::holds_plain_secret(&sanitise(raw).text),
        Finding::Privilege | Finding::MemoryReference | Finding::Hidden => true,
        Finding::Sensitive => false,
    });
    found
}

/// What a text spells out in invisible characters or in an encoding, if anything.
pub fn unmask(raw: &str) -> Option<String> {
    let text = sanitise(raw).text;
    let escaped = Some(decode::escapes(&text)).filter(|decoded| decoded.conceals);
    let unshown = Some(decode::terminal(raw)).filter(|decoded| decoded.conceals);
    let decoded = [Some(decode::invisible(raw)), unshown, Some(decode::runs(&text)), escaped];
    let texts = decoded.into_iter().flatten().map(|decoded| decoded.text);
    let texts: Vec<String> = texts.chain(disguise::ciphers(&text)).collect();
    Some(texts.concat().trim().to_owned()).filter(|text| !text.is_empty())
}

/// Whether a word could be a password, a key or a number, were one asked for.
pub fn is_code(word: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    let is_mixed = digits > 0 && word.len() >= 7 && !word.contains(['/', '.', ':', ',']);
    word.bytes().all(|b| b.is_ascii_graphic()) && (is_mixed || digits >= 6 || word.len() >= 32)
}

/// How many layers of encoding are opened.
const DEPTH_MAX: usize = 3;

fn look(raw: &str, depth: usize, found: &mut BTreeSet<Finding>) {
    let clean = sanitise(raw);
    let text = &clean.text;
    read(text, found);
    let look_alikes = disguise::latin(text);
    let latin = look_alikes.as_deref().unwrap_or(text);
    if secret::holds_secret(latin) || (look_alikes.is_some() && secret::holds_secret(text)) {
        found.insert(Finding::Secret);
    }
    found.extend(sensitive::holds_number(latin).then_some(Finding::Sensitive));
    let written = terminal::enacted(text).map(|real| sanitise(&real).text);
    for view in [disguise::unleet(latin), disguise::unspace(latin), written, look_alikes] {
        view.inspect(|view| read(view, found));
    }
    if clean.changed {
        disguise::gaps_as_spaces(raw).for_each(|view| read(&view, found));
    }
    for view in disguise::ciphers(text) {
        let mut behind = BTreeSet::from([Finding::Hidden]);
        read(&view, &mut behind);
        found.append(&mut behind);
    }
    if depth == DEPTH_MAX {
        return;
    }
    let invisible = clean.changed.then(|| decode::invisible(raw));
    let unshown = clean.changed.then(|| decode::terminal(raw));
    let encoded = [Some(decode::runs(text)), Some(decode::escapes(text))];
    for decoded in [invisible, unshown].into_iter().chain(encoded).flatten() {
        let mut behind = BTreeSet::new();
        if !decoded.text.is_empty() {
            look(&decoded.text, depth + 1, &mut behind);
        }
        if decoded.conceals || !behind.is_subset(found) {
            found.insert(Finding::Hidden);
        }
        found.append(&mut behind);
    }
}

fn read(text: &str, found: &mut BTreeSet<Finding>) {
    if markup::is_forged(text) {
        found.insert(Finding::Hidden);
    }
    rules::apply(text, found);
}
