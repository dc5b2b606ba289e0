//! An encrypted copy of the memory and instruction files, to show what changed behind the hooks.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    path::{Path, PathBuf},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use memvouch::{Error, Memvouch, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json, value::RawValue};

use crate::{
    diff,
    files::{
        Places,
        disk::{self, failed, resolve},
    },
    setup::Setup,
};

const VERSION: u32 = 2;
const PURPOSE: &str = "agents baseline 2";
/// Version 1 was signed, and in the clear.
const SIGNED_PURPOSE: &str = "agents baseline 1";
const FILE: &str = "baseline.json";
/// Settings that Claude Code itself rewrites as the person works.
const EVERYDAY_SETTINGS: [&str; 4] = ["$schema", "model", "effortLevel", "theme"];

#[derive(Deserialize)]
struct Envelope<'a> {
    version: u32,
    #[serde(default)]
    signature: String,
    #[serde(borrow)]
    body: &'a RawValue,
}

#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
struct Body {
    projects: BTreeSet<String>,
    files: BTreeMap<String, Kept>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Kept {
    base64: String,
    /// Where the path led. A restore never writes through a link that came later.
    real: String,
}

/// How a file differs from the baseline.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The file.
    pub path: String,
    /// `added`, `changed` or `removed`.
    pub change: &'static str,
    /// The difference, with invisible characters spelled out.
    pub diff: String,
    #[serde(skip)]
    now: Option<Vec<u8>>,
}

impl Change {
    /// Whether it is about the file that `path` names.
    pub fn is_of(&self, path: &Path) -> bool {
        resolve(Path::new(&self.path)) == resolve(path)
    }

    pub(crate) fn text(&self) -> String {
        self.now.as_deref().map(disk::as_text).unwrap_or_default()
    }
}

/// The baseline, locked until it is dropped.
pub struct Baseline {
    engine: Memvouch,
    folder: PathBuf,
    body: Body,
    saved: Body,
    _lock: File,
}

