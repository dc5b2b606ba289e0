use fastrand::Rng;
use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use memvouch_search::{Hit, Index, Method, Pool, Sought, Vector, nearest, rank};

const WIDTH: usize = 384;
const NOW: Timestamp = Timestamp::constant(1_700_000_000, 0);

fn unit(values: Vec<f32>) -> Vec<f32> {
    let length = values.iter().map(|value| value * value).sum::<f32>().sqrt();
    values.into_iter().map(|value| value / length).collect()
}

fn noise(rng: &mut Rng) -> Vec<f32> {
    unit((0..WIDTH).map(|_| rng.f32() - 0.5).collect())
}

/// A vector at this cosine from another.
fn near(rng: &mut Rng, other: &[f32], cosine: f32) -> Vec<f32> {
    let rest = (1.0 - cosine * cosine).sqrt();
    let noise = noise(rng);
    let along: f32 = noise.iter().zip(other).map(|(a, b)| a * b).sum();
    let across = unit(noise.iter().zip(other).map(|(a, b)| a - along * b).collect());
    other.iter().zip(across).map(|(a, b)| cosine * a + rest * b).collect()
}

fn push(index: &mut Index, text: &str, sentences: &[Vec<f32>], days_ago: i64) -> u32 {
    let at = NOW - SignedDuration::from_hours(24 * days_ago);
    index.push(&[text], &Vector::new(&sentences.concat()).to_bytes(), at, true)
}

fn sought(query: &str, vector: &[f32]) -> Sought {
    Sought::new(query, NOW, &TimeZone::UTC).meaning(vector, 0.0)
}

fn hits(index: &Index, docs: impl IntoIterator<Item = u32>, sought: &Sought) -> Vec<Hit> {
    let pools = [Pool { index, docs: docs.into_iter().collect() }];
    rank(&pools, sought, Method::TURNS).collect()
}

fn bearing(index: &Index, count: u32, sought: &Sought) -> Vec<u32> {
    hits(index, 0..count, sought).iter().filter(|hit| hit.bears).map(|hit| hit.doc).collect()
}

#[test]
fn a_vector_survives_storage() {
    let values = [0.5, -0.25, 0.0, 1.0, 0.000_030_517_578];
    assert_eq!(Vector::from_bytes(&Vector::new(&values).to_bytes()).to_floats(), values);
}

#[test]
fn a_turn_is_found_by_its_best_sentence() {
    let (rng, mut index) = (&mut Rng::with_seed(1), Index::default());
    let query = noise(rng);
    push(&mut index, "one", &[near(rng, &query, 0.35)], 3);
    let aside = push(&mut index, "two", &[noise(rng), noise(rng), near(rng, &query, 0.7)], 2);
    push(&mut index, "three", &[noise(rng)], 1);
    let first = hits(&index, 0..3, &sought("topic", &query))[0];
    assert_eq!(first.doc, aside);
    assert!((first.similarity - 0.7).abs() < 0.01, "{first:?}");
}

#[test]
fn docs_outside_the_pool_move_nothing() {
    for (seed, count) in [(1, 40), (2, 40), (3, 4_500)] {
        let rng = &mut Rng::with_seed(seed);
        let query = noise(rng);
        let (mut alone, mut mixed, mut own) = (Index::default(), Index::default(), Vec::new());
        for number in 0..count {
            let text = format!("word{} word{}", rng.u8(..9), rng.u8(..9));
            let cosine = rng.f32() / 2.0;
            let sentences = [near(rng, &query, cosine)];
            push(&mut alone, &text, &sentences, (count - number) / 4);
            own.push(push(&mut mixed, &text, &sentences, (count - number) / 4));
            if rng.bool() {
                push(&mut mixed, "word1 word1", std::slice::from_ref(&query), 0);
            }
        }
        let sought = sought("word1 and word2 last week", &query);
        let expected = hits(&alone, 0..count as u32, &sought);
        let expected = expected.iter().map(|hit| (own[hit.doc as usize], hit.similarity));
        let found = hits(&mixed, own.clone(), &sought);
        assert!(expected.eq(found.iter().map(|hit| (hit.doc, hit.similarity))), "seed {seed}");
        assert_eq!(found.len(), count as usize);
    }
}

