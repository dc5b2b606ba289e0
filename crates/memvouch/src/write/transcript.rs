//! Message lists: taking in only the parts that a session has not had yet.

use std::collections::{HashMap, HashSet};

use memvouch_core::{Channel, Digest, event::Change, messages::Part};

use super::{Decided, Input, Proposal};
use crate::{Error, Memvouch, Observation, Result, book::Book, tool};

/// What to do with the `propose_memory` calls in a message list.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Calls {
    /// A live host has passed them on already.
    Skip,
    /// A saved log's go through the gate.
    Gate,
}

/// The parts of a message list, each with its mark: a keyed digest of its content and of how
/// often that content came before. Marks outlast a forget, or reading the list again would undo it.
pub(crate) struct Transcript<'a> {
    parts: Vec<(&'a Part, Digest)>,
}

impl<'a> Transcript<'a> {
    pub fn new(book: &Book, parts: &'a [Part]) -> Self {
        let digester = book.digester("mark");
        let mut times: HashMap<Digest, usize> = HashMap::new();
        let mark = |part: &'a Part| {
            let content = match part {
                Part::Input { channel, name, text, .. } => {
                    digester.of(&[channel.as_str(), name.as_deref().unwrap_or_default(), text])
                }
                Part::Proposal { arguments } => digester.of(&[&arguments.to_string()]),
            };
            let time = times.entry(content).and_modify(|time| *time += 1).or_default();
            (part, digester.of(&[&content.to_string(), &time.to_string()]))
        };
        Self { parts: parts.iter().filter(|part| !is_system(part)).map(mark).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// The role's session that shares the longest start with this list: the session, how many
    /// parts they share, and whether one of the two simply goes on from the other.
    pub fn closest_session(&self, book: &Book, role: &str) -> Option<(usize, usize, bool)> {
        let sessions = book.ledger.sessions.iter().enumerate();
        let overlaps = sessions.filter(|(_, s)| s.opened.role == role).map(|(place, session)| {
            let pairs = session.marks.iter().zip(&self.parts);
            let shared = pairs.take_while(|(seen, (_, mark))| *seen == mark).count();
            (place, shared, shared == session.marks.len().min(self.parts.len()))
        });
        overlaps
            .filter(|(_, shared, _)| *shared > 0)
            .max_by_key(|(_, shared, continues)| (*shared, *continues))
    }
}

/// A system prompt often changes from turn to turn, so it says nothing about which list this is.
fn is_system(part: &Part) -> bool {
    matches!(part, Part::Input { channel: Channel::System, .. })
}

impl Memvouch {
    /// Takes in the parts that are new to the session. The first `known` were captured and gated
    /// in another session, and come in as context only.
    pub(crate) fn take_in(
        &self,
        book: &mut Book,
        session: usize,
        parts: &[Part],
        known: usize,
        calls: Calls,
    ) -> Result<Observation> {
        let ledger = &book.ledger;
        let marks =
            ledger.lineage(session, ledger.tick).flat_map(|(s, _)| &ledger.sessions[s].marks);
        let seen: HashSet<Digest> = marks.copied().collect();
        // An ancestor may have read on after the fork. What it read then was not inherited, so
        // only what can be captured is skipped on its word.
        let own: HashSet<Digest> = ledger.sessions[session].marks.iter().copied().collect();
        let first_source = ledger.sources.len();
        if !ledger.sessions[session].observed && parts.iter().any(is_system) {
            book.observe(session, &Input::new(Channel::System, ""), false)?;
        }

        let (mut decided, mut new_marks): (Vec<Decided>, _) = (Vec::new(), Vec::new());
        for (place, (part, mark)) in Transcript::new(book, parts).parts.into_iter().enumerate() {
            if own.contains(&mark) {
                continue;
            }
            new_marks.push(mark);
            let is_new = place >= known && !seen.contains(&mark);
            match part {
                Part::Input { channel, name, url, text, .. } => {
                    let channel =
                        if tool::is_own_reply(*channel, text) { Channel::System } else { *channel };
                    let (name, url) = (name.clone(), url.clone());
                    let input = Input { name, url, ..Input::new(channel, text.clone()) };
                    decided.extend(book.observe(session, &input, is_new)?);
                }
                Part::Proposal { arguments } if is_new && calls == Calls::Gate => {
                    decided.push(self.propose_logged(book, session, arguments)?);
                }
                Part::Proposal { .. } => {}
            }
        }
        let id = book.ledger.sessions[session].opened.id;
        new_marks
            .chunks(256)
            .try_for_each(|marks| book.append(Change::Marked(id, marks.to_vec())))?;
        self.observation(book, first_source, decided)
    }

    /// A malformed call is the agent's doing, so it is refused alone and the log is read on.
    fn propose_logged(
        &self,
        book: &mut Book,
        session: usize,
        arguments: &serde_json::Value,
    ) -> Result<Decided> {
        let proposal = crate::from_json::<Proposal>(arguments.clone());
        match proposal
            .and_then(|proposal| self.propose(book, session, &proposal, &super::Vetting::default()))
        {
            Err(Error::Invalid(_)) => book.refuse_malformed(session),
            decided => decided,
        }
    }

    /// The decisions, with the sources logged from `first_source` on.
    pub(crate) fn observation(
        &self,
        book: &mut Book,
        first_source: usize,
        decided: Vec<Decided>,
    ) -> Result<Observation> {
        let sources: Vec<usize> = (first_source..book.ledger.sources.len()).collect();
        Ok(Observation {
            decisions: self.conclude(book, decided)?,
            sources: book.source_refs(&sources)?,
        })
    }
}

impl Book {
    fn refuse_malformed(&mut self, session: usize) -> Result<Decided> {
        use memvouch_core::{Class, Outcome, Reason, Status, Trust, event};
        let state =
            event::State { status: Status::Rejected, trust: Trust::Untrusted, expires_at: None };
        let reasons = vec![Reason::Malformed];
        let draft = self.draft(session, event::Path::Proposal, Class::Fact, state);
        let record =
            self.write(event::Written { reasons: reasons.clone(), ..draft }, &Default::default())?;
        Ok(Decided { outcome: Outcome::Rejected, reasons, record })
    }
}
