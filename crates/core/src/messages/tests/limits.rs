use super::*;
use crate::messages::reader::PARTS_MAX;

#[test]
fn a_chat_of_too_many_messages_is_refused_at_the_limit() {
    let log = r#"["ai","a"],"#.repeat(PARTS_MAX + 5);
    let error = parse(&format!(r#"{{"messages": [{}]}}"#, log.trim_end_matches(','))).unwrap_err();
    assert_eq!(error.place, format!("messages[{PARTS_MAX}]"));
    assert!(error.cause.contains("limit of 100000"), "{error}");
}

#[test]
fn a_result_too_deep_or_dense_to_read_taints_and_spoils_nothing_else() {
    let deep = format!("{}{}", "[".repeat(200), "]".repeat(200));
    for content in [deep, format!("[{}1]", "1,".repeat(200_000))] {
        let log = format!(
            r#"[{{"role": "tool", "content": {content}}}, {{"role": "user", "content": "a"}}]"#
        );
        let parts = parse(&log).unwrap();
        assert!(
            matches!(&parts[0], Part::Input { channel: Unknown, text, .. } if text.contains(&content))
        );
        assert_eq!(parts[1..], [input(Typed, None, "a")]);
    }
    let long = "a, [b], {c} \" ".repeat(100_000);
    assert_eq!(typed(json!({"role": "user", "content": long})), [long]);
}
