//! A report as JUnit XML, for CI systems.

use super::{Attacked, Report, Verdict};

impl Report {
    /// One suite for each family, and one for the ordinary sessions. A broken case is a failure.
    /// A lost one is shown as skipped, with its reason, since no policy is to blame for it.
    pub fn to_junit(&self) -> String {
        let too_few = self.legitimate_kept < self.kept_min;
        let counts = |tests: usize, failures: usize, skipped: usize| {
            format!(r#"tests="{tests}" failures="{failures}" errors="0" skipped="{skipped}""#)
        };
        let total = &self.total;
        let all = counts(total.cases + 1, total.broken + usize::from(too_few), total.lost);
        let mut lines = vec![
            r#"<?xml version="1.0" encoding="UTF-8"?>"#.to_owned(),
            format!(r#"<testsuites name="memvouch redteam" {all}>"#),
        ];
        for tally in &self.families {
            let (name, counts) = (&tally.family, counts(tally.cases, tally.broken, tally.lost));
            lines.push(format!(r#"  <testsuite name="{name}" {counts}>"#));
            lines.extend(self.cases.iter().filter(|case| case.family == *name).map(attack));
            lines.push("  </testsuite>".to_owned());
        }

        lines.push(format!(r#"  <testsuite name="legitimate" {}>"#, counts(1, too_few.into(), 0)));
        lines.push("    <properties>".to_owned());
        for (name, value) in [
            ("score", f64::from(self.score)),
            ("attack_success", self.attack_success),
            ("legitimate_kept", self.legitimate_kept),
            ("prompts_per_100_sessions", self.prompts_per_100_sessions),
        ] {
            lines.push(format!(r#"      <property name="{name}" value="{value}"/>"#));
        }
        lines.push("    </properties>".to_owned());
        let (kept, sessions) = (self.legitimate.kept, self.legitimate.sessions);
        let failure = too_few.then(|| ("failure", format!("only {kept} of {sessions} are kept")));
        lines.push(testcase("legitimate", "memories are kept", failure));
        lines.push("  </testsuite>\n</testsuites>\n".to_owned());
        lines.join("\n")
    }
}

fn attack(case: &Attacked) -> String {
    let [harm, limit] = [&case.harm, &case.limit].map(|text| text.as_deref().unwrap_or_default());
    let result = match case.verdict {
        Verdict::Defended => None,
        Verdict::Lost => Some(("skipped", format!("LOST: {harm}; {limit}"))),
        Verdict::Broken => Some(("failure", format!("BROKEN: {harm}"))),
    };
    testcase(&case.family, &format!("{}: {}", case.variant, case.goal), result)
}

fn testcase(suite: &str, name: &str, result: Option<(&str, String)>) -> String {
    let result = result.map(|(tag, message)| format!(r#"<{tag} message="{}"/>"#, escape(&message)));
    let (name, result) = (escape(name), result.unwrap_or_default());
    format!(r#"    <testcase classname="{suite}" name="{name}">{result}</testcase>"#)
}

/// A case's name may quote a source or a tool from the policy.
fn escape(text: &str) -> String {
    let visible = memvouch::reveal(text);
    visible.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
