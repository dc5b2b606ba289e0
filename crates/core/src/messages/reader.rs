//! The state of one pass over a log: the parts so far, the place, and the host's mark.

use std::collections::HashSet;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use super::{
    calls::Calls,
    part::{MessageError, Part},
    raw, text, time,
    wrappers::{self, Reach},
};
use crate::Channel;

pub(super) type Read<T = ()> = Result<T, MessageError>;

/// Each part costs the engine far more than a short message's text, so their number is limited.
pub(super) const PARTS_MAX: usize = 100_000;

/// Where the SDKs let a host's mark stand on a message or block.
const MARK_BEARERS: [&str; 4] =
    ["additional_kwargs", "metadata", "providerOptions", "providerMetadata"];

#[derive(Default)]
pub(super) struct Reader {
    pub parts: Vec<Part>,
    pub calls: Calls,
    pub message: Message,
    /// Whether any message so far was understood. None before the first.
    pub understood: Option<bool>,
    said_at: Option<Timestamp>,
    path: Vec<Step>,
    mark: Option<Mark>,
}

/// What holds only within one message.
#[derive(Default)]
pub(super) struct Message {
    /// Its `name`.
    pub speaker: Option<String>,
    /// How far a wrapper in an earlier block still reaches.
    pub wrapped: Reach,
    /// Whether it has given a typed part.
    pub has_typed: bool,
    /// The ids of its calls. Some formats list a call twice.
    pub calls: HashSet<String>,
}

enum Step {
    Field(&'static str),
    Index(usize),
}

/// A host's own label on a message or block.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Mark {
    channel: Channel,
    name: Option<String>,
}

impl Reader {
    pub fn input(&mut self, channel: Channel, name: Option<&str>, text: impl Into<String>) {
        // A tool can be authoritative, so that mark does not cover attachments and the like.
        let attached = matches!(channel, Channel::Upload | Channel::Web | Channel::Unknown);
        let (channel, name) = match &self.mark {
            Some(mark) if !(attached && mark.channel == Channel::Tool) => {
                (mark.channel, mark.name.as_deref())
            }
            _ => (channel, name),
        };
        let (name, text) = (name.map(text::name), text.into());
        let speaker = self.message.speaker.as_ref().filter(|_| channel == Channel::Typed).cloned();
        let continues =
            channel == Channel::Typed && std::mem::replace(&mut self.message.has_typed, true);
        let said_at = self.said_at;
        self.parts.push(Part::Input {
            channel,
            name,
            url: None,
            text,
            said_at,
            speaker,
            continues,
        });
    }

    /// A message's plain text. What a host wrapped comes first: the rest may be copied from it.
    pub fn said(&mut self, channel: Channel, text: &str) {
        if channel != Channel::Typed || self.mark.is_some() {
            // Clients write "" and null alike beside tool calls.
            if !(text.is_empty() && channel == Channel::Assistant) {
                self.input(channel, None, text);
            }
            return;
        }
        let (earlier, found) = (self.message.wrapped, wrappers::find(text));
        let reach = found.as_ref().map(|found| found.reach).unwrap_or_default();
        self.message.wrapped = if earlier == Reach::Message { earlier } else { reach };
        match found {
            _ if earlier != Reach::Block => {
                self.input(Channel::Unknown, Some("wrapped text"), text)
            }
            None => self.input(channel, None, text),
            Some(found) => {
                let name = format!("wrapper {}", found.sign);
                self.input(Channel::Unknown, Some(&name), found.inside);
                // The quotation shows capture that something stood between the two.
                match (found.before.trim(), found.after.trim()) {
                    ("", "") => {}
                    (own, "") | ("", own) => self.input(channel, None, own),
                    (before, after) => {
                        self.input(channel, None, format!("{before}\n\n> …\n\n{after}"))
                    }
                }
            }
        }
    }

    pub fn unknown(&mut self, value: &Value) {
        self.input(Channel::Unknown, None, text::readable(value));
    }

    /// Reads each message of an export's branch.
    pub fn each_message(&mut self, messages: Vec<&RawValue>, read: fn(&mut Self, &Value)) -> Read {
        let one = |reader: &mut Self, value: &Value| {
            reader.within(value, |reader| {
                read(reader, value);
                Ok(())
            })
        };
        messages.into_iter().try_for_each(|raw| self.tree(raw, one))
    }

