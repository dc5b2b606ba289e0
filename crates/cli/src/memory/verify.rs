//! `verify`: checking the store, and any checkpoints and receipts that were kept elsewhere.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use memvouch::{
    Checkpoint, Error, Fault, Memvouch, Receipt, Result, Status, Verification, from_json, reveal,
};
use serde::Serialize;
use serde_json::Value;

use crate::{
    Exit, Global, files,
    output::{BAD, GOOD},
    wording::count,
};

#[derive(clap::Args)]
pub struct Verify {
    /// Also check the logs against a file from `memvouch checkpoint`
    #[arg(long = "checkpoint", value_name = "FILE")]
    checkpoints: Vec<PathBuf>,
    /// Also check a receipt from `memvouch forget`, and that its records are still erased
    #[arg(long = "receipt", value_name = "FILE")]
    receipts: Vec<PathBuf>,
    /// Only this tenant [default: the whole store]
    #[arg(long, conflicts_with = "checkpoints")]
    tenant: Option<String>,
}

#[derive(Serialize)]
struct Verified {
    #[serde(flatten)]
    store: Verification,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    receipts: Vec<CheckedReceipt>,
}

#[derive(Serialize)]
struct CheckedReceipt {
    file: String,
    ok: bool,
    detail: String,
}

impl Verify {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let kept = self.checkpoints.iter().map(|file| read_checkpoints(file));
        let kept = kept.collect::<Result<Vec<_>>>()?.concat();
        let store = global.open_required()?;
        let receipts = self.receipts.iter().map(|file| check_receipt(&store, file));
        let receipts: Vec<CheckedReceipt> = receipts.collect::<Result<_>>()?;
        let mut found = match &self.tenant {
            Some(tenant) => store.reviewer(tenant)?.verify()?,
            None => store.operator().verify(&kept)?,
        };
        found.ok &= receipts.iter().all(|receipt| receipt.ok);
        let verified = Verified { store: found, receipts };
        global.show(&verified, |out| verified.write(out))?;
        Ok(Exit::Integrity.when(!verified.store.ok))
    }
}

impl Verified {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let found = &self.store;
        for fault in &found.faults {
            let kind = format!("{:?}", fault.kind).to_lowercase();
            writeln!(out, "{BAD}{kind:<10}{BAD:#}  {}: {}", place(fault), reveal(&fault.detail))?;
        }
        for CheckedReceipt { file, ok, detail } in &self.receipts {
            let style = if *ok { GOOD } else { BAD };
            writeln!(out, "{style}{:<10}{style:#}  {}: {detail}", "receipt", reveal(file))?;
        }
        let faults = found.faults.len() + self.receipts.iter().filter(|r| !r.ok).count();
        let verdict = match faults {
            0 => format!("{GOOD}No faults{GOOD:#}"),
            _ => format!("{BAD}{}{BAD:#}", count(faults, "fault")),
        };
        let (logs, records) = (count(found.logs, "log"), count(found.records, "record"));
        writeln!(
            out,
            "{verdict} in {logs}, {} and {records}.",
            count(found.events as usize, "event")
        )?;
        if found.logs_without_checkpoint > 0 {
            let logs = count(found.logs_without_checkpoint, "log");
            writeln!(out, "There is no checkpoint here for {logs}, so a cut would go unseen.")?;
        }
        Ok(())
    }
}

fn place(fault: &Fault) -> String {
    reveal(&match (&fault.tenant, &fault.user) {
        (Some(tenant), Some(user)) => format!("user {user} in tenant {tenant}"),
        (Some(tenant), None) => format!("tenant {tenant}"),
        (None, _) => "the store".to_owned(),
    })
}

fn read_checkpoints(file: &Path) -> Result<Vec<Checkpoint>> {
    let text = files::read(file)?;
    match serde_json::Deserializer::from_str(&text)
        .into_iter()
        .collect::<serde_json::Result<Vec<_>>>()
    {
        Ok(checkpoints) if checkpoints.is_empty() => Err(files::refuse(file, "it is empty")),
        Ok(checkpoints) => Ok(checkpoints),
        Err(error) => Err(files::refuse(file, format!("not a file of checkpoints: {error}"))),
    }
}

/// Reads a receipt, alone or inside the report that `forget --json` prints.
fn read_receipt(file: &Path) -> Result<Receipt> {
    let refuse = |cause: String| files::refuse(file, format!("not a receipt: {cause}"));
    let value: Value =
        serde_json::from_str(&files::read(file)?).map_err(|e| refuse(e.to_string()))?;
    from_json(value.get("receipt").unwrap_or(&value).clone()).map_err(|e| refuse(e.to_string()))
}

fn check_receipt(store: &Memvouch, file: &Path) -> Result<CheckedReceipt> {
    let receipt = read_receipt(file)?;
    let checked = |ok, detail| Ok(CheckedReceipt { file: files::name(file), ok, detail });
    if !store.issued(&receipt) {
        return checked(false, "it is altered, or another store signed it".to_owned());
    }
    let reviewer = store.reviewer(&receipt.tenant)?;
    for &id in &receipt.records {
        match reviewer.show(id).map(|explanation| explanation.record.status) {
            Ok(Status::Erased) | Err(Error::NotFound(_)) => {}
            Ok(status) => {
                return checked(false, format!("it is genuine, but {id} is {status} again"));
            }
            Err(Error::Integrity(_)) => {
                return checked(false, format!("the log of {id} is damaged"));
            }
            Err(error) => return Err(error),
        }
    }
    checked(true, format!("genuine, with {} still erased", count(receipt.records.len(), "record")))
}
