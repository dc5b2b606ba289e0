//! Prompts: capture what a person typed, observe what came with it, and recall for it.

use std::collections::BTreeSet;

use memvouch::{
    Channel, Class, Decision, Error, Input, Outcome, Proposal, Query, Reason, Result, Session,
    reveal,
};

use super::{
    Run,
    context::{CONTEXT_MAX, fit},
    event::{Prompt, Reply},
};
use crate::files::{disk, mentions};

const MEMORIES_MAX: usize = 6;
/// Below this a memory has nothing to do with the prompt.
const SIMILARITY_MIN: f32 = 0.2;
/// Any more mentioned files than this are not read. The session is tainted by then.
const MENTIONS_MAX: usize = 32;
const PASTE_TAGS: (&str, &str) = ("<pasted_content", "</pasted_content");

/// Who wrote a prompt.
#[derive(PartialEq)]
enum Author {
    Person,
    Program,
    Unsaid,
}

impl Run<'_> {
    pub(super) fn prompt(&self, prompt: &Prompt) -> Result<Reply> {
        let author = self.author(prompt);
        let inputs = self.inputs(prompt, &author);
        let engine = self.setup.open()?;
        // It loads while the log is read. If it cannot, the recall says so.
        _ = engine.prepare_model();
        let session = self.session(&engine)?;
        let mut decisions = Vec::new();
        for input in &inputs {
            decisions.extend(session.observe(input)?.decisions);
        }
        if author == Author::Unsaid {
            decisions.extend(self.offer_for_review(&session, &prompt.prompt)?);
        }

        let notices: BTreeSet<String> = decisions.iter().filter_map(|d| self.held(d)).collect();
        let mut reply = Reply { notices: notices.into_iter().collect(), ..Reply::default() };
        let mut query = Query::new(&prompt.prompt);
        (query.limit, query.min_similarity) = (Some(MEMORIES_MAX), Some(SIMILARITY_MIN));
        reply.context = fit(&self.recall(&session, [query], &mut reply)?, CONTEXT_MAX);
        Ok(reply)
    }

    fn author(&self, prompt: &Prompt) -> Author {
        let entry = std::env::var("CLAUDE_CODE_ENTRYPOINT").unwrap_or_default();
        match prompt.source.as_deref() {
            _ if self.event.agent_id.is_some() => Author::Program,
            Some("user") => Author::Person,
            Some(_) => Author::Program,
            None if entry.starts_with("sdk") || prompt.prompt.starts_with('<') => Author::Program,
            None if self.hook.assume_typed => Author::Person,
            None => Author::Unsaid,
        }
    }

    /// The untrusted parts come first: what is typed beside them may be copied from them.
    fn inputs(&self, prompt: &Prompt, author: &Author) -> Vec<Input> {
        let text = &prompt.prompt;
        let named = BTreeSet::from_iter(mentions(text));
        let mentioned = named.into_iter().filter_map(|name| self.mentioned(name));
        let mut inputs: Vec<Input> = mentioned.take(MENTIONS_MAX).collect();
        if !prompt.attachments.is_empty() {
            inputs.push(Input::new(Channel::Upload, ""));
        }
        match author {
            Author::Program => inputs.push(Input::new(Channel::Agent, text)),
            Author::Unsaid => inputs.push(Input::new(Channel::Unknown, text)),
            // A command expands to a file's text, which no hook is shown.
            Author::Person if is_command(text) => inputs.push(Input::new(Channel::Prefilled, "")),
            Author::Person => {
                let (own, pasted) = without_pastes(text);
                inputs.extend(pasted.map(|pasted| Input::new(Channel::Pasted, pasted)));
                inputs.push(Input::typed(own));
            }
        }
        inputs
    }

    /// A file, a folder or an MCP resource that `@name` brings in, with no tool event.
    fn mentioned(&self, name: &str) -> Option<Input> {
        let path = self.places.expand(&self.event.cwd, name);
        if !path.exists() {
            return name
                .contains(':')
                .then(|| Input::new(Channel::Tool, "").named(format!("@{name}")));
        }
        let text = disk::read_text(&path).ok().flatten().unwrap_or_default();
        Some(Input::new(Channel::Repository, text).named(path.to_string_lossy()))
    }

    /// Words that a person may have typed are proposed, so that the person can say.
    fn offer_for_review(&self, session: &Session, text: &str) -> Result<Vec<Decision>> {
        let statements = memvouch_text::capture(&without_pastes(text).0, &[]).statements;
        let lasting = statements.into_iter().filter(|s| s.explicit || s.preference);
        lasting.map(|s| session.propose(&Proposal::new(s.text).class(Class::Preference))).collect()
    }

    /// Tells the person that their words were not simply kept.
    fn held(&self, decision: &Decision) -> Option<String> {
        let (text, review) = (reveal(&decision.memory.text), self.setup.command("review"));
        match decision.outcome {
            Outcome::Pending if !decision.reasons.contains(&Reason::Duplicate) => {
                Some(format!("Memvouch: \"{text}\" waits for you to confirm it (`{review}`)."))
            }
            Outcome::Stored | Outcome::Pending => None,
            Outcome::Quarantined | Outcome::Rejected => {
                let why = decision.reasons.first().map_or("", |reason| reason.explain());
                Some(format!("Memvouch did not remember part of that prompt: {why}."))
            }
        }
    }

    /// The prompts of these recalls. Going without is safe, so a missing model stops nobody's work.
    pub(super) fn recall(
        &self,
        session: &Session,
        queries: impl IntoIterator<Item = Query>,
        reply: &mut Reply,
    ) -> Result<Vec<String>> {
        match queries.into_iter().map(|query| Ok(session.recall(query)?.prompt)).collect() {
            Err(Error::Model(cause)) => {
                reply.notices.push(format!("Memvouch could not recall: {}", reveal(&cause)));
                Ok(Vec::new())
            }
            prompts => prompts,
        }
    }
}

/// `/review` is a command, and `/etc/hosts` is not.
fn is_command(prompt: &str) -> bool {
    let first = prompt.split_whitespace().next().and_then(|word| word.strip_prefix('/'));
    first.is_some_and(|name| !name.contains('/'))
}

/// The person's words with a block quote in place of their pastes, and the pastes. A paste may
/// hold a closing tag of its own, so all from the first tag to the last is taken as pasted.
fn without_pastes(prompt: &str) -> (String, Option<&str>) {
    let Some(start) = prompt.find(PASTE_TAGS.0) else { return (prompt.to_owned(), None) };
    let closing = prompt.rfind(PASTE_TAGS.1).filter(|at| *at > start);
    let end = closing.and_then(|at| Some(at + prompt[at..].find('>')? + 1)).unwrap_or(prompt.len());
    (format!("{}\n\n> …\n\n{}", &prompt[..start], &prompt[end..]), Some(&prompt[start..end]))
}