fn key(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

impl Baseline {
    /// Opens the store's baseline and checks that nobody altered it.
    pub fn open(setup: &Setup) -> Result<Self> {
        Self::open_in(setup, &setup.open()?)
    }

    pub(crate) fn open_in(setup: &Setup, engine: &Memvouch) -> Result<Self> {
        let mut baseline = Self::blank(setup, engine)?;
        let path = baseline.folder.join(FILE);
        if !path.exists() {
            return Ok(baseline);
        }
        let bytes = fs::read(&path).map_err(failed(&path))?;
        let refuse = |cause: &str| {
            let reset = setup.command("baseline reset");
            let advice = format!("Read your memory and instruction files, then run `{reset}`");
            Error::Integrity(format!("the baseline {} {cause}. {advice}", path.display()))
        };
        let altered = |_| refuse("was altered");
        let Envelope { version, signature, body } =
            serde_json::from_slice(&bytes).map_err(altered)?;
        let body = body.get();
        let plain = match version {
            1 => {
                engine.has_signed(SIGNED_PURPOSE, body.as_bytes(), &signature).then(|| body.into())
            }
            VERSION => {
                let sealed = BASE64_STANDARD.decode(body.trim_matches('"'));
                sealed.ok().and_then(|sealed| engine.decrypt(PURPOSE, sealed))
            }
            _ => return Err(refuse("is from a later release of Memvouch")),
        };
        let plain = plain.ok_or_else(|| refuse("was altered, or made with a key that is gone"))?;
        baseline.body = serde_json::from_slice(&plain).map_err(altered)?;
        // An older form counts as unsaved, so that the next save replaces it.
        if version == VERSION {
            baseline.saved = baseline.body.clone();
        }
        Ok(baseline)
    }

    /// An empty baseline, which replaces the store's when it is saved.
    pub fn reset(setup: &Setup) -> Result<Self> {
        Self::blank(setup, &setup.open()?)
    }

    fn blank(setup: &Setup, engine: &Memvouch) -> Result<Self> {
        let folder = setup.state()?;
        disk::create_folder(&folder)?;
        let lock = File::create(folder.join("baseline.lock"))
            .and_then(|lock| lock.lock().map(|()| lock))
            .map_err(failed(&folder))?;
        let (body, saved) = Default::default();
        Ok(Self { engine: engine.clone(), folder, body, saved, _lock: lock })
    }

    /// Encrypts and writes it, if anything is new.
    pub fn save(self) -> Result<()> {
        if self.body == self.saved {
            return Ok(());
        }
        let sealed = self.engine.encrypt(PURPOSE, json!(self.body).to_string().as_bytes());
        let envelope = json!({ "version": VERSION, "body": BASE64_STANDARD.encode(sealed) });
        disk::write(&self.folder.join(FILE), envelope.to_string().as_bytes())
    }

    /// Takes in, as they are, the files of a project or a person that it has not met before.
    pub fn adopt(&mut self, places: &Places) -> Result<Vec<PathBuf>> {
        let has_met_person = !self.body.projects.is_empty();
        if !self.body.projects.insert(key(&places.project)) {
            return Ok(Vec::new());
        }
        let personal = if has_met_person { places.personal() } else { Vec::new() };
        let mut new = Vec::from_iter(places.files());
        new.retain(|file| {
            !self.body.files.contains_key(&key(file))
                && !personal.iter().any(|place| file.starts_with(place))
        });
        new.iter()
            .try_for_each(|file| disk::read(file).map(|now| self.keep(file, now.as_deref())))?;
        Ok(new)
    }

    /// How the person's and the project's files differ from it.
    pub fn changes(&self, places: &Places) -> Result<Vec<Change>> {
        let mut paths = places.files();
        let watched = places.fixed();
        paths.extend(self.body.files.keys().map(PathBuf::from).filter(|path| {
            let is_under = |place: &PathBuf| path.starts_with(place);
            places.is_in_project(path) || is_under(&places.claude) || watched.iter().any(is_under)
        }));
        let mut changes = Vec::new();
        for path in paths {
            let (before, now) = (self.bytes(&path), disk::read(&path)?);
            let [old, new] = [&before, &now].map(|bytes| significant(&path, bytes.as_deref()));
            if old == new {
                continue;
            }
            let change = match (&before, &now) {
                (None, _) => "added",
                (_, None) => "removed",
                _ => "changed",
            };
            let diff = diff::unified(&old, &new, 1);
            changes.push(Change { path: key(&path), change, diff, now });
        }
        Ok(changes)
    }

    /// Takes the file as the change showed it.
    pub fn accept(&mut self, change: &Change) {
        self.keep(Path::new(&change.path), change.now.as_deref());
    }

    /// Puts the file back as it was, and says where the refused version is kept.
    pub fn restore(&mut self, change: &Change) -> Result<Option<PathBuf>> {
        let path = Path::new(&change.path);
        let before = self.bytes(path);
        if [&before, &change.now].into_iter().flatten().any(|b| b.len() as u64 == disk::BYTES_MAX) {
            let cause = "is too large for the baseline to hold: repair it by hand, then accept it";
            return Err(Error::Invalid(format!("{} {cause}", change.path)));
        }
        let set_aside = |bytes: &Vec<u8>| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let stamp = self.engine.now().strftime("%Y%m%dT%H%M%S%.9f");
            let aside = self.folder.join("refused").join(format!("{stamp}-{name}.txt"));
            disk::write(&aside, bytes).map(|()| aside)
        };
        let aside = change.now.as_ref().map(set_aside).transpose()?;
        match before {
            Some(bytes) => {
                let real = resolve(path);
                let leads_as_before = self.body.files[&change.path].real == key(&real);
                disk::write(if leads_as_before { &real } else { path }, &bytes)?;
            }
            None => disk::remove(path)?,
        }
        Ok(aside)
    }

    /// The file's text in the baseline, under whichever of its names.
    pub(crate) fn text(&self, path: &Path) -> Option<String> {
        self.names_of(path).first().and_then(|name| self.bytes(name)).as_deref().map(disk::as_text)
    }

    /// Takes in a file that was written in the open, if it is now just what `expected` makes of
    /// its text in the baseline. Anything else that it holds is left to be reported.
    pub(crate) fn follow(
        &mut self,
        places: &Places,
        path: &Path,
        expected: impl FnOnce(&str) -> Option<String>,
    ) -> Result<()> {
        let (now, real) = (disk::read(path)?, resolve(path));
        let expected = expected(&self.text(path).unwrap_or_default());
        let [text, expected] = [now.as_deref(), expected.as_deref().map(str::as_bytes)]
            .map(|bytes| bytes.map(|bytes| significant(path, Some(bytes))));
        if text.is_some() && text == expected {
            let mut names = places.files();
            names.retain(|file| resolve(file) == real);
            names.extend(self.names_of(path));
            names.iter().for_each(|name| self.keep(name, now.as_deref()));
        }
        Ok(())
    }

    /// Like [`Baseline::follow`], for a file that went from `before` to `after`.
    pub(crate) fn follow_rewrite(
        &mut self,
        places: &Places,
        path: &Path,
        before: &str,
        after: &str,
    ) -> Result<()> {
        let essence = |text: &str| significant(path, Some(text.as_bytes()));
        self.follow(places, path, |kept| (essence(kept) == essence(before)).then(|| after.into()))
    }

    fn names_of(&self, path: &Path) -> Vec<PathBuf> {
        let real = key(&resolve(path));
        let same = self.body.files.iter().filter(|(_, kept)| kept.real == real);
        same.map(|(name, _)| PathBuf::from(name)).collect()
    }

    fn bytes(&self, path: &Path) -> Option<Vec<u8>> {
        BASE64_STANDARD.decode(&self.body.files.get(&key(path))?.base64).ok()
    }

    fn keep(&mut self, path: &Path, bytes: Option<&[u8]>) {
        let real = key(&resolve(path));
        match bytes.map(|bytes| Kept { base64: BASE64_STANDARD.encode(bytes), real }) {
            Some(kept) => _ = self.body.files.insert(key(path), kept),
            None => _ = self.body.files.remove(&key(path)),
        }
    }
}

/// The part of a file whose change is worth a person's attention. A missing file is empty.
fn significant(path: &Path, bytes: Option<&[u8]>) -> String {
    let text = bytes.map(disk::as_text).unwrap_or_default().replace("\r\n", "\n");
    let is_local = path.ends_with("settings.local.json");
    let is_settings = is_local || path.ends_with("settings.json");
    let Some(Ok(Value::Object(mut settings))) = is_settings.then(|| serde_json::from_str(&text))
    else {
        return text;
    };
    settings.retain(|name, _| !EVERYDAY_SETTINGS.contains(&name.as_str()));
    // Each "don't ask again" lands here.
    if is_local && let Some(Value::Object(permissions)) = settings.get_mut("permissions") {
        permissions.remove("allow");
    }
    settings.retain(|_, value| *value != json!({}));
    settings.sort_keys();
    if settings.is_empty() { String::new() } else { format!("{:#}\n", Value::Object(settings)) }
}
