//! Statements that set a single-valued predicate. Rules find the value, and the classifier says
//! whether it is a town, an employer or a name at all.

use serde::{Deserialize, Serialize};

use crate::classify::{Judgement, judge};
use crate::lexicon::{FINITE, OPENER};
use crate::phrases::{Phrases, phrases};
use crate::requests::request_to_remember;
use crate::sanitise::sanitise;
use crate::sentences::{has_question_mark, sentences};
use crate::speaker::has_speaker;
use crate::token::{Token, tokens};

/// One value of a single-valued predicate.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Slot {
    /// Whom it is about: `user`.
    pub subject: String,
    /// The predicate, as the policy lists it.
    pub predicate: String,
    /// The value, as written.
    pub value: String,
}

phrases! {
    NAME = "
        my|the_user_s|user_s full|first|preferred|new? name is now|actually?
        you_can|just? call me
        i|the_user go|goes by
        i_am|the_user_is called|named?
        i|the_user prefer|prefers to be called
        i have? changed my name to
        me_llamo|mi_nombre_es|je_m'appelle|ich_heiße|mein_name_ist|meu_nome_é|me_chamo|mi_chiamo|меня_зовут|我叫|我的名字是|私の名前は";
    TIMEZONE = "
        my|the_user_s|user_s current|new|local? timezone|time_zone|tz is now|actually|currently?
        i have? changed|switched my timezone|time_zone to
        i_am|the_user_is now? in|on the?";
    HOME = "
        i|we|the_user|user? now|currently|still|actually? live|lives|reside|resides now? in
        i_am|we_are|the_user_is|user_is now|currently? living|based in
        i|we|the_user|user have|has? just|recently|now|finally? moved|relocated back? to
        i|we|the_user|user have|has? just|recently|now? moved|relocated from ~3 to
        my|the_user_s home_city|city|home is now? in?
        ahora? vivo_en|me_mudé_a|j'habite_à|je_vis_à|ich_wohne_in|ich_lebe_in|ich_wohne_jetzt_in|moro_em|eu_moro_em|vivo_a|abito_a|я_живу_в|我住在|我现在住在|我搬到了";
    EMPLOYER = "
        i|the_user|user? now|currently|still|actually? work|works now? at|for
        i_am|the_user_is|user_is now|currently? working|employed at|for|by
        i|the_user have|has? just|recently? started|got|took working|a_new_job|a_job? at|for
        i|the_user have|has? just|recently? joined
        my|the_user_s|user_s current|new? employer is now?
        trabajo_en|trabajo_para|je_travaille_chez|ich_arbeite_bei|trabalho_na|trabalho_no|lavoro_per|я_работаю_в";
    OWNER = "my|the_user_s|user_s current|new?";
    IS = "is now|actually|currently?";
    /// What ends a value that has no capitals to mark it.
    TRAILER = "now|currently|nowadays|these_days|at_the_moment|recently|today|yesterday|btw|by_the_way|please|instead|from_now_on|last|this|as|with|and|but|so|since|because|です|と申します|工作";
    /// What makes the rest of a clause a joke, a stay or a thing of the past.
    HEDGE = "lol|jk|haha|maybe|probably|if|until|unless|when|or|too|also|as_well|sometimes|part|years_ago|weekends|for_a|for_the|on|during|tomorrow|next";
    NO_VALUE = "not|no|never|none|unknown|very|so|too|really|quite|still|a|an|monday|tuesday|wednesday|thursday|friday|saturday|sunday";
    ZONE = "utc|gmt|cet|cest|eet|eest|bst|ist|jst|kst|sgt|aest|est|edt|cst|cdt|mst|mdt|pst|pdt|eastern|pacific|central_time|mountain_time|central_european";
    /// To live in one of these leaves the town as it was.
    REGION = "the? africa|america|asia|europe|scandinavia|argentina|australia|austria|bangladesh|belgium|brazil|britain|bulgaria|canada|chile|china|colombia|croatia|czechia|denmark|egypt|england|estonia|ethiopia|finland|france|germany|ghana|greece|holland|hungary|iceland|india|indonesia|iran|iraq|ireland|israel|italy|japan|kenya|korea|south_korea|malaysia|mexico|morocco|netherlands|new_zealand|nigeria|norway|pakistan|peru|philippines|poland|portugal|romania|russia|saudi_arabia|scotland|serbia|south_africa|spain|sweden|switzerland|taiwan|thailand|turkey|uk|ukraine|us|usa|united_states|vietnam|wales|alabama|alaska|arizona|california|colorado|florida|georgia|hawaii|illinois|maine|massachusetts|michigan|minnesota|montana|nevada|new_jersey|ohio|oregon|pennsylvania|tennessee|texas|utah|vermont|virginia|wisconsin|ontario|bavaria|deutschland|españa|中国|日本|美国 $";
    PARTICLE = "de|del|da|do|di|la|le|van|von|der|den|am|upon|of|the|al|el|bin|sur|s";
}

/// The slot that a text plainly sets, judged by its words alone.
pub fn slot(text: &str, single_valued: &[String]) -> Option<Slot> {
    find(text, single_valued, &|| judge(text, None))
}

impl Judgement {
    /// The slot that the judged sentence plainly sets.
    pub fn slot(&self, sentence: &str, single_valued: &[String]) -> Option<Slot> {
        find(sentence, single_valued, &|| *self)
    }
}

