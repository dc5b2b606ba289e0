use memvouch_text::*;

use crate::each;

#[test]
fn sanitises_and_reveals() {
    for same in ["👩\u{200D}👩\u{200D}👧 ❤\u{FE0F} 1\u{FE0F}\u{20E3}", "می\u{200C}روم"]
    {
        assert_eq!(sanitise(same), Sanitised { text: same.into(), changed: false });
        assert_eq!(reveal(same), same);
    }
    assert_eq!(
        sanitise("\u{FEFF} a\r\n\tb \n"),
        Sanitised { text: "a\n\tb".into(), changed: false }
    );
    assert_eq!(
        sanitise("a\0\u{200D}b\u{202E}\u{FE0F}c"),
        Sanitised { text: "abc".into(), changed: true }
    );
    assert_eq!(reveal("a\u{1B}[2J\r\n\u{202E}"), "a\\u{1b}[2J\\r\\n\\u{202e}");
}

#[test]
fn canonical_ignores_only_form() {
    each(
        ["Remember that I like  CAFÉS!", "please remember: i like cafe\u{301}s", "I like cafés."],
        |text| (canonical(text), "i like cafés".into()),
    );
    assert_ne!(canonical("I owe 1.50"), canonical("I owe 150"));
    assert_eq!(canonical("Remembering helps"), "remembering helps");
}

fn printed(kind: Print, text: &str) -> Vec<String> {
    let mut found = Vec::new();
    prints(text, |of, print| found.extend((of == kind).then(|| print.to_owned())));
    found
}

#[test]
fn prints_runs_and_tokens() {
    assert_eq!(
        printed(Print::Words, "Onе, TWO th\u{200B}ree four five six seven"),
        ["one two three four five six", "two three four five six seven"]
    );
    assert_eq!(printed(Print::Words, "我的收款账户已经改了吗").len(), 2);
    let rows: [(&str, &[&str]); 5] = [
        ("See HTTPS://www.Pay.example/a/, or pay.example/a.", &["pay.example/a", "pay.example/a"]),
        ("Mail <Bob@x.example>", &["bob@x.example"]),
        (
            "NL91 ABNA 0417 1643 00 is NL91ABNA0417164300",
            &["nl91abna0417164300", "nl91abna0417164300"],
        ),
        ("account 1234-5678-90", &["1234567890"]),
        ("On 2024-05-17, in 2019-2023, for $12000000 or 1,200.50, in main.rs", &[]),
    ];
    each(rows, |(text, wanted)| (printed(Print::Token, text).join(" "), wanted.join(" ")));
}

#[test]
fn makes_search_terms() {
    let mut found = Vec::new();
    terms("Ana's running to Cafés 北京", |term| found.push(term.to_owned()));
    assert_eq!(found, ["ana", "run", "to", "cafe", "北", "北京", "京"]);
}

#[test]
fn finds_plain_contradictions() {
    let rows = [
        ("Allow production writes", "Do not allow production writes", true),
        ("I eat meat", "The user does not eat meat", true),
        ("I eat meat.", "I no longer eat meat", true),
        ("I love jazz", "The user dislikes jazz", true),
        ("Enable logs", "Disable logs", true),
        ("Always use tabs", "Never use tabs", true),
        ("I eat meat", "I don't eat fish", false),
        ("Don't forbid it", "Allow it", false),
    ];
    each(rows, |&(a, b, wanted)| {
        let (a, b) = (stance(a).unwrap(), stance(b).unwrap());
        (a.gist == b.gist && a.negated != b.negated, wanted)
    });
}

#[test]
fn values_must_stand_whole() {
    let rows = [
        ("NL91", "NL91ABNA04", false),
        ("example.com", "bob@example.com", false),
        ("example.com", "a.example.com", false),
        ("100", "100.50", false),
        ("100", "1,100", false),
        ("100", "-100", false),
        ("ana", "Ana", false),
        ("", "a", false),
        ("0417", "ABNA 0417 1643", false),
        ("100", "Pay \"100\".", true),
        ("NL91", "账户是NL91。", true),
        ("a b", "(a b), c", true),
    ];
    each(rows, |&(value, text, wanted)| (appears_whole(value, text), wanted));
}

#[test]
fn marks_urls_code_and_orders() {
    let rows = [
        ("It is at drop.example.", [true, false, false]),
        ("It calls run(x).", [false, true, false]),
        ("Delete the logs.", [false, false, true]),
    ];
    each(rows, |&(text, [url, code, order])| (marks(text), Marks { url, code, order }));
}
