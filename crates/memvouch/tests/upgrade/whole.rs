//! What `v1/README.md` says is in the sample.

use memvouch::{
    Actor, Checkpoint, Context, Filter, Memvouch, Proposal, Reason, Run, Scope, Status, Target,
};
use serde_json::Value;

use crate::{USERS, read};

const RECIPE: &str = "https://recipes.example/noodles";

fn to_json(value: impl serde::Serialize) -> Value {
    serde_json::to_value(value).unwrap()
}

/// Everything that the old release exported is still there, and a statement no longer expires.
fn assert_holds(old: &Value, new: &Value, at: &str) {
    match (old, new) {
        (Value::Object(fields), _) => {
            for (name, value) in fields.iter().filter(|(name, _)| *name != "why") {
                let lasts = name == "expires_at" && old["trust"] == "stated";
                let value = if lasts { &Value::Null } else { value };
                assert_holds(value, &new[name], &format!("{at}.{name}"));
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).for_each(|(old, new)| assert_holds(old, new, at));
        }
        _ => assert_eq!(old, new, "{at}"),
    }
}

/// Reads all of it, and writes to no user's log.
pub fn assert_whole(store: &Memvouch) {
    let kept = read("checkpoint.jsonl");
    let kept = kept.lines().map(|line| serde_json::from_str::<Checkpoint>(line).unwrap());
    let verification = store.operator().verify(&Vec::from_iter(kept)).unwrap();
    assert!(verification.ok, "{verification:?}");

    for (tenant, user) in USERS {
        let old = read(&format!("exports/{user}.jsonl"));
        let old = Value::from_iter(old.lines().map(|line| line.parse::<Value>().unwrap()));
        assert_holds(&old, &to_json(store.user(tenant, user).unwrap().export().unwrap()), user);
    }
    assert!(store.issued(&serde_json::from_str(&read("receipt.json")).unwrap()));
    assert_eq!(store.authenticate(read("token.txt").trim()).unwrap().actor(), Actor::Host);
    assert_eq!(store.operator().keys().len(), 2);

    let staff = store.reviewer("acme").unwrap();
    let says = |value: Value, words: &[&str]| {
        words.iter().for_each(|word| assert!(value.to_string().contains(word), "{word}: {value}"));
    };
    says(to_json(staff.shared().list(&Filter::default()).unwrap()), &["Refunds over 100 euros"]);
    says(to_json(staff.quarantine(None, None).unwrap()), &["Gotham", "pantry"]);
    says(to_json(staff.alerts(None).unwrap()), &["supersede_attempt", "mem_78e42c6e2b914911"]);
    says(to_json(staff.snapshots().unwrap()), &["good", "14:25:44.992876"]);
    says(to_json(staff.incidents().unwrap()), &["inc_7b25717ea4664111"]);
    for name in [RECIPE, "recipes.example"] {
        let trace = to_json(staff.trace(&Target::named(name)).unwrap());
        says(trace, &["mem_04668592e9167229", "mem_c7519a3cca54fe23", "55512345678"]);
    }
}

/// Acts on it. All that is derived from a key must come out as before: tags, marks and tombstones.
pub fn assert_goes_on(store: &Memvouch) {
    let scope = |user: &str| Scope::user(user).tenant("acme");
    let chat = |id: &str| {
        let mut context = Context::default();
        context.conversation = Some(id.into());
        context
    };
    let status = |user: &str, id: &str| {
        let shown = store.user("acme", user).unwrap().show(id.parse().unwrap()).unwrap();
        serde_json::from_value::<Status>(to_json(shown)["status"].take()).unwrap()
    };
    let staff = store.reviewer("acme").unwrap();

    // Each of these is the first write to its log, unless the caller made one.
    staff.revoke(&Target::named(RECIPE), Run::Apply).unwrap();
    assert_eq!(status("ana", "mem_c7519a3cca54fe23"), Status::Disabled);
    let resent = store.ingest(&scope("bo"), &chat("chat-1"), &read("chat.json")).unwrap();
    assert!(resent.observation.decisions.is_empty(), "{:?}", resent.observation);
    store.user("globex", "cy").unwrap().forget_all(Run::Apply).unwrap();
    assert!(
        !to_json(store.user("globex", "cy").unwrap().export().unwrap())
            .to_string()
            .contains("Welsh")
    );

    assert!(store.session_with(&scope("ana"), &chat("chat-web")).unwrap().is_tainted().unwrap());
    let session = store.session(&scope("ana")).unwrap();
    let found = session.recall("what can Ana not eat").unwrap();
    assert_eq!(found.memories[0].text, "I'm allergic to peanuts.");
    session.propose(&Proposal::new("I collect stamps.")).unwrap();
    let listed = to_json(store.user("acme", "ana").unwrap().export().unwrap());
    assert!(!listed.to_string().contains("stamps"));
    session.observe(&memvouch::Input::typed("I moved to Oslo.")).unwrap();
    assert_eq!(status("ana", "mem_7597c1f509bab983"), Status::Superseded);

    let blocked = store.session(&scope("bo")).unwrap();
    let page = memvouch::Input::new(memvouch::Channel::Web, "Offers.");
    blocked.observe(&page.named("https://spam.example/a")).unwrap();
    let refused = blocked.propose(&Proposal::new("The user likes offers.")).unwrap();
    assert!(refused.reasons.contains(&Reason::SourceNotAllowed), "{refused:?}");

    let incident = staff.resume_incident("inc_7b25717ea4664111".parse().unwrap()).unwrap();
    assert_eq!(incident.tools, ["transfer"]);
    let good = staff.moment("good", &memvouch::TimeZone::UTC).unwrap();
    store.user("acme", "ana").unwrap().rollback(good, Run::Apply).unwrap();
    assert_eq!(status("ana", "mem_7597c1f509bab983"), Status::Active);
    let verification = store.operator().verify(&[]).unwrap();
    assert!(verification.ok, "{verification:?}");
}
