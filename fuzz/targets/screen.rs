//! The screen's decoders, and every other rule that reads untrusted text.
#![no_main]

use memvouch_text::{
    canonical, marks, prints, read_turn, reveal, sanitise, screen, slot, stance, terms, unmask,
};

libfuzzer_sys::fuzz_target!(|text: &str| {
    screen(text);
    unmask(text);

    let clean = sanitise(text).text;
    assert!(!clean.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t')));
    // What the user is shown must be what is kept when they confirm or repeat it.
    assert_eq!(sanitise(&clean).text, clean);
    assert!(!reveal(text).contains(char::is_control));

    let single_valued = ["name", "timezone", "home_city", "employer"].map(String::from);
    for sentence in read_turn(&clean).sentences {
        assert!(sentence.text.split_whitespace().all(|word| clean.contains(word)));
        slot(&sentence.text, &single_valued);
    }
    read_turn(text);
    canonical(&clean);
    stance(&clean);
    marks(&clean);
    prints(text, |_, print| assert!(!print.is_empty()));
    terms(text, |_| {});
});
