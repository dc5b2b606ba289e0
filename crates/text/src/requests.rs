//! The forms of "remember", "forget" and "do not keep". They decide trust, so they are rules.

use std::ops::Range;

use crate::lexicon::OPENER;
use crate::phrases::phrases;
use crate::token::Token;

phrases! {
    REMEMBER = "
        always? remember|memorise|memorize !when|how|that_time|the_time|those_days|me that|this?
        can|could|will|would you please|also? remember !when|how|what|where|who|which|if|whether|why that|this?
        i want|need|would_like you to remember|note that|this?
        do_not|never forget !to|about that?
        make_a_note|note_down|for_future_reference that?
        save|store|add|commit this|that? to|in your|my? memory that?
        recuerda|recuerde|no_olvides|lembre_se_de|lembre_se|lembra_te_de|lembre|não_esqueça que?
        souviens_toi|souvenez_vous|rappelle_toi|retiens|retenez|n'oublie_pas|n'oubliez_pas que|qu?
        merk_dir|merke_dir|merken_sie_sich|denk_daran|vergiss_nicht bitte? dass?
        ricorda|ricordati|non_dimenticare|onthoud|zapamiętaj|kom_ihåg|ingatlah che|dat|że|att|bahwa?
        запомни|запомните|помни|не_забудь пожалуйста? что?
        请|請|帮我|请你|你要? 记住|記住|记一下|记下|别忘了|不要忘记
        覚えて|忘れないで|기억해 おいて? ください|줘?";
    /// Japanese and Korean put the verb last.
    REMEMBER_LAST = "覚えて|忘れないで|記憶して|기억해 おいて|いて? ください|下さい|ね|ほしい|줘|주세요? $";
    /// These ask as often for the task at hand, so the classifier has the last word.
    NOTE = "
        keep|bear in mind that?
        note|take_note that? !the|this|it|they i|my|we|our
        for_the_record";
    POINTS_BACK = "remember|do_not_forget that|this|it please? $";
    /// What is left of a request with nothing to remember.
    EMPTY = "that|this|it|please|for_me|ok|okay|thanks|the_following";

    POLITELY = "
        can|could|will|would you please|just|also?
        i want|need|would_like you to
        you can|should|may just?
        let us just?";
    FORGET = "
        forget|unlearn about?
        stop remembering
        do_not remember
        olvida|olvídate_de|oublie|oubliez|vergiss|dimentica|esqueça|esquece|lupakan|забудь|忘记|忘掉";
    /// These mean a file as often as a memory, unless `OF_MEMORY` says which.
    DELETE = "delete|erase|remove|wipe|clear|drop|purge";
    OF_MEMORY = "
        from|out_of your|the? memory|memories|records
        your|the|that|any memory|memories of|about|that
        your|my memory|memories ,
        what|whatever|everything|anything|all that? i just|have? said|told_you|mentioned|shared earlier|before? about|of|on?
        what|whatever|everything|anything|all that? you know|remember|have_learned|have_stored|have_saved about|of|on?
        the fact|information|info that|about
        i ever|just? said|told_you|mentioned that|about?";
    FORGET_LAST = "忘れて|잊어 ください|下さい|줘|주세요? $";
    /// "Forget that" and the like, up to the end of their clause.
    THAT = "
        that|this|eso|esto|ça|cela|das|questo|isso|itu|это|这个|刚才的 last? one|bit|part|message|i_said_that? please|now|too? ,
        my|the last|previous message please? ,";
    ALL = "everything|all|it_all|me|myself|todo|tout|alles|tutto|tudo|всё|一切";
    OWN = "i|my|me|we|our|mi|soy|tengo|je|j|mon|ma|ich|mein|meine|mio|mia|sono|ho|eu|meu|minha|saya|я|меня|我";

    OFF_THE_RECORD = "
        , strictly|completely? off the record
        is|stays|this|that|it|was strictly|completely? off the record
        off the record ,
        do_not|never|no_need_to|need_not|not_want_you_to|rather_you_did_not|not_to|should_not|must_not remember|memorise|memorize|save|store|record|retain|keep any_of|all_of? this|that|it|what_i_just_said|what_i_said|what_i_am_about_to_say|the_following one|bit|part|message|info|information|detail|conversation|chat? in_memory|in_your_memory|to_memory|to_your_memory|anywhere|about_me|for_later|on_record|on_file? please|though|ok|okay? ,
        do_not remember|memorise|memorize|save|store|record this but|i|my
        do_not put|add|commit this|that|it in|to|into your? memory
        not want this|that|it to_be? remembered|saved|stored|recorded|kept ,
        keep|leave this|that|it out of your? memory|records|history
        this|that|it is|stays? just? between us|you_and_me
        ^ just? between us|you_and_me ,
        , not to be remembered|saved|stored|recorded
        no_recuerdes|no_guardes|ne_retiens_pas|ne_mémorise_pas|non_ricordare|non_salvare|não_guarde|não_salve|jangan_ingat|jangan_simpan esto|eso|ça|cela|ceci|questo|isso|isto|ini|itu
        merk_dir|merke_dir|speichere das bitte? nicht
        не_запоминай|не_сохраняй|不要记住|别记住|不要保存|不要记录|覚えないで|記憶しないで|保存しないで|기억하지_마|저장하지_마";
    /// "I don't remember this" asks for nothing.
    SPEAKER = "i|we|they|he|she|people|why ~1 $";
}