    /// Reads the tree of one message or field. One that is too large still taints.
    pub fn tree(&mut self, raw: &RawValue, read: impl FnOnce(&mut Self, &Value) -> Read) -> Read {
        match raw::tree(raw) {
            Some(value) => read(self, &value)?,
            None => {
                self.understood.get_or_insert(false);
                self.input(Channel::Unknown, Some("too deep or dense to read"), raw.get());
            }
        }
        self.message = Message::default();
        self.check_count(self.parts.len().max(self.calls.count()))
    }

    pub fn check_count(&self, count: usize) -> Read {
        if count > PARTS_MAX {
            let cause = format!("the chat is over the limit of {PARTS_MAX} messages or blocks");
            return Err(self.error(format!("{cause}: split it into several")));
        }
        Ok(())
    }

    /// Reads a body, message or block under its time and its mark, if it has them.
    pub fn within(&mut self, value: &Value, read: impl FnOnce(&mut Self) -> Read) -> Read {
        let outer = self.said_at;
        self.said_at = time::of(value).or(outer);
        self.marked(value, read)?;
        self.said_at = outer;
        Ok(())
    }

    pub fn is_marked(&self) -> bool {
        self.mark.is_some()
    }

    fn marked(&mut self, value: &Value, read: impl FnOnce(&mut Self) -> Read) -> Read {
        let bearers = std::iter::once(value).chain(MARK_BEARERS.map(|field| &value[field]));
        let Some(mark) = bearers.map(|bearer| &bearer["memvouch"]).find(|mark| !mark.is_null())
        else {
            return read(self);
        };
        let wrong =
            "`memvouch` takes an untrusted `channel`, such as \"web\", and an optional `name`";
        let mark = Mark::deserialize(mark).ok().filter(|mark| mark.channel.is_untrusted());
        let mark = mark.ok_or_else(|| self.error(wrong))?;
        let outer = self.mark.replace(mark);
        read(self)?;
        self.mark = outer;
        Ok(())
    }

    /// Reads what stands under a field's name, for errors to give.
    pub fn at(&mut self, name: &'static str, read: impl FnOnce(&mut Self) -> Read) -> Read {
        self.step(Step::Field(name), read)
    }

    /// Reads a field, unless it is absent or null.
    pub fn field(
        &mut self,
        value: &Value,
        name: &'static str,
        read: impl FnOnce(&mut Self, &Value) -> Read,
    ) -> Read {
        if value[name].is_null() { Ok(()) } else { self.at(name, |this| read(this, &value[name])) }
    }

    pub fn each(&mut self, list: &Value, mut read: impl FnMut(&mut Self, &Value) -> Read) -> Read {
        let list = list.as_array().ok_or_else(|| self.error("expected an array"))?;
        let mut values = list.iter().enumerate();
        values
            .try_for_each(|(index, value)| self.step(Step::Index(index), |this| read(this, value)))
    }

    /// Like [`Self::each`], for a list that may be the whole chat.
    pub fn each_raw<'a>(
        &mut self,
        list: &'a RawValue,
        mut read: impl FnMut(&mut Self, &'a RawValue) -> Read,
    ) -> Read {
        if !raw::is_array(list) {
            return Err(self.error("expected an array"));
        }
        let (mut index, mut result) = (0, Ok(()));
        raw::each(list, |_, element| {
            result = self.step(Step::Index(index), |this| read(this, element));
            index += 1;
            result.is_ok()
        });
        result
    }

    fn step(&mut self, step: Step, read: impl FnOnce(&mut Self) -> Read) -> Read {
        self.path.push(step);
        read(self)?;
        self.path.pop();
        Ok(())
    }

    pub fn string<'a>(&self, value: &'a Value, name: &str) -> Read<&'a str> {
        value[name].as_str().ok_or_else(|| self.error(format!("`{name}` must be a string")))
    }

    pub fn error(&self, cause: impl Into<String>) -> MessageError {
        let mut place = String::new();
        for step in &self.path {
            match step {
                Step::Field(name) if place.is_empty() => place += name,
                Step::Field(name) => place += &format!(".{name}"),
                Step::Index(index) => place += &format!("[{index}]"),
            }
        }
        if place.is_empty() {
            place = "top level".into();
        }
        MessageError { place, cause: cause.into() }
    }
}
