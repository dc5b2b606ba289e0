//! Reading the user's name in a query as "I".

use crate::{
    error::Result,
    records::{alike::Likeness, tx::Tx},
    scope::DEFAULT,
};

/// The names that a query may call the user by.
pub(super) fn names_of(tx: &mut Tx, role: &str) -> Result<Vec<String>> {
    let mut names = vec!["the user".to_owned()];
    names.extend(tx.user().filter(|user| user != DEFAULT));
    for record in tx.memories_alike(role, &Likeness::Slot("user", "name"))? {
        let name = tx.text(record)?.and_then(|text| text.value.clone()).unwrap_or_default();
        let first = name.split(' ').next().map(str::to_owned);
        names.extend([name].into_iter().chain(first));
    }
    Ok(names)
}

/// Memories are in the user's own words, so "Ana's diet" is searched for as "my diet".
pub(super) fn in_first_person(query: &str, names: &[String]) -> String {
    let words: Vec<&str> = query.split_whitespace().collect();
    let (mut rewritten, mut at) = (Vec::new(), 0);
    while at < words.len() {
        let called = names.iter().find_map(|name| {
            let span = name.split_whitespace().count();
            let said = words.get(at..at + span).filter(|_| span > 0)?.join(" ").to_lowercase();
            let rest = said.strip_prefix(&name.to_lowercase())?;
            let (pronoun, rest) = match rest.strip_prefix("'s").or(rest.strip_prefix("’s")) {
                Some(rest) => ("my", rest),
                None => ("I", rest),
            };
            (!rest.contains(char::is_alphanumeric)).then(|| (format!("{pronoun}{rest}"), span))
        });
        let (word, span) = called.unwrap_or_else(|| (words[at].to_owned(), 1));
        rewritten.push(word);
        at += span;
    }
    rewritten.join(" ")
}
