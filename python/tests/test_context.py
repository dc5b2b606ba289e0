"""The block for a model, and past turns."""

from datetime import datetime, timedelta, timezone

import pytest

from memvouch import InvalidInputError
from support import SAID

KETTLE = "How do I descale a kettle?"
OIL = "Which oil should go in a Skoda Octavia?"


def texts(records):
    return [record.text for record in records]


def test_a_chat_loop_is_two_calls(store):
    store.session("ana").observe_messages([{"role": "user", "content": f"{SAID} {OIL}"}])
    session, turn = store.session("ana"), "Which car did I ask about?"
    session.observe_messages([{"role": "user", "content": turn}])
    block = session.context(turn, budget=300)
    assert texts(block.profile) == [SAID]
    assert OIL in block.prompt
    assert turn not in block.prompt
    assert 0 < block.tokens <= 300


def test_a_user_sees_and_erases_past_turns(store, ana):
    store.session("ana", conversation="car").observe(OIL, "typed", tags=["garage"])
    store.session("ana", conversation="kitchen").observe(f"{SAID} {KETTLE}", "typed")
    assert len(ana.turns().turns) == 2
    assert texts(ana.turns("engine oil").turns) == texts(ana.turns(tags=["garage"]).turns) == [OIL]
    assert ana.turns(since=datetime.now(timezone.utc) + timedelta(days=1)).turns == []

    with pytest.raises(InvalidInputError, match="or else `all`"):
        ana.forget_turns()
    ana.forget_turns(chat="kitchen", keep_memories=True)
    assert (texts(ana.turns().turns), texts(ana.profile())) == ([OIL], [SAID])
