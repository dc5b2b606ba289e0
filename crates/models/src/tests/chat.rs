use std::time::Duration;

use serde_json::{Value, json};

use super::server::{Server, response};
use crate::{Endpoint, Prompt};

const KEY: &str = "sk-very-private";
const PROMPT: Prompt =
    Prompt { system: "Summarise.", user: "private words", routing: None, schema: None };

fn endpoint(server: &Server, retries: u32) -> Endpoint {
    let url = format!("{}/v1/", server.url);
    Endpoint {
        url,
        model: "m".into(),
        api_key: Some(KEY.into()),
        timeout: Duration::from_secs(60),
        retries,
    }
}

fn reply(content: Value, finish_reason: &str) -> Option<Vec<u8>> {
    let body =
        json!({"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]});
    response("200 OK", body.to_string().as_bytes())
}

#[test]
fn a_call_holds_the_prompt_and_nothing_else() {
    let server = Server::start(|_, _| reply(json!("done"), "stop"));
    let schema = json!({"type": "object"});
    let prompt = Prompt { routing: Some("untrusted-summary"), schema: Some(&schema), ..PROMPT };
    assert_eq!(endpoint(&server, 0).complete(&prompt).unwrap(), "done");

    let request = &server.requests()[0];
    assert!(request.head.starts_with("POST /v1/chat/completions "));
    assert!(request.head.contains("x-routing: untrusted-summary\r\n"));
    assert!(request.head.contains(&format!("authorization: Bearer {KEY}\r\n")));
    let expected = json!({
        "model": "m",
        "messages": [{"role": "system", "content": "Summarise."}, {"role": "user", "content": "private words"}],
        "response_format": {"type": "json_schema", "json_schema": {"name": "reply", "strict": true, "schema": schema}},
    });
    assert_eq!(serde_json::from_slice::<Value>(&request.body).unwrap(), expected);
}

#[test]
fn passing_failures_are_retried_up_to_the_limit() {
    let flaky = |number, _: &_| match number {
        0 => response("429 Too Many Requests\r\nretry-after: 0", b""),
        1 => response("503 Service Unavailable", b""),
        _ => reply(json!("done"), "stop"),
    };
    assert_eq!(endpoint(&Server::start(flaky), 2).complete(&PROMPT).unwrap(), "done");
    let error = endpoint(&Server::start(flaky), 1).complete(&PROMPT).unwrap_err();
    assert!(error.to_string().contains("503"), "{error}");
}

#[test]
fn a_timeout_is_retried() {
    let server = Server::start(|number, _| reply(json!("done"), "stop").filter(|_| number > 0));
    let endpoint = Endpoint { timeout: Duration::from_secs(1), ..endpoint(&server, 5) };
    assert_eq!(endpoint.complete(&PROMPT).unwrap(), "done");
}

#[test]
fn lasting_failures_are_not_retried_and_quote_nothing() {
    let echo = format!("{KEY} private words");
    for (answer, cause) in [
        (response("401 Unauthorized", echo.as_bytes()), "401"),
        (response("302 Found\r\nlocation: /elsewhere", b""), "302"),
        (response("200 OK", echo.as_bytes()), "not JSON"),
        (reply(Value::Null, "tool_calls"), "no text"),
        (reply(json!(echo), "length"), "cut short"),
        (reply(json!("x".repeat(2 << 20)), "stop"), "over"),
    ] {
        let server = Server::start(move |_, _| answer.clone());
        let error = format!("{:?}", endpoint(&server, 3).complete(&PROMPT).unwrap_err());
        assert!(error.contains(cause) && !error.contains("private"), "{error}");
        assert_eq!(server.requests().len(), 1, "{cause}");
    }
}

#[test]
fn the_key_is_never_shown_and_headers_cannot_be_split() {
    let server = Server::start(|_, _| reply(json!("done"), "stop"));
    let endpoint = Endpoint { api_key: Some(format!("{KEY}\r\nx: y")), ..endpoint(&server, 0) };
    let shown = format!("{endpoint:?} {:?}", endpoint.complete(&PROMPT).unwrap_err());
    assert!(!shown.contains(KEY) && shown.contains("malformed"), "{shown}");
    assert!(server.requests().is_empty());
}
