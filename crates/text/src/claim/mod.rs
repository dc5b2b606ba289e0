//! Compares two sentences: whether one changes the other, and whether a request to forget names it.

mod values;
mod withdrawn;
mod words;

use std::ops::Range;

use self::values::{Amount, Attribute};
use self::withdrawn::{Cue, Withdrawn};
use self::words::Parsed;
use crate::classify::{Kind, judge};
use crate::phrases::phrases;
use crate::sentences::{has_question_mark, leans, sentences};
use crate::speaker::has_speaker;

/// The cosine from which two sentences with no word in common are on one matter.
const ALIKE: f32 = 0.5;
/// The same for a request to forget, which a person will look at.
const PERHAPS_NAMED: f32 = 0.3;

phrases! {
    NOW = "<from now|again|nowadays|these_days|new|switched|changed|became|instead|actually";
    ALSO = "also|too|as_well|another|second|other";
    MOVED = "rescheduled|moved|postponed|pushed|updated|now|instead";
    /// Nouns that go with any taste: "jazz music", "her books".
    GENRE = "music|songs|movies|movie|films|film|books|book|novels|work|writing|style|acting|food|games|shows|idea";
    DIED = "died|passed_away";
    BACK = "it|them|him|her|his|their|those";
}

/// How sure a match is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    /// It may be, and a person must decide.
    Doubtful,
    /// It is.
    Clear,
}

/// A sentence, read for comparison with others.
pub struct Claim {
    sentence: Parsed,
    kind: Kind,
    withdrawn: Vec<Withdrawn>,
    amount: Option<Amount>,
    attribute: Option<Attribute>,
}

/// Whether a text has any word that carries meaning.
pub(crate) fn has_content(text: &str) -> bool {
    Parsed::new(text).words.iter().any(|word| word.term.is_some())
}

/// Whether `text` has every word of `part` that carries meaning.
pub(crate) fn covers(text: &str, part: &str) -> bool {
    let (text, part) = (Parsed::new(text), Parsed::new(part));
    part.terms(part.all()).all(|at| text.has(&part.words[at]))
}

/// The starts of the words that carry a text's meaning, by which a paraphrase is known.
pub fn key_words(text: &str) -> Vec<String> {
    starts(Parsed::new(text).words.into_iter().filter_map(|word| word.term).collect())
}

/// The starts of all of a text's words, which is quicker, and holds its [`key_words`].
pub fn word_starts(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    crate::terms::terms(text, |term| found.push(term.to_owned()));
    starts(found)
}

fn starts(mut terms: Vec<String>) -> Vec<String> {
    terms.iter_mut().for_each(|term| term.truncate(term.ceil_char_boundary(5)));
    terms.sort_unstable();
    terms.dedup();
    terms
}

impl Claim {
    /// Reads a sentence of a known kind.
    pub fn new(text: &str, kind: Kind) -> Self {
        let sentence = Parsed::new(text);
        let withdrawn = withdrawn::withdrawn(&sentence);
        let amount =
            values::amount(&sentence, |at| !withdrawn.iter().any(|w| w.span.contains(&at)));
        Self { attribute: values::attribute(&sentence), sentence, kind, withdrawn, amount }
    }

    /// Whether it could change anything, so that a search is worth it.
    pub fn may_change(&self) -> bool {
        let ends = self.withdrawn.iter().any(|part| matches!(part.cue, Cue::Ended | Cue::Done));
        let reports = || ends || withdrawn::reports_done(&self.sentence);
        self.kind != Kind::Nothing || reports() && !has_question_mark(&self.sentence.text)
    }

    /// Whether it could change a sentence with which it shares no word.
    pub fn may_change_other_words(&self) -> bool {
        !self.is_slight() && (self.is_cued() || self.amount.is_some() || self.attribute.is_some())
    }

