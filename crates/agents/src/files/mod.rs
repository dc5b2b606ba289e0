//! The files that coding agents take their memory and instructions from, and where they are.

pub(crate) mod disk;
pub(crate) mod names;

use std::{
    cell::OnceCell,
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use memvouch::{Error, Result};
use walkdir::WalkDir;

use self::{
    disk::resolve,
    names::{CLAUDE_PLACES, FILES, OTHER_PLACES, is_guarded, is_markdown, is_vendored},
};

/// How far a project, or a folder of rules, is searched.
const DEPTH_MAX: usize = 6;
const ENTRIES_MAX: usize = 20_000;
/// How many `@` imports deep Claude Code reads.
const IMPORT_HOPS: usize = 5;

/// One person's home folder and one project.
pub struct Places {
    pub(crate) home: PathBuf,
    /// The clients' own folders.
    pub(crate) claude: PathBuf,
    pub(crate) codex: PathBuf,
    pub(crate) gemini: PathBuf,
    pub(crate) project: PathBuf,
    /// Where the person's and the project's files and folders of rules really are.
    nearby: OnceCell<Vec<PathBuf>>,
}

pub(crate) fn path_from_env(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

impl Places {
    /// The project is the repository that holds `folder`, or else `folder` itself.
    pub fn around(folder: &Path) -> Result<Self> {
        let home = dirs::home_dir().ok_or_else(|| Error::Invalid("HOME is not set".into()))?;
        let (home, folder) = (resolve(&home), resolve(folder));
        let claude = path_from_env("CLAUDE_CONFIG_DIR").unwrap_or_else(|| home.join(".claude"));
        let codex = path_from_env("CODEX_HOME").unwrap_or_else(|| home.join(".codex"));
        let gemini = path_from_env("GEMINI_CLI_HOME").unwrap_or(home.clone()).join(".gemini");
        let mut parents = folder.ancestors().take_while(|parent| *parent != home);
        let project = parents.find(|parent| parent.join(".git").exists()).unwrap_or(&folder);
        Ok(Self {
            project: project.to_owned(),
            home,
            claude,
            codex,
            gemini,
            nearby: OnceCell::new(),
        })
    }

    pub(crate) fn is_repository(&self) -> bool {
        self.project.join(".git").exists()
    }

    /// The checkout that the project is, or is a Git worktree of.
    pub fn project_id(&self) -> String {
        main_checkout(&self.project).unwrap_or(self.project.clone()).to_string_lossy().into_owned()
    }

    /// A path as a person or a shell would mean it in `folder`.
    pub(crate) fn expand(&self, folder: &Path, path: &str) -> PathBuf {
        Path::new(path).strip_prefix("~").map_or_else(|_| folder.join(path), |p| self.home.join(p))
    }

    /// Whether a path is the project's own, and so reaches no other project.
    pub(crate) fn is_in_project(&self, path: &Path) -> bool {
        !self.home.starts_with(&self.project) && resolve(path).starts_with(&self.project)
    }

    /// The files and folders, present or not, that apply to every project.
    pub(crate) fn personal(&self) -> Vec<PathBuf> {
        let mut places = places_in(&self.home);
        let own = CLAUDE_PLACES.iter().chain(&["CLAUDE.md"]);
        places.extend(own.map(|place| self.claude.join(place)));
        places.extend(["AGENTS.md", "AGENTS.override.md"].map(|name| self.codex.join(name)));
        places.push(self.gemini.join("GEMINI.md"));
        let projects = std::fs::read_dir(self.claude.join("projects")).into_iter().flatten();
        places.extend(projects.flatten().map(|project| project.path().join("memory")));
        places.extend(self.chosen_memory_folder());
        places
    }

    /// Those, and the ones in and above the project's own folder.
    pub(crate) fn fixed(&self) -> Vec<PathBuf> {
        let mut places = self.personal();
        places.extend(self.project.ancestors().flat_map(places_in));
        places.sort();
        places.dedup();
        places
    }

    fn chosen_memory_folder(&self) -> Option<PathBuf> {
        let settings = disk::read_text(&self.claude.join("settings.json")).ok()??;
        let settings: serde_json::Value = serde_json::from_str(&settings).ok()?;
        Some(self.expand(&self.home, settings["autoMemoryDirectory"].as_str()?))
    }

    /// The person's and the project's files that are there, those in its subfolders included.
    pub fn files(&self) -> BTreeSet<PathBuf> {
        let mut places = self.fixed();
        if !self.home.starts_with(&self.project) {
            let walk = WalkDir::new(&self.project).max_depth(DEPTH_MAX).sort_by_file_name();
            let entries = walk.into_iter().filter_entry(|entry| {
                entry.depth() == 0 || !is_vendored(entry.path()) && !is_repository(entry)
            });
            let paths = entries.flatten().take(ENTRIES_MAX).map(walkdir::DirEntry::into_path);
            places.extend(paths.filter(|path| names::is_place(path)));
        }
        self.files_in(&places)
    }

    /// Whether the project brings instructions of its own, which the agent reads unobserved.
    pub(crate) fn has_instructions(&self) -> bool {
        self.files().iter().any(|file| is_markdown(file) && self.is_in_project(file))
    }

    /// Whether a write to `path` would change a memory or instruction file, by any link.
    pub(crate) fn guards(&self, path: &Path) -> bool {
        let real = resolve(path);
        if is_guarded(path) || is_guarded(&real) {
            return true;
        }
        let nearby = self.nearby.get_or_init(|| {
            let mut places = self.real_places(self.fixed());
            places.extend([".claude.json", "plugins"].map(|p| resolve(&self.claude.join(p))));
            places.extend(["config.toml", "hooks.json"].map(|p| resolve(&self.codex.join(p))));
            places
        });
        let inode = disk::shared_inode(&real);
        let is_same = |place: &PathBuf| {
            real.starts_with(place) || inode.is_some() && disk::shared_inode(place) == inode
        };
        if nearby.iter().any(is_same) {
            return true;
        }
        // A subfolder's own CLAUDE.md may be a link to, or import, a file beside it.
        let below = |folder: &&Path| *folder != self.project && folder.starts_with(&self.project);
        let folders = real.ancestors().skip(1).take_while(below);
        let beside = folders.flat_map(|folder| FILES.map(|name| folder.join(name))).collect();
        self.real_places(beside).iter().any(is_same)
    }

    /// Where these places lead, and where the files in them do.
    fn real_places(&self, mut places: Vec<PathBuf>) -> Vec<PathBuf> {
        places.retain(|place| place.starts_with(&self.claude) || place.symlink_metadata().is_ok());
        let files = self.files_in(&places);
        places.iter().chain(&files).map(|place| resolve(place)).collect()
    }

    /// The files at or under these places, and the Markdown that they import.
    fn files_in(&self, places: &[PathBuf]) -> BTreeSet<PathBuf> {
        let mut files = BTreeSet::new();
        for place in places {
            let walk = WalkDir::new(place).follow_links(true).max_depth(DEPTH_MAX).into_iter();
            let entries = walk.filter_entry(|e| e.depth() == 0 || !is_vendored(e.path()));
            let found = entries.flatten().take(ENTRIES_MAX).filter(|entry| {
                let is_read = is_markdown(entry.path()) || place.ends_with("hooks");
                entry.file_type().is_file() && (entry.depth() == 0 || is_read)
            });
            files.extend(found.map(walkdir::DirEntry::into_path));
        }
        let importing = files.iter().filter(|file| names::is_place(file) && is_markdown(file));
        let mut importing: Vec<PathBuf> = importing.cloned().collect();
        for _ in 0..IMPORT_HOPS {
            let imported = importing.iter().flat_map(|file| self.imports(file));
            importing = imported.filter(|file| files.insert(file.clone())).collect();
        }
        files
    }

    fn imports(&self, file: &Path) -> Vec<PathBuf> {
        let text = disk::read_text(file).ok().flatten().unwrap_or_default();
        let folder = file.parent().unwrap_or(file);
        let named = mentions(&text).into_iter().map(|path| self.expand(folder, path));
        named.filter(|path| is_markdown(path) && path.is_file()).map(|p| resolve(&p)).collect()
    }
}

/// A worktree's `.git` is a file that leads to its repository. Any archive can hold such a file,
/// so the repository must lead back.
fn main_checkout(worktree: &Path) -> Option<PathBuf> {
    let follow = |folder: &Path, name, label| {
        let text = disk::read_text(&folder.join(name)).ok()??;
        Some(resolve(&folder.join(text.strip_prefix(label)?.trim())))
    };
    let own = follow(worktree, ".git", "gitdir:")?;
    let (back, common) = (follow(&own, "gitdir", "")?, follow(&own, "commondir", "")?);
    let is_known = back == worktree.join(".git") && own.starts_with(common.join("worktrees"));
    let checkout = common.parent().filter(|_| common.ends_with(".git")).unwrap_or(&common);
    is_known.then(|| checkout.to_owned())
}

fn is_repository(entry: &walkdir::DirEntry) -> bool {
    entry.file_type().is_dir() && entry.path().join(".git").exists()
}

/// The places that agents look at in a folder.
fn places_in(folder: &Path) -> Vec<PathBuf> {
    let claude = CLAUDE_PLACES.iter().chain(&["CLAUDE.md"]).map(|p| Path::new(".claude").join(p));
    let others = FILES.iter().chain(&OTHER_PLACES).map(PathBuf::from);
    claude.chain(others).map(|place| folder.join(place)).collect()
}

/// What a text names as `@path`, `@path#L3-9` or `@"a path"`.
pub(crate) fn mentions(text: &str) -> Vec<&str> {
    let starts = text.match_indices('@').map(|(at, _)| at).filter(|at| {
        text[..*at].chars().next_back().is_none_or(|c| !c.is_ascii_alphanumeric() && c != '@')
    });
    let named = starts.filter_map(|at| match text[at + 1..].strip_prefix('"') {
        Some(quoted) => quoted.split(['"', '\n']).next(),
        None => {
            let word = text[at + 1..].split(|c: char| c.is_whitespace() || "#@".contains(c)).next();
            word.map(|word| word.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '/'))
        }
    });
    named.filter(|path| !path.is_empty()).collect()
}
