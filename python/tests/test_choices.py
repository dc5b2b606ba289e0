"""Temporary chats, anonymous visitors, and what a customer chooses."""

import pytest

from memvouch import InvalidInputError, Memvouch
from support import SAID

PRIVATE = "I have diabetes."


@pytest.mark.parametrize("whose", [{"user": "ana", "incognito": True}, {"user": None}])
def test_a_temporary_chat_or_a_visit_keeps_and_recalls_nothing(store, ana, whose):
    ana.remember(SAID)
    session = store.session(**whose, conversation="chat")
    messages = [{"role": "user", "content": PRIVATE}]
    assert session.observe_messages(messages).decisions == []
    assert session.context("peanuts").prompt == ""
    assert session.propose("The user has diabetes.").reasons == ["memory_off"]

    messages += [{"role": "assistant", "content": "I see."}]
    messages += [{"role": "user", "content": "I live in Lisbon."}]
    store.session("ana", conversation="chat").observe_messages(messages)
    assert [record.text for record in ana.list().memories] == [SAID, "I live in Lisbon."]


def test_a_customer_pauses_and_sets_what_is_captured(session, ana):
    ana.remember(SAID)
    assert ana.pause().to_dict() == {"paused": True, "capture": "all"}
    assert ana.set_capture("off").paused
    assert session.recall("peanuts").memories == []
    assert ana.resume() == ana.choices()
    assert session.observe(PRIVATE, "typed").decisions == []
    assert [record.text for record in session.recall("peanuts").memories] == [SAID]
    with pytest.raises(InvalidInputError, match="capture"):
        ana.set_capture("some")


def test_a_store_in_memory_needs_no_file_and_no_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "HF_HOME":
        monkeypatch.setenv(name, str(tmp_path))
    with Memvouch(":memory:") as store, Memvouch(":memory:") as other:
        store.session("ana").observe(SAID, "typed")
        assert SAID in store.session("ana").context("peanut allergy").prompt
        assert other.user("ana").list().memories == []
    assert list(tmp_path.iterdir()) == []


def test_the_hosts_fact_replaces_the_last_in_every_role(store, ana):
    ana.remember("Plan: Starter", key="plan")
    assert ana.remember("Plan: Business", key="plan").memory.vouched_by == "host"
    found = store.session("ana", role="support").recall("plan")
    assert [record.text for record in found.memories] == ["Plan: Business"]
