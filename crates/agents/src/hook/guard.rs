//! Before a tool runs: keep it from the store, and ask before it writes to a memory file.

use std::path::{Path, PathBuf};

use memvouch::{Error, Result, reveal};

use super::{
    Run,
    edit::{Edit, Kind},
    event::{Reply, ToolCall, Verdict},
    reach::Reach,
};
use crate::{
    baseline::Baseline,
    conversation::Call,
    diff,
    files::{
        disk::{self, resolve},
        path_from_env,
    },
    mcp::HANDLE,
    scan,
};

const OFF_LIMITS: &str = "Memvouch's store, its key and its commands are for the user alone. Use \
    the recall and propose_memory tools, or ask the user to run this in their own terminal.";
const CANNOT_ASK: &str = "This session has read untrusted text, so only the user may approve a \
    change to a memory or instruction file, and this permission mode cannot be relied on to ask. \
    Tell the user what you wanted to change, or use propose_memory.";

impl Run<'_> {
    pub(super) fn guard(&self, call: &ToolCall) -> Result<Reply> {
        if let Some(tool) = call.own_tool() {
            return self.attach_handle(tool, call);
        }
        let edit = Edit::of(call)?;
        let reach = Reach::of(call, &self.places, &self.event.cwd, self.hook.subcommands)?;
        if reach.uses_memvouch || self.touches_store(&reach)? {
            return Ok(Reply::verdict(Verdict::Deny(OFF_LIMITS.into())));
        }
        let mut guarded = Vec::from_iter(reach.written);
        guarded.retain(|path| self.places.guards(path));
        if guarded.is_empty() || !self.is_exposed(&guarded)? {
            return Ok(Reply::default());
        }

        let (shown, added) = match &edit {
            Some(edit) => self.show_edit(edit, &guarded[0])?,
            None => show_call(call),
        };
        let files: Vec<String> = guarded.iter().map(|path| describe(path)).collect();
        let mut question = format!(
            "Memvouch: this session has read untrusted text, and this would change what later \
             sessions obey: {}.\n",
            files.join(", ")
        );
        question.extend(scan::suspicions(&added).map(|why| format!("Warning: it {why}.\n")));
        question += &shown;
        if self.event.permission_mode.as_deref() == Some("bypassPermissions") {
            let notices =
                vec![format!("{question}\nIt was refused, as this mode skips questions.")];
            return Ok(Reply { notices, ..Reply::verdict(Verdict::Deny(CANNOT_ASK.into())) });
        }
        Ok(Reply::verdict(Verdict::Ask(question)))
    }

    /// Names this session in a call to the MCP server, in place of whatever the model put there.
    fn attach_handle(&self, tool: &str, call: &ToolCall) -> Result<Reply> {
        let malformed = || Error::Invalid(format!("the input of {} is no object", call.tool_name));
        let mut arguments = call.tool_input.as_object().ok_or_else(malformed)?.clone();
        arguments.remove(HANDLE);
        let call = Call { person: &self.setup.person, tool, arguments: &arguments };
        let handle = self.conversation().handle(&self.setup.open()?, &call);
        arguments.insert(HANDLE.to_owned(), handle.into());
        Ok(Reply { input: Some(arguments), ..Reply::default() })
    }

    fn touches_store(&self, reach: &Reach) -> Result<bool> {
        let elsewhere = ["MEMVOUCH_KEYRING_FILE", "MEMVOUCH_CHECKPOINTS"].map(path_from_env);
        let mut private = vec![self.setup.folder()?];
        private.extend(elsewhere.into_iter().flatten().chain(memvouch::default_store().ok()));
        let private: Vec<PathBuf> = private.iter().map(|path| resolve(path)).collect();
        let policy = self.setup.policy_file.as_deref().map(resolve);
        let is_private = |path: &PathBuf| {
            let real = resolve(path);
            private.iter().any(|place| real.starts_with(place)) || real.ends_with("memvouch.db")
        };
        Ok(reach.named.iter().any(is_private)
            || policy.is_some_and(|policy| reach.written.iter().any(|p| resolve(p) == policy)))
    }

    /// Whether an outsider's words could be behind a write to these files. The project's own
    /// instructions are such words, for any file that reaches beyond the project.
    fn is_exposed(&self, files: &[PathBuf]) -> Result<bool> {
        Ok(!self.marks.has(&self.event.session_id)
            || files.iter().any(|file| !self.places.is_in_project(file))
                && self.places.has_instructions()
            || self.session(&self.setup.open()?)?.is_tainted()?)
    }

    /// The difference that an edit makes, and the text that it adds.
    fn show_edit(&self, edit: &Edit, path: &Path) -> Result<(String, String)> {
        let before = match edit.kind {
            // A whole new text goes into the baseline, so it must show all that is not there yet.
            Kind::Write(_) => Baseline::open(self.setup)?.text(path).unwrap_or_default(),
            Kind::Replace(_) => disk::read_text(path)?.unwrap_or_default(),
        };
        let before = before.replace("\r\n", "\n");
        let (before, after) = match edit.apply(&before) {
            Some(after) => (before, after),
            None => (String::new(), edit.new_text()),
        };
        Ok((diff::unified(&before, &after, 0), diff::added(&before, &after)))
    }
}

/// A call whose effect cannot be worked out, shown whole.
fn show_call(call: &ToolCall) -> (String, String) {
    let text = call.argument("command").map_or(format!("{:#}", call.tool_input), str::to_owned);
    let lines: Vec<String> = text.lines().map(|line| format!("  {}", reveal(line))).collect();
    (format!("{}:\n{}", reveal(&call.tool_name), lines.join("\n")), text)
}

fn describe(path: &Path) -> String {
    let real = resolve(path);
    let link = if real.file_name() == path.file_name() { None } else { path.file_name() };
    let link = link.map(|name| format!(" (as {})", name.display())).unwrap_or_default();
    reveal(&format!("{}{link}", real.display()))
}
