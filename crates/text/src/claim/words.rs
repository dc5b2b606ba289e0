//! The words that carry a sentence's meaning, its clauses, and whom each is about.

use std::ops::Range;

use crate::lexicon::{AUX, FINITE, INTRO, OBJECT, OPENER, VERB, WH};
use crate::mood::opens_question;
use crate::phrases::phrases;
use crate::sentences::has_question_mark;
use crate::terms::stem;
use crate::token::{EMAIL, Token, URL, tokens};

phrases! {
    /// Words that say nothing of what a sentence is about.
    LIGHT = "
        i|we|you|he|she|they|that|its|had|user|s|myself|mine|there|here|or|nor|than|too|very|more|most|much|lot|bit|quite|pretty|still|even|ever|always|usually|often|already|again|yet|because|though|really
        be|been|being|get|got|gotten|getting|go|going|gone|went|use|uses|using|used|make|made|think|thought|find|found|feel|know|said|say|told|tell|mentioned|want|need|try|trying|start|started|thing|things|stuff|kind|longer|anymore|new|one|off|wait|oops|speaking|remember|forget
        today|tonight|tomorrow|yesterday|soon|later|lately|recently|earlier|nowadays|last|ago|days|week|month|year|turns|turned|stand";
    LIKES = "stand|like|likes|liked|love|loves|loved|loving|enjoy|enjoys|enjoyed|enjoying|adore|prefer|prefers|preferred|favorite|favourite|fan|into|keen|fond|interested|interest|appreciate";
    DISLIKES = "dislike|dislikes|disliked|hate|hates|hated|detest|loathe|avoid|avoids";
    DENIES = "not|no|never|nicht|kein|keine|nunca|nao|non|pas|jamais|tidak|не|不|没";
    /// Those whom a sentence can be about, other than the user.
    OTHERS = "he|she|they|wife|husband|partner|boyfriend|girlfriend|son|daughter|kid|kids|child|children|baby|mother|mum|mom|father|dad|parents|brother|sister|aunt|uncle|cousin|niece|nephew|grandmother|grandfather|friend|neighbour|neighbor|roommate|boss|manager|colleague|coworker|dog|cat";
    JOINS = "but|because|so|though|although|while|since|which|until|whereas|and_i|and_we|and_my|and_now";
    NUMBER = "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|thirty|forty|fifty|twice|once";
}

/// A token, with "6,000" as one.
pub(super) struct Word {
    /// Its stem, if it carries meaning.
    pub term: Option<String>,
    pub number: bool,
    /// It has a capital that the start of a sentence does not explain.
    pub name: bool,
}

/// A sentence as the rules of change read it. `tokens` and `words` run side by side.
pub(super) struct Parsed {
    pub text: String,
    pub tokens: Vec<Token>,
    pub words: Vec<Word>,
}

impl Parsed {
    pub fn new(text: &str) -> Self {
        let text = &text[..text.floor_char_boundary(4_000)];
        let digits = |token: &Token| token.word.starts_with(|c: char| c.is_ascii_digit());
        let mut all = tokens(text);
        all.dedup_by(|next, last| {
            let joined = digits(last)
                && digits(next)
                && matches!(text.get(last.end..next.start), Some("," | "." | ":" | " " | "-"));
            if joined {
                last.word.push_str(&next.word);
                last.end = next.end;
            }
            joined
        });
        let word = |(at, token): (usize, &Token)| {
            let (one, written) = (std::slice::from_ref(token), &text[token.start..token.end]);
            let opens = at == 0 || text[..token.start].trim_end().ends_with(['.', '!', '?', ':']);
            let name = !opens
                && written.starts_with(char::is_uppercase)
                && all[at - 1].start != token.start
                && token.word != "i";
            let light = [&LIGHT, &LIKES, &DISLIKES, &DENIES].iter().any(|class| class.starts(one))
                || [&AUX, &INTRO, &OBJECT, &OPENER, &WH].iter().any(|class| class.starts(one));
            let term = match &*token.word {
                URL | EMAIL => Some(written.to_lowercase()),
                word => (!light).then(|| stem(word).into_owned()),
            };
            Word { name: name && term.is_some(), term, number: digits(token) || NUMBER.starts(one) }
        };
        Self {
            text: text.to_owned(),
            words: all.iter().enumerate().map(word).collect(),
            tokens: all,
        }
    }

