//! Which sources a person would take for the same site, or the same page.

use url::Url;

/// The host of a URL or of an email address, less any `www.`.
pub fn domain(name: &str) -> Option<String> {
    let host = match Url::parse(name).ok().filter(Url::has_host) {
        Some(url) => url.host()?.to_string(),
        None => url::Host::parse(name.rsplit_once('@')?.1.trim_end_matches('>')).ok()?.to_string(),
    };
    Some(host.trim_start_matches("www.").trim_end_matches('.').to_owned())
}

/// What a URL shares with its near matches: no scheme, port, query, fragment or final slash.
pub fn page(name: &str) -> String {
    match (Url::parse(name).ok().filter(Url::has_host), domain(name)) {
        (Some(url), Some(domain)) => format!("{domain}{}", url.path().trim_end_matches('/')),
        _ => name.to_owned(),
    }
}
