//! Millions of distinct statements, questions about them, and cheap vectors for them.

use std::{collections::HashMap, sync::Arc};

use memvouch_models::{Embedder, ModelError};
use parking_lot::RwLock;
use serde_json::{Value, json};

/// None takes another back, as "sold" would "bought".
const DEEDS: &str = "repaired|packed|painted|borrowed|weighed|photographed|cleaned|tested|inherited|\
    insured|sketched|labelled|admired|measured|wrapped|found|rented|polished|inspected|carried";
const THINGS: &str = "an old bicycle|a cello|a fishing boat|a wool coat|a telescope|a garden bench|\
    a chess set|a sewing machine|a camping stove|a wedding ring|an oak table|a film camera|\
    a surfboard|a wall clock|a typewriter|a saddle|a copper kettle|a drum kit|a road atlas|a tent";
const TIES: &str =
    "cousin|neighbour|dentist|colleague|landlord|niece|coach|grandmother|tutor|friend";
const PEOPLE: &str = "Marta|Idris|Yuki|Tomas|Leila|Oskar|Priya|Mateo|Nadia|Kwame|Ingrid|Chen|Farah|\
    Bruno|Saoirse|Dmitri|Amara|Felix|Noor|Hugo";
const PLACES: &str = "Lisbon|Oslo|Kyoto|Nairobi|Quito|Tallinn|Perth|Halifax|Mumbai|Seville|Krakow|\
    Dakar|Hanoi|Denver|Cork|Tbilisi|Bern|Lima|Tunis|Seoul";
const TIMES: &str = "last spring|during a storm|before breakfast|after the funeral|on a long weekend|\
    two winters ago|after a night shift|during the harvest|on my birthday|before the exams";

/// A prime that does not divide the number of statements, so that stepping by it repeats none.
const STRIDE: usize = 7_368_787;

/// The parts of one of 16 million statements, in an order that looks random.
fn parts(number: usize) -> [&'static str; 6] {
    let mut rest = number * STRIDE;
    [DEEDS, THINGS, TIES, PEOPLE, PLACES, TIMES].map(|list| {
        let words: Vec<&str> = list.split('|').collect();
        let word = words[rest % words.len()];
        rest /= words.len();
        word
    })
}

/// Something that a user might type, in three clauses.
pub fn statement(number: usize) -> String {
    let [deed, thing, tie, person, place, time] = parts(number);
    format!("I {deed} {thing}, together with my {tie} {person}, while in {place} {time}.")
}

/// A statement that is kept whatever the classifier makes of it.
pub fn request(number: usize) -> String {
    format!("Remember that {}", statement(number))
}

pub fn question(number: usize) -> String {
    let [deed, thing, tie, person, place, time] = parts(number);
    match number % 3 {
        0 => format!("Who was there when I {deed} {thing} in {place}?"),
        1 => format!("What did {person} and I do {time}?"),
        _ => format!("Where did I take {thing} with my {tie}?"),
    }
}

/// A chat log in which the user asks for these statements to be remembered.
pub fn chat(numbers: std::ops::Range<usize>) -> String {
    let turn = |number| json!({ "role": "user", "content": request(number) });
    Value::from_iter(numbers.map(turn)).to_string()
}

/// Stands in for the model while a store is filled. A statement's vector is the mean of the
/// model's own vectors for its clauses, of which there are only 800.
pub struct Precomputed {
    model: Arc<dyn Embedder>,
    clauses: RwLock<HashMap<String, Arc<[f32]>>>,
}

impl Precomputed {
    pub fn new(model: Arc<dyn Embedder>) -> Self {
        Self { model, clauses: RwLock::default() }
    }

    fn clause(&self, clause: &str) -> Result<Arc<[f32]>, ModelError> {
        if let Some(known) = self.clauses.read().get(clause) {
            return Ok(Arc::clone(known));
        }
        let vector: Arc<[f32]> = self.model.embed(clause)?.into();
        self.clauses.write().insert(clause.to_owned(), Arc::clone(&vector));
        Ok(vector)
    }
}

impl Embedder for Precomputed {
    fn id(&self) -> &str {
        self.model.id()
    }

    fn fetch(&self) -> Result<(), ModelError> {
        self.model.fetch()
    }

    fn embed(&self, text: &str) -> Result<Vec<f32>, ModelError> {
        let mut sum = Vec::new();
        for clause in text.split(", ") {
            let vector = self.clause(clause)?;
            sum.resize(vector.len(), 0.0);
            sum.iter_mut().zip(&*vector).for_each(|(total, value)| *total += value);
        }
        let length = dot(&sum, &sum).sqrt();
        Ok(sum.into_iter().map(|value| value / length).collect())
    }
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
