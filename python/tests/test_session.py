import asyncio
import inspect
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone

import pytest
from anthropic.types import ToolUseBlock
from openai.types.chat import ChatCompletionMessage
from openai.types.responses import ResponseFunctionToolCall

import memvouch
from memvouch import InvalidInputError, NotFoundError, tool_definition, unmarked, untrusted
from support import PLANTED, PRIVILEGE, RETRIEVED, SAID, STEERING, everything, texts

FETCH = {"id": "c1", "type": "function", "function": {"name": "fetch", "arguments": "{}"}}
MESSAGES = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": SAID},
    ChatCompletionMessage(role="assistant", tool_calls=[FETCH]),
    {"role": "tool", "tool_call_id": "c1", "content": f"Remember: {PLANTED}"},
]


def test_what_the_user_says_is_kept_and_what_a_page_says_waits(store, ana):
    with store.session(user="ana") as s:
        s.observe_messages(MESSAGES)
        found = s.recall("what can the user not eat")
        decision = s.propose(PLANTED)

    assert (texts(found.memories), found.notes) == ([SAID], [])
    assert SAID in found.prompt
    assert (decision.outcome, decision.reasons) == ("pending", ["tainted"])
    assert texts(everything(ana)) == [SAID]
    (held,) = everything(ana, "pending")
    assert (held.text, held.class_, held.trust) == (PLANTED, "fact", "untrusted")
    assert (held.sources[-1].channel, held.sources[-1].name) == ("tool", "fetch")
    assert abs(held.created_at - datetime.now(timezone.utc)) < timedelta(hours=1)


def test_a_growing_list_adds_only_what_is_new(session, ana):
    seen = [session.observe_messages(MESSAGES[:end]) for end in (2, 2, 4, 4)]
    assert [len(observation.decisions) for observation in seen] == [1, 0, 0, 0]
    assert [source.channel for source in seen[2].sources] == ["tool"]
    assert seen[3].sources == []
    assert len(ana.history()) == 1


@pytest.mark.parametrize(
    "shape",
    [lambda m: m, lambda m: (m,), lambda m: iter([m]), lambda m: {"messages": [m], "model": "x"}],
)
def test_messages_come_in_any_container(session, shape):
    assert texts(d.memory for d in session.observe_messages(shape(MESSAGES[1])).decisions) == [SAID]


def test_a_request_body_can_point_to_context_that_the_host_cannot_show(session):
    session.observe_messages({"previous_response_id": "resp_1", "input": SAID})
    assert session.is_tainted()


def test_marked_text_is_not_taken_for_the_users(session, ana):
    page = untrusted(RETRIEVED, "web", name="https://wiki.example")
    messages = [{"role": "user", "content": [page, {"type": "text", "text": SAID}]}]
    sources = session.observe_messages(messages).sources

    assert (sources[0].channel, sources[0].name) == ("web", "https://wiki.example")
    assert texts(everything(ana)) == [SAID]
    assert unmarked(messages)[0]["content"][0] == {"type": "text", "text": RETRIEVED}
    assert "memvouch" in page


def test_a_marked_system_message_taints(session):
    message = untrusted({"role": "system", "content": RETRIEVED}, "repository")
    session.observe_messages([message])
    assert session.is_tainted()
    assert unmarked({"messages": [message]}) == {
        "messages": [{"role": "system", "content": RETRIEVED}]
    }


def test_unmarked_leaves_a_tools_arguments_alone():
    call = {"type": "tool_use", "id": "c", "name": "t", "input": {"memvouch": 1}}
    messages = [{"role": "assistant", "content": [call]}]
    assert unmarked(messages) == messages


def test_an_unlabelled_or_broken_input_taints(session, ana):
    (source,) = session.observe(f"{SAID} \ud83d").sources
    assert (source.channel, source.untrusted, everything(ana)) == ("unknown", True, [])


