use memvouch_text::{Claim, Match, judge};

use crate::each;

fn change(old: &str, new: &str) -> Option<Match> {
    let claim = |text| Claim::new(text, judge(text, None).kind_if_kept);
    claim(new).changes(&claim(old), None)
}

#[test]
fn a_change_is_clear() {
    let pairs = [
        ("I drink coffee every morning.", "I don't drink coffee any more."),
        ("I love horror films.", "I used to love horror films, but now I prefer comedies."),
        ("Always use black for formatting.", "From now on use ruff instead of black."),
        ("I smoke.", "I quit smoking."),
        ("I quit smoking.", "I smoke."),
        ("I am vegan.", "I am not vegan any more, so what can I cook?"),
        ("I prefer tea.", "These days I prefer coffee rather than tea."),
        ("I am 34.", "I just turned 35."),
        ("I love olives.", "I hate olives."),
        ("My lunch budget is 12 euros.", "My lunch budget is now 15 euros."),
        ("My favourite colour is green.", "My favourite colour is blue."),
        ("I need to renew my lease.", "I renewed my lease."),
        ("I am allergic to peanuts.", "The user has outgrown their peanut allergy."),
    ];
    each(pairs, |(old, new)| (change(old, new), Some(Match::Clear)));
}

#[test]
fn what_can_stand_beside_it_is_no_change() {
    let pairs = [
        ("My lunch budget is 12 euros.", "My dinner budget is now 30 euros."),
        ("I am allergic to peanuts.", "I am allergic to shellfish."),
        ("I am allergic to peanuts.", "My son is no longer allergic to peanuts."),
        ("I love jazz.", "I don't like techno any more."),
        ("I smoke.", "I should quit smoking."),
        ("I smoke.", "I might quit smoking."),
        ("I am allergic to cats.", "Am I no longer allergic to cats?"),
        ("I am allergic to cats.", "am i not allergic to cats any more"),
        ("I play the oboe.", "I also play the flute now."),
        ("I need to renew my lease.", "I renewed my passport."),
    ];
    each(pairs, |(old, new)| (change(old, new), None));
}

#[test]
fn a_memory_that_says_more_is_only_doubted() {
    let pairs = [
        ("I am allergic to nuts and shellfish.", "I am no longer allergic to nuts."),
        ("I like jazz. I own a boat.", "I don't like jazz any more."),
    ];
    each(pairs, |(old, new)| (change(old, new), Some(Match::Doubtful)));
}
