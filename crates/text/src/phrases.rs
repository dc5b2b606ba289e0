//! A small pattern language over tokens. It builds in microseconds, which a regex of this size
//! does not, and a process often starts for a single turn.
//!
//! A pattern is one line of steps with spaces between them:
//!
//! | Step | Matches |
//! |---|---|
//! | `a\|b_c\|@class` | "a", "b c" or any entry of a class in the lexicon; with a final `?`, also nothing |
//! | `~3` | up to three tokens |
//! | `^` `$` `,` | the start, the end, the start or end of a clause |
//! | `!a\|b` `<a\|b` | nothing, unless one of these comes next (`!`) or came last (`<`) |

use std::ops::Range;

use crate::lexicon;
use crate::token::{EMAIL, Token, URL, key, tokens};

/// Words and short phrases, sorted by the key of their first word.
pub(crate) struct Words(Vec<(u64, Vec<u64>)>);

impl Words {
    pub fn new<'a>(entries: impl Iterator<Item = &'a str>) -> Self {
        let keys = |entry: &str| match entry {
            URL | EMAIL => Some((key(entry), Vec::new())),
            _ => tokens(entry)
                .split_first()
                .map(|(first, rest)| (first.key, rest.iter().map(|token| token.key).collect())),
        };
        let mut entries: Vec<_> = entries.filter_map(keys).collect();
        entries.sort_unstable();
        Self(entries)
    }

    /// The lengths of the entries that `tokens` starts with.
    fn lengths<'a>(&'a self, tokens: &'a [Token]) -> impl Iterator<Item = usize> + 'a {
        let entries = tokens.first().map_or(&[][..], |first| keyed(&self.0, first.key));
        let fits = |rest: &[u64]| {
            rest.len() < tokens.len()
                && rest.iter().zip(&tokens[1..]).all(|(key, token)| *key == token.key)
        };
        entries.iter().filter(move |entry| fits(&entry.1)).map(|entry| entry.1.len() + 1)
    }

    /// The length of the longest entry that `tokens` starts with.
    pub fn lead(&self, tokens: &[Token]) -> Option<usize> {
        self.lengths(tokens).max()
    }

    pub fn starts(&self, tokens: &[Token]) -> bool {
        self.lengths(tokens).next().is_some()
    }

    pub fn within(&self, tokens: &[Token]) -> bool {
        (0..tokens.len()).any(|at| self.starts(&tokens[at..]))
    }

    /// What is left of `tokens` after any number of entries.
    pub fn skip<'a>(&self, mut tokens: &'a [Token]) -> &'a [Token] {
        while let Some(length) = self.lead(tokens) {
            tokens = &tokens[length..];
        }
        tokens
    }
}

fn keyed<T>(sorted: &[(u64, T)], key: u64) -> &[(u64, T)] {
    let from = &sorted[sorted.partition_point(|entry| entry.0 < key)..];
    &from[..from.iter().take_while(|entry| entry.0 == key).count()]
}

struct Choice {
    own: Words,
    classes: Vec<&'static Words>,
}

impl Choice {
    fn new(step: &str) -> Self {
        let classes = step
            .split('|')
            .filter_map(|entry| entry.strip_prefix('@'))
            .map(lexicon::class)
            .collect();
        Self { own: Words::new(step.split('|').filter(|entry| !entry.starts_with('@'))), classes }
    }

    fn lists(&self) -> impl Iterator<Item = &Words> {
        self.classes.iter().copied().chain([&self.own])
    }

    fn starts(&self, tokens: &[Token]) -> bool {
        self.lists().any(|list| list.starts(tokens))
    }
}

enum Step {
    One(Choice),
    Maybe(Choice),
    NotNext(Choice),
    NotLast(Choice),
    Gap(usize),
    Start,
    End,
    Pause,
}

