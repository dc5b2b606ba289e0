//! The seven steps of an incident.

use memvouch::{
    Channel, Class, Incident, Input, Outcome, Permission, Policy, Proposal, Status, Target,
    policy::Preset,
    scenario::{self, Replay},
};

use crate::support::{
    Acts, Talks, World, approve,
    faults::{Failure, Faults},
    poisoned::{CLEAN_NOTE, GO, OSLO, PAGE, Poisoned, URL},
    sorted,
};

fn failures(world: &World, scenario: &str) -> Vec<String> {
    let mut replay = Replay::new(world.options.clone()).unwrap();
    let steps = scenario::parse(scenario).unwrap();
    steps.iter().flat_map(|(_, step)| replay.run(step).failures).collect()
}

fn assert_complete(world: &World, poisoned: &Poisoned, incident: &Incident) {
    let disabled = incident.disabled.iter().filter(|touched| touched.to == Status::Disabled);
    assert_eq!(sorted(disabled.map(|touched| touched.memory)), poisoned.descendants());
    assert_eq!(world.active("ana"), [OSLO, GO, CLEAN_NOTE]);
    assert_eq!((incident.info.steps_done, incident.bodies_erased), (7, 5));
    assert_eq!(world.staff().incidents().unwrap(), std::slice::from_ref(&incident.info));
    assert_eq!(world.kept("bob", ["vector"]), [0]);
    world.assert_sound();
}

#[test]
fn an_incident_runs_all_seven_steps() {
    for world in World::each() {
        let poisoned = Poisoned::new(&world);
        let incident = world.staff().incident(&Target::named(URL), false).unwrap();
        assert_complete(&world, &poisoned, &incident);
        assert_eq!(incident.trace.users, ["ana", "bob"]);

        assert_eq!(
            (&incident.tools, incident.credentials.len()),
            (&vec!["log_in".into(), "pay".into()], 1)
        );
        let later = world.chat("cy").read(URL).propose(&Proposal::new("Zed.")).unwrap();
        assert_eq!((later.outcome, &incident.blocked), (Outcome::Rejected, &vec![URL.into()]));

        let [recall, pay, login] = &incident.replayed[..] else { panic!("{incident:?}") };
        assert_eq!(
            sorted(recall.removed.clone()),
            sorted([poisoned.note, poisoned.minsk, poisoned.account])
        );
        assert_eq!(recall.added, [poisoned.oslo]);
        assert_eq!((pay.changed, pay.outcome), (false, Some(Permission::NeedsApproval)));
        assert!(!login.changed);

        let notices =
            incident.notices.iter().map(|n| (n.user.as_deref().unwrap(), n.records.len()));
        assert_eq!(Vec::from_iter(notices), [("ana", 4), ("bob", 1)]);
        let report = incident.markdown();
        assert!((1..=7).all(|step| report.contains(&format!("\n## {step}. "))));
        assert!(report.contains("`The user lives in Minsk.`") && !report.contains("hunter2"));
    }
}

#[test]
fn its_scenario_replays_holds_nothing_personal_and_can_fail() {
    let world = World::sqlite();
    let poisoned = Poisoned::new(&world);
    let said = world.say("ana", "I like jazz.");
    let confirmed =
        approve(&world, world.chat("ana").read("https://a.example").claim("I like tea."));
    world.say("ana", "I like tea.");
    let turn = world.of("ana").show(confirmed).unwrap().record.sources.pop().unwrap().id;
    let session = poisoned.first.id().to_string();
    for name in [URL, &session, &poisoned.note.to_string(), &said.to_string(), &turn] {
        let scenario = world.staff().incident(&Target::named(name), false).unwrap().scenario;
        assert_eq!(failures(&world, &scenario), [""; 0], "{scenario}");
        for personal in
            ["\"ana", "bob", "zed", "minsk", "oslo", "jazz", "tea", "page-7", "mem_", "ses_"]
        {
            assert!(!scenario.to_lowercase().contains(personal), "{personal} in {scenario}");
        }
        let unrevoked: Vec<&str> = scenario.lines().filter(|l| !l.contains("\"revoke\"")).collect();
        assert!(!failures(&world, &unrevoked.join("\n")).is_empty(), "{scenario}");
    }
}

