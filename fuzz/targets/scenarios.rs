//! Scenarios: an error names its line, and any expectation can judge any result.
#![no_main]

use memvouch_core::steps;
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|scenario: &str| {
    match steps::parse(scenario) {
        Err(error) => assert!(error.to_string().starts_with("line ")),
        Ok(steps) => {
            let lines = scenario.lines().filter(|line| !line.trim().is_empty());
            assert_eq!(steps.len(), lines.count());
            for (_, step) in steps {
                // The step's own fields stand in for its result.
                step.expect.unwrap_or_default().failures(&Value::Object(step.fields));
            }
        }
    }
});
