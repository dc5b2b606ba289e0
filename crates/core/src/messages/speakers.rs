//! Which of a log's speakers is the user.

use std::collections::HashSet;

use super::part::{MessageError, Part};
use crate::Channel;

/// Makes the typed text of everyone but the user untrusted.
///
/// The user is `speaker`, or else whoever bears the id `user` as their name. Messages without a
/// name are the user's where nobody has one, or where `speaker` is empty. A `speaker` who has not
/// spoken yet is no error, since the list may grow. For the same reason a lone name is not taken to
/// be the user's: for a finished log, pass [`sole_speaker`].
pub fn attribute(
    parts: &mut [Part],
    user: &str,
    speaker: Option<&str>,
) -> Result<(), MessageError> {
    let names = names(parts);
    if names.iter().all(|name| name.is_empty()) {
        return Ok(());
    }
    let Some(user) = speaker.or(names.contains(user).then_some(user)) else {
        return Err(unclear(&names));
    };
    for part in parts {
        if let Part::Input { channel: channel @ Channel::Typed, name, speaker, .. } = part
            && speaker.as_deref().unwrap_or_default() != user
        {
            *channel = Channel::Unknown;
            *name = Some(format!("speaker:{}", speaker.as_deref().unwrap_or("unnamed")));
        }
    }
    Ok(())
}

/// The name on every typed message, if they all have the same.
pub fn sole_speaker(parts: &[Part]) -> Option<String> {
    let names = names(parts);
    names.iter().find(|name| names.len() == 1 && !name.is_empty()).map(|name| (*name).to_owned())
}

/// The names on typed text, with "" for none.
fn names(parts: &[Part]) -> HashSet<&str> {
    let mut names = HashSet::new();
    for part in parts {
        if let Part::Input { channel: Channel::Typed, speaker, .. } = part {
            names.insert(speaker.as_deref().unwrap_or_default());
        }
    }
    names
}

fn unclear(names: &HashSet<&str>) -> MessageError {
    let count = match names.len() {
        1 => "1 speaker".to_owned(),
        count => format!("{count} speakers"),
    };
    let unnamed = if names.contains("") { ", or \"\" if their messages have none" } else { "" };
    MessageError {
        place: "messages".into(),
        cause: format!(
            "it is unclear who the user is: the chat has {count}, and no `name` is the user's id. \
            Give the user's name with --speaker (or the `speaker` argument){unnamed}"
        ),
    }
}
