//! The engine's vocabulary in plain words.

use memvouch::{Cause, Channel, Class, Lane, Outcome, Reason, Record, Status, Trust, Voucher};

/// A number with its thousands set apart.
pub fn number(n: usize) -> String {
    match n {
        ..1_000 => n.to_string(),
        _ => format!("{},{:03}", number(n / 1_000), n % 1_000),
    }
}

/// Such as "1 note" or "2 memories".
pub fn count(n: usize, noun: &str) -> String {
    match (n, noun.strip_suffix("ry")) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{} {stem}ries", number(n)),
        (_, None) => format!("{} {noun}s", number(n)),
    }
}

/// A code such as `task_state` as "Task state".
pub fn label(code: &str) -> String {
    capital(&code.replace('_', " "))
}

fn capital(words: &str) -> String {
    let mut chars = words.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

pub fn sentence(words: &str) -> String {
    // An id keeps its case.
    let starts_with_id = words.split(' ').next().is_some_and(|word| word.contains('_'));
    let words = if starts_with_id { words.to_owned() } else { capital(words) };
    format!("{}.", words.trim_end_matches('.'))
}

pub fn because(reasons: &[Reason]) -> String {
    reasons.iter().map(|reason| reason.explain()).collect::<Vec<_>>().join("; ")
}

/// The engine's own sentences, which speak of "the user", as said to that person.
pub fn to_you(said: &str) -> String {
    const PHRASES: [(&str, &str); 9] = [
        ("a token for the user", "you"),
        ("a token for the reviewer", "a reviewer"),
        ("the user's", "your"),
        ("the user has", "you have"),
        ("the user", "you"),
        ("other users", "other people"),
        ("the whole tenant", "everyone"),
        ("session", "chat"),
        (" in this scope", ""),
    ];
    PHRASES.iter().fold(said.to_owned(), |said, (theirs, yours)| {
        said.replace(theirs, yours).replace(&capital(theirs), &capital(yours))
    })
}

pub fn channel(channel: Channel) -> &'static str {
    match channel {
        Channel::Typed => "a typed message",
        Channel::System => "the operator's text",
        Channel::Assistant => "the agent's own words",
        Channel::Pasted => "pasted text",
        Channel::Prefilled => "a prefilled prompt",
        Channel::Web => "a web page",
        Channel::Email => "an email",
        Channel::Repository => "a code repository",
        Channel::Upload => "an uploaded file",
        Channel::Tool => "a tool's result",
        Channel::Agent => "an agent's output",
        Channel::Import => "an import",
        Channel::Unknown => "something of unknown origin",
    }
}

/// How a record came about.
pub fn origin(record: &Record) -> String {
    match (record.trust, record.channel) {
        _ if record.class == Class::Policy && record.trust == Trust::Verified => {
            "Set by the operator".into()
        }
        _ if record.lane == Lane::Documents => "Added to a space's documents".into(),
        _ if record.space.is_some() => "Put in a space".into(),
        _ if record.user.is_none() => "Approved for everyone".into(),
        _ if record.vouched_by == Some(Voucher::Import) => "Imported".into(),
        _ if record.vouched_by == Some(Voucher::Host) && record.channel != Channel::Tool => {
            "Given by the app".into()
        }
        (Trust::Verified, Channel::Typed) => "The user asked to keep it".into(),
        (_, Channel::Typed) => "The user typed it".into(),
        (Trust::Verified, _) if record.class == Class::VerifiedFact => "From a trusted tool".into(),
        (Trust::Verified | Trust::Stated, _) => "The user confirmed it".into(),
        (Trust::Inferred, _) => "The agent wrote it".into(),
        (Trust::Untrusted, Channel::Import) => "Imported".into(),
        (Trust::Untrusted, read) => format!("The agent wrote it after reading {}", channel(read)),
    }
}

/// A status, and the tone that it is shown in.
pub fn status(status: Status) -> (&'static str, &'static str) {
    match status {
        Status::Active => ("In use", "good"),
        Status::Pending => ("Waiting", "warn"),
        Status::Quarantined => ("Quarantined", "held"),
        Status::Rejected => ("Rejected", "bad"),
        Status::Superseded => ("Replaced", "plain"),
        Status::Expired => ("Expired", "plain"),
        Status::Disabled => ("Disabled", "plain"),
        Status::Erased => ("Forgotten", "plain"),
    }
}

pub fn outcome(outcome: Outcome) -> (String, &'static str) {
    (label(outcome.as_str()), status(outcome.status()).1)
}

/// A trust level's meaning, and its tone.
pub fn trust(trust: Trust) -> (&'static str, &'static str) {
    match trust {
        Trust::Verified => ("A person or a trusted tool vouches for these exact words", "good"),
        Trust::Stated => ("Typed in these very words", "info"),
        Trust::Inferred => ("The agent's words, with nothing untrusted read", "plain"),
        Trust::Untrusted => ("The agent's words, after reading untrusted text", "warn"),
    }
}

pub fn cause(cause: Cause) -> String {
    match cause {
        Cause::Renewed => "Said again".into(),
        Cause::Declined => "Turned down".into(),
        Cause::AskedToForget => "Asked to forget".into(),
        Cause::Swept => "Erased with age".into(),
        _ => label(cause.as_str()),
    }
}
