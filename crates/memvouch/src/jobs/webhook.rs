//! One message to one webhook: its form, its signature, and the call.

use std::time::Duration;

use base64::{Engine as _, prelude::BASE64_STANDARD};
use jiff::Timestamp;
use memvouch_core::{
    IncidentId,
    detect::{AlertStatus, Severity},
    policy::{Webhook, WebhookFormat},
};
use memvouch_journal::keys::hmac_sha256;
use serde::Serialize;
use serde_json::{Value, json};

use super::isolated::endpoint::secret;
use crate::{detect::alerts::Alert, recover::incident::Notice};

/// The version of the generic form.
const FORMAT: u32 = 1;

const TIMEOUT: Duration = Duration::from_secs(10);

/// Records named in a Slack message.
const RECORDS_SHOWN: usize = 5;

/// What webhooks are told. It holds ids, codes and Memvouch's own words.
pub(crate) struct Event {
    /// The same for every attempt, so that a receiver can drop repeats.
    pub id: String,
    /// Such as `alert.raised`.
    pub name: String,
    pub at: Timestamp,
    pub subject: Subject,
    /// What a reviewer did to the alert, if that is the news.
    pub handled: Option<AlertStatus>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Subject {
    Alert(Alert),
    Incident { id: IncidentId, tenant: String, notices: Vec<Notice> },
}

/// An incident is as urgent as a likely attack.
pub(crate) const INCIDENT_SEVERITY: Severity = Severity::High;

/// What Slack and PagerDuty show of a subject.
struct Outline {
    id: String,
    class: &'static str,
    severity: Severity,
    tenant: String,
    summary: String,
    records: Vec<String>,
}

impl Subject {
    fn outline(&self) -> Outline {
        match self {
            Self::Alert(alert) => Outline {
                id: alert.id.to_string(),
                class: alert.kind.as_str(),
                severity: alert.severity,
                tenant: alert.tenant.clone().unwrap_or_default(),
                summary: match &alert.user {
                    Some(user) => format!("{} User: {user}", alert.summary),
                    None => alert.summary.clone(),
                },
                records: alert.memories.iter().rev().map(ToString::to_string).collect(),
            },
            Self::Incident { id, tenant, notices } => {
                let records = notices.iter().flat_map(|notice| &notice.records);
                let records: Vec<String> = records.map(ToString::to_string).collect();
                Outline {
                    id: id.to_string(),
                    class: "incident",
                    severity: INCIDENT_SEVERITY,
                    tenant: tenant.clone(),
                    summary: format!(
                        "An incident was contained (records disabled: {}, owners to notify: {}).",
                        records.len(),
                        notices.len()
                    ),
                    records,
                }
            }
        }
    }
}

impl Event {
    fn generic(&self) -> Value {
        json!({"version": FORMAT, "type": self.name, "timestamp": self.at, "data": self.subject})
    }

    fn slack(&self) -> Value {
        let Outline { id, class, severity, tenant, summary, records } = self.subject.outline();
        let records = records[..records.len().min(RECORDS_SHOWN)].join(" ");
        let title = format!("Memvouch {}: {class} ({severity})", self.name);
        // Plain text is never parsed, so a user's or a tenant's name can mention or link nothing.
        let plain = |text: &str| json!({"type": "plain_text", "text": text, "emoji": false});
        json!({
            "text": title,
            "blocks": [
                {"type": "header", "text": plain(&title)},
                {"type": "section", "text": plain(&summary)},
                {"type": "context", "elements": [plain(&format!("{id} {tenant} {records}"))]},
            ],
        })
    }

