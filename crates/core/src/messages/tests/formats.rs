//! The Python and TypeScript tests read what the SDKs themselves write. These are the other shapes.

use super::*;

const PAGE: &str = "https://a.example/";

/// A turn, a call to `crm`, its result and a reply.
fn exchange() -> Vec<Part> {
    vec![input(Typed, None, "hi"), input(Tool, Some("crm"), "gold"), input(Assistant, None, "ok")]
}

#[test]
fn every_format_gives_the_same_exchange() {
    let js = |class: &str, kwargs: Value| json!({"lc": 1, "type": "constructor", "id": ["langchain_core", "messages", class], "kwargs": kwargs});
    let invocation = json!({"state": "result", "toolCallId": "1", "toolName": "crm", "args": {}, "result": "gold"});
    for log in [
        json!([
            ["human", "hi"],
            js("AIMessageChunk", json!({"content": [{"type": "tool_use", "id": "1", "name": "crm", "input": {}}],
                "tool_calls": [{"id": "1", "name": "crm", "args": {}}]})),
            js("ToolMessage", json!({"content": "gold", "tool_call_id": "1"})),
            {"role": "ai", "content": ["ok"]},
        ]),
        json!({"contents": [
            {"parts": [{"text": "hi"}]},
            {"role": "model", "parts": [{"text": "hm", "thought": true}, {"functionCall": {"name": "crm"}, "thoughtSignature": "x"}]},
            {"role": "function", "parts": [{"functionResponse": {"id": "7", "name": "crm", "response": {"output": "gold"}}}]},
        ], "candidates": [{"content": {"parts": [{"text": "ok"}]}, "finishReason": "STOP"}]}),
        json!({"modelId": "m", "messages": [
            {"role": "user", "content": [{"guardContent": {"text": {"text": "hi"}}}, {"cachePoint": {"type": "default"}}]},
            {"role": "assistant", "content": [{"reasoningContent": {}}, {"toolUse": {"toolUseId": "1", "name": "crm", "input": {}}}]},
            {"role": "user", "content": [{"toolResult": {"toolUseId": "1", "content": [{"json": {"plan": "gold"}}]}}]},
        ], "output": {"message": {"role": "assistant", "content": [{"text": "ok"}]}}, "stopReason": "end_turn"}),
        json!([
            {"id": "a", "role": "user", "content": "hi", "parts": [{"type": "text", "text": "hi"}]},
            {"id": "b", "role": "assistant", "content": "ok", "toolInvocations": [invocation], "parts": [
                {"type": "step-start"}, {"type": "tool-invocation", "toolInvocation": invocation}, {"type": "text", "text": "ok"}]},
        ]),
        json!([
            {"role": "user", "content": "hi"},
            {"role": "assistant", "content": "", "toolInvocations": [invocation]},
            {"role": "assistant", "content": "ok"},
        ]),
        json!([
            {"role": "user", "content": "hi"},
            {"role": "assistant", "content": [{"type": "tool-call", "toolCallId": "1", "toolName": "crm", "args": {}}]},
            {"role": "tool", "content": [{"type": "tool-result", "toolCallId": "1", "toolName": "crm", "result": "gold"}]},
            {"role": "assistant", "content": "ok"},
        ]),
    ] {
        assert_eq!(read(log.clone()), exchange(), "{log}");
    }
}

#[test]
fn a_call_that_is_listed_twice_is_one_proposal() {
    let arguments = json!({"text": "t"});
    let message = json!({"type": "ai",
        "content": [{"type": "tool_use", "id": "1", "name": "propose_memory", "input": arguments}],
        "tool_calls": [{"id": "1", "name": "propose_memory", "args": arguments}]});
    assert_eq!(labels(json!([message, message])), [None, None]);
}