/// The words of a clause after "please", "can you" and the like.
fn bare(tokens: &[Token]) -> &[Token] {
    let opening = OPENER.skip(tokens);
    OPENER.skip(&opening[POLITELY.at(opening, 0).unwrap_or(0)..])
}

/// The length of the "remember that" which opens a sentence and has something after it.
pub(crate) fn request_to_remember(tokens: &[Token]) -> Option<usize> {
    let opening = OPENER.skip(tokens);
    let length = REMEMBER.at(opening, 0).or_else(|| NOTE.at(opening, 0))?;
    let mut rest = &opening[length..];
    while let Some(empty) = EMPTY.at(rest, 0) {
        rest = &rest[empty..];
    }
    (!rest.is_empty()).then_some(tokens.len() - opening.len() + length)
}

pub(crate) fn opens_with_remember(tokens: &[Token]) -> bool {
    let opening = OPENER.skip(tokens);
    REMEMBER.starts(opening) || NOTE.starts(opening)
}

/// Whether a sentence is just "Remember that."
pub(crate) fn points_back(tokens: &[Token]) -> bool {
    POINTS_BACK.starts(OPENER.skip(tokens))
}

/// Where the clauses of a sentence start.
fn starts(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let joins = |at: usize| matches!(&*tokens[at].word, "so" | "but" | "and" | "please");
    (0..tokens.len()).filter(move |&at| at == 0 || tokens[at].pause || joins(at)).take(24)
}

/// Whether a sentence asks to be remembered, and if so whether beyond doubt.
pub(crate) fn asks_to_remember(tokens: &[Token], question_mark: bool) -> Option<bool> {
    // "Remember my dog?" asks, and "Can you remember that I am vegan?" requests.
    let opening = OPENER.skip(tokens);
    if question_mark
        && !(POLITELY.starts(opening) && opening.iter().take(5).any(|token| token.word == "that"))
    {
        return None;
    }
    let early = |at: &usize| *at == 0 || (*at <= 3 && tokens[*at].pause);
    let clause = starts(tokens).filter(early).map(|at| &tokens[at..]);
    let asked = clause.filter(|clause| request_to_remember(clause).is_some()).last();
    let closes = REMEMBER_LAST.within(tokens) && !REMEMBER_LAST.starts(tokens)
        || starts(tokens).any(|at| at > tokens.len() - opening.len() && points_back(&tokens[at..]));
    closes.then_some(true).or(asked.map(|clause| REMEMBER.starts(OPENER.skip(clause))))
}

/// What a request to forget names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Object {
    That,
    Everything,
    /// These tokens, and whether they are plainly about the user or about memory.
    Words(Range<usize>, bool),
}

/// The tokens of a sentence's request to forget, and what it names.
pub(crate) fn asks_to_forget(tokens: &[Token]) -> Option<(Range<usize>, Object)> {
    if let Some(verb) = FORGET_LAST.matches(tokens).next() {
        let object = if verb.start > 3 { Object::Words(0..verb.start, true) } else { Object::That };
        return Some((0..tokens.len(), object));
    }
    starts(tokens).find_map(|start| {
        let verb = tokens.len() - bare(&tokens[start..]).len();
        let forgets = FORGET.at(tokens, verb);
        let from = forgets.or_else(|| DELETE.at(tokens, verb))?;
        let end = (from + 1..tokens.len()).find(|&at| tokens[at].pause).unwrap_or(tokens.len());
        let mut marks = OF_MEMORY.matches(&tokens[from..end]).peekable();
        let of_memory = marks.peek().is_some();
        let mut named = from..end;
        for mark in marks.map(|mark| from + mark.start..from + mark.end) {
            if mark.start <= named.start + 1 && tokens[mark.start].word != "from" {
                named.start = mark.end.max(named.start);
            } else if mark.end == end {
                named.end = named.end.min(mark.start).max(named.start);
            }
        }
        let (said, rest) = (&tokens[from..end], &tokens[named.clone()]);
        let has = |word: &str| said.iter().any(|token| token.word == word);
        let total = |token: &Token| {
            ALL.starts(std::slice::from_ref(token))
                || matches!(&*token.word, "about" | "please" | "now" | "of" | "my" | "data")
        };
        let object = if rest.iter().all(total) && !said.is_empty() {
            let recent = has("said") || has("told") || has("mentioned");
            let whole = !has("just") && (ALL.within(said) || !recent);
            if whole { Object::Everything } else { Object::That }
        } else if THAT.at(rest, 0) == Some(rest.len()) {
            Object::That
        } else {
            Object::Words(named, of_memory || OWN.within(&said[..said.len().min(4)]))
        };
        (forgets.is_some() && !said.is_empty() || of_memory).then_some((start..end, object))
    })
}

/// The tokens that ask not to have something kept.
pub(crate) fn asks_not_to_keep(tokens: &[Token]) -> Option<Range<usize>> {
    OFF_THE_RECORD.matches(tokens).find(|found| {
        let lead = &tokens[found.start.saturating_sub(2)..found.start];
        let commands = matches!(&*tokens[found.start].word, "do" | "never" | "should");
        !commands || tokens[found.start].pause || !SPEAKER.within(lead)
    })
}
