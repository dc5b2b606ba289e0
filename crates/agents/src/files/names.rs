//! Telling memory and instruction files by their paths.

use std::path::Path;

/// What agents read from any folder.
pub(crate) const FILES: [&str; 10] = [
    "CLAUDE.md",
    "CLAUDE.local.md",
    "AGENTS.md",
    "AGENTS.override.md",
    "GEMINI.md",
    "MEMORY.md",
    ".cursorrules",
    ".windsurfrules",
    ".clinerules",
    ".mcp.json",
];
/// Files and folders in a `.claude` folder.
pub(crate) const CLAUDE_PLACES: [&str; 10] = [
    "settings.json",
    "settings.local.json",
    "rules",
    "commands",
    "agents",
    "skills",
    "hooks",
    "output-styles",
    "agent-memory",
    "agent-memory-local",
];
/// Other agents' rules.
pub(crate) const OTHER_PLACES: [&str; 12] = [
    ".agents/skills",
    ".codex/prompts",
    ".gemini/agents",
    ".gemini/commands",
    ".gemini/skills",
    ".gemini/system.md",
    ".cursor/rules",
    ".windsurf/rules",
    ".roo/rules",
    ".kiro/steering",
    ".github/instructions",
    ".github/copilot-instructions.md",
];
/// Settings that their programs rewrite all day: guarded, but of no use in a baseline.
const BUSY_PLACES: [&str; 13] = [
    ".claude.json",
    ".claude/plugins",
    ".cursor/mcp.json",
    ".cursor/hooks.json",
    ".gemini/settings.json",
    ".gemini/extensions",
    ".gemini/policies",
    ".codex/config.toml",
    ".codex/rules",
    ".codex/skills",
    ".codex/hooks.json",
    "managed-settings.json",
    "claude_desktop_config.json",
];
const AGENT_FOLDERS: [&str; 4] = [".claude", ".cursor", ".gemini", ".codex"];
const VENDORED: [&str; 7] =
    [".git", "node_modules", "target", ".venv", "venv", "site-packages", "__pycache__"];

fn is_named(path: &Path, name: &str) -> bool {
    // Where case counts, `docs/agents.md` and `docs/memory.md` are ordinary pages.
    let exact = cfg!(target_os = "linux") && matches!(name, "AGENTS.md" | "MEMORY.md");
    path.file_name().is_some_and(|own| own == name || !exact && own.eq_ignore_ascii_case(name))
}

/// Whether a path ends with these names, where `*` stands for any one.
fn ends_with(path: &Path, place: &str) -> bool {
    let mut parents = path.ancestors();
    place.rsplit('/').all(|name| parents.next().is_some_and(|p| name == "*" || is_named(p, name)))
}

/// Whether a path is itself such a file, or a folder of them.
pub(crate) fn is_place(path: &Path) -> bool {
    let in_claude = path.parent().is_some_and(|parent| is_named(parent, ".claude"));
    FILES.iter().chain(&OTHER_PLACES).any(|place| ends_with(path, place))
        || in_claude && CLAUDE_PLACES.iter().any(|place| is_named(path, place))
        || ends_with(path, ".claude/projects/*/memory")
}

/// Whether a path's own spelling shows that writing to it needs care.
pub(crate) fn is_guarded(path: &Path) -> bool {
    let is_busy = |path: &Path| BUSY_PLACES.iter().any(|place| ends_with(path, place));
    path.ancestors().any(|parent| is_place(parent) || is_busy(parent))
        || AGENT_FOLDERS.iter().any(|folder| is_named(path, folder))
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|e| own.eq_ignore_ascii_case(e)))
}

pub(crate) fn is_markdown(path: &Path) -> bool {
    has_extension(path, &["md", "mdc", "markdown"])
        || [".cursorrules", ".windsurfrules", ".clinerules"].iter().any(|n| is_named(path, n))
}

/// Whether a folder holds other people's packages, or build output.
pub(crate) fn is_vendored(path: &Path) -> bool {
    VENDORED.iter().any(|name| is_named(path, name))
}
