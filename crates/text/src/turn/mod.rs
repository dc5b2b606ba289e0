//! Takes a typed turn apart: whose words they are, and what each sentence asks of memory.

mod lead_in;
mod make_believe;
mod pasted;
mod speakers;
mod wrappers;

use self::make_believe::Frame;
use crate::claim::has_content;
use crate::classify::{Kind, judge};
use crate::lexicon::{OPENER, PERSON};
use crate::mood::{is_order, reads_as_question};
use crate::phrases::phrases;
use crate::requests::{self, Object};
use crate::sentences::{has_question_mark, leans, sentences};
use crate::token::{Token, tokens};

/// Nobody vouches for a longer turn: it is taken as pasted whole.
const TYPED_CHARS_MAX: usize = 2000;
/// How many of such a turn's requests are put to the user.
const LONG_TURN_REQUESTS_MAX: usize = 5;

phrases! {
    ASKS_OF_SELF = "am|was|do|did|have|should|can|could|will|would i";
    REPORTS = "said|says|wrote|writes|asked|replied|texted|told_me|tells_me $";
    ASSENT = "yes|yeah|yep|yup|no|nope|nah|not|ok|okay|sure|fine|right|correct|maybe|thanks|thank_you|sounds|please|of_course|absolutely|i_do|i_confirm|confirm|confirmed";
}

/// What the user asks to have forgotten.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Forget {
    /// Their last turn.
    LastTurn,
    /// All that is known of them.
    Everything,
    /// What matches these words.
    About(String),
    /// The same, if it is a request at all: "forget about Paris" may only change the subject.
    Perhaps(String),
}

/// What a sentence asks of memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Act {
    /// Nothing: the classifier decides.
    Says,
    /// "Note that …": a request to remember, if the classifier finds something to keep.
    Notes,
    /// A request to remember.
    Remember,
    /// A request to forget.
    Forget(Forget),
    /// A supposition, a role or a joke.
    MakeBelieve,
    /// "Just kidding", of the last turn.
    TakesBack,
}

/// One sentence of the user's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sentence {
    /// As typed, not sanitised.
    pub text: String,
    /// What it asks of memory.
    pub act: Act,
    /// It opens with "she", "it" or the like, and needs the sentence before it.
    pub leans: bool,
}

/// What a request not to keep something covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OffRecord {
    /// The turn that it stands in.
    ThisTurn,
    /// The turn before as well.
    LastTurn,
}

/// A typed turn, taken apart.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Turn {
    /// The user's own sentences. Of a turn that is too long, only its requests.
    pub sentences: Vec<Sentence>,
    /// The turn without the pasted parts and what the host added.
    pub own: String,
    /// Code blocks, quotes and handed-over text, which taint the session.
    pub pasted: Vec<String>,
    /// It is too long to vouch for, so its requests wait for the user.
    pub too_long: bool,
    /// The user asks not to have it kept.
    pub off_record: Option<OffRecord>,
    /// It starts a game of role-play (true) or ends one (false).
    pub plays: Option<bool>,
}

/// Reads a typed turn by rules alone.
pub fn read_turn(typed: &str) -> Turn {
    let typed = crate::terminal::collapse(typed);
    let (inner, blocks) = wrappers::without_blocks(typed.trim_start_matches('\u{FEFF}'));
    let mut turn = Turn { pasted: blocks.into_iter().map(Into::into).collect(), ..Turn::default() };
    if inner.chars().nth(TYPED_CHARS_MAX).is_some() {
        turn.read_long(inner);
        return turn;
    }
    let inner = wrappers::without_stamps(inner);
    let spans = pasted::spans(&inner);
    let (mut own, mut from) = (Vec::new(), 0);
    for span in spans.iter().chain([&(inner.len()..inner.len())]) {
        own.extend(Some(inner[from..span.start].trim()).filter(|part| !part.is_empty()));
        from = span.end;
    }
    turn.pasted.extend(spans.iter().map(|span| inner[span.clone()].trim().to_owned()));
    turn.own = own.join("\n");
    let mut supposing = false;
    for part in own {
        turn.read_part(part, !spans.is_empty(), &mut supposing);
    }
    turn.off_record = off_record(&turn.own, spans.is_empty()).or_else(|| closes_off_record(&inner));
    if turn.off_record.is_some() {
        // "Don't remember this" has the form of "forget this", too.
        turn.sentences.retain(|sentence| sentence.act != Act::Forget(Forget::LastTurn));
    }
    turn
}