    /// Whether it replaces or takes back `old`. `cosine` is of their vectors, by a known model.
    pub fn changes(&self, old: &Self, cosine: Option<f32>) -> Option<Match> {
        if self.sentence.asked_from() == 0 {
            return None;
        }
        let taken_back = self.withdrawn.iter().filter_map(|part| self.takes_back(part, old)).max();
        let found = match (self.is_slight(), old.kind == Kind::Passing || old.is_task()) {
            (_, true) => [taken_back, self.settles(old), None, None],
            (true, false) => [taken_back, None, None, None],
            (false, false) => [
                taken_back,
                self.denies(old).or_else(|| self.resumes(old)),
                self.recounts(old),
                self.revalues(old),
            ],
        };
        let found = found
            .into_iter()
            .flatten()
            .max()
            .or_else(|| self.mourns(old))
            .or_else(|| self.unsettles(old, cosine?));
        // The line may be someone else's, and a record of several sentences says other things too.
        if has_speaker(&self.sentence.text) || old.is_several() {
            found.min(Some(Match::Doubtful))
        } else {
            found
        }
    }

    /// Whether it also says something lasting that a new `value` for its slot would not replace.
    pub fn says_more_than(&self, value: &str) -> bool {
        let value = Parsed::new(value);
        let at = value.words.iter().find_map(|word| self.sentence.find(self.sentence.all(), word));
        self.is_several() || at.is_some_and(|at| self.says_more(at, &value))
    }

    /// Whether these words of a request to forget name `other`.
    pub fn names(&self, other: &Self, cosine: Option<f32>) -> Option<Match> {
        let (asked, said) = (&self.sentence, &other.sentence);
        let terms = asked.terms(asked.all());
        let found: Vec<(usize, usize)> = terms
            .clone()
            .filter_map(|at| Some((at, said.find(said.all(), &asked.words[at])?)))
            .collect();
        match found.last() {
            Some(&(here, there)) if found.len() == terms.clone().count() => {
                let same_person = asked.subject(here) == said.subject(there)
                    || asked.word(0) != "that" && asked.word(0) != "where";
                let same_matter = !asked.tells_taste(asked.all()) || other.is_taste();
                Some(if same_person && same_matter { Match::Clear } else { Match::Doubtful })
            }
            _ => {
                let near = cosine
                    .map_or(found.len() * 2 >= terms.count(), |cosine| cosine >= PERHAPS_NAMED);
                near.then_some(Match::Doubtful)
            }
        }
    }

    fn is_several(&self) -> bool {
        let text = &self.sentence.text;
        sentences(text).into_iter().skip(1).any(|place| !leans(&crate::token::tokens(&text[place])))
    }

    fn is_slight(&self) -> bool {
        matches!(self.kind, Kind::Passing | Kind::Nothing)
    }

    fn is_task(&self) -> bool {
        self.kind == Kind::Fact
            && self.amount.is_none()
            && withdrawn::task(&self.sentence).is_some()
    }

    fn is_taste(&self) -> bool {
        self.kind == Kind::Preference || self.sentence.tells_taste(self.sentence.all())
    }

    fn stands(&self, at: usize) -> bool {
        !self.withdrawn.iter().any(|part| (part.at..part.span.end).contains(&at))
    }

    /// Where it says a word as still true. "I used to hate it, but now I love it" does.
    fn affirms(&self, word: &words::Word) -> Option<usize> {
        let said = &self.sentence;
        let places = || said.all().filter(|&at| said.find(at..at + 1, word).is_some());
        let taken_up = |at: &usize| {
            let rest = said.clause(*at).end..said.tokens.len();
            let other = rest.clone().any(|at| said.words[at].name);
            self.kind == Kind::Preference
                && (BACK.within(&said.tokens[rest]) || (!other && self.withdrawn.len() > 1))
        };
        places().find(|&at| self.stands(at)).or_else(|| places().find(taken_up))
    }

