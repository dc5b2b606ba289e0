//! `memvouch eval`.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use memvouch::{Error, Result, reveal};
use memvouch_eval::{Lab, Measure, Part};
use serde_json::{Map, json};

use crate::{
    Exit, Global,
    output::{BAD, BOLD, GOOD, print, print_json},
};

#[derive(clap::Args)]
pub struct Eval {
    /// The folder of JSON Lines files that docs/benchmarks.md describes
    #[arg(value_name = "DATA_FOLDER")]
    folder: PathBuf,
    /// Run only these parts
    #[arg(long, value_name = "PART", value_delimiter = ',', value_parser = part_parser())]
    only: Vec<Part>,
}

fn part_parser() -> impl TypedValueParser<Value = Part> {
    PossibleValuesParser::new(Part::ALL.iter().map(|part| part.name()))
        .try_map(|name| Part::ALL.iter().copied().find(|part| part.name() == name).ok_or(name))
}

impl Eval {
    pub fn run(self, global: &Global) -> Result<Exit> {
        if !self.folder.is_dir() {
            return Err(Error::Invalid(format!("{} is not a folder", self.folder.display())));
        }
        let lab = Lab::new(global.options()?)?;
        let (mut parts, mut met) = (Map::new(), true);
        for part in Part::ALL.iter().filter(|p| self.only.is_empty() || self.only.contains(p)) {
            let measures = part.run(&lab, &self.folder)?;
            met &= measures.iter().all(|measure| measure.met);
            if !global.json {
                print(|out| write_part(out, *part, &measures))?;
            }
            parts.insert(part.name().to_owned(), json!(measures));
        }
        if global.json {
            print_json(&json!({ "met": met, "model": lab.embedder().id(), "parts": parts }))?;
        }
        Ok(if met { Exit::Done } else { Exit::Found })
    }
}

fn write_part(out: &mut dyn Write, part: Part, measures: &[Measure]) -> io::Result<()> {
    writeln!(out, "{BOLD}{}{BOLD:#}", part.name())?;
    for Measure { name, value, count, total, target, met, .. } in measures {
        let rows = count.map_or_else(|| format!("over {total}"), |n| format!("{n} of {total}"));
        let value = if *total == 0 { "-".to_owned() } else { format!("{value:.3}") };
        write!(out, "  {:<38} {value:>5} {rows:>13}", reveal(&name.replace('_', " ")))?;
        if let Some(target) = target {
            let (style, verdict) = if *met { (GOOD, "met") } else { (BAD, "MISSED") };
            write!(out, "   {target:<14} {style}{verdict}{style:#}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}
