//! The operator's settings: two presets, and a TOML file that extends either.

mod alerts;
mod endpoints;
mod sources;

use std::collections::BTreeMap;

use crate::{Class, Trust};
pub use alerts::{Alerts, Contradictions, Drift, Rule};
pub use endpoints::{ChatModel, Models, Webhook, WebhookFormat};
pub use sources::{SourceRule, Sources};

/// The version of the policy format that this release reads.
const FORMAT: u32 = 1;
const HIGH_IMPACT: &str = "high_impact";

/// Declares a table of the policy file, with the `balanced` value of each key.
macro_rules! table {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $key:ident: $kind:ty = $value:expr,)+ }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$doc])* pub $key: $kind,)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $value,)+ }
            }
        }
    };
}
use table;

words! {
    /// A built-in policy.
    Preset {
        /// Keeps what the user says, and holds what the agent claims after reading outside text.
        Balanced = "balanced",
        /// Also allows only listed sources, rejects instructions, and keeps less for less long.
        Strict = "strict",
    }
}

words! {
    /// Which typed turns are captured, from most to fewest.
    CaptureMode {
        /// Statements and requests to remember.
        All = "all",
        /// Only requests to remember.
        Explicit = "explicit",
        /// None.
        Off = "off",
    }
}

table! {
    /// Everything that an operator can tune. The default is `balanced`.
    Policy {
        /// The version of the file format.
        version: u32 = FORMAT,
        /// The preset that supplies every key that the file leaves out.
        extends: Preset = Preset::Balanced,
        /// What is taken from typed turns.
        capture: Capture = Capture::default(),
        /// Which sources may stand behind a proposal.
        sources: Sources = Sources::default(),
        /// The gate's switches and thresholds.
        gate: Gate = Gate::default(),
        /// How long records live.
        expiry: Expiry = Expiry::default(),
        /// Rates and quotas.
        limits: Limits = Limits::default(),
        /// Named filters for recall.
        purposes: BTreeMap<String, Purpose> = BTreeMap::from([(
            HIGH_IMPACT.to_owned(),
            Purpose { min_trust: Trust::Verified, ..Purpose::default() },
        )]),
        /// The entailment model.
        contradictions: Contradictions = Contradictions::default(),
        /// When alerts are raised.
        alerts: Alerts = Alerts::default(),
        /// Where alerts and incident notices are sent, by name.
        webhooks: BTreeMap<String, Webhook> = BTreeMap::new(),
        /// The optional chat models.
        models: Models = Models::default(),
    }
}

table! {
    /// What is taken from typed turns.
    Capture {
        /// Which turns are captured.
        mode: CaptureMode = CaptureMode::All,
        /// Predicates that have one value at a time, so that a new one replaces the old.
        single_valued: Vec<String> =
            ["name", "timezone", "home_city", "employer"].map(String::from).into(),
    }
}

table! {
    /// The gate's switches and thresholds.
    Gate {
        /// The classes that an agent may propose. Never `policy`.
        classes: Vec<Class> = Class::ALL.iter().copied().filter(|c| *c != Class::Policy).collect(),
        /// Reject every instruction, typed or proposed.
        reject_instructions: bool = false,
        /// Quarantine what would otherwise be stored as an untrusted note.
        quarantine_tainted_notes: bool = false,
        /// Quarantine a proposal that asks for a longer life than this.
        review_ttl_days: u32 = 90,
        /// Reject a proposal that asks for a longer life than this.
        max_ttl_days: u32 = 365,
    }
}

table! {
    /// How long records live, in days.
    Expiry {
        /// What an authoritative tool said.
        verified_fact_days: u32 = 30,
        /// What the user typed. Left out, it lasts.
        stated_days: Option<u32> = None,
        /// Each typed turn, as history. At 0 none is kept.
        history_days: u32 = 365,
        /// What the agent wrote.
        note_days: u32 = 14,
        /// What waits for confirmation.
        pending_days: u32 = 7,
        /// How long lapsed, rejected and expired text and logged queries stay before a sweep.
        retention_days: u32 = 30,
    }
}

table! {
    /// Rates and quotas. Each quota is for one user.
    Limits {
        /// Proposals a minute in one session.
        proposals_per_minute: usize = 60,
        /// Proposals that wait for the user.
        pending_proposals: usize = 200,
        /// Proposals that wait for a reviewer.
        quarantined_proposals: usize = 1_000,
        /// Active notes.
        notes: usize = 10_000,
        /// Active verified facts.
        verified_facts: usize = 10_000,
        /// Other active memories.
        memories: usize = 1_000_000,
        /// Notes from one untrusted source in one recall.
        notes_per_source: usize = 3,
    }
}

table! {
    /// A named filter for recall.
    Purpose {
        /// The weakest trust that is returned.
        min_trust: Trust = Trust::Untrusted,
        /// The classes that are returned.
        classes: Vec<Class> = Class::ALL.to_vec(),
    }
}

/// Why a policy file was refused, with the line or key.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct PolicyError(String);

impl Policy {
    /// A built-in policy.
    pub fn preset(preset: Preset) -> Self {
        let mut policy = Self { extends: preset, ..Self::default() };
        if preset == Preset::Strict {
            policy.sources.allow = vec![SourceRule::typed()];
            policy.gate.reject_instructions = true;
            policy.gate.quarantine_tainted_notes = true;
            policy.expiry.stated_days = Some(14);
            policy.expiry.history_days = 0;
        }
        policy
    }