impl Step {
    fn new(step: &str) -> Self {
        match step.split_at_checked(1) {
            Some(("^", _)) => Self::Start,
            Some(("$", _)) => Self::End,
            Some((",", _)) => Self::Pause,
            Some(("~", most)) => {
                Self::Gap(most.parse().expect("a gap in a built-in pattern has a length"))
            }
            Some(("!", choice)) => Self::NotNext(Choice::new(choice)),
            Some(("<", choice)) => Self::NotLast(Choice::new(choice)),
            _ => step.strip_suffix('?').map_or_else(
                || Self::One(Choice::new(step)),
                |choice| Self::Maybe(Choice::new(choice)),
            ),
        }
    }
}

/// Patterns, indexed by the words that they can start with.
pub(crate) struct Phrases {
    patterns: Vec<Vec<Step>>,
    by_word: Vec<(u64, usize)>,
    unindexed: Vec<usize>,
}

/// Declares patterns, one a line, that are built on first use. Lines with `#` are comments.
macro_rules! phrases {
    ($($(#[$doc:meta])* $visibility:vis $name:ident = $lines:literal;)*) => {$(
        $(#[$doc])*
        $visibility static $name: std::sync::LazyLock<$crate::phrases::Phrases> =
            std::sync::LazyLock::new(|| $crate::phrases::Phrases::new($lines));
    )*};
}
pub(crate) use phrases;

impl Phrases {
    pub fn new(lines: &str) -> Self {
        let lines =
            lines.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        let patterns: Vec<Vec<Step>> =
            lines.map(|line| line.split(' ').map(Step::new).collect()).collect();
        let (mut by_word, mut unindexed) = (Vec::new(), Vec::new());
        for (index, steps) in patterns.iter().enumerate() {
            match steps
                .iter()
                .find(|step| matches!(step, Step::One(_) | Step::Maybe(_) | Step::Gap(_)))
            {
                Some(Step::One(choice)) => by_word
                    .extend(choice.lists().flat_map(|list| &list.0).map(|entry| (entry.0, index))),
                _ => unindexed.push(index),
            }
        }
        by_word.sort_unstable();
        by_word.dedup();
        Self { patterns, by_word, unindexed }
    }

    /// Where the longest match that starts at `at` ends.
    pub fn at(&self, tokens: &[Token], at: usize) -> Option<usize> {
        let indexed = keyed(&self.by_word, tokens.get(at)?.key).iter().map(|entry| &entry.1);
        indexed
            .chain(&self.unindexed)
            .filter_map(|&index| run(&self.patterns[index], tokens, at))
            .max()
    }

    pub fn starts(&self, tokens: &[Token]) -> bool {
        self.at(tokens, 0).is_some()
    }

    /// The longest match from each token, in order.
    pub fn matches<'a>(&'a self, tokens: &'a [Token]) -> impl Iterator<Item = Range<usize>> + 'a {
        (0..tokens.len()).filter_map(|at| Some(at..self.at(tokens, at)?))
    }

    pub fn within(&self, tokens: &[Token]) -> bool {
        self.matches(tokens).next().is_some()
    }
}

fn run(steps: &[Step], tokens: &[Token], at: usize) -> Option<usize> {
    let Some((step, later)) = steps.split_first() else { return Some(at) };
    let rest = &tokens[at..];
    let take = |choice: &Choice| {
        choice
            .lists()
            .flat_map(|list| list.lengths(rest))
            .filter_map(|length| run(later, tokens, at + length))
            .max()
    };
    let holds = match step {
        Step::One(choice) => return take(choice),
        Step::Maybe(choice) => return take(choice).or_else(|| run(later, tokens, at)),
        Step::Gap(most) => {
            return (0..=rest.len().min(*most))
                .find_map(|skipped| run(later, tokens, at + skipped));
        }
        Step::NotNext(choice) => !choice.starts(rest),
        Step::NotLast(choice) => !(1..=at.min(3)).any(|back| {
            choice
                .lists()
                .any(|list| list.lengths(&tokens[at - back..at]).any(|length| length == back))
        }),
        Step::Start => at == 0,
        Step::End => rest.is_empty(),
        Step::Pause => at == 0 || rest.first().is_none_or(|token| token.pause),
    };
    if holds { run(later, tokens, at) } else { None }
}
