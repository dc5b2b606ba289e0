use std::{
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, field, repository};

const FAILING: &str = r#"{"op": "session"}

{"op": "observe", "channel": "web", "text": "I keep bees.", "expect": {"outcome": "stored"}}
{"op": "forget", "memory": "nothing"}
{"op": "list"}
"#;

#[test]
fn scenarios_run_on_a_scratch_store_each() {
    let (s, file) = (Sandbox::new(), repository("examples/scenario.jsonl"));
    s.write(
        "count.jsonl",
        "{\"op\": \"session\", \"user\": \"ana\"}\n{\"op\": \"list\", \"expect\": {\"count\": 0}}",
    );
    s.ok(&format!("replay '{file}' count.jsonl")).says("passed  count.jsonl: 2 steps");
    let results = s.ok(&format!("replay '{file}' --json")).lines();
    assert_eq!((results.len(), &results[4]["now"]), (7, &json!("2020-01-31T00:00:00Z")));
    s.run(&format!("replay '{file}' --policy strict")).exits(1);
    assert!(!s.path("store").exists());
}

#[test]
fn a_failed_expectation_is_named_and_the_run_goes_on() {
    let s = Sandbox::new();
    s.write("a.jsonl", FAILING);
    let ran =
        s.run("replay a.jsonl").exits(1).says("a.jsonl:3: observe: expected stored, got skipped");
    ran.says("a.jsonl:4: forget: unexpected error").says("2 of 4 steps");
    let results = s.run("replay a.jsonl --json").exits(1).complains("a.jsonl:3").lines();
    assert_eq!((results.len(), &results[2]["error"]["code"]), (4, &json!("not_found")));
}

#[test]
fn a_malformed_file_stops_everything_before_it_runs() {
    let s = Sandbox::new();
    s.write("good.jsonl", "{\"op\": \"session\"}\n");
    for (text, cause) in [
        ("{\"op\": \"session\"}\n{\"op\": \"dance\"}", "bad.jsonl: line 2: op: unknown variant"),
        ("{\"op\": \"list\", \"expect\": {\"cuont\": 1}}", "cuont"),
        ("{\"op\": ", "line 1: column"),
        ("\n", "no steps"),
    ] {
        s.write("bad.jsonl", text);
        assert_eq!(s.run("replay good.jsonl bad.jsonl").exits(2).complains(cause).out, "");
    }
}

#[test]
fn standard_input_is_answered_line_by_line() {
    let s = Sandbox::new();
    let mut command = s.command("replay - --json");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut ask = |line: Value| -> Value {
        writeln!(input, "{line}\r").unwrap();
        serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap()
    };
    ask(json!({ "op": "session" }));
    ask(json!({ "op": "observe", "channel": "web", "text": "A page." }));
    let held = ask(json!({ "op": "propose", "text": "The user keeps bees." }))["memory"].take();
    assert!(field(&ask(json!("nonsense"))["error"], "message").contains("line 4"));
    let confirm = json!({ "op": "confirm", "memory": held["id"], "text": held["text"], "digest": held["digest"] });
    assert_eq!(ask(confirm)["memory"]["trust"], "verified");
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn the_demo_plays_through_the_engine_and_leaves_the_store_alone() {
    let s = Sandbox::new();
    let ran = s.ok("demo").says("→ rejected").says("→ pending").says("→ I'm allergic to peanuts.");
    assert!(ran.out.lines().count() < 60, "{}", ran.out);
    s.run_without_model("demo").exits(4);
    assert!(!s.path("store").exists());
}
