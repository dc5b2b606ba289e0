//! Webhooks and chat endpoints. A policy names the variables that hold secrets, never the secrets.

use std::collections::BTreeMap;

use url::Url;

use super::{alerts::within, table};
use crate::detect::Severity;

words! {
    /// The form of a webhook's messages.
    WebhookFormat {
        /// Memvouch's own JSON.
        Generic = "generic",
        /// A Slack incoming webhook.
        Slack = "slack",
        /// PagerDuty's Events API v2.
        PagerDuty = "pagerduty",
    }
}

table! {
    /// Where alerts and incident notices are sent.
    Webhook {
        /// The form of its messages.
        format: WebhookFormat = WebhookFormat::Generic,
        /// Its URL.
        url: Option<String> = None,
        /// The variable that holds its URL, when that is a secret.
        url_env: Option<String> = None,
        /// The variable that holds the secret that messages are signed with.
        secret_env: Option<String> = None,
        /// The variable that holds PagerDuty's integration key.
        routing_key_env: Option<String> = None,
        /// Milder alerts are not sent.
        min_severity: Severity = Severity::Low,
        /// Only these tenants; with none, all.
        tenants: Vec<String> = Vec::new(),
    }
}

table! {
    /// The optional chat models. Each call is isolated from all that it need not see.
    Models {
        /// Summarises untrusted documents.
        summariser: Option<ChatModel> = None,
        /// Gives typed memories a title, a subject and a predicate.
        extractor: Option<ChatModel> = None,
        /// Merges old notes into summaries.
        consolidator: Option<ChatModel> = None,
        /// The age at which notes are merged.
        consolidate_after_days: u32 = 7,
    }
}

table! {
    /// One model at an OpenAI-compatible endpoint.
    ChatModel {
        /// The base URL, as in `https://llm.example/v1`.
        url: String = String::new(),
        /// The model's exact name.
        model: String = String::new(),
        /// The variable that holds the API key.
        api_key_env: Option<String> = None,
        /// Bounds each attempt.
        timeout_seconds: u32 = 60,
        /// Further attempts after a passing failure.
        retries: u32 = 2,
    }
}

/// Neither check quotes what it refuses, which may be a secret in the wrong place.
fn check_url(key: &str, url: &str) -> Result<(), String> {
    match Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https")) {
        None => Err(format!("{key}: must be an http:// or https:// URL")),
        Some(url) if url.password().is_some() => Err(format!("{key}: must hold no password")),
        Some(_) => Ok(()),
    }
}

fn check_variable(key: &str, name: Option<&str>) -> Result<(), String> {
    let is_name = |name: &str| {
        name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
    };
    let refusal = || format!("{key}: must be the name of an environment variable, in capitals");
    name.is_none_or(is_name).then_some(()).ok_or_else(refusal)
}

pub(super) fn validate_webhooks(webhooks: &BTreeMap<String, Webhook>) -> Result<(), String> {
    for (name, hook) in webhooks {
        let key = |field: &str| format!("webhooks.{name}.{field}");
        check_variable(&key("url_env"), hook.url_env.as_deref())?;
        check_variable(&key("secret_env"), hook.secret_env.as_deref())?;
        check_variable(&key("routing_key_env"), hook.routing_key_env.as_deref())?;
        match (&hook.url, &hook.url_env) {
            (Some(url), None) => check_url(&key("url"), url)?,
            (None, Some(_)) => {}
            _ => return Err(format!("webhooks.{name}: give either url or url_env")),
        }
        let lacking = match hook.format {
            WebhookFormat::Generic if hook.secret_env.is_none() => "secret_env",
            WebhookFormat::PagerDuty if hook.routing_key_env.is_none() => "routing_key_env",
            _ => continue,
        };
        return Err(format!("{}: a {} webhook needs this", key(lacking), hook.format));
    }
    Ok(())
}

impl Models {
    pub(super) fn validate(&self) -> Result<(), String> {
        for (job, model) in [
            ("summariser", &self.summariser),
            ("extractor", &self.extractor),
            ("consolidator", &self.consolidator),
        ] {
            model.iter().try_for_each(|model| model.validate(job))?;
        }
        Ok(())
    }
}

impl ChatModel {
    fn validate(&self, job: &str) -> Result<(), String> {
        let key = |field: &str| format!("models.{job}.{field}");
        check_url(&key("url"), &self.url)?;
        check_variable(&key("api_key_env"), self.api_key_env.as_deref())?;
        // Gateways spell it `auto`, `openrouter/auto` or `auto:online`.
        let is_auto = |part: &str| part.trim().eq_ignore_ascii_case("auto");
        if self.model.trim().is_empty() || self.model.split(['/', ':']).any(is_auto) {
            let why = "with \"auto\" a router picks one by the text, which an outsider may write";
            return Err(format!("{}: name one model; {why}", key("model")));
        }
        within(&key("timeout_seconds"), self.timeout_seconds.into(), 1.0, 600.0)?;
        within(&key("retries"), self.retries.into(), 0.0, 10.0)
    }
}
