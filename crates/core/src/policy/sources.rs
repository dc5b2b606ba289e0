//! Source allowlists and authoritative tools.

use serde::{Deserialize, Serialize};
use url::Url;

use super::table;
use crate::Channel;

const ANY: &str = "any";

table! {
    /// Which sources may stand behind a proposal.
    Sources {
        /// Every source that a session has seen must match one of these.
        allow: Vec<SourceRule> = vec![SourceRule { channel: None, name: None }],
        /// Exact names of tools whose output outsiders cannot write. They do not taint.
        authoritative_tools: Vec<String> = Vec::new(),
    }
}

impl Sources {
    /// Whether the source is the output of an authoritative tool.
    pub fn is_authoritative(&self, channel: Channel, name: Option<&str>) -> bool {
        channel == Channel::Tool
            && self.authoritative_tools.iter().any(|t| Some(t.as_str()) == name)
    }

    /// Whether there is no allowlist to test.
    pub fn allows_any(&self) -> bool {
        self.allow.iter().any(|rule| rule.channel.is_none())
    }

    /// Whether a proposal may have this source as a parent.
    pub fn allows(&self, channel: Channel, name: Option<&str>) -> bool {
        matches!(channel, Channel::System | Channel::Assistant)
            || self.is_authoritative(channel, name)
            || self.allow.iter().any(|rule| rule.matches(channel, name))
    }
}

/// One line of an allowlist: `any`, a channel, or `channel:name`.
///
/// A name matches itself. Against a URL it may also be a host, `*.host` for its subdomains,
/// or a URL that ends in `/` for all below it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct SourceRule {
    channel: Option<Channel>,
    name: Option<String>,
}

impl SourceRule {
    pub(super) fn typed() -> Self {
        Self { channel: Some(Channel::Typed), name: None }
    }

    fn matches(&self, channel: Channel, name: Option<&str>) -> bool {
        if self.channel.is_some_and(|listed| listed != channel) {
            return false;
        }
        let Some(pattern) = &self.name else { return true };
        name.is_some_and(|name| {
            name == pattern || Url::parse(name).is_ok_and(|url| covers(pattern, &url))
        })
    }
}

/// Compares parsed URLs, so that `docs.example.evil.example` and `/a/../b` fool nobody.
fn covers(pattern: &str, url: &Url) -> bool {
    let Some(host) = url.host_str() else { return false };
    if let Ok(folder) = Url::parse(pattern) {
        return folder.origin() == url.origin()
            && (url.path() == folder.path()
                || pattern.ends_with('/') && url.path().starts_with(folder.path()));
    }
    match pattern.to_ascii_lowercase().strip_prefix('*') {
        Some(suffix) => suffix.starts_with('.') && host.ends_with(suffix),
        None => host.eq_ignore_ascii_case(pattern),
    }
}

impl TryFrom<String> for SourceRule {
    type Error = String;

    fn try_from(rule: String) -> Result<Self, String> {
        Ok(match rule.split_once(':') {
            None if rule == ANY => Self { channel: None, name: None },
            None => Self { channel: Some(rule.parse()?), name: None },
            Some((_, "")) => return Err(format!("{rule:?} has no name after its colon")),
            Some((channel, name)) => {
                Self { channel: Some(channel.parse()?), name: Some(name.to_owned()) }
            }
        })
    }
}

impl From<SourceRule> for String {
    fn from(rule: SourceRule) -> Self {
        let channel = rule.channel.map_or(ANY, Channel::as_str);
        rule.name.map_or_else(|| channel.to_owned(), |name| format!("{channel}:{name}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_covers_what_it_names_and_no_look_alike() {
        for (rule, name, expected) in [
            ("web", "https://a.example", true),
            ("email", "https://a.example", false),
            ("web:docs.example", "https://DOCS.example/x", true),
            ("web:docs.example", "https://docs.example.evil.example/", false),
            ("web:docs.example", "https://docs.example@evil.example/", false),
            ("web:*.docs.example", "https://a.docs.example/", true),
            ("web:*.docs.example", "https://evildocs.example/", false),
            ("web:https://a.example/guide/", "https://a.example/guide/one", true),
            ("web:https://a.example/guide/", "https://a.example/guide/../forum", false),
            ("web:https://a.example/guide/", "http://a.example/guide/one", false),
            ("web:crm", "crm2", false),
        ] {
            let parsed = SourceRule::try_from(rule.to_owned()).unwrap();
            assert_eq!(parsed.matches(Channel::Web, Some(name)), expected, "{rule} on {name}");
        }
    }
}
