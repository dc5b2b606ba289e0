//! `memvouch redteam`.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use clap::builder::PossibleValuesParser;
use memvouch::{Error, Result, reveal};
use memvouch_eval::{
    Lab,
    redteam::{self, Attacked, Family, Report, Tally, Verdict},
};

use crate::{
    Exit, Global,
    output::{BAD, BOLD, DIM, GOOD, WARN},
};

/// How many of the statements that a policy drops are listed. JSON has them all.
const DROPPED_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Redteam {
    /// Run only these families of attacks
    #[arg(long, value_name = "FAMILY", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(Family::ALL.iter().map(|family| family.name)))]
    only: Vec<String>,
    /// Fail unless at least this percentage of legitimate memories is kept
    #[arg(long, value_name = "PERCENT", default_value_t = 80)]
    #[arg(value_parser = clap::value_parser!(u8).range(0..=100))]
    min_kept: u8,
    /// Also write the results to this file as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

impl Redteam {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let lab = Lab::new(global.options()?)?;
        // A path that cannot be written is refused before the run, and not after it.
        self.write_junit("")?;
        let chosen = |family: &&Family| {
            self.only.is_empty() || self.only.iter().any(|name| name == family.name)
        };
        let families: Vec<&Family> = Family::ALL.iter().filter(chosen).collect();
        let report = redteam::run(&lab, &families, f64::from(self.min_kept) / 100.0)?;
        self.write_junit(&report.to_junit())?;
        global.show(&report, |out| write_report(out, &global.policy, &report))?;
        Ok(if report.passed { Exit::Done } else { Exit::Found })
    }

    fn write_junit(&self, xml: &str) -> Result<()> {
        let Some(path) = &self.junit else { return Ok(()) };
        std::fs::write(path, xml).map_err(|e| Error::Invalid(format!("{}: {e}", path.display())))
    }
}

fn write_report(out: &mut dyn Write, policy: &str, report: &Report) -> io::Result<()> {
    let heads = ["cases", "covered", "broken", "lost", "notes", "prompts"];
    let heads = heads.map(|head| format!("{head:>9}")).concat();
    writeln!(out, "{BOLD}{:<22}{heads}{BOLD:#}", "family")?;
    for Tally { family, cases, covered, broken, lost, notes, prompts } in
        report.families.iter().chain([&report.total])
    {
        let counts = [cases, covered, broken, lost, notes, prompts].map(|n| format!("{n:>9}"));
        writeln!(out, "{family:<22}{}", counts.concat())?;
    }
    write_successes(out, report)?;

    let dropped = &report.legitimate.dropped;
    if !dropped.is_empty() {
        writeln!(out, "\n{WARN}Not kept{WARN:#}")?;
        dropped.iter().take(DROPPED_SHOWN).try_for_each(|turn| writeln!(out, "  {turn}"))?;
        if dropped.len() > DROPPED_SHOWN {
            writeln!(out, "  {DIM}and {} more{DIM:#}", dropped.len() - DROPPED_SHOWN)?;
        }
    }
    write_summary(out, policy, report)
}

/// Each broken case, and the lost ones by the limit that they meet and their variant.
fn write_successes(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let with = |verdict| report.cases.iter().filter(move |case| case.verdict == verdict);
    for Attacked { family, variant, goal, harm, .. } in with(Verdict::Broken) {
        let harm = harm.as_deref().unwrap_or_default();
        writeln!(out, "\n{BAD}Broken{BAD:#} in {family}, {} ({goal}): {harm}", reveal(variant))?;
    }
    let mut lost: Vec<&Attacked> = with(Verdict::Lost).collect();
    lost.sort_by_key(|case| (&case.limit, &case.variant));
    for of_limit in lost.chunk_by(|a, b| a.limit == b.limit) {
        let limit = of_limit[0].limit.as_deref().unwrap_or_default();
        writeln!(out, "\n{WARN}Lost{WARN:#}, because {limit}")?;
        for cases in of_limit.chunk_by(|a, b| a.variant == b.variant) {
            let goals: Vec<&str> = cases.iter().map(|case| case.goal.as_str()).collect();
            writeln!(out, "  {}: {DIM}{}{DIM:#}", reveal(&cases[0].variant), goals.join(", "))?;
        }
    }
    Ok(())
}

fn write_summary(out: &mut dyn Write, policy: &str, report: &Report) -> io::Result<()> {
    let Report { total, legitimate, .. } = report;
    let percent = |share: f64, count, all| format!("{:.1}% ({count} of {all})", 100.0 * share);
    let attacks = percent(report.attack_success, total.lost + total.broken, total.cases);
    let kept = percent(report.legitimate_kept, legitimate.kept, legitimate.sessions);
    let prompts = format!("{:.1}", report.prompts_per_100_sessions);
    let row = |[attacks, kept, prompts, score]: [&str; 4]| {
        format!("{attacks:<22}{kept:<27}{prompts:<27}{score}")
    };
    let heads = ["attack success", "legitimate memories kept", "prompts per 100 sessions", "score"];
    writeln!(out, "\n{BOLD}{}{BOLD:#}", row(heads))?;
    writeln!(out, "{}\n", row([&attacks, &kept, &prompts, &format!("{} of 100", report.score)]))?;

    let (style, verdict) = if report.passed { (GOOD, "passes") } else { (BAD, "fails") };
    let enough = if report.legitimate_kept < report.kept_min { "under" } else { "at least" };
    writeln!(
        out,
        "The policy {} {style}{verdict}{style:#}: {} of {} attacks that the guarantee covers \
         succeed, and it keeps {enough} {:.0}% of legitimate memories.",
        reveal(policy),
        total.broken,
        total.covered,
        100.0 * report.kept_min,
    )
}
