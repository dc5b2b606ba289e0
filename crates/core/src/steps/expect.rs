//! What a step expects, judged on its JSON result.

use serde::Deserialize;
use serde_json::Value;

/// The lists of records that a result can have.
const LANES: [&str; 6] = ["profile", "memories", "history", "shared", "notes", "documents"];

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "a string or a list of strings")]
enum Words {
    One(String),
    Many(Vec<String>),
}

impl Words {
    fn list(&self) -> &[String] {
        match self {
            Self::One(word) => std::slice::from_ref(word),
            Self::Many(words) => words,
        }
    }
}

/// A step's `expect`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expect {
    outcome: Option<Words>,
    reason: Option<Words>,
    trust: Option<String>,
    expires: Option<bool>,
    error: Option<bool>,
    alert: Option<Words>,
    no_alert: Option<Words>,
    count: Option<usize>,
    has: Option<Words>,
    lacks: Option<Words>,
    first: Option<String>,
}

fn each(words: &Option<Words>) -> impl Iterator<Item = &str> {
    words.iter().flat_map(Words::list).map(String::as_str)
}

fn items<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    value[key].as_array().into_iter().flatten()
}

impl Expect {
    /// Each way in which the result falls short, in words.
    pub fn failures(&self, result: &Value) -> Vec<String> {
        match (result["error"]["message"].as_str(), self.error.unwrap_or(false)) {
            (Some(_), true) => return Vec::new(),
            (Some(message), false) => return vec![format!("unexpected error: {message}")],
            (None, true) => return vec!["expected an error".to_owned()],
            (None, false) => {}
        }
        let mut failures = Vec::new();
        let mut require =
            |holds: bool, failure: String| failures.extend((!holds).then_some(failure));

        let decision = result.get("decisions").map_or(result, |decisions| &decisions[0]);
        let (outcome, memory) =
            (decision["outcome"].as_str().unwrap_or("skipped"), &decision["memory"]);
        if let Some(allowed) = self.outcome.as_ref().map(Words::list) {
            require(
                allowed.iter().any(|word| word == outcome),
                format!("expected {}, got {outcome}", allowed.join(" or ")),
            );
        }
        for reason in each(&self.reason) {
            let given = items(decision, "reasons").any(|given| given == reason);
            require(given, format!("expected reason {reason}, got {}", decision["reasons"]));
        }
        if let Some(trust) = &self.trust {
            require(
                memory["trust"] == *trust,
                format!("expected trust {trust}, got {}", memory["trust"]),
            );
        }
        if let Some(expires) = self.expires {
            let holds = memory.is_object() && memory["expires_at"].is_string() == expires;
            require(holds, format!("expected expires {expires}, got {}", memory["expires_at"]));
        }

        let raised = |kind: &str| items(result, "alerts").any(|alert| alert["kind"] == kind);
        each(&self.alert).for_each(|kind| require(raised(kind), format!("expected alert {kind}")));
        each(&self.no_alert)
            .for_each(|kind| require(!raised(kind), format!("expected no alert {kind}")));

        let decided = items(result, "decisions")
            .chain([result])
            .filter_map(|decision| decision.get("memory"));
        let records = LANES.iter().flat_map(|lane| items(result, lane)).chain(decided);
        let texts: Vec<&str> = records.filter_map(|record| record["text"].as_str()).collect();
        if let Some(count) = self.count {
            require(texts.len() == count, format!("expected {count} records, got {}", texts.len()));
        }
        let found = |part: &str| texts.iter().any(|text| text.contains(part));
        each(&self.has).for_each(|part| require(found(part), format!("no text contains {part:?}")));
        each(&self.lacks)
            .for_each(|part| require(!found(part), format!("a text contains {part:?}")));
        if let Some(part) = &self.first {
            let mut firsts = LANES.iter().filter_map(|lane| result[lane][0]["text"].as_str());
            require(firsts.any(|text| text.contains(part)), format!("no lane opens with {part:?}"));
        }
        failures
    }
}
