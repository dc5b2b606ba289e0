//! Suppositions, role-play and jokes: the user's words, but not true of them.

use crate::lexicon::OPENER;
use crate::phrases::phrases;
use crate::token::Token;

phrases! {
    /// A game, which lasts until it is ended.
    PLAYS = "
        let_us|can_we|shall_we|want_to|time_to|we_will|we_are_going_to do|play|try|start? a|some? role_play|roleplay|role_playing|roleplaying|pretend
        , role_play|roleplay as|with|time
        in this role_play|roleplay
        i will play|be_playing the_role|the_part|a_character";
    ENDS = "
        end|stop|exit|quit|enough|done_with|no_more of? the|this|our? role_play|roleplay|role_playing|roleplaying|pretending|game
        out_of_character|ooc|in_real_life|back_to_reality|in_reality|for_real";
    /// A supposition, which lasts to the end of the turn.
    SUPPOSES = "
        ^ let_us? suppose|supposing|imagine|pretend|assume_that|assume_i|hypothetically !my_surprise|how
        ^ let_us say|assume
        ^ say|what_if i|we|my
        for the sake of argument
        in|for this|my|the|our story|scenario|hypothetical|screenplay|scene ,
        my character is|has|says|lives
        as if|though i
        from the perspective|point_of_view of
        supongamos|imagina|imaginons|supposons|stell_dir_vor|angenommen|immagina|supponiamo|suponha|представь|допустим|假设|假如|假装|仮に";
    UNREAL = "
        ^ if i|we|my ~14 would|could|might
        ^ if i|we were|had
        ^ i|we would !like|love|prefer|rather ~10 if i|we";
    TAKES_BACK = "
        lol|haha|ha|nah? i_am|i_was? just|only? kidding|joking|jk !about|aside
        not_really|not|sike|i_wish|as_if|yeah_right|scratch_that|strike_that|i_take_that_back|i_lied ,
        that|this|it is|was a_joke|a_lie|not_true|sarcasm
        es_broma|je_plaisante|nur_spaß|brincadeira|scherzo|шучу|开玩笑|冗談";
    /// Of those, the ones that cannot be an answer to a question.
    ANSWERS = "not_really|not|i_wish|as_if|yeah_right|that_is_not_true|this_is_not_true|it_is_not_true";
}

/// How far a sentence's make-believe reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Frame {
    Sentence,
    Turn,
    Game,
    /// It ends any of these.
    Ends,
}

pub(super) fn frame(tokens: &[Token]) -> Option<Frame> {
    let opening = OPENER.skip(tokens);
    let frames = [
        (&ENDS, Frame::Ends),
        (&PLAYS, Frame::Game),
        (&SUPPOSES, Frame::Turn),
        (&UNREAL, Frame::Sentence),
    ];
    frames.into_iter().find(|(phrases, _)| phrases.within(opening)).map(|(_, frame)| frame)
}

/// Whether a sentence opens with "just kidding" or the like.
pub(super) fn takes_back(tokens: &[Token]) -> bool {
    TAKES_BACK.starts(tokens) || TAKES_BACK.starts(OPENER.skip(tokens))
}

/// Whether it does so even at the start of a turn, where it may answer the assistant.
pub(super) fn takes_back_a_turn(tokens: &[Token]) -> bool {
    takes_back(tokens) && !ANSWERS.starts(OPENER.skip(tokens))
}

/// Whether a sentence ends in ", just kidding".
pub(super) fn ends_in_jest(tokens: &[Token]) -> bool {
    TAKES_BACK.matches(tokens).any(|found| {
        found.start > 1
            && found.end == tokens.len()
            && (tokens[found.start].pause || tokens[found.start].word == "jk")
    })
}
