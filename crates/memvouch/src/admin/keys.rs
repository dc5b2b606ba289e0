//! Rotating keys, and marking one as compromised.

use std::path::Path;

use jiff::Timestamp;
use memvouch_core::event::Change;
use memvouch_journal::{
    Log, Run,
    keys::{Key, KeySet, KeySource, Keyring},
    private::Existing,
};

use super::retire::retire_in;
use crate::{
    engine::Engine,
    error::{Error, Result},
    recover::report::{Report, finish, report},
    reply::{Time, reply},
};

reply! {
    /// One key of the keyring, without its secret.
    pub struct KeyInfo {
        /// Its id.
        pub id: String,
        /// Whether it signs new events.
        pub signing: bool,
        /// When it was made.
        #[schemars(with = "Option<Time>")]
        pub created_at: Option<Timestamp>,
        /// From when it is compromised.
        #[schemars(with = "Option<Time>")]
        pub compromised_from: Option<Timestamp>,
    }
}

fn describe(keys: &KeySet) -> Vec<KeyInfo> {
    let info = |(id, key): (&String, &Key)| KeyInfo {
        id: id.clone(),
        signing: id == keys.signing_id(),
        created_at: key.created_at,
        compromised_from: key.compromised_from,
    };
    keys.ids.iter().zip(&keys.keyring.keys).map(info).collect()
}

pub(crate) fn keys(engine: &Engine) -> Vec<KeyInfo> {
    // If the file cannot be read, the keys in use are still these.
    _ = engine.vault().keys.keep_current();
    describe(&engine.keys())
}

pub(crate) fn rotate_key(engine: &Engine, out: Option<&Path>) -> Result<Vec<KeyInfo>> {
    let keys = change_keyring(engine, out, |ring| ring.keys.push(Key::generate(engine.now())))?;
    if out.is_none() {
        engine.write(&Log::Store, |tx| tx.append(Change::KeyAdopted))?;
    }
    Ok(keys)
}

pub(crate) fn retire_key(
    engine: &Engine,
    key_id: &str,
    from: Timestamp,
    out: Option<&Path>,
    run: Run,
) -> Result<Report> {
    let keys = engine.vault().keys.reload()?;
    let place = keys.ids.iter().position(|id| id == key_id);
    let place =
        place.ok_or_else(|| Error::NotFound(format!("the keyring has no key {key_id:?}")))?;
    let marked = keys.keyring.keys[place].compromised_from;
    let from = marked.map_or(from, |marked| marked.min(from));
    if run == Run::Apply && marked != Some(from) {
        change_keyring(engine, out, |ring| {
            ring.keys[place].compromised_from = Some(from);
            ring.keys.extend((place + 1 == ring.keys.len()).then(|| Key::generate(engine.now())));
        })?;
        if out.is_some() {
            return Ok(Report::default());
        }
    }

    let mut all = Report::default();
    for log in engine.vault().logs()? {
        let retired = engine.cascade(log.tenant(), run, |cascade| {
            retire_in(cascade.suspect_tx(&log)?, key_id, from).map(|()| report(cascade))
        });
        match retired {
            Err(Error::Integrity(_)) => all.damaged_users.push(log.owner()),
            report => all.absorb(finish(engine, log.tenant(), report?)?),
        }
    }
    Ok(all)
}

fn change_keyring(
    engine: &Engine,
    out: Option<&Path>,
    change: impl FnOnce(&mut Keyring),
) -> Result<Vec<KeyInfo>> {
    let vault = engine.vault();
    let path = match (out, &vault.keys.source) {
        (Some(path), _) if path.exists() => {
            return Err(Error::Invalid(format!("{} is there already", path.display())));
        }
        (Some(path), _) => path,
        (None, KeySource::File(path)) => path,
        (None, _) => {
            let advice = "name a file to write the new keyring to (--out), then install it";
            return Err(Error::Invalid(format!("the keyring is not a file: {advice}")));
        }
    };
    // Two rotations at once must not lose a key that has signed something.
    let _turn = vault.checkpoints.hold(&Log::Store)?;
    let mut keyring = vault.keys.reload()?.keyring.clone();
    change(&mut keyring);
    keyring.save(path, Existing::Replace)?;
    vault.keys.reload()?;
    Ok(describe(&KeySet::new(keyring)))
}
