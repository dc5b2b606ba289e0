//! The state of one pass over a log: the parts so far, the place, and the host's mark.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::{MessageError, Part, text, time, tools::Calls};
use crate::Channel;

pub(super) type Read<T = ()> = Result<T, MessageError>;

pub(super) const NOT_A_LOG: &str = "not a chat log: expected messages with a `role`, or a body \
    with `messages`, `input`, `choices` or `output`";

#[derive(Default)]
pub(super) struct Reader {
    pub parts: Vec<Part>,
    pub calls: Calls,
    /// Whether anything so far had the shape of a chat log.
    pub recognised: bool,
    /// The `name` of the user message that is being read.
    pub speaker: Option<String>,
    said_at: Option<Timestamp>,
    path: Vec<Step>,
    mark: Option<Mark>,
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
    pub fn finish(self) -> Read<Vec<Part>> {
        if self.recognised { Ok(self.parts) } else { Err(self.error(NOT_A_LOG)) }
    }

    pub fn input(&mut self, channel: Channel, name: Option<&str>, text: impl Into<String>) {
        // A tool can be authoritative, so that mark does not cover attachments and the like.
        let attached = matches!(channel, Channel::Upload | Channel::Web | Channel::Unknown);
        let (channel, name) = match &self.mark {
            Some(mark) if !(attached && mark.channel == Channel::Tool) => {
                (mark.channel, mark.name.as_deref())
            }
            _ => (channel, name),
        };
        let (name, text) = (name.map(str::to_owned), text.into());
        let speaker = self.speaker.as_ref().filter(|_| channel == Channel::Typed).cloned();
        let said_at = self.said_at;
        self.parts.push(Part::Input { channel, name, url: None, text, said_at, speaker });
    }

    pub fn unknown(&mut self, value: &Value) {
        self.input(Channel::Unknown, None, text::readable(value));
    }

    /// Reads a body, message or block under its time and its mark, if it has them.
    pub fn within(&mut self, value: &Value, read: impl FnOnce(&mut Self) -> Read) -> Read {
        let outer = self.said_at;
        self.said_at = time::of(value).or(outer);
        self.marked(value, read)?;
        self.said_at = outer;
        Ok(())
    }

    fn marked(&mut self, value: &Value, read: impl FnOnce(&mut Self) -> Read) -> Read {
        if value["memvouch"].is_null() {
            return read(self);
        }
        let mark = Mark::deserialize(&value["memvouch"])
            .ok()
            .filter(|mark| mark.channel.is_untrusted())
.ok_or_else(|| {
                self.error("`memvouch` takes an untrusted `channel`, such as \"web\", and an optional `name`")
            })?;
        let outer = self.mark.replace(mark);
        read(self)?;
        self.mark = outer;
        Ok(())
    }

    /// Reads a field, unless it is absent or null.
    pub fn field(
        &mut self,
        value: &Value,
        name: &'static str,
        read: impl FnOnce(&mut Self, &Value) -> Read,
    ) -> Read {
        if !value[name].is_null() {
            self.path.push(Step::Field(name));
            read(self, &value[name])?;
            self.path.pop();
        }
        Ok(())
    }

    /// Reads each object of an array.
    pub fn each(&mut self, list: &Value, mut read: impl FnMut(&mut Self, &Value) -> Read) -> Read {
        let list = list.as_array().ok_or_else(|| self.error("expected an array"))?;
        for (index, value) in list.iter().enumerate() {
            self.path.push(Step::Index(index));
            if !value.is_object() {
                return Err(self.error("expected an object"));
            }
            read(self, value)?;
            self.path.pop();
        }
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