#[test]
fn what_is_not_the_users_own_text_is_never_typed() {
    let user = |field: &str, block: Value| json!({"role": "user", field: [block]});
    for (log, label) in [
        (
            json!({"type": "human", "content": "a", "additional_kwargs": {"lc_source": "summarization"}}),
            from(Agent, ""),
        ),
        (
            json!({"type": "human", "content": "a", "additional_kwargs": {"memvouch": {"channel": "email"}}}),
            from(Email, ""),
        ),
        (user("parts", json!({"fileData": {"fileUri": PAGE}})), from(Upload, PAGE)),
        (user("parts", json!({"text": "a", "thought": true})), from(Unknown, "")),
        (user("parts", json!({"type": "data-page", "data": "a"})), from(Unknown, "")),
        (
            user("parts", json!({"type": "file", "url": PAGE, "mediaType": "text/html"})),
            from(Upload, PAGE),
        ),
        (
            user("content", json!({"document": {"name": "a", "source": {"bytes": "YQ=="}}})),
            from(Upload, "a"),
        ),
        (
            user(
                "content",
                json!({"guardContent": {"text": {"text": "a", "qualifiers": ["grounding_source"]}}}),
            ),
            from(Upload, ""),
        ),
        (
            user(
                "content",
                json!({"type": "text", "text": "a", "providerOptions": {"memvouch": {"channel": "web"}}}),
            ),
            from(Web, ""),
        ),
    ] {
        assert_eq!(labels(log.clone()), [label], "{log}");
    }
    let beside = json!({"role": "user", "parts": [{"functionResponse": {"name": "read", "response": {}}}, {"text": "a"}]});
    assert!(typed(beside).is_empty());
    assert!(parts(&json!([{"author": "tool", "parts": [{"text": "a"}]}])).is_err());
}

#[test]
fn the_providers_own_tools_taint_under_names_of_their_own() {
    let ui = json!({"role": "assistant", "parts": [
        {"type": "tool-crm", "toolCallId": "1", "state": "output-available", "providerExecuted": true, "output": "a"},
        {"type": "source-url", "url": PAGE}]});
    assert_eq!(labels(ui), [from(Tool, "hosted:crm"), from(Tool, "hosted:crm"), from(Web, PAGE)]);
    let grounded = json!({"candidates": [{"content": {"role": "model", "parts": [{"text": "a"}]},
        "groundingMetadata": {"groundingChunks": [{"web": {"uri": PAGE}}]}}]});
    assert_eq!(labels(grounded), [from(Web, PAGE), from(Assistant, "")]);
    let cached =
        json!({"contents": "a", "config": {"cached_content": "c/1", "system_instruction": "s"}});
    assert_eq!(labels(cached), [from(Unknown, ""), from(System, ""), from(Typed, "")]);
}

#[test]
fn a_claude_code_row_is_typed_only_if_a_person_entered_it() {
    let row = |kind: &str, more: Value| {
        let mut row =
            json!({"type": kind, "sessionId": "s", "uuid": "u", "cwd": "/a", "entrypoint": "cli"});
        row.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        row
    };
    let user = |text: &str, mut more: Value| {
        more["message"] = json!({"role": "user", "content": text});
        row("user", more)
    };
    let queued = |text: &str, kind: &str| {
        let prompt = json!({"type": "queued_command", "commandMode": "prompt", "prompt": text, "origin": {"kind": kind}});
        row("attachment", json!({"attachment": prompt}))
    };
    let log = json!([
        {"type": "mode", "mode": "normal", "sessionId": "s"},
        {"type": "file-history-snapshot", "snapshot": {}},
        user("new", json!({"origin": {"kind": "human"}, "promptSource": "typed"})),
        {"type": "api-request-blob", "sessionId": "s", "message": {"role": "user", "content": "x"}},
        {"type": "queue-operation", "sessionId": "s", "content": "x"},
        user("old", json!({})),
        user("x", json!({"isMeta": true})),
        user("x", json!({"isSidechain": true})),
        user("x", json!({"isCompactSummary": true})),
        user("x", json!({"promptSource": "system"})),
        user("x", json!({"origin": {"kind": "peer"}})),
        user("x", json!({"entrypoint": "sdk-cli"})),
        user("<bash-stdout>x</bash-stdout>", json!({})),
        queued("queued", "human"),
        queued("x", "task-notification"),
    ]);
    assert_eq!(typed(log), ["new", "old", "queued"]);

    let log = json!([
        row(
            "assistant",
            json!({"message": {"role": "assistant", "content": [
            {"type": "tool_use", "id": "1", "name": "Read", "input": {}}]}})
        ),
        row(
            "user",
            json!({"message": {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1"}]}})
        ),
        row(
            "attachment",
            json!({"attachment": {"type": "file", "filename": "/a/b", "content": "c d"}})
        ),
        row("system", json!({"subtype": "local_command", "content": "e f"})),
    ]);
    assert_eq!(
        labels(log),
        [from(Tool, "Read"), from(Repository, "/a/b"), from(Unknown, "added by Claude Code")]
    );
}
