use serde_json::{Value, json};

use super::server::{Server, response};
use crate::{WORDS_EMBEDDER, embedder, supplied_embedder};

#[test]
fn an_endpoint_gets_one_text_a_request_and_its_vectors_keep_their_order() {
    let server = Server::start(|number, request| {
        let body: Value = serde_json::from_slice(&request.body).unwrap();
        let vector = [body["input"].as_str().unwrap().len(), 1];
        match number {
            0 => response("429 Too Many Requests", b""),
            _ => {
                response("200 OK", json!({"data": [{"embedding": vector}]}).to_string().as_bytes())
            }
        }
    });
    let model = embedder(&format!("@cf/bge:v1@{}/v1?version=2", server.url)).unwrap();
    assert_eq!(model.id(), "@cf/bge:v1@host");
    assert!(server.requests().is_empty());

    let texts = Vec::from_iter((0..20).chain([50_000]).map(|length| "x".repeat(length)));
    let vectors = model.embed_many(&Vec::from_iter(texts.iter().map(String::as_str))).unwrap();
    let lengths = vectors.iter().map(|vector| (vector[0] / vector[1]).round() as usize);
    assert!(lengths.eq([1].into_iter().chain(1..20).chain([8_000])));
    assert!(vectors.iter().all(|vector| (vector[0].hypot(vector[1]) - 1.0).abs() < 1e-6));
    let request = &server.requests()[0];
    assert!(request.head.starts_with("POST /v1/embeddings?version=2 "));
    assert_eq!(serde_json::from_slice::<Value>(&request.body).unwrap()["model"], "@cf/bge:v1");
}

#[test]
fn a_failure_names_the_model_and_quotes_nothing() {
    for (answer, cause) in [
        (response("401 Unauthorized", b"private"), "401"),
        (response("200 OK", br#"{"data": [{"embedding": "private"}]}"#), "no list of numbers"),
        (response("200 OK", br#"["private"]"#), "no list of numbers"),
        (response("200 OK", br#"{"data": [{"embedding": [0, 0]}]}"#), "not all 0"),
    ] {
        let server = Server::start(move |_, _| answer.clone());
        let model = embedder(&format!("m@{}", server.url)).unwrap();
        let error = model.embed("private").unwrap_err().to_string();
        assert!(error.contains("m@host") && error.contains(cause), "{error}");
        assert!(!error.contains("private"), "{error}");
    }
    for (setting, cause) in
        [("http://127.0.0.1/v1", "NAME@URL"), ("m@http://me:private@127.0.0.1/v1", "API_KEY")]
    {
        let error = embedder(setting).err().unwrap().to_string();
        assert!(error.contains(cause) && !error.contains("private"), "{error}");
    }
}

#[test]
fn a_function_must_keep_its_width_and_is_known_by_its_id_elsewhere() {
    let model = supplied_embedder("mine", |text| Ok(vec![1.0; text.len()])).unwrap();
    assert_eq!(model.embed("abcd").unwrap(), [0.5; 4]);
    assert!(model.embed("abc").unwrap_err().to_string().contains("3 numbers, and 4 before"));

    let absent = embedder(model.id()).unwrap();
    assert_eq!(absent.id(), model.id());
    assert!(absent.embed("abcd").unwrap_err().to_string().contains("only its host has"));
}

#[test]
fn words_are_alike_by_their_spelling() {
    let model = embedder(WORDS_EMBEDDER).unwrap();
    let cosine = |a, b| {
        let (a, b) = (model.embed(a).unwrap(), model.embed(b).unwrap());
        a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>()
    };
    assert!(cosine("I am allergic to peanuts.", "Peanut allergy") > 0.5);
    assert!(cosine("I am allergic to peanuts.", "I am going to Lisbon.") < 0.2);
    assert!(cosine("我对花生过敏", "花生过敏") > 0.4);
    assert!(cosine("", "?!") > 0.99);
}