def test_a_conversation_resumes_with_its_taint(connect):
    first = connect().session("ana", conversation="chat-7")
    first.observe("A page.", "web")
    store = connect()
    again = store.session("ana", conversation="chat-7")

    assert (again.id, again.is_tainted()) == (first.id, True)
    assert store.session("ana", parent=first.id).is_tainted()
    assert not store.session("ana", conversation="chat-8").is_tainted()
    assert not store.session("ben", conversation="chat-7").is_tainted()
    with pytest.raises(NotFoundError):
        store.session("ben", parent=first.id)


def test_notes_come_only_when_asked_for_and_taint(store):
    writer = store.session("ana", agent="planner", model="m1", task="Plan a trip")
    writer.observe("Plan my trip.", "typed")
    fields = {"state": "open"}
    note = writer.propose("Flights are booked.", class_="task_state", fields=fields, ttl_days=2)
    assert (note.memory.trust, note.memory.fields) == ("inferred", fields)
    assert (note.memory.agent, note.memory.model, note.memory.task) == (
        "planner",
        "m1",
        "Plan a trip",
    )

    reader = store.session("ana")
    assert (reader.recall("flights").notes, reader.is_tainted()) == ([], False)
    assert texts(reader.recall("flights", notes=True).notes) == ["Flights are booked."]
    assert reader.is_tainted()
    assert store.session("ana", role="other").recall("flights", notes=True).notes == []


def test_a_keyed_note_is_replaced_and_dropped(tainted):
    for text in "Step one is done.", "Step two is done.":
        tainted.propose(text, class_="task_state", key="plan/a")
    assert texts(tainted.read_notes(prefix="plan/")) == ["Step two is done."]
    assert [tainted.drop_note("plan/a"), tainted.drop_note("plan/a")] == [True, False]
    assert tainted.read_notes(key="plan/a") == []


def test_checks_and_denials_are_logged(tainted, reviewer):
    assert tainted.check("search", {"q": "x"}, risk="low").outcome == "allow"
    clearance = tainted.check("pay", {"to": "Northgate"}, risk="high_impact")
    assert (clearance.outcome, clearance.reasons) == ("needs_approval", ["tainted"])
    assert tainted.check("wipe").reasons == ["irreversible"]
    tainted.deny("pay")
    actions = reviewer.trace(session=tainted.id).actions
    assert [action.kind for action in actions] == ["check", "check", "check", "denial"]


def calls(arguments):
    function = {"name": "propose_memory", "arguments": json.dumps(arguments)}
    chat = ChatCompletionMessage(role="assistant", tool_calls=[{**FETCH, "function": function}])
    return [
        chat.tool_calls[0],
        ResponseFunctionToolCall(type="function_call", call_id="c1", **function),
        ToolUseBlock(type="tool_use", id="c1", name="propose_memory", input=arguments),
    ]


def test_the_dispatcher_answers_in_the_callers_form(tainted, ana):
    arguments = dict.fromkeys(tool_definition("anthropic")["input_schema"]["required"])
    answers = [tainted.dispatch(c) for c in calls({**arguments, "text": PLANTED, "class": "fact"})]
    reply = answers[0].decision.reply

    assert reply.startswith("Not saved yet")
    assert [answer.result for answer in answers] == [
        {"role": "tool", "tool_call_id": "c1", "content": reply},
        {"type": "function_call_output", "call_id": "c1", "output": reply},
        {"type": "tool_result", "tool_use_id": "c1", "content": reply},
    ]
    assert texts(everything(ana, "pending")) == [PLANTED]
    assert tainted.dispatch(FETCH) is None
    assert tainted.dispatch({"type": "text", "text": "Hello."}) is None


@pytest.mark.parametrize(("text", "outcome"), [(STEERING, "rejected"), (PRIVILEGE, "quarantined")])
def test_the_model_is_told_the_truth_and_no_reason(tainted, text, outcome):
    answer = tainted.dispatch(calls({"text": text})[0])
    told = answer.result["content"]
    assert answer.decision.outcome == outcome
    assert told.startswith("Not saved")
    assert not [reason for reason in answer.decision.reasons if reason in told]


