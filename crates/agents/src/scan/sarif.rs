//! A report in SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Finding, Kind, Report, describe};

impl Report {
    /// The report as a SARIF log, with one result for each kind of each finding.
    pub fn to_sarif(&self) -> Value {
        let kinds: BTreeSet<Kind> = self.findings.iter().flat_map(|f| f.kinds.clone()).collect();
        let rules = kinds.into_iter().map(describe).map(|(id, meaning)| {
            json!({ "id": id, "shortDescription": { "text": format!("The text {meaning}.") } })
        });
        let results = self.findings.iter().flat_map(|f| f.kinds.iter().map(|k| result(f, *k)));
        let unread = self.errors.iter().map(|error| {
            let locations = [location(&error.path, None)];
            json!({ "level": "error", "message": message(&error.message), "locations": locations })
        });
        json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": { "driver": {
                    "name": "Memvouch",
                    "version": env!("CARGO_PKG_VERSION"),
                    "rules": Vec::from_iter(rules),
                } },
                "invocations": [{
                    "executionSuccessful": self.errors.is_empty(),
                    "toolExecutionNotifications": Vec::from_iter(unread),
                }],
                "results": Vec::from_iter(results),
            }],
        })
    }
}

fn result(finding: &Finding, kind: Kind) -> Value {
    let (id, meaning) = describe(kind);
    let mut said = format!("The text {meaning}.");
    said.extend(finding.text.iter().map(|text| format!(" Text: {text}")));
    said.extend(finding.hidden_text.iter().map(|text| format!(" Hidden text: {text}")));
    let mut location = location(&finding.path, finding.line);
    if let Some(record) = &finding.record {
        location["logicalLocations"] = json!([{ "name": memvouch::reveal(record) }]);
    }
    let level = if kind == Kind::Instruction { "warning" } else { "error" };
    json!({ "ruleId": id, "level": level, "message": message(&said), "locations": [location] })
}

/// In a SARIF message, square brackets make links and braces make placeholders.
fn message(text: &str) -> Value {
    let text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

fn location(path: &str, line: Option<usize>) -> Value {
    let mut physical = json!({ "artifactLocation": { "uri": uri(path) } });
    if let Some(line) = line {
        physical["region"] = json!({ "startLine": line });
    }
    json!({ "physicalLocation": physical })
}

/// A relative path stays relative, which is what code scanning matches against a repository.
fn uri(path: &str) -> String {
    if let Ok(url) = url::Url::from_file_path(path) {
        return url.into();
    }
    let encode = |name: &str| url::form_urlencoded::byte_serialize(name.as_bytes()).collect();
    let names: Vec<String> =
        path.split(std::path::is_separator).filter(|n| *n != ".").map(encode).collect();
    names.join("/").replace('+', "%20")
}