    fn pager_duty(&self, routing_key: &str) -> Value {
        let Outline { id, class, severity, tenant, summary, records } = self.subject.outline();
        let action = match self.handled {
            Some(AlertStatus::Acknowledged) => "acknowledge",
            Some(AlertStatus::Resolved) => "resolve",
            Some(AlertStatus::Open) | None => "trigger",
        };
        let mut event =
            json!({"routing_key": routing_key, "event_action": action, "dedup_key": id});
        if action == "trigger" {
            // An incident can touch more records than an event has room for.
            let details = match &self.subject {
                Subject::Alert(alert) => json!(alert),
                Subject::Incident { .. } => json!({"id": id, "records_disabled": records.len()}),
            };
            event["payload"] = json!({
                "summary": summary,
                "source": "memvouch",
                "severity": match severity {
                    Severity::Low => "info",
                    Severity::Medium => "warning",
                    Severity::High => "error",
                    Severity::Critical => "critical",
                },
                "timestamp": self.at,
                "group": tenant,
                "class": class,
                "custom_details": details,
            });
        }
        event
    }
}

/// A webhook with its secrets read.
pub(crate) struct Receiver {
    format: WebhookFormat,
    url: String,
    key: Option<Vec<u8>>,
    routing_key: String,
}

impl Receiver {
    pub fn new(webhook: &Webhook) -> std::result::Result<Self, String> {
        let read = |variable: &Option<String>| variable.as_deref().map(secret).transpose();
        Ok(Self {
            format: webhook.format,
            url: read(&webhook.url_env)?.or_else(|| webhook.url.clone()).unwrap_or_default(),
            key: read(&webhook.secret_env)?.as_deref().map(signing_key).transpose()?,
            routing_key: read(&webhook.routing_key_env)?.unwrap_or_default(),
        })
    }

    /// Makes one attempt. No failure quotes the URL, which may be a secret.
    pub fn send(&self, event: &Event, now: Timestamp) -> std::result::Result<(), String> {
        let body = match self.format {
            WebhookFormat::Generic => event.generic(),
            WebhookFormat::Slack => event.slack(),
            WebhookFormat::PagerDuty => event.pager_duty(&self.routing_key),
        };
        let (body, second) = (body.to_string(), now.as_second());
        let mut request = (memvouch_models::http_agent(TIMEOUT).post(&self.url))
            .content_type("application/json")
            .header("webhook-id", &event.id)
            .header("webhook-timestamp", second);
        if let Some(key) = &self.key {
            request = request.header("webhook-signature", signature(key, &event.id, second, &body));
        }
        match request.send(&body).map(|response| response.status()) {
            Ok(status) if status.is_success() => Ok(()),
            Ok(status) => Err(format!("it answered {}", status.as_u16())),
            Err(ureq::Error::StatusCode(status)) => Err(format!("it answered {status}")),
            Err(ureq::Error::BadUri(_) | ureq::Error::Http(_)) => {
                Err("its URL is malformed".into())
            }
            Err(error) => Err(error.to_string()),
        }
    }
}

/// As in Standard Webhooks: base64 after `whsec_`. Any other secret is used as it stands.
fn signing_key(secret: &str) -> std::result::Result<Vec<u8>, String> {
    let bytes = match secret.strip_prefix("whsec_") {
        Some(encoded) => BASE64_STANDARD.decode(encoded).ok().filter(|bytes| !bytes.is_empty()),
        None => Some(secret.into()),
    };
    Ok(bytes.ok_or("its secret starts with whsec_, and the rest is not base64")?)
}

fn signature(key: &[u8], id: &str, second: i64, body: &str) -> String {
    let tag = hmac_sha256(key, format!("{id}.{second}.{body}").as_bytes());
    format!("v1,{}", BASE64_STANDARD.encode(tag))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_the_standard_webhooks_test_vector() {
        let key = signing_key(&format!("whsec_{}", "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw")).unwrap();
        assert_eq!(
            signature(&key, "msg_p5jXN8AQM9LWM0D4loKWxJek", 1614265330, r#"{"test": 2432232314}"#),
            "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="
        );
        assert!(signing_key("whsec_not base64").is_err());
    }
}
