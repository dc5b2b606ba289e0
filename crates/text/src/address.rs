//! Finds URLs and e-mail addresses.

use crate::chars::{is_hangul, is_unspaced, is_word};

/// Endings that make a bare name a host. Any two letters do too, unless they end a file name.
const DOMAINS: &[&str] = &[
    "com", "org", "net", "edu", "gov", "mil", "int", "info", "biz", "app", "dev", "xyz", "top",
    "site", "online", "shop", "store", "tech", "cloud", "blog", "news", "link", "click", "live",
    "club", "pro", "page", "wiki", "work", "world", "space", "website", "email", "bank", "finance",
    "money", "network", "support", "services", "digital", "agency", "media", "zone", "vip", "icu",
    "fun", "win", "onion", "example", "test", "invalid", "internal", "local", "corp", "рф",
];
const FILE_ENDINGS: &[&str] =
    &["js", "ts", "py", "rs", "md", "rb", "sh", "go", "cs", "kt", "gz", "db", "hs", "ex"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Address {
    Url,
    Email,
}

/// Whether `c` can be part of an address in running text.
pub(crate) fn is_address_char(c: char) -> bool {
    if c.is_ascii() {
        c.is_ascii_alphanumeric() || "-._~:/?#@!$&+=%".contains(c)
    } else {
        is_word(c) && !is_unspaced(c) && !is_hangul(c)
    }
}

/// The address in a run of address characters, without scheme, "www." or outer punctuation.
pub(crate) fn address(run: &str) -> Option<(Address, &str)> {
    if !run.contains(['.', '/']) {
        return None;
    }
    let run = run.trim_matches(|c: char| !c.is_alphanumeric());
    if let Some((_, rest)) = run.split_once("://") {
        return Some((Address::Url, without_www(rest)));
    }
    let head = run.split(['/', '?', '#']).next()?;
    if let Some((local, host)) = head.rsplit_once('@') {
        let start = local.rfind([':', '=']).map_or(0, |at| at + 1);
        let named = host
            .rsplit_once('.')
            .is_some_and(|(_, end)| end.len() > 1 && end.chars().all(char::is_alphabetic));
        return named.then(|| (Address::Email, &head[start..]));
    }
    // A label may come before the host, and a port after it.
    let dot = head.find('.')?;
    let start = head[..dot].rfind([':', '=']).map_or(0, |at| at + 1);
    let host = head[start..].split(':').next()?;
    is_host(host).then(|| (Address::Url, without_www(&run[start..])))
}

fn without_www(url: &str) -> &str {
    url.split_at_checked(4)
        .filter(|(head, _)| head.eq_ignore_ascii_case("www."))
        .map_or(url, |(_, rest)| rest)
}

fn is_host(host: &str) -> bool {
    let Some((_, end)) = host.rsplit_once('.') else { return false };
    if !host
        .split('.')
        .all(|label| !label.is_empty() && label.chars().all(|c| c == '-' || c.is_alphanumeric()))
    {
        return false;
    }
    // "home.It" is a missing space, not Italy.
    let capitalised = end.starts_with(char::is_uppercase) && end.ends_with(char::is_lowercase);
    let among = |list: &[&str]| list.iter().any(|known| known.eq_ignore_ascii_case(end));
    let country =
        end.len() == 2 && end.bytes().all(|b| b.is_ascii_alphabetic()) && !among(FILE_ENDINGS);
    among(&DOMAINS[..3])
        || (!capitalised && (country || among(DOMAINS)))
        || without_www(host).len() < host.len()
        || host.parse::<std::net::Ipv4Addr>().is_ok()
}
