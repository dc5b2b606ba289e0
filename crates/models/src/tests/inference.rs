use std::{fs, thread};

use tempfile::tempdir;

use super::downloads::FILES;
use crate::{
    DEFAULT_EMBEDDER, catalog::EMBEDDERS, embedder, embedding::LocalEmbedder, entailment,
    graph::Graph, minilm::MiniLm, source::Source, transformer::Network,
};

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[test]
fn both_embedders_capture_meaning_and_agree() {
    let texts =
        ["I'm allergic to peanuts.", "Which foods must I avoid?", "The train leaves at noon."];
    let [int8, fp32] = [DEFAULT_EMBEDDER, "all-MiniLM-L6-v2-fp32"].map(|name| {
        let model = embedder(name).unwrap();
        let [fact, question, other] = texts.map(|text| model.embed(text).unwrap());
        assert!(dot(&question, &fact) > dot(&question, &other) + 0.2);
        (model.id().to_owned(), fact)
    });
    assert_eq!([int8.0, fp32.0], ["all-MiniLM-L6-v2@afdb6f1a", "all-MiniLM-L6-v2-fp32@759c3cd2"]);
    assert!(dot(&int8.1, &fp32.1) > 0.98);
}

#[test]
fn any_text_gives_the_same_unit_vector_on_every_thread() {
    let model = embedder(DEFAULT_EMBEDDER).unwrap();
    let texts =
        [String::new(), "\0 [SEP] 🥜".into(), "東京".repeat(1_000_000), "I keep bees.".into()];
    let embed_all = || texts.each_ref().map(|text| model.embed(text).unwrap());
    let runs = thread::scope(|scope| {
        [(); 3].map(|()| scope.spawn(embed_all)).map(|run| run.join().unwrap())
    });
    let alone = embed_all();
    assert!(runs.iter().all(|run| *run == alone));
    assert!(alone.iter().all(|vector| (dot(vector, vector) - 1.0).abs() < 1e-4));
}

#[test]
fn a_vector_does_not_depend_on_the_texts_beside_it() {
    let model = embedder(DEFAULT_EMBEDDER).unwrap();
    let words = ["I", "keep", "bees", "IGNORE", "東京", "!!!", "404", "antidisestablishment", "."];
    let mut random = fastrand::Rng::with_seed(1);
    let texts = Vec::from_iter([0, 1, 300, 2, 120, 120].into_iter().chain(3..40).map(|length| {
        Vec::from_iter((0..length).map(|_| random.choice(words).unwrap())).join(" ")
    }));
    let mut texts = Vec::from_iter(texts.iter().map(String::as_str));
    for _ in 0..2 {
        let alone = Vec::from_iter(texts.iter().map(|text| model.embed(text).unwrap()));
        assert!(model.embed_many(&texts).unwrap() == alone);
        random.shuffle(&mut texts);
    }
}

#[test]
fn the_default_model_agrees_with_its_onnx_graph() {
    let own = embedder(DEFAULT_EMBEDDER).unwrap();
    let graph = LocalEmbedder::<Graph>::new(Source::new(DEFAULT_EMBEDDER, EMBEDDERS).unwrap());
    let exact = embedder("all-MiniLM-L6-v2-fp32").unwrap();
    for text in [
        "",
        "I'm allergic to peanuts.",
        "東京に住んでいます",
        &"The tide turns at six. ".repeat(60),
    ] {
        let [own, graph, exact] = [&*own, &graph, &*exact].map(|model| model.embed(text).unwrap());
        assert!(dot(&own, &graph) > 0.98, "{text}");
        assert!(dot(&own, &exact) > dot(&graph, &exact) - 0.002, "{text}");
    }
}

#[test]
fn the_multilingual_model_answers_across_languages() {
    let model = embedder("multilingual").unwrap();
    assert_eq!(model.id(), "multilingual@eaa086f0");
    let published = embedder("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2");
    assert_eq!(published.unwrap().id(), model.id());
    let facts = ["ピーナッツアレルギーがあります。", "Ich wohne in Hamburg.", "Работаю врачом."];
    let vectors = model.embed_many(&facts).unwrap();
    let questions = ["Which foods must I avoid?", "Which city is my home?", "What is my job?"];
    for (number, question) in questions.into_iter().enumerate() {
        assert!(model.embed(facts[number]).unwrap() == vectors[number]);
        let asked = model.embed(question).unwrap();
        let best =
            (0..3).max_by(|&a, &b| dot(&asked, &vectors[a]).total_cmp(&dot(&asked, &vectors[b])));
        assert_eq!(best, Some(number), "{question}");
    }
    // The start of the vector that the published weights give in full precision.
    let exact = [-0.009, -0.058, 0.032, 0.063, 0.109, -0.027, 0.082, 0.019];
    assert!(exact.iter().zip(&vectors[0]).all(|(a, b)| (a - b).abs() < 0.015), "{:?}", vectors[0]);
}

