//! Splits a shell script into simple commands, well enough to see which files they name.

use std::mem::take;

use memvouch::{Error, Result};

const NESTING_MAX: usize = 16;

/// One command, with its quotes removed. A substitution stands as the words inside it.
#[derive(Debug, Default)]
pub(super) struct Simple {
    pub words: Vec<String>,
    /// The files that its output goes to.
    pub outputs: Vec<String>,
    /// The files and here-documents that it reads.
    pub inputs: Vec<String>,
    /// Whether it reads from a pipe.
    pub piped: bool,
}

pub(super) fn commands(script: &str) -> Result<Vec<Simple>> {
    let mut parser = Parser { rest: script, commands: Vec::new(), depth: 0 };
    parser.script(None)?;
    Ok(parser.commands)
}

struct Parser<'a> {
    rest: &'a str,
    commands: Vec<Simple>,
    depth: usize,
}

/// A here-document that starts on the next line.
struct Awaited {
    command: usize,
    delimiter: String,
    is_literal: bool,
}

impl Parser<'_> {
    fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    fn next(&mut self) -> Option<char> {
        self.peek().inspect(|c| self.rest = &self.rest[c.len_utf8()..])
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, end: char) -> &str {
        let (taken, rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    fn begin(&mut self, piped: bool) -> usize {
        self.commands.push(Simple { piped, ..Simple::default() });
        self.commands.len() - 1
    }

    /// Reads commands up to and including `end`.
    fn script(&mut self, end: Option<char>) -> Result<()> {
        let (mut command, mut awaited, mut brackets) = (self.begin(false), Vec::new(), 0_usize);
        while let Some(c) = self.peek() {
            if Some(c) == end && (c != ')' || brackets == 0) {
                self.next();
                break;
            } else if self.eat("\\\n") || self.eat(" ") || self.eat("\t") || self.eat("\r") {
            } else if c == '#' {
                self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
            } else if ["&>>", "&>", ">>", ">|", ">&", "<>", ">"].iter().any(|op| self.eat(op)) {
                let target = self.word(end)?;
                self.commands[command].outputs.push(target);
            } else if !self.rest.starts_with("<<<") && (self.eat("<<-") || self.eat("<<")) {
                let is_literal = self.rest.trim_start().starts_with(['\'', '"', '\\']);
                awaited.push(Awaited { command, is_literal, delimiter: self.word(end)? });
            } else if self.eat("<<<") || self.eat("<") {
                let source = self.word(end)?;
                self.commands[command].inputs.push(source);
            } else if self.eat("||") {
                command = self.begin(false);
            } else if "\n;&|()".contains(c) {
                self.next();
                match c {
                    '\n' => take(&mut awaited).into_iter().try_for_each(|a| self.document(a))?,
                    '(' => brackets += 1,
                    ')' => brackets = brackets.saturating_sub(1),
                    _ => {}
                }
                command = self.begin(c == '|');
            } else {
                let word = self.word(end)?;
                self.commands[command].words.push(word);
            }
        }
        Ok(())
    }

    fn word(&mut self, end: Option<char>) -> Result<String> {
        self.rest = self.rest.trim_start_matches([' ', '\t']);
        let mut word = String::new();
        while self.peek().is_some_and(|c| !" \t\r\n;&|()<>".contains(c) && Some(c) != end) {
            if self.eat("'") || self.eat("$'") {
                word += self.until('\'');
            } else if self.eat("\"") {
                word += &self.quoted(Some('"'))?;
            } else if self.eat("\\") {
                word.extend(self.next().filter(|c| *c != '\n'));
            } else {
                self.piece(&mut word)?;
            }
        }
        Ok(word)
    }

    /// Reads text in which only substitutions count, up to and including `end`.
    fn quoted(&mut self, end: Option<char>) -> Result<String> {
        let mut text = String::new();
        while self.peek().is_some() && self.peek() != end {
            if ["\\\"", "\\\\", "\\$", "\\`"].iter().any(|escape| self.rest.starts_with(escape)) {
                self.next();
                text.extend(self.next());
            } else {
                self.piece(&mut text)?;
            }
        }
        self.next();
        Ok(text)
    }

    /// Reads one character or one substitution.
    fn piece(&mut self, text: &mut String) -> Result<()> {
        let end = if self.eat("$(") { Some(')') } else { self.eat("`").then_some('`') };
        if end.is_none() {
            text.extend(self.next());
            return Ok(());
        }
        if self.depth == NESTING_MAX {
            return Err(Error::Invalid(format!("the command nests over {NESTING_MAX} deep")));
        }
        let first = self.commands.len();
        self.depth += 1;
        self.script(end)?;
        self.depth -= 1;
        // Only its first command stands in, since deeper ones already stand in that one's words.
        self.commands[first].words.iter().for_each(|word| text.extend([" ", word]));
        text.push(' ');
        Ok(())
    }

    fn document(&mut self, Awaited { command, delimiter, is_literal }: Awaited) -> Result<()> {
        let (all, mut length) = (self.rest, 0);
        while !self.rest.is_empty() && self.until('\n').trim() != delimiter {
            length = all.len() - self.rest.len();
        }
        let mut body = all[..length].to_owned();
        if !is_literal {
            let after = std::mem::replace(&mut self.rest, &all[..length]);
            body = self.quoted(None)?;
            self.rest = after;
        }
        self.commands[command].inputs.push(body);
        Ok(())
    }
}