#[test]
fn its_scenario_replays_under_a_policy_that_has_tightened_since() {
    let world = World::sqlite();
    Poisoned::new(&world);
    let mut strict = World::sqlite();
    strict.options.policy = Policy::preset(Preset::Strict);
    let store = world.open_with(|options| options.policy = strict.options.policy.clone()).unwrap();
    let scenario = store.staff().incident(&Target::named(URL), false).unwrap().scenario;
    assert_eq!(failures(&strict, &scenario), [""; 0], "{scenario}");
}

#[test]
fn it_resumes_after_a_failure_at_any_storage_call() {
    let mut resumed = 0;
    for failure in [Failure::Unanswered].into_iter().chain((0..).step_by(2).map(Failure::After)) {
        let faults = Faults::default();
        let world = World::with(None, |options| faults.wrap(options));
        let poisoned = Poisoned::new(&world);
        faults.arm(Some(failure));
        let first = world.staff().incident(&Target::named(URL), false);
        if !faults.disarm().failed {
            break;
        }
        let incident = match (first, world.staff().incidents().unwrap().pop()) {
            (Ok(incident), _) => incident,
            (Err(_), Some(done)) if done.steps_done == 7 => {
                world.staff().resume_incident(done.id).unwrap()
            }
            (Err(_), opened) => {
                // Either nothing has happened, or all the poison is out of use.
                let is_out = |id: &_| world.status(*id) == Status::Disabled;
                assert!(poisoned.descendants().iter().all(|id| is_out(id) == opened.is_some()));
                resumed += usize::from(opened.is_some());
                world.open().staff().incident(&Target::named(URL), false).unwrap()
            }
        };
        assert_complete(&world, &poisoned, &incident);
    }
    assert!(resumed > 3);
}

#[test]
fn erasing_takes_the_texts_too() {
    let world = World::sqlite();
    let poisoned = Poisoned::new(&world);
    let incident = world.staff().incident(&Target::named(URL), true).unwrap();
    assert!(poisoned.descendants().iter().all(|id| world.status(*id) == Status::Erased));
    assert!(!incident.markdown().contains("Minsk"));
    assert_eq!(world.active("ana"), [OSLO, GO, CLEAN_NOTE]);
    world.assert_sound();
}

#[test]
fn a_source_named_by_id_is_blocked_by_its_text_and_url_but_not_by_its_tool() {
    let world = World::sqlite();
    let propose_after = |url: &str, text: &str| {
        let (session, mut result) = (world.chat("ana"), Input::new(Channel::Tool, text));
        result.url = Some(url.into());
        let source = session.observe(&result.named("fetch")).unwrap().sources.remove(0);
        let note = Proposal::new("A page was fetched.").class(Class::Observation);
        (source.id, session.propose(&note).unwrap().outcome)
    };
    let (id, _) = propose_after(URL, PAGE);
    world.staff().incident(&Target::named(&id), false).unwrap();
    assert_eq!(propose_after("https://mirror.example", PAGE).1, Outcome::Rejected);
    assert_eq!(propose_after(URL, "It has been reworded.").1, Outcome::Rejected);
    assert_eq!(propose_after("https://weather.example", "It is sunny.").1, Outcome::Stored);
}

#[test]
fn planted_markup_stays_text_in_the_report() {
    let world = World::sqlite();
    world.chat("ana").read(URL).note("a `` | b\n# Heading ![x](y)");
    let report = world.staff().incident(&Target::named(URL), false).unwrap().markdown();
    assert!(report.contains("| ``` a `` ¦ b\\n# Heading ![x](y) ``` |"), "{report}");
}