#[test]
fn a_large_pool_gives_the_exact_top_ten() {
    let (rng, mut index) = (&mut Rng::with_seed(7), Index::default());
    let query = noise(rng);
    for day in (0..6_000).rev() {
        let cosine = 0.4 * rng.f32().powi(8);
        push(&mut index, "", &[near(rng, &query, cosine)], day);
    }
    let (sought, pools) =
        (sought("topic", &query), [Pool { index: &index, docs: (0..6_000).collect() }]);
    let mut all = Vec::from_iter(rank(&pools, &sought, Method::STATEMENTS));
    let top = all[..10].to_vec();
    all.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
    assert_eq!(top, all[..10]);
}

#[test]
fn a_named_time_decides_between_like_turns() {
    let (rng, mut index) = (&mut Rng::with_seed(4), Index::default());
    let query = noise(rng);
    let old = push(&mut index, "my car", &[near(rng, &query, 0.5)], 40);
    let recent = push(&mut index, "my other car", &[near(rng, &query, 0.46)], 1);
    assert_eq!(hits(&index, 0..2, &sought("the car", &query))[0].doc, old);
    assert_eq!(hits(&index, 0..2, &sought("the car, yesterday", &query))[0].doc, recent);
}

#[test]
fn only_what_bears_on_the_query_is_relevant() {
    let (rng, mut index) = (&mut Rng::with_seed(5), Index::default());
    let query = noise(rng);
    let alike = push(&mut index, "alike in meaning", &[near(rng, &query, 0.4)], 9);
    let coded = push(&mut index, "it fails with E4012", &[noise(rng)], 5);
    let yesterdays = push(&mut index, "it is about nothing", &[noise(rng)], 1);

    assert_eq!(bearing(&index, 3, &sought("what is it about", &query)), [alike]);
    assert_eq!(bearing(&index, 3, &sought("what is E4012", &noise(rng))), [coded]);
    assert_eq!(bearing(&index, 3, &sought("what did I ask yesterday", &query)), [yesterdays]);
    let all = bearing(&index, 3, &sought("what have we talked about?", &noise(rng)));
    assert_eq!(all, [yesterdays, coded, alike]);
    for idle in ["I don't know", "what is the weather today", "2023", "why did it"] {
        assert_eq!(bearing(&index, 3, &sought(idle, &noise(rng))), [0; 0], "{idle}");
    }
    let generous = Sought::new("topic", NOW, &TimeZone::UTC).meaning(&query, 0.35);
    assert_eq!(bearing(&index, 3, &generous), [0; 0]);
}

#[test]
fn a_faint_match_is_padding_beside_a_close_one() {
    let (rng, mut index) = (&mut Rng::with_seed(8), Index::default());
    let query = noise(rng);
    let faint = push(&mut index, "faint", &[near(rng, &query, 0.25)], 9);
    let fair = push(&mut index, "fair", &[near(rng, &query, 0.4)], 5);
    let close = push(&mut index, "close", &[near(rng, &query, 0.95)], 1);
    assert_eq!(bearing(&index, 2, &sought("topic", &query)), [fair, faint]);
    assert_eq!(bearing(&index, 3, &sought("topic", &query)), [close, fair]);
}

#[test]
fn an_erased_doc_leaves_the_rest_as_if_it_had_never_been() {
    let rng = &mut Rng::with_seed(6);
    let (query, vector) = (noise(rng), [noise(rng)]);
    let mut index = Index::default();
    let gone = push(&mut index, "running in November", std::slice::from_ref(&query), 0);
    push(&mut index, "walking", &vector, 0);
    index.erase(gone, &["running in November"]);
    assert_eq!(index.similarity(gone, &Vector::new(&query)), 0.0);

    let again = push(&mut index, "running", &vector, 0);
    push(&mut index, "swimming", &vector, 0);
    assert_eq!(hits(&index, 1..4, &sought("runs", &query))[0].doc, again);
}

#[test]
fn the_nearest_are_found_among_few_and_among_many() {
    for count in [50, 6_000] {
        let (rng, mut index) = (&mut Rng::with_seed(count.into()), Index::default());
        let query = noise(rng);
        for doc in 0..count {
            let cosine = [(7, 0.5), (20, 0.9), (33, 0.7), (41, 0.95)].iter().find(|it| it.0 == doc);
            let vector = near(rng, &query, cosine.map_or(0.0, |it| it.1));
            push(&mut index, "", &[vector], 0);
        }
        let pool = Pool { index: &index, docs: (0..count).filter(|doc| *doc != 41).collect() };
        let found = nearest(pool, &Vector::new(&query), 3);
        assert_eq!(Vec::from_iter(found.iter().map(|it| it.0)), [20, 33, 7]);
        assert!((found[0].1 - 0.9).abs() < 0.01);
    }
}