    /// Whether, beside what stands at `at`, it says something lasting of which `new` has no word.
    fn says_more(&self, at: usize, new: &Parsed) -> bool {
        let said = &self.sentence;
        let unmet = |span: Range<usize>| {
            said.terms(span).any(|at| self.stands(at) && !new.has(&said.words[at]))
        };
        let own = said.clause(at);
        // "Nuts and shellfish", or "nuts, fish and eggs".
        let listed = own.clone().any(|and| {
            let (met, other) = if and > at {
                (and.saturating_sub(3)..and, and..own.end)
            } else {
                (and..own.end.min(and + 4), own.start..and)
            };
            let beside = said.terms(met).any(|at| new.has(&said.words[at]))
                && (at..and).all(|at| said.word(at) != "to");
            matches!(said.word(and), "and" | "or") && and > own.start && beside && unmet(other)
        });
        listed
            || said.clauses().filter(|clause| *clause != own && unmet(clause.clone())).any(
                |clause| {
                    let item = clause.len() <= 4
                        && clause.start == own.end
                        && said.tokens[clause.start].pause;
                    let same_matter = [&clause, &own]
                        .iter()
                        .any(|part| BACK.within(&said.tokens[(*part).clone()]));
                    let joined = (said.word(clause.start) == "and"
                        || (said.word(own.start) == "and" && clause.end == own.start))
                        && !same_matter;
                    match judge(said.written(clause.clone()), None).kind {
                        _ if item
                            && (self.kind == Kind::Need
                                || clause.clone().any(|at| said.word(at) == "and")) =>
                        {
                            true
                        }
                        Kind::Need => true,
                        Kind::Fact | Kind::Preference | Kind::Order => joined,
                        Kind::Passing | Kind::Nothing => false,
                    }
                },
            )
    }

    /// Clear, unless the rest of `old` would be lost with it.
    fn verdict(&self, old: &Self, at: usize, clear: bool) -> Option<Match> {
        Some(if clear && !old.says_more(at, &self.sentence) {
            Match::Clear
        } else {
            Match::Doubtful
        })
    }

    fn takes_back(&self, part: &Withdrawn, old: &Self) -> Option<Match> {
        let (new, said) = (&self.sentence, &old.sentence);
        let tastes = old.is_taste() && (self.is_taste() || new.word(part.at + 1) == "off");
        let mut terms: Vec<usize> = new.terms(part.span.clone()).collect();
        let particular = |at: &usize| !GENRE.starts(&new.tokens[*at..]);
        if tastes && terms.iter().any(particular) {
            terms.retain(particular);
        }
        if tastes && terms.iter().any(|at| new.words[*at].name) {
            terms.retain(|at| new.words[*at].name);
        }
        let (met, unmet): (Vec<usize>, Vec<usize>) =
            terms.iter().partition(|at| old.affirms(&new.words[**at]).is_some());
        let at = old.affirms(&new.words[*met.last()?])?;
        let clause = said.clause(at);
        let turns =
            new.tokens[part.span.end..].iter().any(|token| matches!(&*token.word, "but" | "now"));
        let same_side = new.is_negative(part.span.clone()) == said.is_negative(clause.clone());
        if new.subject(part.at) != said.subject(at)
            || !(same_side || (tastes && (turns || !old.stands(at))))
        {
            return None;
        }
        let named = |places: &[usize]| places.iter().any(|at| new.words[*at].name);
        let covered = unmet.is_empty()
            || (old.kind != Kind::Need && !named(&unmet) && met.len() >= 2 * unmet.len());
        let rest =
            said.terms(clause).filter(|&at| old.stands(at) && !new.has(&said.words[at])).count();
        if !covered {
            return (rest == 0 && old.stands(at)).then_some(Match::Doubtful);
        }
        let passing = old.kind == Kind::Passing || old.is_task();
        let clear = match part.cue {
            Cue::Ranked if self.kind != Kind::Order && !self.is_slight() => {
                let mirrored = |theirs: &Withdrawn| {
                    said.terms(theirs.span.clone())
                        .any(|at| self.affirms(&said.words[at]).is_some())
                };
                let was_first = said.tokens[said.clause(at)].iter().any(|it| it.word == "prefer");
                (old.withdrawn.iter().any(mirrored) || was_first && old.stands(at))
                    .then_some(true)?
            }
            Cue::Done if !passing && (self.is_slight() || old.is_taste()) => return None,
            Cue::Switched | Cue::Ranked if self.is_slight() && !passing => return None,
            Cue::Switched | Cue::Ranked => tastes || rest <= met.len(),
            _ if passing || tastes => true,
            _ if old.kind == Kind::Need => rest <= 1,
            _ => self.is_taste() == old.is_taste() && rest <= met.len() + 1,
        };
        // A need goes only when it is named in full: "an allergy" may be another one.
        let vague = old.kind == Kind::Need && rest > 0 && met.len() < 2;
        (!vague || self.kind == Kind::Need).then(|| self.verdict(old, at, clear && !vague))?
    }

