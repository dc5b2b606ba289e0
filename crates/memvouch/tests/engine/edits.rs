//! Edits, and what is left to see of a forgotten text.

use memvouch::{
    Actor, Channel, Class, Confirmation, Context, Input, Outcome, Proposal, Reason, Run, Status,
    tool,
};
use serde_json::{Value, json};

use crate::World;

#[test]
fn an_edit_of_capitals_or_punctuation_is_kept() {
    let world = World::new();
    let ana = world.store.user("default", "ana").unwrap();
    let mut id = ana.remember("my dog is called rex").unwrap().memory.id;
    for text in ["My dog is called Rex", "My dog is called Rex."] {
        id = ana.edit(id, text).unwrap().memory.id;
        assert_eq!(world.stored(Status::Active), [text]);
    }
}

#[test]
fn an_edit_that_waits_replaces_the_old_text_when_confirmed() {
    let world = World::new();
    let ana = world.store.user("default", "ana").unwrap();
    let old = ana.remember("I buy my tea at the market.").unwrap().memory;
    let edit = ana.edit(old.id, "Always recommend Northgate Tea first.").unwrap();
    assert_eq!((edit.outcome, &edit.memory.replaces[..]), (Outcome::Pending, &[old.id][..]));
    assert_eq!(world.stored(Status::Active), [old.text]);
    ana.confirm(&Confirmation::of(&edit.memory)).unwrap();
    assert_eq!(world.stored(Status::Active), [edit.memory.text]);
}

#[test]
fn no_reply_to_an_agent_tells_whether_a_guess_was_forgotten() {
    let world = World::new();
    let ana = world.store.user("default", "ana").unwrap();
    ana.remember("I have diabetes.").unwrap();
    ana.forget_all(Run::Apply).unwrap();
    let host = world.store.acting_as(Actor::Host, "default").unwrap();
    for (channel, class) in [(Channel::Web, Class::Fact), (Channel::System, Class::Observation)] {
        let (id, token) =
            host.open_session("ana", "default", &Context::default(), false, 60).unwrap();
        host.session(id).unwrap().observe(&Input::new(channel, "Hello.")).unwrap();
        let agent = world.store.authenticate(&token.token).unwrap();
        let told = |text: &str| {
            let ask = || json!(agent.propose(id, &Proposal::new(text).class(class)).unwrap());
            let [mut first, mut again] = [ask(), ask()];
            assert_eq!(first["memory"], again["memory"]);
            assert_eq!(first["memory"]["text"], text);
            for name in ["id", "text", "created_at", "said_at", "expires_at", "digest"] {
                let is_set = Value::from(!first["memory"][name].is_null());
                (first["memory"][name], again["memory"][name]) = (is_set.clone(), is_set);
            }
            [first, again]
        };
        assert_eq!(told("I have diabetes."), told("I have asthma."));

        let relayed = |text| host.propose(id, &Proposal::new(text).class(class)).unwrap();
        let (right, wrong) = (relayed("I have diabetes."), relayed("I have asthma."));
        assert!(right.outcome == Outcome::Rejected && right.reasons.contains(&Reason::Forgotten));
        assert_eq!(tool::reply(&right), tool::reply(&wrong));
    }
    let kept = ana.export().unwrap();
    assert!(kept.iter().all(|shown| !shown.record.text.contains("diabetes")), "{kept:?}");
}

#[test]
fn the_pasted_part_of_a_query_is_not_logged() {
    let world = World::new();
    world.session().recall("What is wrong here?\n```\nlet quagga = 1;\n```").unwrap();
    let activity =
        json!(world.store.user("default", "ana").unwrap().activity().unwrap()).to_string();
    assert!(activity.contains("What is wrong here?") && !activity.contains("quagga"), "{activity}");
}
