//! What one sentence of a turn does.

use crate::lexicon::{FILLER, GREETING, INTRO, OPENER, PERSON, STANDING};
use crate::mood::{
    clauses, first_clause, is_request, is_standing, opens_question, reads_as_question,
};
use crate::phrases::phrases;
use crate::sentences::has_question_mark;
use crate::token::Token;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A greeting, thanks, a reaction or a bare reply.
    Filler,
    /// A question or a piece of advice that sets no task.
    Aside,
    /// A one-off request.
    Request,
    /// An instruction for all later turns.
    Standing,
    /// A request to remember.
    Explicit,
    Statement,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Reading {
    pub kind: Kind,
    /// It says something about the user that outlasts the task at hand.
    pub lasting: bool,
    pub preference: bool,
}

phrases! {
    REMEMBER = "
        remember|memorise|memorize !when|how|that_time|the_time|those_days|me that|this?
        always remember that?
        can|could|will|would you please|also? remember !when|how|what|where|who|which|if|whether|why that|this?
        i want|need|would_like you to remember|note that|this?
        do_not|never forget !to|about that?
        keep|bear in mind that?
        note|take_note|make_a_note|note_down that? !the|this|it|they i|my|we|our
        make_a_note|note_down|for_future_reference|for_the_record that?
        save|store|add|commit this|that? to|in your|my? memory that?
        recuerda|recuerde|acuérdate_de|no_olvides|ten_en_cuenta|lembre_se_de|lembre_se|lembra_te_de|lembre|lembra|não_esqueça|não_se_esqueça_de que?
        souviens_toi|souvenez_vous|rappelle_toi|rappelez_vous|retiens|retenez|n'oublie_pas|n'oubliez_pas que|qu?
        merk_dir|merke_dir|merken_sie_sich|denk_daran|denke_daran|denk_dran|vergiss_nicht bitte? dass?
        ricorda|ricordati|non_dimenticare|tieni_a_mente|onthoud|zapamiętaj|pamiętaj|kom_ihåg che|dat|że|att?
        запомни|запомните|помни|не_забудь|не_забывай|учти|имей_в_виду пожалуйста? что?
        请|請|帮我|请你|你要? 记住|記住|记一下|记下|别忘了|不要忘记
        覚えて|忘れないで|기억해 おいて? ください|줘?";
    /// Japanese and Korean put the verb last.
    REMEMBER_LAST = "覚えて|忘れないで|記憶して|기억해 おいて|いて? ください|下さい|ね|ほしい|줘|주세요? $";
    POINTS_BACK = "^ remember|do_not_forget that|this|it please? $";
    UNDOES = "
        lol|haha|ha|nah? i_am|i_was? just|only? kidding|joking|jk|j_k !about|aside
        not_really|not|sike|psych|i_wish|as_if|if_only|s|yeah_right ,
        scratch_that|strike_that|i_take_that_back|i_lied|in_my_dreams|or_so_i_thought|or_not|i_used_to_anyway|i_used_to_at_least
        that|this|it is|was a_joke|a_lie|not_true|sarcasm
        es_broma|era_broma|je_plaisante|je_rigole|nur_spaß|war_ein_witz|kleiner_scherz|brincadeira|scherzo|шучу|шутка|开玩笑|冗談";
    CONTINUES = "he|she|his|her|they|their|both";
    /// Imperatives of small talk, which set no task.
    SOCIAL = "
        keep it|that|them? up|going|at_it|on|pushing|working|doing|shining|dreaming|believing|trying|moving|chasing|being|smiling|rocking|in_touch|me_posted|me_updated
        take care|it_easy|your_time|a_look|a_peek
        check|look it|this|that|them|these? out
        look at? what|who|how|forward|this|these|that
        let me know
        let us keep|go|catch|meet|plan|do|make|get|hope|stay|chat|talk|try|hang|see|celebrate|work|continue|spread
        be proud|safe|careful|well|strong|yourself|kind
        do_not|never worry|give_up|quit|stop|let|mind|be|forget_to_have|get_me_wrong|lose
        trust|believe me
        go for_it|get_them|get_em
        tell me more|about_it|about_your
        talk soon|later|to_you
        can|could you believe|imagine|tell_me_more";
    /// Imperatives that advise or encourage. They are dropped, but leave the rest of the turn alone.
    ADVICE = "make_sure|be_sure|do_not_forget_to|focus_on|keep|count_on|do_your|take_some|check_my|remember_to";
    /// First-person sentences about the task in hand.
    TASK_DETAIL = "
        i|we just|also|really|only|still? need|want|would_like|would_love|would_prefer|will_need|expect it|this|that|them|these|the|you|a|an|some|something|help|to_know|to_see|to_make_sure|to_ask|to_understand|to_find|to_send|to_book|to_write|to_get
        i|we am|are|was|keep? getting|seeing|get|see|got|receive this|these|an_error|the_error|errors|the_following|the_same|a_warning
        i|we am|are|was? trying_to|looking_for|wondering|wonder|asking|attaching|pasting|stuck|confused|curious|not_sure|mean|meant
        i|we have? already|just? tried|attached|pasted|uploaded|included|ran|clicked|copied|forgot
        i|we have|had|got a|one|another|some quick? question|questions|error|problem|issue|request|task
        i|we do|can|did not understand|get|know|find|figure|see|remember
        i|we will? need|want ~6 by|before|today|tonight|asap
        my|our ~1 code|build|test|tests|script|function|query|program|question|draft|request is|are|fails|failed|keeps|does|throws|crashes|returns|will|has
        i think|guess|hope|suspect|assume it|this|that|the|there|you";
    /// What makes "I need a …" a lasting need.
    HABIT = "@standing|usually|generally|due_to|because_of|daily|every_day|wheelchair|accessible|step_free|hearing|screen_reader|interpreter|diet|allergy";
    /// A clause that describes the user inside a request or a question.
    SELF = "
        because|since|as|given|given_that|considering|seeing_as|knowing|now_that? i|we !@must|will|would|can_see|could|may|might|said|asked|mentioned
        because|since|as|given_that? my|our ~4 @finite
        je|j|yo|soy|tengo|estoy|ich|eu|sou|tenho|sono|я|у_меня|我是|我对|我有|我不|我喜欢|我住|私は";
    IN_ROLE = "as|being a|an !first|next|last|result|reminder|follow|test|rule|example ~4 , ~6 i|me|my";
    PREFERS = "
        prefer|prefers|preferred|preference|favorite|favourite|dislike|dislikes|hate|hates|aversion|averse|detest|loathe|adore
        i|we ~2 like|love|enjoy|avoid|refuse|rather|can_not_stand|fan_of|only_use|only_eat|only_buy|interested_in
        i want|need|would_like|expect ~3 @answer
        you @must always|never|not
        me_gusta|me_gustan|me_encanta|prefiero|odio|j'aime|j'adore|préfère|déteste|ich_mag|ich_liebe|bevorzuge|hasse|gosto|prefiro|adoro|mi_piace|preferisco|люблю|нравится|предпочитаю|喜欢|喜歡|讨厌|偏好|好き|嫌い";
}

