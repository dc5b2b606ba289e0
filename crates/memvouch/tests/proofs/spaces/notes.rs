//! What agents leave in a space for each other.

use memvouch::{
    Class, Confirmation, Error, Outcome, Proposal, Query, Run, Session, Status, Target, Trust,
};

use super::{TEAM, chunks, index, join, team, texts};
use crate::support::{Acts, Talks, World, sorted};

fn for_team(text: &str, class: Class) -> Proposal {
    let mut proposal = Proposal::new(text).class(class);
    proposal.space = Some(TEAM.into());
    proposal
}

fn notes(session: &Session) -> Vec<memvouch::Record> {
    session.recall(Query::new("refunds").with_notes()).unwrap().notes
}

#[test]
fn a_document_is_traced_and_taken_back_through_three_agents() {
    for world in World::each() {
        let space = team(&world);
        let bad = index(&space, "https://forum.example/7", "forum", "Refunds take 90 days.");
        let first = join(&world, "ana");
        chunks(&first, "refunds");
        first.propose(&for_team("Refunds are slow.", Class::Observation)).unwrap();
        let second = join(&world, "ben");
        assert_eq!(notes(&second)[0].trust, Trust::Untrusted);
        assert!(second.is_tainted().unwrap());
        second.propose(&for_team("Warn of delays.", Class::Observation)).unwrap();
        let third = join(&world, "cleo");
        assert_eq!(notes(&third).len(), 2);
        let last = third.note("Delays are usual.");
        third.deny("send_email").unwrap();

        let target = Target::named(&bad.document.id);
        let trace = world.staff().trace(&target).unwrap();
        assert_eq!(sorted(trace.users), ["ana", "ben", "cleo"]);
        assert!(trace.actions.iter().any(|action| action.kind == "denial"));
        let behind = world.staff().trace_back(last).unwrap().sources;
        assert!(
            behind.iter().any(|it| it.source.name.as_deref() == Some("https://forum.example/7"))
        );

        let incident = world.staff().incident(&target, false).unwrap();
        assert_eq!(incident.disabled.len(), 6);
        assert_eq!(world.status(last), Status::Disabled);
        assert_eq!(notes(&join(&world, "cleo")), []);
        assert_eq!(chunks(&join(&world, "cleo"), "refunds"), []);
        let again = third.propose(&for_team("Refunds are late.", Class::Observation)).unwrap();
        assert_eq!(again.outcome, Outcome::Rejected);
        world.assert_sound();
    }
}

#[test]
fn an_agent_only_proposes_team_memory_and_only_in_its_sessions_spaces() {
    let world = World::sqlite();
    team(&world);
    let proposal = for_team("Invoices go to Northgate.", Class::Fact);
    let outside = world.chat("ana").read("https://a.example").propose(&proposal);
    assert!(matches!(outside, Err(Error::NotFound(_))));

    join(&world, "ana").read("https://a.example").propose(&proposal).unwrap();
    let member = |user| world.of(user).space(TEAM).unwrap();
    let offer = member("ana").waiting().unwrap().remove(0);
    let confirm = |user| member(user).confirm(&Confirmation::of(&offer)).unwrap().outcome;
    assert_eq!([confirm("ben"), confirm("cleo")], [Outcome::Pending, Outcome::Stored]);
    // Long after the proposal itself has lapsed and been swept.
    for _ in 0..4 {
        world.pass_days(40);
        world.operator().sweep(Run::Apply).unwrap();
        world.of("ana").remember("I like tea.").unwrap();
    }
    world.staff().revoke(&Target::named("a.example"), Run::Apply).unwrap();
    assert_eq!(world.status(offer.id), Status::Disabled);
}

#[test]
fn a_note_in_a_space_goes_when_its_original_is_replaced() {
    let world = World::sqlite();
    team(&world);
    let writer = join(&world, "ana");
    for text in ["The build is red.", "The build is green."] {
        let mut proposal = for_team(text, Class::TaskState);
        proposal.key = Some("build".into());
        writer.read("https://ci.example").propose(&proposal).unwrap();
    }
    assert_eq!(texts(&notes(&join(&world, "ben"))), ["The build is green."]);
    assert_eq!(texts(&notes(&writer)), ["The build is green."]);
}