    pub fn all(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    pub fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.word)
    }

    pub fn written(&self, span: Range<usize>) -> &str {
        let tokens = &self.tokens[span];
        tokens
            .first()
            .zip(tokens.last())
            .map_or("", |(first, last)| &self.text[first.start..last.end])
    }

    /// The places in `span` of the words that carry meaning.
    pub fn terms(&self, span: Range<usize>) -> impl Iterator<Item = usize> + Clone {
        span.filter(|&at| self.words[at].term.is_some())
    }

    /// Where another sentence's word stands in `span` of this one.
    pub fn find(&self, span: Range<usize>, word: &Word) -> Option<usize> {
        let wanted = word.term.as_deref()?;
        self.terms(span)
            .find(|&at| self.words[at].term.as_deref().is_some_and(|term| same(term, wanted)))
    }

    pub fn has(&self, word: &Word) -> bool {
        self.find(self.all(), word).is_some()
    }

    fn starts_clause(&self, at: usize) -> bool {
        at == 0 || self.tokens[at].pause || JOINS.starts(&self.tokens[at..])
    }

    /// The clause that a token stands in.
    pub fn clause(&self, at: usize) -> Range<usize> {
        let start = (0..=at).rfind(|&at| self.starts_clause(at)).unwrap_or(0);
        let end = (at + 1..self.tokens.len()).find(|&at| self.starts_clause(at));
        start..end.unwrap_or(self.tokens.len())
    }

    pub fn clauses(&self) -> impl Iterator<Item = Range<usize>> {
        self.all().filter(|&at| self.starts_clause(at)).map(|at| self.clause(at))
    }

    /// Where it stops saying and starts to ask. "Am I cured?" says nothing.
    pub fn asked_from(&self) -> usize {
        let inverted = |clause: &Range<usize>| {
            AUX.starts(&self.tokens[clause.clone()]) && self.word(clause.start + 1) == "i"
        };
        let asked = match has_question_mark(&self.text) {
            true => (self.clauses().find(|it| opens_question(&self.tokens[it.clone()])))
                .or_else(|| self.clauses().last()),
            false => self.clauses().find(inverted),
        };
        asked.map_or(self.tokens.len(), |clause| clause.start)
    }

    pub fn is_negative(&self, span: Range<usize>) -> bool {
        let denies = |at: &usize| {
            let rest = &self.tokens[*at..];
            // "No, I eat meat" answers something else.
            let answers = self.word(*at) == "no" && rest.get(1).is_some_and(|next| next.pause);
            (DENIES.starts(rest) && !answers && self.word(at + 1) != "only")
                || DISLIKES.starts(rest)
        };
        span.filter(denies).count() % 2 == 1
    }

    pub fn tells_taste(&self, span: Range<usize>) -> bool {
        LIKES.within(&self.tokens[span.clone()]) || DISLIKES.within(&self.tokens[span])
    }

    /// Whom the word at `at` is said of, if not the user.
    pub fn subject(&self, at: usize) -> Option<&str> {
        for before in (0..at).rev() {
            if matches!(self.word(before), "i" | "we" | "user") {
                return None;
            }
            if OTHERS.starts(&self.tokens[before..]) {
                return Some(self.word(before));
            }
        }
        // "Tom no longer smokes".
        let verb = FINITE.starts(&self.tokens[1.min(self.tokens.len())..])
            || matches!(self.word(1), "no" | "quit" | "sold" | "left")
            || self.word(1).ends_with("ed")
            || self.word(1).ends_with('s');
        let named = at > 0 && verb && self.words[0].term.is_some() && !VERB.starts(&self.tokens);
        named.then(|| self.word(0))
    }
}

/// Stems differ at their very end: "allergi" and "allerg".
fn same(one: &str, other: &str) -> bool {
    let (short, long) = if one.len() <= other.len() { (one, other) } else { (other, one) };
    let near = short.len() >= 5
        && long.len() <= short.len() + 1
        && !short.starts_with(|c: char| c.is_ascii_digit());
    short == long || (near && long.starts_with(short))
}