/// The length of the "remember that" which opens a sentence and has something after it.
pub(crate) fn request_to_remember(tokens: &[Token]) -> Option<usize> {
    let opening = OPENER.skip(tokens);
    let end = tokens.len() - opening.len() + REMEMBER.at(opening, 0)?;
    (!FILLER.skip(&tokens[end..]).is_empty()).then_some(end)
}

pub(super) fn opens_with_remember(tokens: &[Token]) -> bool {
    REMEMBER.starts(OPENER.skip(tokens))
}

pub(super) fn undoes(tokens: &[Token]) -> bool {
    UNDOES.starts(tokens) || UNDOES.starts(OPENER.skip(tokens))
}

/// Whether a sentence is just "Remember that."
pub(super) fn points_back(tokens: &[Token]) -> bool {
    POINTS_BACK.starts(OPENER.skip(tokens))
}

pub(super) fn continues(tokens: &[Token]) -> bool {
    CONTINUES.starts(OPENER.skip(tokens))
}

pub(super) fn read(sentence: &str, tokens: &[Token]) -> Reading {
    let kind = kind(sentence, tokens);
    let lasting = match kind {
        Kind::Filler => false,
        Kind::Explicit | Kind::Standing => true,
        Kind::Statement => {
            (!TASK_DETAIL.starts(OPENER.skip(tokens)) || HABIT.within(tokens))
                && (PERSON.within(tokens) || STANDING.within(tokens) || lacks_rules(tokens))
        }
        Kind::Request => describes_user(tokens),
        Kind::Aside => describes_user(tokens) || states_first(tokens),
    };
    let instructs = kind == Kind::Standing
        || (kind == Kind::Explicit && STANDING.within(tokens) && !PERSON.within(tokens));
    Reading { kind, lasting, preference: instructs || PREFERS.within(tokens) }
}

