use super::*;
use crate::messages::chats;

const NOON: i64 = 1_646_395_200;

fn node(parent: &str, role: &str, second: i64, content: Value, metadata: Value) -> Value {
    let content = match content {
        Value::Object(_) => content,
        parts => json!({"content_type": "multimodal_text", "parts": parts}),
    };
    let author =
        json!({"role": role, "name": (role == "tool").then_some("web.run"), "metadata": {}});
    json!({"parent": parent, "message": {"author": author, "create_time": NOON + second,
        "content": content, "metadata": metadata, "recipient": "all"}})
}

fn chatgpt(current: Value) -> Value {
    let (none, hidden) = (json!({}), json!({"is_visually_hidden_from_conversation": true}));
    let instructions = json!({"content_type": "user_editable_context", "user_profile": "A nurse."});
    let spoken = json!([{"content_type": "audio_transcription", "text": "spoken"},
        {"content_type": "image_asset_pointer", "asset_pointer": "sediment://a"}]);
    json!({"id": "c1", "title": "A chat", "create_time": NOON, "current_node": current, "mapping": {
        "reply": node("tool", "assistant", 4, json!(["ok"]), none.clone()),
        "root": {"parent": null, "message": null},
        "own": node("root", "user", 0, instructions, hidden.clone()),
        "first": node("own", "user", 1, json!(["first"]), json!({"attachments": [{"name": "a.pdf"}]})),
        "tool": node("first", "tool", 2, json!(["a page"]), none.clone()),
        "shared": node("own", "user", 5, json!(["x"]), json!({"shared_conversation_id": "s"})),
        "hidden": node("shared", "user", 6, json!(["x"]), hidden),
        "edited": node("hidden", "user", 7, spoken, none),
    }})
}

fn claude() -> Value {
    let said = |uuid: &str, parent: &str, sender: &str, minute: u8, content: Value| {
        json!({"uuid": uuid, "parent_message_uuid": parent, "sender": sender, "text": "old form",
            "content": content, "created_at": format!("2021-01-01T00:0{minute}:00Z"), "attachments": [], "files": []})
    };
    let text = |text: &str| json!([{"type": "text", "text": text, "citations": []}]);
    let mut first = said("1", "00000000-0000-4000-8000-000000000000", "human", 1, json!([]));
    first["attachments"] = json!([{"file_name": "paste.txt", "extracted_content": "pasted"}]);
    json!({"uuid": "c2", "name": "A chat", "created_at": "2021-01-01T00:00:00Z", "chat_messages": [
        first,
        said("2", "1", "assistant", 2, json!([{"type": "tool_use", "name": "crm", "input": {}},
            {"type": "tool_result", "name": "crm", "content": [{"type": "text", "text": "gold"}]}])),
        said("4", "2", "human", 4, text("edited")),
        said("3", "2", "human", 3, text("abandoned")),
    ]})
}

#[test]
fn a_chatgpt_chat_is_read_on_its_current_branch_with_its_dates() {
    let expected = [
        from(System, ""),
        from(Upload, "a.pdf"),
        from(Typed, ""),
        from(Tool, "hosted:web.run"),
        from(Assistant, ""),
    ];
    assert_eq!(labels(chatgpt(json!("reply"))), expected);
    let Part::Input { said_at, .. } = read(chatgpt(json!("reply"))).remove(2) else { panic!() };
    assert_eq!(said_at.unwrap().as_second(), NOON + 1);
    assert_eq!(typed(chatgpt(Value::Null)), ["spoken"]);

    let mut cycle = chatgpt(json!("reply"));
    cycle["mapping"]["root"]["parent"] = json!("reply");
    assert_eq!(typed(cycle), ["first"]);
}

#[test]
fn a_claude_chat_is_read_on_its_current_branch() {
    let mut chat = claude();
    let expected =
        [from(Upload, "paste.txt"), from(Typed, ""), from(Tool, "hosted:crm"), from(Typed, "")];
    assert_eq!(labels(chat.clone()), expected);
    assert_eq!(typed(chat.clone()), ["old form", "edited"]);
    chat["current_leaf_message_uuid"] = json!("3");
    assert_eq!(typed(chat.clone()), ["old form", "abandoned"]);
    for message in chat["chat_messages"].as_array_mut().unwrap() {
        message["parent_message_uuid"] = Value::Null;
    }
    assert_eq!(typed(chat), ["old form", "edited", "abandoned"]);
}

#[test]
fn an_export_is_split_into_chats_and_is_never_read_as_one() {
    let export = json!([chatgpt(json!("reply")), claude()]).to_string();
    let found = chats(&export).unwrap();
    let ids: Vec<_> = found.iter().map(|chat| chat.id.as_deref().unwrap()).collect();
    assert_eq!(ids, ["chatgpt:c1", "claude.ai:c2"]);
    assert!(found[1].began_at < found[0].began_at);
    assert_eq!(parse(found[1].log).unwrap(), read(claude()));
    assert!(parse(&export).unwrap_err().cause.contains("memvouch ingest"));

    assert_eq!(chats(EXAMPLE).unwrap()[0].log, EXAMPLE);
    assert_eq!(
        chats(&json!([claude(), {"role": "user"}]).to_string()).unwrap_err().place,
        "chat 2"
    );
}