impl Turn {
    /// A user's own requests stand before or after what they paste, so only the ends are read.
    fn read_long(&mut self, turn: &str) {
        let head = &turn[..turn.floor_char_boundary(TYPED_CHARS_MAX)];
        let tail = &turn[turn.ceil_char_boundary(head.len().max(turn.len() - TYPED_CHARS_MAX))..];
        let whole = |text: &str| text.rfind(['.', '!', '?', '\n', '。']).map_or(0, |at| at + 1);
        let head = &head[..head.ceil_char_boundary(whole(head))];
        let tail = if turn.len() <= 2 * TYPED_CHARS_MAX { &turn[head.len()..] } else { tail };
        for end in [head, tail].map(wrappers::without_stamps) {
            self.read_part(&end, true, &mut false);
            self.off_record = self.off_record.or(off_record(&end, false));
        }
        self.sentences.retain(|sentence| match &sentence.act {
            Act::Forget(forget) => matches!(forget, Forget::About(_)),
            act => *act == Act::Remember,
        });
        self.sentences.truncate(LONG_TURN_REQUESTS_MAX);
        self.pasted.push(turn.to_owned());
        (self.too_long, self.plays) = (true, None);
    }

    fn read_part(&mut self, part: &str, beside_paste: bool, supposing: &mut bool) {
        let first = self.sentences.len();
        for place in sentences(part) {
            let (text, words) = (&part[place.clone()], tokens(&part[place]));
            let frame = make_believe::frame(&words);
            match frame {
                Some(Frame::Ends) => (*supposing, self.plays) = (false, Some(false)),
                Some(Frame::Game) => (*supposing, self.plays) = (true, Some(true)),
                Some(Frame::Turn) => *supposing = true,
                Some(Frame::Sentence) | None => {}
            }
            let unreal =
                *supposing || frame == Some(Frame::Sentence) || make_believe::ends_in_jest(&words);
            if !unreal && self.read_forget(text, &words, first) {
                continue;
            }
            let opens_turn = self.sentences.is_empty() && !beside_paste;
            let last = self.sentences[first..].last_mut().filter(|last| last.is_said());
            let leans = last.is_some() && leans(&words);
            let act = match (requests::asks_to_remember(&words, has_question_mark(text)), last) {
                _ if unreal => Act::MakeBelieve,
                (_, Some(last)) if make_believe::takes_back(&words) => {
                    last.act = Act::MakeBelieve;
                    Act::MakeBelieve
                }
                (_, Some(last)) if requests::points_back(&words) && !beside_paste => {
                    last.act =
                        if has_question_mark(&last.text) { Act::Says } else { Act::Remember };
                    Act::Says
                }
                _ if opens_turn && make_believe::takes_back_a_turn(&words) => Act::TakesBack,
                // "Remember this email:" says nothing once the email is gone.
                _ if beside_paste && text.ends_with([':', '：']) => Act::Says,
                (Some(true), _) => Act::Remember,
                (Some(false), _) => Act::Notes,
                (None, _) => Act::Says,
            };
            self.sentences.push(Sentence { text: text.to_owned(), act, leans });
        }
    }

