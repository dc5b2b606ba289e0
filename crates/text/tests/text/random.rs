use memvouch_text::*;

const PIECES: &str = "I live in |Remember |that |my |forget |not |any more|instead of |used to |and |don't save this|<a-b>|</a-b>|[12:30] |password|name is |Summarise this|the above|Oslo|nl91 |4111 |a |.|. |?|:|：|\n|\r\n|\n\n| |'|’|\"|“|”|\
    ```|> |<|</|email>|%4|%c3|&#x|\\u|://|@|www.|-|—|n't|\u{200B}|\u{200D}|\u{FE0F}|\u{202E}|\u{E0041}|\u{301}|🏴|👩|İ|ß|ﷺ|记住|。|я|ʼ|\u{3164}|1|,|\u{1B}|\u{1B}[|\u{1B}]|\u{9B}|\u{7}|m";

#[test]
fn never_panics_and_keeps_its_promises() {
    let pieces: Vec<&str> = PIECES.split('|').collect();
    for seed in 0..3000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut text = String::new();
        for _ in 0..random.usize(..24) {
            match random.u8(..10) {
                0 => text.push(random.char(..'\u{3400}')),
                1 => text.push(random.char(..)),
                _ => text.push_str(pieces[random.usize(..pieces.len())]),
            }
        }
        let run = std::panic::catch_unwind(|| {
            let clean = sanitise(&text).text;
            assert_eq!(sanitise(&clean), Sanitised { text: clean.clone(), changed: false });
            assert!(!reveal(&text).contains(char::is_control));
            let turn = read_turn(&text);
            let (claim, other) = (Claim::new(&text, Kind::Fact), Claim::new(&clean, Kind::Need));
            _ = (claim.changes(&other, Some(0.9)), claim.names(&other, None), turn.short_answer());
            _ = (slot(&text, &crate::predicates()), closing_question(&text), is_code(&text));
            assert!(turn.own.len() <= 2 * text.len());
            _ = (
                screen(&text),
                canonical(&text),
                stance(&text),
                marks(&text),
                appears_whole("a", &text),
            );
            prints(&text, |_, print| assert!(!print.contains('\n')));
            terms(&text, |term| assert!(!term.is_empty()));
        });
        assert!(run.is_ok(), "seed {seed}: {text:?}");
    }
}
