//! The programs that can use Memvouch.

use serde::{Deserialize, Serialize};

/// A program that can use Memvouch.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Client {
    /// Claude Code.
    #[default]
    ClaudeCode,
    /// Codex.
    Codex,
    /// Gemini CLI.
    GeminiCli,
    /// Cursor, which runs Claude Code's hooks and is given none of its own.
    Cursor,
    /// Claude Desktop, which has no hooks.
    ClaudeDesktop,
}

impl Client {
    pub(crate) const ALL: [Self; 5] =
        [Self::ClaudeCode, Self::Codex, Self::GeminiCli, Self::Cursor, Self::ClaudeDesktop];

    /// Its name on the command line, and as the agent of its sessions.
    pub fn name(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
            Self::Codex => "codex",
            Self::GeminiCli => "gemini-cli",
            Self::Cursor => "cursor",
            Self::ClaudeDesktop => "claude-desktop",
        }
    }

    /// Whether `install` gives it hooks as well as the MCP server.
    pub fn has_hooks(self) -> bool {
        matches!(self, Self::ClaudeCode | Self::Codex | Self::GeminiCli)
    }

    /// Whether its history of prompts shows where something was pasted.
    pub(crate) fn marks_pastes(self) -> bool {
        self == Self::ClaudeCode
    }
}
