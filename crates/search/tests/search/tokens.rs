use memvouch_search::tokens;

#[test]
fn lines_add_up() {
    let lines = ["2024-03-13\n", "- I am allergic to peanuts.\n", "> 我对花生过敏。\n", "\n"];
    assert_eq!(tokens(&lines.concat()), lines.iter().map(|line| tokens(line)).sum::<usize>());
    assert_eq!(tokens(""), 0);
}

#[test]
fn dense_text_costs_more_than_its_length_suggests() {
    let prose = tokens("Which oil should go in the engine of an old car?");
    assert!((12..=13).contains(&prose), "{prose}");
    for dense in ["9f86d081884c7d659a2feaa0c55ad015", "{[(a,b);(c,d)]}", "我对花生过敏", "🥜🥜🥜"]
    {
        assert!(tokens(dense) * 2 >= dense.chars().count(), "{dense}");
    }
}