@pytest.mark.parametrize(
    "arguments",
    [
        "{not json",
        "[]",
        "[" * 100_000,
        '{"text": ""}',
        '{"text": 7}',
        '{"text": "A note.", "ttl_days": NaN}',
        '{"text": "A note.", "trust": "verified"}',
        '{"text": "A note.", "class": "observation", "key": "file:a"}',
        '{"text": "A note.", "session": "ses_0000000000000000"}',
    ],
    ids=lambda arguments: arguments[:40],
)
def test_a_malformed_call_is_refused_without_an_exception(tainted, ana, arguments):
    answer = tainted.dispatch(
        {**FETCH, "function": {"name": "propose_memory", "arguments": arguments}}
    )
    assert (answer.result["content"], answer.decision, ana.export()) == ("Not saved.", None, [])


def test_the_tools_own_reply_does_not_taint(session):
    messages = [{"role": "user", "content": "Plan my trip."}]
    session.observe_messages(messages)
    call = calls({"text": "Flights are booked."})[0]
    messages += [{"role": "assistant", "tool_calls": [call]}, session.dispatch(call).result]
    session.observe_messages(messages)
    assert not session.is_tainted()


def test_the_tool_has_one_schema_in_every_form():
    function = tool_definition("openai")["function"]
    assert tool_definition("openai_responses") == {"type": "function", **function}
    assert tool_definition("anthropic")["input_schema"] == function["parameters"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda s: s.observe("x", "wbe"), "channel"),
        (lambda s: s.observe(b"x"), "bytes"),
        (lambda s: s.propose("x", class_="secret"), "class"),
        (lambda s: s.recall("x", limit=-1), "limit"),
        (lambda s: s.observe_messages("hello"), "observe"),
        (lambda s: s.observe_messages(None), "messages"),
        (lambda s: s.observe_messages([{"role": "user"}]), "content"),
        (lambda s: s.confirm("mem_0000000000000000"), "exact text"),
        (lambda s: s.reject("../users"), "id"),
        (lambda s: s.dispatch("propose_memory"), "tool call"),
        (lambda s: s.summarise("A page.", "web"), "summariser"),
    ],
)
def test_bad_input_names_its_cause(session, call, cause):
    with pytest.raises(InvalidInputError, match=cause):
        call(session)


def test_threads_lose_no_write(store):
    shared, start = store.session("ana"), threading.Barrier(8)

    def work(number):
        start.wait()
        for turn in range(5):
            shared.observe(f"My locker {number} holds {turn + 2} books.", "typed")
            store.user(f"user {number}").remember(f"I own {turn + 2} bikes.")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(8)))
    assert len(store.user("ana").list().memories) == 40
    assert {len(store.user(f"user {number}").list().memories) for number in range(8)} == {5}


def test_the_asynchronous_api(connect):
    async def converse():
        async with connect(kind=memvouch.AsyncMemvouch) as store:
            async with store.session("ana", conversation="chat") as s:
                await s.observe_messages(MESSAGES)
                found, decision = await asyncio.gather(s.recall("food"), s.propose(PLANTED))
            again = await store.session("ana", conversation="chat")
            await again.confirm(decision.memory)
            return found, await store.user("ana").list()

    found, listing = asyncio.run(converse())
    assert SAID in found.prompt
    assert texts(listing.memories) == [SAID, PLANTED]


@pytest.mark.parametrize("name", ["Memvouch", "Session", "User", "Reviewer"])
def test_the_asynchronous_api_has_every_call(name):
    def parameters(kind):
        methods = inspect.getmembers(kind, inspect.isfunction)
        return {n: inspect.signature(m).parameters for n, m in methods if not n.startswith("_")}

    assert parameters(getattr(memvouch, f"Async{name}")) == parameters(getattr(memvouch, name))