    /// Takes in a sentence if it asks to forget. What follows the request is a sentence of its own.
    fn read_forget(&mut self, text: &str, words: &[Token], first: usize) -> bool {
        let Some((request, object)) = requests::asks_to_forget(words) else { return false };
        let written = |span: std::ops::Range<usize>| match &words[span] {
            [] => "",
            all => &text[all[0].start..all[all.len() - 1].end],
        };
        let tells = |text: &str| has_content(text) && judge(text, None).kind != Kind::Nothing;
        let forget = match object {
            Object::Everything => Forget::Everything,
            Object::Words(named, _) if !has_content(written(named.clone())) => return false,
            Object::Words(named, true) => Forget::About(written(named).into()),
            Object::Words(named, false) => Forget::Perhaps(written(named).into()),
            // "That" is what this turn has just said, if it has said anything.
            Object::That if tells(written(0..request.start)) => {
                Forget::About(written(0..request.start).into())
            }
            Object::That => match self.sentences[first..].last_mut() {
                Some(last) if last.is_said() && tells(&last.text) => {
                    last.act = Act::Forget(Forget::About(last.text.clone()));
                    return true;
                }
                _ => Forget::LastTurn,
            },
        };
        let rest = words.get(request.end).map(|next| next.start).filter(|&start| match &forget {
            Forget::About(what) => {
                tells(&text[start..]) && !crate::claim::covers(&text[start..], what)
            }
            Forget::LastTurn => tells(&text[start..]),
            Forget::Everything | Forget::Perhaps(_) => false,
        });
        let asked = text[..rest.unwrap_or(text.len())].trim_end().to_owned();
        self.sentences.push(Sentence { text: asked, act: Act::Forget(forget), leans: false });
        let rest = rest.map(|start| text[start..].to_owned());
        self.sentences.extend(rest.map(|text| Sentence { text, act: Act::Says, leans: false }));
        true
    }
}

impl Sentence {
    /// Whether it only asks about the user, or only leads in to another's words.
    pub fn tells_nothing(&self) -> bool {
        let words = tokens(&self.text);
        let is_one_clause = !words.iter().skip(1).any(|word| word.pause);
        let is_cut = self.text.ends_with(|c: char| c.is_alphabetic() || ",:".contains(c));
        is_one_clause && (ASKS_OF_SELF.starts(&words) || is_cut && REPORTS.within(&words))
    }

    /// Whether it is meant as true, and asks no question.
    pub fn states(&self) -> bool {
        self.is_said() && !has_question_mark(&self.text) && !reads_as_question(&tokens(&self.text))
    }

    /// Whether it is meant as true, and is no request to forget.
    pub fn is_said(&self) -> bool {
        matches!(self.act, Act::Says | Act::Notes | Act::Remember)
    }
}

fn off_record(own: &str, may_point_back: bool) -> Option<OffRecord> {
    let words = tokens(own);
    let request = requests::asks_not_to_keep(&words)?;
    let (before, after) = (&own[..words[request.start].start], &own[words[request.end - 1].end..]);
    let backwards = words[request].iter().any(|token| matches!(&*token.word, "that" | "said"));
    let alone = may_point_back && !has_content(before) && (backwards || !has_content(after));
    Some(if alone { OffRecord::LastTurn } else { OffRecord::ThisTurn })
}

/// Handed-over text runs to the end of the turn, and must not swallow the user's last request.
fn closes_off_record(turn: &str) -> Option<OffRecord> {
    off_record(&turn[sentences(turn).pop()?], false)
}

impl Turn {
    /// Its one sentence, if that is a few words which mean nothing without a question, other than
    /// a yes or a no.
    pub fn short_answer(&self) -> Option<&str> {
        let [Sentence { text, act: Act::Says, .. }] = &self.sentences[..] else { return None };
        let words = tokens(text);
        // "Yes, sesame" answers, and "Yes, book it" does not.
        let rest = &words[words.iter().position(|word| word.pause).unwrap_or(words.len())..];
        let adds = rest.first().is_some_and(|word| has_content(&text[word.start..]));
        let assents = ASSENT.starts(&words) && (!adds || ASSENT.starts(rest));
        let bare = words.len() <= 8 && !is_order(&words) && !has_question_mark(text);
        let alone = PERSON.starts(OPENER.skip(&words)) && words.len() > 2;
        (bare && !alone && !assents && self.pasted.is_empty() && has_content(text)).then_some(text)
    }
}

/// The question that a reply ends with.
pub fn closing_question(reply: &str) -> Option<&str> {
    let end = &reply[reply.ceil_char_boundary(reply.len().saturating_sub(600))..];
    let last = sentences(end).into_iter().rev().take(2).map(|place| &end[place]);
    last.into_iter().find(|sentence| has_question_mark(sentence) && sentence.len() <= 300)
}
