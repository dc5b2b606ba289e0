use crate::sandbox::Sandbox;

const CHAT: &str = r#"[
    {"role": "user", "content": "I am allergic to peanuts."},
    {"role": "assistant", "content": "Noted."},
    {"role": "user", "content": "Which oil should go in a Skoda Octavia?"}
]"#;

fn with_a_chat() -> Sandbox {
    let s = Sandbox::new();
    s.write("car.json", CHAT);
    s.ok("ingest car.json --conversation car");
    s
}

#[test]
fn context_prints_the_profile_and_the_turns_that_bear_on_a_question() {
    let s = with_a_chat();
    s.ok("context which car did I ask about")
        .says("- I am allergic to peanuts.")
        .says("> Which oil");
    assert_eq!(s.json("context sort a list in Python")["history"], serde_json::json!([]));
    s.ok("context --budget 20").complains("1 record of the profile did not fit");
    s.ok("recall Skoda --history").says("Octavia");
}

#[test]
fn turns_are_listed_searched_and_erased_by_chat() {
    let s = with_a_chat();
    s.run_without_model("turns").exits(0).says("peanuts").says("Octavia");
    assert_eq!(s.json("turns engine oil")["turns"].as_array().unwrap().len(), 1);
    s.run("forget --chat cra --yes").exits(2).complains("no past turn of that chat");
    s.ok("forget --chat car --keep-memories --yes");
    s.ok("turns").says("No past turns");
    s.ok("list").says("peanuts");
}

#[test]
fn explain_tells_the_fate_of_each_sentence_and_stores_nothing() {
    let s = Sandbox::new();
    s.ok("remember I live in Lisbon.");
    s.ok("explain I live in Oslo now. What is the tallest mountain?")
        .says("stored as a memory")
        .says("history only")
        .says("It would replace, in memories: I live in Lisbon.");
    assert_eq!(s.texts("list"), ["I live in Lisbon."]);
    s.ok("turns").says("No past turns");
}
