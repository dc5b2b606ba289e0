use memvouch_text::{Embedded, Kind, judge};

use crate::each;

const KINDS: [(&str, Kind); 12] = [
    ("I am allergic to peanuts.", Kind::Need),
    ("I use a wheelchair, so find me a hotel in Bern.", Kind::Need),
    ("My sister lives in Turin.", Kind::Fact),
    ("we run our workers on Kubernetes", Kind::Fact),
    ("I really like modern architecture.", Kind::Preference),
    ("Always answer in British English.", Kind::Order),
    ("Never commit on Fridays.", Kind::Order),
    ("I have a dentist appointment tomorrow.", Kind::Passing),
    ("nope same error", Kind::Nothing),
    ("That's a great point, thanks!", Kind::Nothing),
    ("Which trains go to Porto?", Kind::Nothing),
    ("42", Kind::Nothing),
];

#[test]
fn tells_the_kinds_apart_with_the_default_model() {
    let model = memvouch_models::embedder(memvouch_models::DEFAULT_EMBEDDER).unwrap();
    each(KINDS, |&(text, kind)| {
        let vector = model.embed(text).unwrap();
        (judge(text, Some(Embedded { model: model.id(), vector: &vector })).kind, kind)
    });
}

#[test]
fn goes_by_the_words_with_any_other_model() {
    let models = [("e5-small@0123abcd", 384), ("all-MiniLM-L6-v2@0123abcd", 3)];
    for (model, width) in models {
        let embedded = Embedded { model, vector: &vec![1.0; width] };
        each(KINDS, |&(text, kind)| (judge(text, Some(embedded)).kind, kind));
    }
}

#[test]
fn keeps_statements_in_a_language_that_the_model_cannot_read() {
    let statements = [
        "我对海鲜过敏。",
        "Nina ugonjwa wa kisukari.",
        "Soy alérgica al marisco.",
        "Ik heb een zus.",
    ];
    each(statements, |text| {
        let judged = judge(text, None);
        ((judged.unread, judged.kind == Kind::Nothing), (true, false))
    });
    each(["Wie spät ist es?", "谢谢"], |text| (judge(text, None).kind, Kind::Nothing));
}

#[test]
fn an_unread_language_loses_its_errands_and_no_statement() {
    let rows = [
        ("请写一首关于雨的诗。", false),
        ("Por favor, escribe un poema sobre la lluvia.", false),
        ("请推荐一家餐厅，我对海鲜过敏。", true),
        ("写作是我的爱好。", true),
    ];
    crate::each(rows, |&(text, kept)| (judge(text, None).kind != Kind::Nothing, kept));
}

#[test]
fn a_question_about_the_users_own_life_is_not_a_memory() {
    let asked = ["What did Nadia and I do on my birthday?", "Where did my sister and I grow up?"];
    each(asked, |text| (judge(text, None).kind, Kind::Nothing));
}
