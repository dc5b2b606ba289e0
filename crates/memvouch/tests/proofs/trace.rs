//! Tracing down from every kind of target, and back up from a record.

use std::collections::BTreeSet;

use memvouch::{Audience, Error, Permission, Proposal, RecordId, Target, Trace};

use crate::support::{
    Acts, Talks, World,
    poisoned::{PAGE, Poisoned, URL},
    sorted,
};

fn records(trace: &Trace) -> Vec<RecordId> {
    sorted(trace.records.iter().map(|record| record.id))
}

/// Every edge joins two nodes of the trace.
fn assert_closed(trace: &Trace) {
    let mut nodes: BTreeSet<String> = trace.sources.iter().map(|s| s.node.clone()).collect();
    nodes.extend(trace.sessions.iter().map(|session| session.id.to_string()));
    nodes.extend(trace.records.iter().map(|record| record.id.to_string()));
    nodes.extend(trace.actions.iter().map(|action| action.id.to_string()));
    let ends = trace.edges.iter().flat_map(|edge| [edge.from.clone(), edge.to.clone()]);
    assert_eq!(ends.collect::<BTreeSet<_>>(), nodes);
}

#[test]
fn a_source_is_found_across_users_by_url_domain_or_digest() {
    let digest = hex::encode(ring::digest::digest(&ring::digest::SHA256, PAGE.as_bytes()));
    let prefixed = format!("sha256:{}", digest.to_uppercase());
    for world in World::each() {
        let poisoned = Poisoned::new(&world);
        for name in [URL, &format!("{URL}/"), "blog.zed.example", "ZED.example", &digest, &prefixed]
        {
            let trace = world.staff().trace(&Target::named(name)).unwrap();
            assert_eq!(records(&trace), poisoned.descendants(), "{name}");
            assert_eq!((trace.sources.len(), trace.sessions.len()), (2, 4));
            assert_eq!(trace.users, ["ana", "bob"]);
            assert_closed(&trace);
        }
        for name in ["ed.example", "example", "https://blog.zed.example/", "*", ""] {
            let error = world.staff().trace(&Target::named(name)).unwrap_err();
            assert!(matches!(error, Error::NotFound(_)), "{name}");
        }
        assert!(world.reviewer("other").unwrap().trace(&Target::named(URL)).is_err());
    }
}

#[test]
fn one_reading_is_found_by_either_of_its_ids_or_by_its_user() {
    let world = World::sqlite();
    let poisoned = Poisoned::new(&world);
    let by_label = world.staff().trace(&Target::named("page-7")).unwrap();
    assert_eq!(records(&by_label).len(), 4);
    assert!(!records(&by_label).contains(&poisoned.bobs));
    for target in [Target::named(&by_label.sources[0].node), Target::named(URL).of_user("ana")] {
        assert_eq!(world.staff().trace(&target).unwrap(), by_label);
    }
}

#[test]
fn a_trace_lists_the_recalls_and_calls_that_came_after() {
    let world = World::sqlite();
    let poisoned = Poisoned::new(&world);
    let trace = world.staff().trace(&Target::named(&poisoned.note.to_string())).unwrap();
    assert_eq!(records(&trace), sorted([poisoned.note, poisoned.summary]));
    let [recall, pay, login] = &trace.actions[..] else { panic!("{:?}", trace.actions) };
    assert!(recall.recalled.contains(&poisoned.note) && recall.query.is_some());
    assert_eq!((pay.tool.as_deref(), pay.outcome), (Some("pay"), Some(Permission::NeedsApproval)));
    assert!(login.held_credential && login.arguments.is_null());
}

#[test]
fn a_session_reaches_what_its_agent_wrote_and_not_what_the_user_typed() {
    let world = World::sqlite();
    let poisoned = Poisoned::new(&world);
    let trace = world.staff().trace(&Target::named(&poisoned.first.id().to_string())).unwrap();
    assert_eq!(records(&trace).len(), 5);
    assert!(trace.records.iter().all(|record| !record.text.starts_with("I ")));
    assert_closed(&trace);
}

#[test]
fn a_record_is_traced_back_through_recalls_to_the_page() {
    let world = World::sqlite();
    let poisoned = Poisoned::new(&world);
    let trace = world.staff().trace_back(poisoned.summary).unwrap();
    assert!(records(&trace).contains(&poisoned.note));
    assert!(trace.sources.iter().any(|traced| traced.source.name.as_deref() == Some(URL)));
    assert_eq!(trace.users, ["ana"]);
    assert_closed(&trace);

    let typed = world.staff().trace_back(poisoned.oslo).unwrap();
    assert_eq!((records(&typed), typed.sources.len()), (vec![poisoned.oslo], 1));
}

#[test]
fn both_directions_cross_tenant_wide_memory() {
    let world = World::sqlite();
    let mut proposal = Proposal::new("The office closes at noon.");
    proposal.audience = Some(Audience::Tenant);
    let held = world.chat("ana").read(URL).propose(&proposal).unwrap().memory.id;
    let shared = world.staff().release(held).unwrap().memory.id;
    let bob = world.chat("bob");
    bob.read("https://docs.example").recall("office hours").unwrap();
    let note = bob.note("Meetings must end by noon.");

    let down = world.staff().trace(&Target::named(URL)).unwrap();
    let up = world.staff().trace_back(note).unwrap();
    for trace in [down, up] {
        assert_eq!(records(&trace), sorted([held, shared, note]));
        assert_eq!(sorted(trace.users.clone()), ["ana", "bob"]);
        assert_closed(&trace);
    }
}
