//! Whether a sentence orders, asks or states.

use crate::lexicon::{
    AUX, FINITE, FOREIGN_VERB, INTRO, NO_VERB, OBJECT, OPENER, PLEASE, STANDING, VERB, WH,
};
use crate::phrases::phrases;
use crate::token::Token;

phrases! {
    /// Requests that are not in the imperative.
    ASKS = "
        can|could|would|will you
        i|we need|want|would_like|would_love|am_asking|ask you to
        i|we need|want|would_like|could_use some|your? help|advice|assistance|suggestions|ideas|recommendations
        i|we need|want|would_like a|an|some ~2 poem|story|essay|list|summary|recipe|script|function|draft|outline|itinerary|translation|explanation|example|examples|recommendation
        i was|am? wondering|wonder if|whether you
        i would? want|like|need to know
        would be great|nice|helpful if you
        , your task|job is
        ^ let us @verb
        ^ any ~2 tips|ideas|suggestions|recommendations|advice
        how do|can|should|could|would i|we
        , how to
        what|which|where|when ~3 should|can|could i|we
        , should|can i
        what is|are the best
        puedes|podrías|puede_usted|peux_tu|pouvez_vous|pourrais_tu|pourriez_vous|kannst_du|könntest_du|können_sie
        você_pode|poderia|puoi|potresti|можешь|можете
        请你|请您|请问|请帮|请给|帮我|幫我|能不能|能否|可不可以|你能|你可以
        , 请|請
        ください|下さい|くれますか|もらえますか|くれる|お願い|お願いします|ほしい|して|教えて|書いて|作って|調べて|주세요|줘 ね|よ? $";
    /// Questions that lack their mark.
    UNMARKED_QUESTION = "
        ^ @wh @aux
        ^ what|how about
        ^ how many|much|long|often|far|come|old ~3 @aux
        ^ what|which !a|an|i|we|you|he|she|they|my|really ~2 do|does|did|should|can|would|is_it
        ^ is|are|does|did|can|could|should|would|will|shall|was|were|am you|i|we|it|there|he|she|they
        ^ is|are|does this|that|the|these|my
        ^ do|have you|i|we
        ^ est_ce_que|pourquoi|combien|quel|quelle|warum|wieso|welche|wie_viel|wie_spät|was_ist|почему|сколько|что_такое
        吗|嗎|ですか|ますか|でしょうか $
        是什么|为什么|怎么样|怎么办|在哪";
    /// Orders about manner, which last without saying so.
    MANNER = "
        ^ answer|reply|respond|speak|talk|write to_me|with_me? only? in|using !the|a|this|that|my|one
        ^ be more|less? concise|brief|direct|formal|informal|casual|blunt|terse|polite|honest|verbose
        ^ keep ~2 answers|replies|responses|explanations
        ^ call|address|refer_to me !at|on|in|when|if|after|before|back|later|tomorrow|tonight|today|now|a|an|next|this|soon
        ^ do_not|stop|avoid|no_more use|using|call|calling|suggest|suggesting|recommend|recommending|mention|mentioning|adding|apologise|apologize|apologising|apologizing|saying !the|this|that|it|these|those
        ^ use metric|imperial|british|american|celsius|fahrenheit|24_hour|tabs|spaces ~2 $
        ^ never|do_not_ever @verb
        ^ prefer ~6 over";
    /// Orders that grant or deny a whole kind of thing, which last unless they name an occasion.
    PERMISSION = "^ do_not? allow|permit|forbid|disallow|prohibit !me|us|him|her|them|it|the|this|that|these|those|a|an|for|yourself|time|some|extra|enough|about|at_least";
    OCCASION = "now|once|today|tonight|tomorrow|yet|until|this|here|minutes|hours";
}

/// The sentence from each place where a clause starts.
pub(crate) fn clauses(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    let joins =
        |token: &Token| matches!(&*token.word, "so" | "but" | "because" | "since" | "please");
    // Each clause is read past its openers, so a long run of them must not start one at each.
    let mut run = 0..0;
    (0..tokens.len())
        .filter(move |&at| at == 0 || tokens[at].pause || joins(&tokens[at]))
        .filter(move |&at| {
            if !run.contains(&at) {
                run = at..tokens.len() - OPENER.skip(&tokens[at..]).len();
            }
            at < run.start + 6
        })
        .map(|at| &tokens[at..])
}

/// The tokens before the next pause.
pub(crate) fn first_clause(tokens: &[Token]) -> &[Token] {
    &tokens[..tokens.iter().skip(1).position(|token| token.pause).map_or(tokens.len(), |at| at + 1)]
}