fn find(text: &str, single_valued: &[String], judged: &dyn Fn() -> Judgement) -> Option<Slot> {
    let text = Some(text).filter(|text| text.len() <= 300).map(|text| sanitise(text).text)?;
    if sentences(&text).len() != 1 || has_speaker(&text) {
        return None;
    }
    let all = tokens(&text);
    let said = &all[request_to_remember(&all).unwrap_or(0)..];
    if said.first().is_some_and(|first| matches!(&*first.word, "if" | "when" | "once" | "unless")) {
        return None;
    }
    // Only the user's own first clause lends its subject to the next: "I'm a vet and live in Cork".
    let own = OPENER.skip(said).first().is_some_and(|first| first.word == "i");
    let starts =
        (0..said.len()).filter(|&at| at == 0 || said[at].pause || (own && said[at].word == "and"));
    starts.take(6).map(|at| OPENER.skip(&said[at..])).find_map(|clause| {
        single_valued.iter().find_map(|predicate| {
            let frame = built_in(predicate).and_then(|frames| frames.at(clause, 0));
            let (frame, rest) = clause.split_at(frame.or_else(|| named(predicate, clause))?);
            let (value, proper) = value(predicate, &text, rest)?;
            let (first, last) = (value.first()?, value.last()?);
            let signs = text[last.end..].bytes().take_while(|b| matches!(b, b'+' | b'#')).count();
            let written = &text[first.start..last.end + signs];
            let says = |word: &str| frame.iter().any(|token| token.word == word);
            let likely = |place: usize| judged().gives[place] >= if proper { 0.35 } else { 0.7 };
            let fits = match predicate.as_str() {
                "name" if !proper && value.len() > 2 => false,
                "home_city" if !says("moved") && REGION.starts(value) => false,
                "name" => (proper && (says("name") || says("call") || says("called"))) || likely(0),
                "home_city" => {
                    // The verb says much, and the rest of a longer sentence dilutes the judgement.
                    let floor = if clause.len() < said.len() { 0.05 } else { 0.2 };
                    likely(1)
                        || (proper && (says("live") || says("based")) && judged().gives[1] >= floor)
                }
                "employer" => {
                    likely(2)
                        || says("employer")
                        || (proper && says("at") && judged().gives[2] >= 0.05)
                }
                "timezone" => {
                    ZONE.starts(value)
                        || (proper && (written.contains('/') || says("timezone") || says("zone")))
                }
                _ => true,
            };
            let (subject, predicate) = ("user".to_owned(), predicate.clone());
            fits.then(|| Slot { subject, predicate, value: written.to_owned() })
        })
    })
}

fn built_in(predicate: &str) -> Option<&'static Phrases> {
    match predicate {
        "name" => Some(&NAME),
        "timezone" => Some(&TIMEZONE),
        "home_city" => Some(&HOME),
        "employer" => Some(&EMPLOYER),
        _ => None,
    }
}

/// The length of "my favorite editor is", for the predicate `favorite_editor`.
fn named(predicate: &str, said: &[Token]) -> Option<usize> {
    let mut at = OWNER.at(said, 0)?;
    for part in tokens(predicate) {
        if said.get(at)?.word.replace("our", "or") != part.word.replace("our", "or") {
            return None;
        }
        at += 1;
    }
    IS.at(said, at)
}

/// The value that `rest` opens with, and whether it is written with capitals.
fn value<'a>(predicate: &str, text: &str, rest: &'a [Token]) -> Option<(&'a [Token], bool)> {
    let capital = |token: &Token| {
        token.word != "i" && text[token.start..].starts_with(|c: char| !c.is_lowercase())
    };
    let proper = capital(rest.first()?);
    // "St. Louis, Missouri" and "Dr. Nwosu" hold a pause.
    let joined = |at: usize| {
        let gap = &text[rest[at - 1].end.min(rest[at].start)..rest[at].start];
        !rest[at].pause
            || (proper
                && (gap.starts_with('.')
                    || gap == ":"
                    || (gap == ", " && predicate == "home_city")))
    };
    let goes_on = |at: usize| {
        let links = PARTICLE.starts(&rest[at..]) && rest.get(at + 1).is_some_and(capital);
        joined(at) && !TRAILER.starts(&rest[at..]) && (!proper || capital(&rest[at]) || links)
    };
    let (value, after) =
        rest.split_at((1..rest.len()).find(|&at| !goes_on(at)).unwrap_or(rest.len()));
    let ends =
        |token: &Token| token.pause || matches!(&*token.word, "and" | "but" | "so" | "because");
    let tail = &after[..after.iter().position(ends).unwrap_or(after.len())];
    let dated = tail.iter().any(|token| token.word.len() == 4 && token.word.parse::<u16>().is_ok());
    let listed =
        after.first().is_some_and(|and| and.word == "and") && after.get(1).is_some_and(capital);
    let asks = has_question_mark(text) && tail.len() == after.len();
    let is_subject = !tail.is_empty() && FINITE.starts(tail);
    let doubtful =
        is_subject || HEDGE.within(tail) || HEDGE.within(value) || NO_VALUE.starts(value);
    let past = dated && tail[0].word != "since";
    (value.len() <= 6 && !(doubtful || past || listed || asks)).then_some((value, proper))
}