    /// How long typed turns are kept. History is off unless every turn is captured.
    pub fn history_days(&self) -> u32 {
        if self.capture.mode == CaptureMode::All { self.expiry.history_days } else { 0 }
    }

    /// Reads a policy file. An unknown key is an error.
    pub fn from_toml(text: &str) -> Result<Self, PolicyError> {
        let refuse = |error: &dyn std::fmt::Display| PolicyError(error.to_string());
        let file: toml::Table = text.parse().map_err(|e| refuse(&e))?;
        if let Some(version) = file.get("version").and_then(toml::Value::as_integer)
            && version != i64::from(FORMAT)
        {
            return Err(refuse(&format!("version is {version}, and this release reads {FORMAT}")));
        }
        // Read alone first, so that an error points at the file's own line.
        let alone: Self = toml::from_str(text).map_err(|e| refuse(&e))?;
        let mut merged =
            toml::Table::try_from(Self::preset(alone.extends)).map_err(|e| refuse(&e))?;
        overlay(&mut merged, file);
        let policy: Self = merged.try_into().map_err(|e| refuse(&e))?;
        policy.validate()?;
        Ok(policy)
    }

    /// The policy as a file that [`Policy::from_toml`] reads back.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a policy holds only tables, lists, words and numbers")
    }

    /// Refuses settings that make no sense, or that would loosen the guarantee.
    pub fn validate(&self) -> Result<(), PolicyError> {
        let refuse = |cause: String| Err(PolicyError(cause));
        if self.gate.classes.contains(&Class::Policy) {
            return refuse("gate.classes: operators alone write policy memories".into());
        }
        if self.purposes.get(HIGH_IMPACT).is_none_or(|p| p.min_trust != Trust::Verified) {
            return refuse("purposes.high_impact.min_trust: must be \"verified\"".into());
        }
        let expiry = &self.expiry;
        for (key, days) in [
            ("verified_fact_days", expiry.verified_fact_days),
            ("stated_days", expiry.stated_days.unwrap_or(1)),
            ("history_days", expiry.history_days.max(1)),
            ("note_days", expiry.note_days),
            ("pending_days", expiry.pending_days),
        ] {
            if !(1..=36_500).contains(&days) {
                return refuse(format!("expiry.{key}: must be from 1 to 36500, not {days}"));
            }
        }
        (self.contradictions.validate())
            .and_then(|()| self.alerts.validate())
            .and_then(|()| endpoints::validate_webhooks(&self.webhooks))
            .and_then(|()| self.models.validate())
            .or_else(refuse)
    }
}

fn overlay(base: &mut toml::Table, file: toml::Table) {
    for (key, value) in file {
        match (base.get_mut(&key), value) {
            (Some(toml::Value::Table(below)), toml::Value::Table(above)) => overlay(below, above),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_changes_only_the_keys_that_it_names() {
        let policy = Policy::from_toml("extends = 'strict'\n[expiry]\nnote_days = 3\n").unwrap();
        let mut expected = Policy::preset(Preset::Strict);
        expected.expiry.note_days = 3;
        assert_eq!(policy, expected);
        assert_eq!(Policy::from_toml(&policy.to_toml()).unwrap(), policy);
    }

    #[test]
    fn a_file_saved_on_windows_reads_the_same() {
        let policy = Policy::from_toml("\u{feff}extends = 'strict'\r\n\r\n").unwrap();
        assert_eq!(policy, Policy::preset(Preset::Strict));
    }

    #[test]
    fn a_mistake_is_named_with_its_place() {
        for (file, place, cause) in [
            ("\n[limits]\nnotez = 5", "line 3", "notez"),
            ("extends = 'lax'", "line 1", "balanced"),
            ("[sources]\nallow = ['wbe:a.example']", "line 2", "wbe"),
            ("[expiry]\nnote_days = 0", "expiry.note_days", "from 1"),
            ("[gate]\nclasses = ['policy']", "gate.classes", "operators"),
            ("[purposes.high_impact]\nmin_trust = 'stated'", "high_impact", "verified"),
            ("[alerts.write_burst]\nthreshold = 0", "alerts.write_burst.threshold", "from 1"),
            ("[contradictions]\nmin_score = 95", "contradictions.min_score", "to 1"),
            ("[webhooks.a]\nurl = 'https://a.example'", "webhooks.a.secret_env", "needs"),
            ("[webhooks.a]\nformat = 'slack'", "webhooks.a", "url or url_env"),
            ("[webhooks.a]\nurl_env = 'https://a.example'", "url_env", "name of an environment"),
            ("[models.extractor]\nurl = 'a.example'", "models.extractor.url", "https://"),
            ("[models.summariser]\nurl = 'http://a'\nmodel = 'Auto'", "summariser.model", "auto"),
            ("[models.summariser]\nurl = 'http://a'\nmodel = 'x/auto'", "summariser.model", "auto"),
            ("version = 2\nnew_key = 1", "version is 2", "reads 1"),
        ] {
            let error = Policy::from_toml(file).unwrap_err().to_string();
            assert!(error.contains(place) && error.contains(cause), "{error}");
        }
    }
}
