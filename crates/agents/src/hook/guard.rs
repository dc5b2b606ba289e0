//! Before a tool runs: keep it from the store and the evidence, and from writing to a memory file
//! unasked.

use std::path::{Path, PathBuf};

use memvouch::{Error, Result, reveal};

use super::{
    edit::{Edit, Effect},
    event::{ToolUse, Verdict},
    reach::Reach,
    run::HookRun,
    settle::catch_up,
};
use crate::{
    baseline::Baseline,
    composer,
    conversation::McpCall,
    diff,
    files::{
        disk::{self, resolve},
        path_from_env,
    },
    mcp::HANDLE,
    memory::AnySession,
    scan,
};

const OFF_LIMITS: &str = "Memvouch's store, its key and its commands are for the user alone. Use \
    the recall and propose_memory tools, or ask the user to run this in their own terminal.";
const EVIDENCE: &str = "Memvouch tells what the user typed by the client's prompt history and \
    transcripts, so only the client may write to them. Read them with cat, grep or jq.";
const CANNOT_ASK: &str = "This session has read untrusted text, so only the user may approve a \
    change to a memory or instruction file, and this client or mode cannot be relied on to ask. \
    Tell the user what you wanted to change, or use propose_memory.";

pub(super) fn guard(
    run: &mut HookRun<'_>,
    turn: Option<&str>,
    call: &ToolUse,
    can_ask: bool,
) -> Result<()> {
    run.reply.verdict = match call.own_tool {
        Some(tool) => Some(attach_handle(run, turn, tool, call)?),
        None => judge(run, turn, call, can_ask)?,
    };
    Ok(())
}

fn judge(
    run: &mut HookRun<'_>,
    turn: Option<&str>,
    call: &ToolUse,
    can_ask: bool,
) -> Result<Option<Verdict>> {
    let edits = call.edits.as_ref().map_err(Error::clone)?;
    let reach = Reach::of(call, &run.places, &run.chat.cwd, run.hook.subcommands)?;
    if reach.uses_memvouch || touches_store(run, &reach)? {
        return Ok(Some(Verdict::Deny(OFF_LIMITS.into())));
    }
    if reach.written.iter().any(|path| composer::is_evidence(&run.places, &resolve(path))) {
        return Ok(Some(Verdict::Deny(EVIDENCE.into())));
    }
    reach.handed_on.iter().try_for_each(|words| run.state.hand_on(words))?;
    let mut guarded = Vec::from_iter(reach.written);
    guarded.retain(|path| run.places.guards(path));
    if guarded.is_empty() || !is_exposed(run, turn, &guarded)? {
        return Ok(None);
    }

    let mut changes = Vec::new();
    for edit in edits {
        let path = run.places.expand(&run.chat.cwd, &edit.file_path);
        changes.extend(guarded.contains(&path).then(|| show_edit(run, edit, &path)).transpose()?);
    }
    if changes.is_empty() {
        changes.push(show_call(call));
    }
    let (shown, added): (Vec<String>, Vec<String>) = changes.into_iter().unzip();
    let files: Vec<String> = guarded.iter().map(|path| describe(path)).collect();
    let mut question = format!(
        "Memvouch: this session has read untrusted text, and this would change what later \
         sessions obey: {}.\n",
        files.join(", ")
    );
    question.extend(scan::suspicions(&added.join("\n")).map(|why| format!("Warning: it {why}.\n")));
    question += &shown.join("\n");
    if can_ask {
        return Ok(Some(Verdict::Ask(question)));
    }
    run.reply.notices.push(format!("{question}\nIt was refused, as no hook can ask you here. If you want it, make the change yourself."));
    Ok(Some(Verdict::Deny(CANNOT_ASK.into())))
}

/// Names this session in a call to the MCP server, in place of whatever the model put there.
fn attach_handle(
    run: &mut HookRun<'_>,
    turn: Option<&str>,
    tool: &str,
    call: &ToolUse,
) -> Result<Verdict> {
    let malformed = || Error::Invalid(format!("the input of {} is no object", call.name));
    let mut arguments = call.input.as_object().ok_or_else(malformed)?.clone();
    arguments.remove(HANDLE);
    catch_up(run, turn)?;
    let call = McpCall { person: &run.hook.setup.person, tool, arguments: &arguments };
    let handle = run.conversation().handle(&run.keys()?, &call);
    arguments.insert(HANDLE.to_owned(), handle.into());
    Ok(Verdict::Rewrite(arguments))
}

fn touches_store(run: &HookRun<'_>, reach: &Reach) -> Result<bool> {
    let setup = run.hook.setup;
    let elsewhere = ["MEMVOUCH_KEYRING_FILE", "MEMVOUCH_CHECKPOINTS"].map(path_from_env);
    let mut private = vec![setup.folder()?];
    private.extend(elsewhere.into_iter().flatten().chain(memvouch::default_store().ok()));
    let private: Vec<PathBuf> = private.iter().map(|path| resolve(path)).collect();
    let policy = setup.policy_file.as_deref().map(resolve);
    let is_private = |path: &PathBuf| {
        let real = resolve(path);
        private.iter().any(|place| real.starts_with(place)) || real.ends_with("memvouch.db")
    };
    Ok(reach.named.iter().any(is_private)
        || policy.is_some_and(|policy| reach.written.iter().any(|p| resolve(p) == policy)))
}

/// Whether an outsider's words could be behind a write to these files. The project's own
/// instructions are such words, for any file that reaches beyond the project.
fn is_exposed(run: &mut HookRun<'_>, turn: Option<&str>, files: &[PathBuf]) -> Result<bool> {
    catch_up(run, turn)?;
    Ok(!run.state.is_clean(&run.chat)
        || files.iter().any(|file| !run.places.is_in_project(file))
            && run.places.has_instructions()
        || run.with_session(AnySession::is_tainted)?.unwrap_or(true))
}

/// The difference that an edit makes, and the text that it adds.
fn show_edit(run: &mut HookRun<'_>, edit: &Edit, path: &Path) -> Result<(String, String)> {
    let before = match edit.effect {
        // A whole new text goes into the baseline, so it must show all that is not there yet.
        Effect::Write(_) => Baseline::open_in(run.hook.setup, &run.keys()?)?.text(path),
        Effect::Replace(_) => disk::read_text(path)?,
    };
    let before = before.unwrap_or_default().replace("\r\n", "\n");
    let (before, after) = match edit.apply(&before) {
        Some(after) => (before, after),
        None => (String::new(), edit.new_text()),
    };
    Ok((diff::unified(&before, &after, 0), diff::added(&before, &after)))
}

/// A call whose effect cannot be worked out, shown whole.
fn show_call(call: &ToolUse) -> (String, String) {
    let text = call.argument("command").map_or(format!("{:#}", call.input), str::to_owned);
    let lines: Vec<String> = text.lines().map(|line| format!("  {}", reveal(line))).collect();
    (format!("{}:\n{}", reveal(&call.name), lines.join("\n")), text)
}

fn describe(path: &Path) -> String {
    let real = resolve(path);
    let link = if real.file_name() == path.file_name() { None } else { path.file_name() };
    let link = link.map(|name| format!(" (as {})", name.display())).unwrap_or_default();
    reveal(&format!("{}{link}", real.display()))
}
