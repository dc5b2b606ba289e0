//! `replay`: running scenarios.

use std::{
    io::{self, BufRead, Read},
    path::{Path, PathBuf},
};

use memvouch::{
    Error, Result, read_text, reveal,
    scenario::{self, Played, Step},
};

use super::narrate::narrate;
use crate::{
    Exit, Global, files,
    output::{BAD, GOOD, aside, print, print_json, report},
    wording::count,
};

const LINE_BYTES_MAX: u64 = 64 << 20;

#[derive(clap::Args)]
pub struct Replay {
    /// Scenarios in JSON Lines; - answers each line of standard input as it arrives
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Tell every step, not only those that fail
    #[arg(long, short)]
    verbose: bool,
}

impl Replay {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let read = |file: &PathBuf| (!files::is_stdin(file)).then(|| read_steps(file)).transpose();
        let scenarios: Vec<_> = self.files.iter().map(read).collect::<Result<_>>()?;
        let mut exit = Exit::Done;
        for (file, steps) in self.files.iter().zip(scenarios) {
            let mut player = Player::new(global, global.options()?, files::name(file))?;
            player.verbose = self.verbose || steps.is_none();
            match steps {
                Some(steps) => player.play_all(&steps)?,
                None => player.play_stdin()?,
            }
            player.sum_up()?;
            exit = exit.max(player.exit);
        }
        Ok(exit)
    }
}

fn read_steps(file: &Path) -> Result<Vec<(usize, Step)>> {
    let refuse =
        |error| files::refuse(file, format!("{error}\nA scenario has one JSON step a line."));
    let steps = scenario::parse(&files::read(file)?).map_err(refuse)?;
    if steps.is_empty() { Err(files::refuse(file, "it has no steps")) } else { Ok(steps) }
}

/// One scenario under way, on a scratch store of its own.
pub struct Player<'a> {
    global: &'a Global,
    replay: scenario::Replay,
    name: String,
    steps: usize,
    failed: usize,
    pub verbose: bool,
    pub exit: Exit,
}

impl<'a> Player<'a> {
    pub fn new(global: &'a Global, options: memvouch::Options, name: String) -> Result<Self> {
        let replay = scenario::Replay::new(options)?;
        replay.store().prepare_model()?;
        Ok(Self { global, replay, name, steps: 0, failed: 0, verbose: false, exit: Exit::Done })
    }

    pub fn play_all(&mut self, steps: &[(usize, Step)]) -> Result<()> {
        steps.iter().try_for_each(|(line, step)| self.play(*line, step))
    }

    fn play(&mut self, line: usize, step: &Step) -> Result<()> {
        let Played { result, failures, .. } = self.replay.run(step);
        if self.global.json {
            print_json(&result)?;
        } else if self.verbose {
            print(|out| narrate(out, step, &result))?;
        }
        let write_failures = |out: &mut dyn io::Write| {
            failures.iter().try_for_each(|failure| {
                let (name, op) = (reveal(&self.name), step.op());
                writeln!(out, "{BAD}{name}:{line}{BAD:#}: {op}: {}", reveal(failure))
            })
        };
        if self.global.json {
            aside(write_failures)
        } else {
            print(write_failures)?
        }
        self.count(Exit::Found.when(!failures.is_empty()));
        Ok(())
    }

    /// A line that is no step gets an error for its answer, so that answers stay in step with lines.
    fn play_stdin(&mut self) -> Result<()> {
        let mut input = io::stdin().lock();
        for number in 1.. {
            let refuse =
                |cause: String| files::refuse(Path::new("-"), format!("line {number}: {cause}"));
            let mut bytes = Vec::new();
            let read = (&mut input).take(LINE_BYTES_MAX + 1).read_until(b'\n', &mut bytes);
            if read.map_err(|error| refuse(error.to_string()))? == 0 {
                break;
            }
            let step = match read_text(&bytes[..], LINE_BYTES_MAX) {
                Ok(line) if line.trim().is_empty() => continue,
                Ok(line) => Step::parse(line.trim_end()).map_err(Error::from),
                Err(error) if bytes.len() as u64 > LINE_BYTES_MAX => {
                    return Err(refuse(error.to_string()));
                }
                Err(_) => Err(Error::Invalid("it is not UTF-8 text".into())),
            };
            match step {
                Ok(step) => self.play(number, &step)?,
                Err(error) => {
                    report(self.global.json, &refuse(error.to_string()));
                    self.count(Exit::BadInput);
                }
            }
        }
        Ok(())
    }

    fn count(&mut self, exit: Exit) {
        self.steps += 1;
        self.failed += usize::from(exit != Exit::Done);
        self.exit = self.exit.max(exit);
    }

    fn sum_up(&self) -> Result<()> {
        let (name, steps) = (reveal(&self.name), count(self.steps, "step"));
        match self.failed {
            _ if self.global.json => Ok(()),
            0 => print(|out| writeln!(out, "{GOOD}passed{GOOD:#}  {name}: {steps}")),
            failed => print(|out| writeln!(out, "{BAD}FAILED{BAD:#}  {name}: {failed} of {steps}")),
        }
    }
}