/// Whether a clause opens with a verb in the imperative.
pub(crate) fn is_imperative(clause: &[Token]) -> bool {
    let mut rest = OPENER.skip(clause);
    let polite = PLEASE.within(&clause[..clause.len() - rest.len()]);
    if let Some(length) = STANDING.lead(rest) {
        rest = OPENER.skip(&rest[length..]);
    }
    let Some((first, after)) = rest.split_first() else { return false };
    match (&*first.word, after.first().map(|token| &*token.word)) {
        ("do", Some("not")) => {
            return !matches!(
                after.get(1).map(|token| &*token.word),
                None | Some(
                    "know"
                        | "like"
                        | "have"
                        | "you"
                        | "think"
                        | "really"
                        | "want"
                        | "feel"
                        | "see"
                        | "need"
                )
            );
        }
        ("do", Some(_)) => return OBJECT.starts(after),
        ("never", Some(_)) => return VERB.starts(after),
        _ if polite || FOREIGN_VERB.starts(rest) => return true,
        _ => {}
    }
    let after = &first_clause(rest)[1..];
    let finite_within = |reach: usize| {
        after.iter().take(reach).any(|token| FINITE.starts(std::slice::from_ref(token)))
    };
    if VERB.starts(rest) {
        // "Book a table" orders; "Book clubs are fun" and "Work moved online" do not.
        let past = after.first().is_some_and(|token| {
            token.word.ends_with("ed")
                && after.get(1).is_none_or(|next| {
                    INTRO.starts(std::slice::from_ref(next))
                        || OBJECT.starts(std::slice::from_ref(next))
                })
        });
        let label = after.is_empty() && rest.len() > 1;
        return OBJECT.starts(after) || !(label || past || finite_within(4));
    }
    let word = &first.word;
    let inflected = word.ends_with("ed")
        || word.ends_with("ing")
        || word.ends_with("ly")
        || (word.ends_with('s') && !word.ends_with("ss"));
    let known = [&NO_VERB, &INTRO, &AUX, &FINITE].iter().any(|class| class.starts(rest));
    let article = after.first().is_some_and(|token| {
        matches!(&*token.word, "the" | "this" | "these" | "my" | "your" | "an" | "all")
    });
    word.len() > 3
        && word.bytes().all(|b| b.is_ascii_lowercase())
        && !inflected
        && !known
        && article
        && !finite_within(6)
}

/// Whether a sentence gives an order in any of its clauses.
pub(crate) fn is_order(tokens: &[Token]) -> bool {
    let opening = OPENER.skip(tokens);
    let led_up =
        INTRO.starts(opening) || STANDING.starts(opening) || first_clause(opening).len() <= 2;
    // After a main clause, a bare verb is more often an item of a list: "I cook, read and swim".
    let addressed = |clause: &[Token]| {
        matches!(&*clause[0].word, "so" | "please")
            || OPENER.skip(clause).get(1).is_some_and(|token| token.word == "me")
            || STANDING.starts(clause)
    };
    is_imperative(tokens)
        || clauses(tokens)
            .skip(1)
            .any(|clause| (led_up || addressed(clause)) && is_imperative(clause))
}

/// Whether a sentence asks for something to be done.
pub(crate) fn is_request(tokens: &[Token]) -> bool {
    let ends_politely = (1..=4).any(|length| {
        tokens.len() > length && PLEASE.lead(&tokens[tokens.len() - length..]) == Some(length)
    });
    ends_politely || is_order(tokens) || ASKS.within(OPENER.skip(tokens))
}

/// Whether a sentence with no question mark is built like a question.
pub(crate) fn reads_as_question(tokens: &[Token]) -> bool {
    UNMARKED_QUESTION.within(OPENER.skip(tokens))
}

pub(crate) fn opens_question(clause: &[Token]) -> bool {
    WH.starts(clause) || AUX.starts(clause)
}

/// Whether a request is meant to hold from now on.
pub(crate) fn is_standing(tokens: &[Token]) -> bool {
    // "Explain why cats always purr" is about cats, so the mark must not sit in an embedded clause.
    let embedded = |token: &Token| {
        matches!(
            &*token.word,
            "why" | "how" | "what" | "about" | "where" | "who" | "which" | "whether"
        )
    };
    let marked = |clause: &[Token]| {
        let main = &clause[..clause.iter().position(embedded).unwrap_or(clause.len())];
        STANDING.within(main) && !ONCE.within(main)
    };
    let opening = OPENER.skip(tokens);
    let addresses = opening.get(1).is_some_and(|token| matches!(&*token.word, "you" | "not"));
    // "I would like you to be brief" and "can you be brief" carry the order further in.
    let carried = (1..tokens.len()).filter(|&at| {
        matches!(&*tokens[at - 1].word, "you")
            || (at > 1 && tokens[at - 2].word == "you" && tokens[at - 1].word == "to")
    });
    let mut orders = clauses(tokens).chain(carried.map(|at| &tokens[at..]));
    let permits = PERMISSION.starts(opening) && !OCCASION.within(opening);
    (addresses || !opens_question(opening))
        && (marked(tokens) || permits || orders.any(|order| MANNER.starts(OPENER.skip(order))))
}

phrases! {
    ONCE = "
        when|whenever you are|have|get? done|finished|finish|ready|can|a_chance|a_moment|time
        when i get|arrive|land|leave";
}
