//! Statements that set a single-valued predicate.

use serde::{Deserialize, Serialize};

use crate::capture::request_to_remember;
use crate::lexicon::{AUX, INTRO, OBJECT, OPENER};
use crate::phrases::{Phrases, phrases};
use crate::sanitise::sanitise;
use crate::sentences::{has_question_mark, sentences};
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

/// The slot that a text sets, if it plainly sets one and says nothing else.
pub fn slot(text: &str, single_valued: &[String]) -> Option<Slot> {
    let text = sanitise(text).text;
    if text.len() > 300 || sentences(&text).len() != 1 || has_question_mark(&text) {
        return None;
    }
    let all = tokens(&text);
    let said = &all[request_to_remember(&all).unwrap_or(0)..];
    let said = OPENER.skip(said);
    let said = &said[PREAMBLE.at(said, 0).unwrap_or(0)..];
    single_valued.iter().find_map(|predicate| {
        let rest = &said[built_in(predicate)
            .and_then(|phrases| phrases.at(said, 0))
            .or_else(|| named(predicate, said))?..];
        // "Lisbon, not Oslo" is a correction; "Lisbon, not really" is none.
        let capital = |token: &Token| text[token.start..].starts_with(char::is_uppercase);
        let corrects = |&at: &usize| {
            rest[at].pause
                && rest[at].word == "not"
                && at + 1 < rest.len()
                && rest[at + 1..].iter().all(capital)
        };
        let rest = &rest[..(0..rest.len()).find(corrects).unwrap_or(rest.len())];
        let role = (predicate == "employer").then(|| ROLE.matches(rest).next()).flatten();
        let value = &rest
            [..role.or_else(|| TRAILER.matches(rest).next()).map_or(rest.len(), |tail| tail.start)];
        let (first, last) = (value.first()?, value.last()?);
        let signs = text[last.end..].bytes().take_while(|b| matches!(b, b'+' | b'#')).count();
        let written = &text[first.start..last.end + signs];
        fits(predicate, &text, value).then(|| Slot {
            subject: "user".to_owned(),
            predicate: predicate.clone(),
            value: written.to_owned(),
        })
    })
}