fn kind(sentence: &str, tokens: &[Token]) -> Kind {
    if is_filler(sentence, tokens) {
        return Kind::Filler;
    }
    let opening = OPENER.skip(tokens);
    let marked = has_question_mark(sentence);
    // "Remember my dog?" asks, and "Can you remember that I am vegan?" requests.
    let asks_back = marked
        && !(opens_question(opening) && opening.iter().take(5).any(|token| token.word == "that"));
    let remembers = request_to_remember(tokens).is_some()
        || REMEMBER_LAST.within(tokens)
        || clauses(tokens).skip(1).any(|clause| {
            points_back(clause)
                || (request_to_remember(clause).is_some() && first_clause(tokens).len() <= 3)
        });
    if remembers && !asks_back {
        return Kind::Explicit;
    }
    let social = clauses(tokens).take(2).any(|clause| SOCIAL.starts(OPENER.skip(clause)));
    if !social && is_request(tokens) {
        let advises = clauses(tokens).any(|clause| ADVICE.starts(OPENER.skip(clause)));
        return if is_standing(tokens) {
            Kind::Standing
        } else if advises {
            Kind::Aside
        } else {
            Kind::Request
        };
    }
    if marked || (reads_as_question(tokens) && !sentence.ends_with('!')) {
        return Kind::Aside;
    }
    if social && opening.len() <= 5 && !PERSON.within(tokens) {
        Kind::Filler
    } else {
        Kind::Statement
    }
}

fn is_filler(sentence: &str, tokens: &[Token]) -> bool {
    let rest = FILLER.skip(tokens);
    let Some((name, after)) = rest.split_first() else { return true };
    let before = &tokens[..tokens.len() - rest.len()];
    let greeted = (1..=2).any(|length| {
        before.len() >= length && GREETING.lead(&before[before.len() - length..]) == Some(length)
    });
    let addressed = greeted || (name.pause && !before.is_empty());
    addressed
        && sentence[name.start..].starts_with(char::is_uppercase)
        && !PERSON.starts(rest)
        && FILLER.skip(after).is_empty()
        && after.first().is_none_or(|next| next.pause)
}

fn describes_user(tokens: &[Token]) -> bool {
    IN_ROLE.starts(OPENER.skip(tokens))
        || clauses(tokens).map(|clause| OPENER.skip(clause)).any(|clause| {
            let subject = clause
                .iter()
                .position(|token| PERSON.starts(std::slice::from_ref(token)))
                .unwrap_or(0);
            let own = first_clause(&clause[subject..]);
            SELF.starts(clause)
                && !TASK_DETAIL.starts(&clause[subject..])
                && (clause.len() < tokens.len()
                    || clauses(clause).nth(1).is_some()
                    || !is_request(&own[..own.len().min(4)]))
                && own.len() > 2
        })
}

/// Whether a question opens with a statement: "Went to Rome last week, ever been?"
fn states_first(tokens: &[Token]) -> bool {
    let opening = OPENER.skip(tokens);
    let first = first_clause(opening);
    let english = opening.get(first.len()..).is_some_and(|rest| {
        clauses(rest).any(|clause| opens_question(OPENER.skip(clause)) || clause.len() <= 2)
    });
    english && FILLER.skip(first).len() >= 4 && !opens_question(first) && !INTRO.starts(first)
}

/// Scripts in which the subject is often left out, or for which there is no list of pronouns.
fn lacks_rules(tokens: &[Token]) -> bool {
    tokens.iter().all(|token| !token.word.is_ascii())
        && !tokens.iter().any(|token| token.word.starts_with(crate::chars::is_han))
}
