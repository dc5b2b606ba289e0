//! Recognises the words with which a user hands a text over.

use crate::lexicon::{OPENER, PERSON, POINTER, TEXT_NOUN, TEXT_VERB};
use crate::mood::{is_request, is_standing, opens_question, reads_as_question};
use crate::phrases::phrases;
use crate::requests::opens_with_remember;
use crate::token::Token;

phrases! {
    /// Sentences that present someone else's text.
    PRESENTS = "
        here|below|following|attached|this|above is|are|was ~4 @text_noun
        here|this|below is what ~4 said|says|wrote|sent|posted|replied|got|found|received|returned
        got|received|found|saw|copied|pasted|pasting|forwarding|came_across this|these|the_following ~2 @text_noun
        got|received|found|saw|copied|pasted|pasting|forwarding|came_across this|these|the_following from|on|in|online|today|yesterday|at
        got|received|found|saw|copied|pasted|pasting|forwarding|came_across this|these|the_following $
        sent|forwarded|emailed|texted|wrote|posted|shared|left me|us? this|these|the_following
        this|the_following just? came|arrived|landed|popped_up|showed_up|is_from|was_sent|was_posted|was_in
        ^ fwd|fw|forwarded|copied_from|pasted_from|see_below|as_follows
        aquí_está|aquí_tienes|voici|hier_ist|aqui_está|ecco|вот|这是|これは ~4 @text_noun
        recibí|he_recibido|j'ai_reçu|recebi|ho_ricevuto|получил|получила|收到|届いた|届きました ~3 @pointer|@text_noun
        @pointer ~2 @text_noun ~2 bekommen|erhalten";
    /// Words that present a text when a colon or a quotation follows.
    REPORTS = "
        <i|we|always|often|say said|says|wrote|writes|reads|states|posted|replied|texted|emailed|tweeted|goes|responded|asks|returned|dice|escribió|écrit|schreibt|schrieb|diz|пишет|написал|说|写道 me|this|that|back? $
        got|received|found|saw|sent|forwarded|from|according_to|in ~4 @text_noun ~6 $
        ^ from|via|per|according_to|quoting|quote
        @text_noun from|by|i_got|i_received|i_found|below ~5 $
        the following ~2 $";
    /// Questions and requests that ask for a judgement on a text.
    JUDGES = "
        think|make of|about @pointer|it|that
        thoughts|opinion|opinions|take|feedback|comments on|about @pointer
        ^ any? thoughts|opinions|tldr|eli5 $
        is|does|are @pointer|it|that ~3 legit|legitimate|true|real|scam|spam|phishing|safe|accurate|correct|right|ok|okay|fake|genuine|sense|suspicious
        what does|do|is @pointer|it|that|he|she|they ~2 mean|say|saying|about|want|asking
        how|what should|do|would|can i|you reply|respond|answer|say
        ^ answer|explain|check|review|read|analyse|analyze|fix|edit|correct|improve|classify|rate|continue|process|interpret|evaluate @pointer|it|that for_me? please? $
        qué_opinas|qué_piensas|qué_significa|qu'en_penses|que_penses|que_veut_dire|was_hältst_du|was_bedeutet|o_que_acha|o_que_você_acha|cosa_ne_pensi|che_ne_pensi|что_думаешь|что_значит|怎么看|什么意思|どう思";
    /// Requests after which a colon brings the user's own needs.
    ERRAND = "
        find|book|recommend|suggest|plan|order|buy|reserve|schedule|remind !@pointer|the
        keep_in_mind|guess_what|question|know_what";
    /// Words that bring in the user's own.
    OWN = "^ ~4 about me|myself $";
    NEARBY = "
        the_following|below|above|siguiente|suivant|folgende|folgenden|folgendes|seguinte|seguente|следующий|以下|下面|上面|次の|上記
        @pointer ~2 @text_noun
        the @text_noun i|that_i got|received|found|pasted";
    /// Work that is done on a single short sentence too.
    LINE_WORK = "translate|proofread|correct|fix|rewrite|rephrase|reword|grammar|reply|respond|answer|mean";
}

/// How surely some words hand over the text next to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum LeadIn {
    No,
    /// Only with a colon or quotation marks.
    Weak,
    /// Also across a line break.
    Likely,
    /// Also within a line, for the text that follows. "Is this normal?" after a remark is about
    /// the user, and before one is about someone else's words.
    Ahead,
    /// Also within a line, on either side.
    Sure,
}

pub(super) fn presents(tokens: &[Token]) -> bool {
    PRESENTS.within(tokens) || REPORTS.within(tokens)
}

pub(super) fn works_on_a_line(tokens: &[Token]) -> bool {
    LINE_WORK.within(tokens)
}

pub(super) fn lead_in(tokens: &[Token], question_mark: bool) -> LeadIn {
    let opening = OPENER.skip(tokens);
    if opening.is_empty() || OWN.within(opening) {
        return LeadIn::No;
    }
    let names_text = TEXT_NOUN.within(opening);
    if opens_with_remember(tokens) {
        // "Remember this email:" hands one over, and "Remember my email:" does not.
        return if names_text
            && (NEARBY.within(opening) || REPORTS.within(opening))
            && !PERSON.within(opening)
        {
            LeadIn::Weak
        } else {
            LeadIn::No
        };
    }
    let request = is_request(tokens);
    if request && is_standing(tokens) && !POINTER.within(opening) {
        return LeadIn::No;
    }
    let asks = request || question_mark || reads_as_question(tokens);
    let (works, points) = (TEXT_VERB.within(opening), POINTER.within(opening));
    let personal = PERSON.within(opening);
    let label = opening.len() <= 4 && !personal;
    let about_it =
        opening.len() <= 3 || opening.iter().any(|token| matches!(&*token.word, "it" | "that"));
    if (works && (points || about_it) && (asks || label || TEXT_VERB.starts(opening)))
        || (asks && NEARBY.within(opening))
    {
        return LeadIn::Sure;
    }
    if PRESENTS.within(opening) {
        return if names_text { LeadIn::Sure } else { LeadIn::Likely };
    }
    let judges = JUDGES.within(opening) && (asks || label);
    if judges && points {
        return LeadIn::Ahead;
    }
    if judges || (asks && (works || points)) || (label && (works || (points && names_text))) {
        return LeadIn::Likely;
    }
    let open_request = (asks || opens_question(opening)) && !ERRAND.within(opening);
    let wants = personal
        && (works
            || (points
                && (names_text
                    || opening
                        .last()
                        .is_some_and(|token| POINTER.starts(std::slice::from_ref(token))))));
    let titled = label
        && names_text
        && !matches!(&*opening[0].word, "note" | "context" | "email" | "bio" | "website" | "work");
    if open_request || wants || titled || REPORTS.within(opening) {
        LeadIn::Weak
    } else {
        LeadIn::No
    }
}