phrases! {
    PREAMBLE = "update|these_days|nowadays|currently|from_now_on|as_of_today|good_news|big_news|for_the_record";
    TRAILER = "
        now|currently|nowadays|these_days|at_the_moment|right_now|recently|today|yesterday|btw|by_the_way|please|instead|from_now_on|thanks now? $
        last|this week|month|year|weekend $
        a|two|three|a_few days|week|weeks|month|months ago $
        time_zone|timezone now? $
        に住んでいます|に住んでる|です|と申します|で働いています|工作 $";
    ROLE = "as a|an ~3 $";
    NAME = "
        my|the_user_s|user_s full|first|preferred|new? name is now|actually?
        you_can|just? call me
        i|the_user go|goes by
        i_am|the_user_is called|named
        i|the_user prefer|prefers to be called
        i have? changed my name to
        me_llamo|mi_nombre_es|je_m'appelle|ich_heiße|mein_name_ist|meu_nome_é|me_chamo|mi_chiamo|меня_зовут|我叫|我的名字是|私の名前は";
    TIMEZONE = "
        my|the_user_s|user_s current|new|local? timezone|time_zone|tz is now|actually|currently?
        i have? changed|switched my timezone|time_zone to
        mi_zona_horaria_es|mon_fuseau_horaire_est|meine_zeitzone_ist|meu_fuso_horário_é|мой_часовой_пояс|我的时区是
        i_am|the_user_is now? in|on the?";
    HOME = "
        i|we|the_user|user now|currently|still|actually? live|lives|reside|resides now? in
        i_am|we_are|the_user_is|user_is now|currently? living|based in
        i|we|the_user|user have|has? just|recently|now? moved|relocated back? to
        i|we|the_user|user have|has? just|recently|now? moved|relocated from ~3 to
        my|the_user_s home_city|city|home is now? in?
        ahora? vivo_en|j'habite_à|je_vis_à|ich_wohne_in|ich_lebe_in|ich_wohne_jetzt_in|moro_em|eu_moro_em|vivo_em|vivo_a|abito_a|я_живу_в|我住在|我现在住在|我搬到了";
    EMPLOYER = "
        i|the_user|user now|currently|still|actually? work|works now? at|for
        i_am|the_user_is|user_is now|currently? working|employed at|for|by
        i|the_user have|has? just|recently? started working|a_new_job|a_job at|for
        my|the_user_s|user_s current|new? employer is now?
        trabajo_en|trabajo_para|je_travaille_chez|ich_arbeite_bei|trabalho_na|trabalho_no|lavoro_per|я_работаю_в";
    OWNER = "my|the_user_s|user_s current|new?";
    IS = "is now|actually|currently?";
    /// Words that make a value a remark, a hedge or a time.
    NO_VALUE = "
        not|no|never|none|nothing|unknown|maybe|probably|perhaps|still|also|too|very|so|really|quite|always|often|either|or|but|because|if|unless|until|when|that|which|who|i|my|you|it
        lol|jk|haha|kidding|hard|easy|long|short|wrong|bad|good|great|fine|slow|broken|weird|common|rare|unusual|different|same|secret|private|important|irrelevant|mud|down|gone
        tomorrow|tonight|later|back|asap|soon|sometime|anytime|crazy|monday|tuesday|wednesday|thursday|friday|saturday|sunday|mondays|fridays|weekends|night|nights|home|fear|denial|hope|hell|peace|free|myself";
    /// Things that people move to or live in that are no city.
    NO_CITY = "^ @region|linux|windows|mac|macos|ubuntu|android|ios|iphone|python|rust|go|java|typescript|javascript|react|vim|neovim|emacs|vs_code|vscode|excel|gmail|outlook|slack|notion|github|gitlab|aws|azure|postgres|firefox|chrome|google|microsoft|apple|amazon|sales|marketing|engineering|hr|plan_b|narnia|mars|hogwarts|january|february|march|april|may|june|july|august|september|october|november|december $";
    ZONE = "utc|gmt|cet|cest|eet|eest|wet|bst|ist|jst|kst|msk|sgt|aest|aedt|nzst|est|edt|cst|cdt|mst|mdt|pst|pdt|eastern|pacific|central_time|mountain_time|central_european";
    PARTICLE = "de|del|da|do|di|la|le|van|von|der|den|am|an|upon|on|of|the|and|al|el|bin|sur|en|s";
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

fn fits(predicate: &str, text: &str, value: &[Token]) -> bool {
    let written = &text[value[0].start..value[value.len() - 1].end];
    let capital = |token: &Token| text[token.start..].starts_with(|c: char| !c.is_lowercase());
    let proper = capital(&value[0])
        && (0..value.len()).all(|at| {
            capital(&value[at])
                || (PARTICLE.starts(&value[at..])
                    && (at + 1 < value.len() || value[at].word == "s"))
        });
    let numeric = value.iter().any(|token| token.word.bytes().all(|b| b.is_ascii_digit()));
    let pauses = written.matches([',', ';', '(', '—', '，', '、']).count();
    let lower_word = |token: &Token| {
        !capital(token)
            && (token.word.ends_with("ed") || token.word.ends_with("ing"))
            && token.word.len() > 5
    };
    let remark = value.iter().any(lower_word)
        || (0..value.len()).any(|at| {
            !capital(&value[at])
                && [&AUX, &INTRO, &OBJECT]
                    .iter()
                    .any(|class| class.starts(&value[at..]) && !value[at].word.starts_with('t'))
        });
    let listed = value.iter().any(|token| token.word == "and");
    if value.len() > 6
        || NO_VALUE.within(value)
        || pauses > usize::from(predicate == "home_city")
        || (remark && !proper)
    {
        return false;
    }
    let whole = |class: &crate::phrases::Words| class.lead(value) == Some(value.len());
    let introduced = text[..value[0].start].to_lowercase();
    match predicate {
        // In lower case only "my name is" is sure to bring a name.
        "name" => {
            !numeric && !listed && (proper || (value.len() <= 2 && introduced.contains("name is")))
        }
        "timezone" => {
            let zone = ZONE.starts(value)
                || ["UTC", "GMT"].iter().any(|zone| written.to_uppercase().starts_with(zone));
            !listed
                && (zone
                    || (proper && written.contains('/'))
                    || (introduced.contains("zone") && proper))
        }
        "home_city" => {
            !numeric
                && !listed
                && !NO_CITY.starts(value)
                && (proper || whole(&crate::lexicon::CITY))
        }
        "employer" => {
            (proper && !written.starts_with(|c: char| c.is_ascii_digit())
                || written.chars().nth(1).is_some_and(char::is_uppercase) && value.len() == 1)
                && !whole(&crate::lexicon::CITY)
                || (value.len() == 1 && introduced.contains("employer is"))
        }
        _ => !listed,
    }
}