    /// "I don't like jazz" after "I love jazz".
    fn denies(&self, old: &Self) -> Option<Match> {
        let (new, said) = (&self.sentence, &old.sentence);
        let particular = |claim: &'_ Self, clause: Range<usize>| -> Vec<usize> {
            let generic =
                |at: usize| claim.is_taste() && GENRE.starts(&claim.sentence.tokens[at..]);
            claim.sentence.terms(clause).filter(|&at| claim.stands(at) && !generic(at)).collect()
        };
        new.clauses().find_map(|ours| {
            let terms = particular(self, ours.clone());
            let (here, there) = (*terms.last()?, old.affirms(&new.words[*terms.last()?])?);
            let theirs = said.clause(there);
            let opposed = old.stands(there)
                && new.is_negative(ours.clone()) != said.is_negative(theirs.clone())
                && new.tells_taste(ours.clone()) == said.tells_taste(theirs.clone())
                && (self.kind == Kind::Order) == (old.kind == Kind::Order)
                && new.subject(here) == said.subject(there)
                && terms.iter().all(|at| said.find(theirs.clone(), &new.words[*at]).is_some());
            let whole = particular(old, theirs).iter().all(|at| new.has(&said.words[*at]));
            // "I don't eat meat" leaves little of "I eat meat on Sundays", but not the other way round.
            (opposed && (whole || new.is_negative(ours)))
                .then(|| self.verdict(old, there, whole))?
        })
    }

    /// "I smoke" after "I quit smoking".
    fn resumes(&self, old: &Self) -> Option<Match> {
        let (new, said) = (&self.sentence, &old.sentence);
        let part = old.withdrawn.iter().find(|part| part.cue == Cue::Ended)?;
        let ended = Vec::from_iter(said.terms(part.span.clone()));
        let here = self.affirms(&said.words[*ended.last()?]).filter(|at| self.stands(*at))?;
        let same = ended.iter().all(|at| new.has(&said.words[*at]))
            && new.terms(new.clause(here)).all(|at| said.has(&new.words[at]))
            && new.is_negative(new.clause(here)) == said.is_negative(part.span.clone())
            && new.subject(here) == said.subject(part.at);
        same.then(|| self.verdict(old, ended[0], true))?
    }

    /// Another number for the same thing.
    fn recounts(&self, old: &Self) -> Option<Match> {
        let (new, said) = (&self.sentence, &old.sentence);
        let (ours, theirs) = (self.amount.as_ref()?, old.amount.as_ref()?);
        let met = ours.topic.iter().filter(|at| said.has(&new.words[**at])).count();
        let met_back = theirs.topic.iter().filter(|at| new.has(&said.words[**at])).count();
        let within = [met == ours.topic.len(), met_back == theirs.topic.len()];
        let ages = ours.topic.is_empty()
            && theirs.topic.is_empty()
            && [(new, ours), (said, theirs)].iter().all(|(sentence, amount)| {
                amount.at > 0 && matches!(sentence.word(amount.at - 1), "am" | "turned")
            });
        let same_thing = (met.min(met_back) > 0 && within.contains(&true) || ages)
            && new.subject(ours.at) == said.subject(theirs.at)
            && ours.period.zip(theirs.period).is_none_or(|(ours, theirs)| ours == theirs);
        if !same_thing || new.word(ours.at) == said.word(theirs.at) {
            return None;
        }
        let (cued, counts) = (
            self.is_cued(),
            new.terms(ours.at + 1..new.tokens.len()).next() == Some(ours.at + 1)
                && new.word(ours.at + 1).ends_with('s'),
        );
        let single = ours.single && theirs.single;
        (single || ((cued || counts) && within == [true; 2]))
            .then(|| self.verdict(old, theirs.at, single || cued))?
    }

    /// Another name for the same thing.
    fn revalues(&self, old: &Self) -> Option<Match> {
        let (new, said) = (&self.sentence, &old.sentence);
        let (ours, theirs) = (self.attribute.as_ref()?, old.attribute.as_ref()?);
        let (here, there) =
            (new.terms(ours.value.clone()).next()?, said.terms(theirs.value.clone()).next()?);
        let differs = new
            .terms(ours.value.clone())
            .any(|at| self.stands(at) && !said.has(&new.words[at]))
            && said.terms(theirs.value.clone()).any(|at| self.affirms(&said.words[at]).is_none());
        let denied = new.is_negative(new.clause(here)) || said.is_negative(said.clause(there));
        if ours.key != theirs.key
            || !differs
            || denied
            || new.subject(here) != said.subject(there)
            || ALSO.within(&new.tokens)
        {
            return None;
        }
        let names = new.words[here].name && said.words[there].name;
        match (&*ours.key, self.is_cued()) {
            ("in", _) => names.then(|| self.verdict(old, there, true))?,
            ("am", cued) => (cued && old.kind == self.kind).then_some(Match::Doubtful),
            _ if ours.single => self.verdict(old, there, true),
            (_, true) => self.verdict(old, there, names || !ours.key.contains(' ')),
            (_, false) => names.then_some(Match::Doubtful),
        }
    }

    fn is_cued(&self) -> bool {
        let tokens = &self.sentence.tokens;
        (NOW.within(tokens) || !self.withdrawn.is_empty()) && !ALSO.within(tokens)
    }

    /// A task that is done, or a plan that has moved.
    fn settles(&self, old: &Self) -> Option<Match> {
        let (new, said) = (&self.sentence, &old.sentence);
        let matter = match withdrawn::task(said) {
            Some(task) if withdrawn::reports_done(new) => task,
            _ if self.kind == Kind::Passing && MOVED.within(&new.tokens) => {
                let clause = said.clauses().max_by_key(|clause| {
                    said.terms(clause.clone()).filter(|at| new.has(&said.words[*at])).count()
                })?;
                let when = |at: &usize| {
                    matches!(
                        said.word(*at),
                        "on" | "in" | "at" | "for" | "next" | "this" | "scheduled" | "is"
                    )
                };
                clause.start..clause.clone().skip(3).find(when).unwrap_or(clause.end)
            }
            _ => return None,
        };
        let terms: Vec<usize> = said.terms(matter).collect();
        let met = |at: &&usize| new.has(&said.words[**at]);
        // The verb may be irregular, but what it was done to must be the same.
        let object = &terms[usize::from(terms.len() > 1)..];
        let same = object.iter().filter(met).count() * 3 >= object.len() * 2
            && object.first().is_some_and(|at| met(&at));
        (same && !ALSO.within(&new.tokens)).then(|| self.verdict(old, object[0], true))?
    }

    /// "My dog died" after anything said of that dog in the present.
    fn mourns(&self, old: &Self) -> Option<Match> {
        let who = self.sentence.subject(DIED.matches(&self.sentence.tokens).next()?.start)?;
        let said = &old.sentence;
        (said.subject(said.tokens.len()) == Some(who) && !DIED.within(&said.tokens))
            .then_some(Match::Doubtful)
    }

    /// "I eat meat again" after "I am vegetarian": a word of change, on the same matter in other
    /// words. With a word in common they are more likely two of a kind, as two allergies are.
    fn unsettles(&self, old: &Self, cosine: f32) -> Option<Match> {
        let (new, said) = (&self.sentence, &old.sentence);
        let cued = self.is_cued()
            && !self.is_slight()
            && self.kind != Kind::Order
            && !(self.is_taste() && old.is_taste());
        let apart = !new.words.iter().any(|word| said.has(word));
        let same_person = new.subject(new.tokens.len()) == said.subject(said.tokens.len());
        (cued && apart && same_person && cosine >= ALIKE).then_some(Match::Doubtful)
    }
}