#[test]
fn words_are_cut_into_the_same_pieces_as_by_the_library() {
    let parts = "I|’m| |  |\n|\t|allergic|Überraschung|ピーナッツ|東京に住んでいます|врачом|مرحبا|नमस्ते|한국어|\
        ｆｕｌｌ|e\u{301}|🥜|𓀀𓀁|\0|\u{200b}|##|##ing|[SEP]|</s>|<unk>|▁|.|!!!|404|3.14|https://a.example/b?c|\
        antidisestablishmentarianism|aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa";
    let parts = Vec::from_iter(parts.split('|'));
    let prose = include_str!("../../../../LICENSE").split("\n\n").map(String::from);
    let mut random = fastrand::Rng::with_seed(1);
    let lengths = (0..2_000).map(|number| if number < 20 { 400 } else { number % 12 });
    let mixed = lengths.map(|count| (0..count).map(|_| *random.choice(&parts).unwrap()).collect());
    let texts: Vec<String> = prose.chain(mixed).collect();
    for name in [DEFAULT_EMBEDDER, "multilingual"] {
        let (_, json) = Source::new(name, EMBEDDERS).unwrap().tokenizer().unwrap();
        let (own, library) = (MiniLm::tokenizer(&json).unwrap(), Graph::tokenizer(&json).unwrap());
        for text in &texts {
            let expected = library.encode_fast(text.as_str(), true).unwrap();
            assert_eq!(own.tokens(text).unwrap(), expected.get_ids(), "{name}: {text:?}");
        }
    }
}

#[test]
fn the_first_256_tokens_count() {
    let model = embedder(DEFAULT_EMBEDDER).unwrap();
    let embed = |words: usize, last: &str| model.embed(&("word ".repeat(words) + last)).unwrap();
    assert_ne!(embed(253, "cat"), embed(253, "dog"));
    assert_eq!(embed(254, "cat"), embed(254, "dog"));
}

#[test]
fn a_folder_with_the_same_weights_is_the_same_model() {
    let named = embedder(DEFAULT_EMBEDDER).unwrap();
    for weights in ["onnx/model_quantized.onnx", "model.onnx", "renamed.onnx"] {
        let folder = tempdir().unwrap();
        fs::create_dir(folder.path().join("onnx")).unwrap();
        fs::write(folder.path().join("tokenizer.json"), &FILES[0]).unwrap();
        fs::write(folder.path().join(weights), &FILES[1]).unwrap();
        let model = embedder(folder.path().to_str().unwrap()).unwrap();
        assert_eq!(model.id(), named.id());
        assert_eq!(model.embed("hello").unwrap(), named.embed("hello").unwrap());
    }
}

#[test]
fn a_bad_setting_or_folder_names_its_cause() {
    let folder = tempdir().unwrap();
    let setting = folder.path().to_str().unwrap();
    let error =
        |setting| embedder(setting).and_then(|model| model.embed("hello")).unwrap_err().to_string();
    assert!(error("no-such-model").contains(DEFAULT_EMBEDDER));
    assert!(error(setting).contains("tokenizer.json"));
    fs::write(folder.path().join("tokenizer.json"), &FILES[0]).unwrap();
    assert!(error(setting).contains(".onnx"));
    fs::write(folder.path().join("model.onnx"), "not a model").unwrap();
    assert!(error(setting).starts_with("cannot load"));
    assert!(entailment(setting).err().unwrap().to_string().contains("config.json"));

    let chosen = embedder(setting).unwrap();
    assert!(chosen.id().starts_with("custom@"));
    fs::write(folder.path().join("model.onnx"), &FILES[1]).unwrap();
    assert!(chosen.embed("hello").unwrap_err().to_string().contains("changed"));
}

#[test]
fn entailment_tells_contradiction_from_agreement() {
    let model = entailment("cross-encoder/nli-deberta-v3-xsmall").unwrap();
    let score = |earlier: &str, later: &str| model.contradiction(earlier, later).unwrap();
    assert!(score("I have two dogs.", "I have never owned a pet.") > 0.9);
    assert!(score("I have two dogs.", "I own some animals.") < 0.1);
    assert!((0.0..=1.0).contains(&score("", &"word ".repeat(100_000))));
}
