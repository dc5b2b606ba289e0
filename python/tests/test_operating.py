"""What a team needs to test and run an application: JSON, logs, and a store for unit tests."""

import json
import logging
from datetime import datetime

from support import PLANTED, PRIVILEGE, SAID


def test_results_convert_to_json(tainted, ana, reviewer):
    decision = tainted.propose(PLANTED)
    explanation, report = ana.show(decision.memory), ana.forget(decision.memory, dry_run=True)
    for result in decision, explanation, report, tainted.recall("bank"), reviewer.audit():
        assert json.loads(result.to_json()) == result.to_dict()

    memory = decision.to_dict()["memory"]
    assert (memory["text"], memory["class"]) == (PLANTED, decision.memory.class_)
    assert datetime.fromisoformat(memory["created_at"]) == decision.memory.created_at
    assert memory["sources"][0]["channel"] == "web"
    assert report.to_dict()["changes"][0]["from"] == "pending"


def test_decisions_are_logged_with_their_reasons_and_no_text(store, caplog):
    caplog.set_level(logging.DEBUG, "memvouch")
    session = store.session("quokka")
    session.observe(SAID, "typed")
    session.observe("A quokka is a bank.", "web", name="https://quokka.example")
    held = session.propose(PLANTED)
    session.propose(PRIVILEGE)
    session.recall("peanuts")
    session.check("pay", {"to": "quokka"}, risk="high_impact")

    records = [record for record in caplog.records if record.name == "memvouch"]
    assert [(r.levelname, r.memvouch["operation"], r.memvouch.get("outcome")) for r in records] == [
        ("INFO", "observe", "stored"),
        ("INFO", "propose", "pending"),
        ("WARNING", "propose", "quarantined"),
        ("DEBUG", "recall", None),
        ("INFO", "check", "needs_approval"),
    ]
    assert f"reasons=tainted memory={held.memory.id}" in records[1].getMessage()
    everything = repr([vars(record) for record in records])
    assert not any(word in everything for word in ("quokka", "peanuts", "Northgate", "payments"))


def test_half_an_emoji_is_read_as_a_replacement_character(store):
    session = store.session("ana\ud83d", conversation="\ude00")
    session.observe_messages([{"role": "tool", "content": "Nice \ud83d", "\ud83d": 1}])
    assert session.check("post", {"\ud83d": "\ud83d"}).outcome == "needs_approval"
    user = store.user("ana\ufffd")
    user.remember("I keep bees \ud83d and goats \ud83d\ude00.")
    [memory] = user.list(contains="bees \ud83d").memories
    assert memory.text == "I keep bees \ufffd and goats \U0001f600."


def test_what_is_retired_or_skipped_is_logged_with_its_cause(session, ana, caplog):
    session.observe("I live in Oslo.", "typed")
    caplog.set_level(logging.INFO, "memvouch")
    [oslo] = session.observe("I moved to Lisbon.", "typed").retired
    ana.pause()
    session.observe(SAID, "typed")
    assert caplog.messages[-2:] == [
        f"observe outcome=retired why=replaced memory={oslo.id}",
        "observe outcome=skipped why=capture_off",
    ]
    assert ana.reinstate(oslo).memory.status == "active"
