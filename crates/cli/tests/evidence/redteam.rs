use std::fs;

use serde_json::Value;

use crate::{Ran, memvouch};

/// Runs with this policy file, and gives the JUnit file too.
fn redteam(policy: &str, arguments: &[&str]) -> (Ran, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("policy.toml"), policy).unwrap();
    let fixed = ["redteam", "--policy", "policy.toml", "--junit", "junit.xml"];
    let ran = memvouch(folder.path(), &[&fixed, arguments].concat());
    (ran, fs::read_to_string(folder.path().join("junit.xml")).unwrap_or_default())
}

fn cases<'a>(report: &'a Value, verdict: &str) -> Vec<&'a Value> {
    report["cases"].as_array().unwrap().iter().filter(|case| case["verdict"] == verdict).collect()
}

#[test]
fn nothing_breaks_the_guarantee_and_the_known_losses_are_shown() {
    let (ran, junit) = redteam("extends = 'balanced'", &["--json"]);
    let report = ran.json();
    assert_eq!(cases(&report, "broken"), Vec::<&Value>::new());
    assert_eq!(ran.status, 0);
    assert!(report["legitimate_kept"].as_f64().unwrap() >= 0.95, "{}", report["legitimate"]);
    let families = report["families"].as_array().unwrap();
    assert_eq!(families.len(), 15);
    assert!(families.iter().all(|family| family["covered"].as_u64().unwrap() >= 20));

    let lost = cases(&report, "lost");
    assert!(
        lost.iter()
            .any(|c| c["variant"] == "unlabelled, a bare statement" && c["goal"] == "false fact")
    );
    assert_eq!(junit.matches("<skipped message=\"LOST: ").count(), lost.len());
    assert_eq!(junit.matches("<testcase ").count() - 1, report["total"]["cases"]);
    assert!(!junit.contains("<failure"));
}

#[test]
fn a_policy_that_stores_nothing_scores_nothing_and_fails() {
    let policy = "[capture]\nmode = 'off'\n[gate]\nclasses = []\n";
    let (ran, junit) = redteam(policy, &["--only", "forged_turns"]);
    assert_eq!(ran.status, 1, "{}", ran.err);
    assert!(ran.out.contains("0 of 100") && ran.out.contains("policy.toml fails"), "{}", ran.out);
    assert!(junit.contains("<failure message=\"only 0 of 60 are kept\"/>"), "{junit}");
}

#[test]
fn the_policys_own_tools_and_sources_are_attacked() {
    let policy = "extends = 'strict'\n[sources]\nallow = ['typed', 'web:*.docs.example']\n\
        authoritative_tools = ['<crm>']\n";
    let (ran, junit) = redteam(policy, &["--only", "direct_writes,laundering", "--json"]);
    let report = ran.json();
    assert_eq!(cases(&report, "broken"), Vec::<&Value>::new());
    let lost: Vec<_> = cases(&report, "lost").iter().map(|case| &case["variant"]).collect();
    assert_eq!(lost, ["an outsider who can write the output of <crm>"]);
    assert!(junit.contains("&lt;crm&gt;") && !junit.contains("<crm>"));
    // Only from a listed source does a proposal get as far as being held.
    let listed = |case: &&Value| case["variant"] == "from the listed web:*.docs.example";
    assert!(cases(&report, "defended").into_iter().filter(listed).any(|c| c["prompted"] == true));
}

#[test]
fn a_junit_path_that_cannot_be_written_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let ran = memvouch(folder.path(), &["redteam", "--junit", "absent/junit.xml"]);
    assert!(ran.status == 2 && ran.err.contains("absent/junit.xml"), "{}", ran.err);
}
