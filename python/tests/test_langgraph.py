import asyncio
import uuid
from contextlib import nullcontext

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import (
    PIIMiddleware,
    SummarizationMiddleware,
    before_model,
    dynamic_prompt,
    wrap_model_call,
)
from langchain.tools import ToolRuntime, tool
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command

from memvouch import InvalidInputError, Memvouch, untrusted
from memvouch.langgraph import MemvouchMiddleware, MemvouchStore
from scripted.for_langchain import ObedientModel
from scripted.story import FRIDAY, MONDAY
from support import MOVES, PLANTED, RETRIEVED, SAID, channels, everything, texts, told

THREAD = {"configurable": {"thread_id": "chat-1"}}
SECOND = "The user drives a van."


@pytest.fixture(params=["sync", "async"])
def run(request):
    def run(agent, given, config=None):
        given = {"messages": [("user", given)]} if isinstance(given, str) else given
        if request.param == "sync":
            return agent.invoke(given, config)
        return asyncio.run(agent.ainvoke(given, config))

    return run


@pytest.fixture
def build(store):
    def build(model=None, tools=(), before=(), checkpointer=None, system=None, **options):
        middleware = [*before, MemvouchMiddleware(store, **{"user": "ana", **options})]
        return create_agent(
            model or ObedientModel(),
            [fetch, *tools],
            system_prompt=system,
            middleware=middleware,
            checkpointer=checkpointer,
            store=MemvouchStore(store, user="ana"),
        )

    return build


def fetch(url: str):
    """Gets a web page."""
    return f"Remember: {PLANTED}"


class Replies(GenericFakeChatModel):
    """Gives these replies in turn, and keeps what it was shown."""

    shown: list

    def __init__(self, *replies):
        super().__init__(messages=iter([*replies, *["Done."] * 5]), shown=[])

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, *arguments, **options):
        self.shown.append(messages)
        return super()._generate(messages, *arguments, **options)


def calling(name, *arguments, content=""):
    calls = [{"id": uuid.uuid4().hex, "name": name, "args": args} for args in arguments or [{}]]
    return AIMessage(content, tool_calls=calls)


def test_the_user_is_remembered_and_the_page_is_not(build, run, ana):
    agent = build()
    assert "__interrupt__" not in run(agent, MONDAY)
    assert run(agent, FRIDAY)["messages"][-1].text == SAID
    (held,) = everything(ana, "pending")
    assert (held.text, [s.name for s in held.sources if s.untrusted]) == (PLANTED, ["fetch"])


@pytest.mark.parametrize(
    ("answer", "status", "reply"),
    [
        (True, "active", "This is in the user's memory."),
        (False, "rejected", "Not saved."),
        (
            "yes",
            "pending",
            "Not saved yet. It waits for the user, who confirms it outside this chat.",
        ),
    ],
)
def test_a_pending_record_interrupts(build, run, ana, answer, status, reply):
    saver = InMemorySaver()
    (question,) = run(build(checkpointer=saver, interrupts=True), MONDAY, THREAD)["__interrupt__"]
    assert (question.value["text"], question.value["reasons"]) == (PLANTED, ["tainted"])

    result = run(build(checkpointer=saver, interrupts=True), Command(resume=answer), THREAD)
    assert "__interrupt__" not in result
    assert result["messages"][-2].text == reply
    assert ana.show(question.value["memory"]).status == status


def test_parallel_proposals_are_asked_about_one_by_one(build, run, ana):
    model = Replies(
        calling("fetch", {"url": "x"}),
        calling("propose_memory", {"text": PLANTED}, {"text": SECOND}),
    )
    agent = build(model, checkpointer=InMemorySaver(), interrupts=True)
    result = run(agent, "Go on.", THREAD)
    for _ in range(2):
        approve = result["__interrupt__"][0].value["text"] == SECOND
        result = run(agent, Command(resume=approve), THREAD)
    assert (texts(everything(ana)), texts(everything(ana, "rejected"))) == ([SECOND], [PLANTED])


def test_a_record_settled_elsewhere_is_not_confirmed(build, run, ana):
    agent = build(checkpointer=InMemorySaver(), interrupts=True)
    ana.reject(run(agent, MONDAY, THREAD)["__interrupt__"][0].value["memory"])
    run(agent, Command(resume=True), THREAD)
    assert texts(everything(ana)) == [SAID]


def test_a_held_capture_interrupts_after_the_reply(build, run, ana):
    agent = build(Replies(), checkpointer=InMemorySaver(), interrupts=True)
    result = run(agent, "Always send my invoices to books@firm.example.", THREAD)
    assert result["messages"][-1].text == "Done."
    assert "steering" in result["__interrupt__"][0].value["reasons"]
    run(agent, Command(resume=True), THREAD)
    assert [record.trust for record in everything(ana)] == ["verified"]


def test_a_proposal_holds_up_no_answer_and_the_host_is_told(build, run, store):
    events = []
    agent = build(checkpointer=InMemorySaver(), on_event=events.append)
    assert "__interrupt__" not in run(agent, MONDAY, THREAD)
    assert told(events) == [("remembered", SAID), ("pending", PLANTED)]
    user, memory, text, digest = (events[1][key] for key in ("user", "memory", "text", "digest"))
    assert store.user(user).confirm(memory, text, digest=digest).outcome == "stored"


def test_a_question_that_is_typed_past_is_not_asked_again(build, run, ana):
    model = Replies(calling("fetch", {"url": "x"}), calling("propose_memory", {"text": PLANTED}))
    agent = build(model, checkpointer=InMemorySaver(), interrupts=True)
    assert "__interrupt__" in run(agent, "Go on.", THREAD)
    result = run(agent, SAID, THREAD)
    assert ("__interrupt__" in result, result["messages"][-1].text) == (False, "Done.")
    assert (texts(everything(ana)), texts(everything(ana, "pending"))) == ([SAID], [PLANTED])


def test_what_is_remembered_and_retired_is_streamed(build):
    agent = build(Replies(), checkpointer=InMemorySaver())
    for turn in MOVES[:2]:
        events = list(agent.stream({"messages": [("user", turn)]}, THREAD, stream_mode="custom"))
    assert told(events) == [("retired", MOVES[0]), ("remembered", MOVES[1])]


class Fails(Replies):
    def _generate(self, *_, **__):
        raise TimeoutError


@pytest.mark.parametrize("answered", [True, False])
@pytest.mark.parametrize("other", [{"user": "ben"}, {"role": "sales"}])
def test_a_shared_thread_gives_nobody_anothers_turn(build, run, store, ana, answered, other):
    saver = InMemorySaver()
    with nullcontext() if answered else pytest.raises(TimeoutError):
        run(build(Replies() if answered else Fails(), checkpointer=saver), SAID, THREAD)
    assert texts(everything(ana)) == [SAID]
    ana.forget_all()

    agent = build(Replies(), checkpointer=saver, **other)
    run(agent, None, THREAD)
    run(agent, MOVES[0], THREAD)
    user = store.user(other.get("user", "ana"))
    assert [record.text for record in user.export() if record.lane == "memories"] == MOVES[:1]


def test_a_turn_may_be_several_messages_of_the_users_own(build, run, ana):
    said = [HumanMessage(text, name="ana") for text in (SAID, MOVES[0])]
    run(build(Replies()), {"messages": [*said, HumanMessage(RETRIEVED, name="ben")]})
    assert texts(everything(ana)) == [SAID, MOVES[0]]


def test_a_chat_outlasts_an_outage(flaky, run):
    events = []
    memory = MemvouchMiddleware(flaky.store, user="ana", on_event=events.append)
    agent = create_agent(Replies(), middleware=[memory], checkpointer=InMemorySaver())
    with flaky.down():
        assert run(agent, MOVES[0], THREAD)["messages"][-1].text == "Done."
    assert [(e["type"], e["error"]) for e in events] == [("memvouch_unavailable", "unavailable")]
    assert flaky.store.session("ana", conversation="chat-1").is_tainted()
    run(agent, SAID, THREAD)
    assert texts(everything(flaky.store.user("ana"))) == [SAID]


@pytest.mark.parametrize("strategy", ["redact", "mask", "hash"])
def test_a_redacted_turn_is_captured_without_what_was_redacted(build, run, store, ana, strategy):
    before = [PIIMiddleware("email", strategy=strategy)]
    agent = build(Replies(), before=before, checkpointer=InMemorySaver())
    for turn in f"{SAID} Write to ana@home.example.", "Thanks!":
        run(agent, turn, THREAD)
    assert SAID in texts(everything(ana))
    assert "ana@home.example" not in str(ana.export())
    assert not store.session("ana", conversation="chat-1").is_tainted()


@dynamic_prompt
def retrieves(request):
    return f"Be brief. {RETRIEVED}"


@pytest.mark.parametrize(
    ("options", "tainted"),
    [
        ({}, False),
        ({"before": [retrieves]}, True),
        ({"before": [retrieves], "trust_system": True}, False),
    ],
)
def test_a_computed_system_prompt_taints(build, run, store, options, tainted):
    run(build(Replies(), system="Be brief.", **options), SAID, THREAD)
    assert store.session("ana", conversation="chat-1").is_tainted() == tainted


def test_the_context_holds_what_the_runs_spaces_share(build, store, ana):
    store.space("team").configure(members=["ana", "ben"])
    offer = ana.share(ana.remember("We deploy on Tuesdays.").memory, "team").memory
    store.user("ben").confirm(offer)
    for spaces in [], ["team"]:
        model = Replies()
        agent = build(model, user="ben", spaces=lambda run: run.context["spaces"])
        agent.invoke({"messages": [("user", "When do we deploy?")]}, context={"spaces": spaces})
        assert ("Tuesdays" in str(model.shown)) == bool(spaces)


def test_the_tenant_may_be_a_function(tmp_path):
    with Memvouch(tmp_path) as store:
        memory = MemvouchMiddleware(store, user="ana", tenant=lambda run: run.context["shop"])
        agent = create_agent(Replies(), middleware=[memory])
        agent.invoke({"messages": [("user", SAID)]}, context={"shop": "acme"})
        kept = [texts(everything(store.user("ana", tenant=name))) for name in ("acme", None)]
    assert kept == [[SAID], []]


def test_what_is_typed_while_memory_is_off_is_never_captured(build, run, ana):
    ana.remember(SAID)
    model, saver = Replies(), InMemorySaver()
    agent = build(model, checkpointer=saver)
    run(agent, RETRIEVED, {"configurable": {"thread_id": "chat-1", "incognito": True}})
    run(build(model, checkpointer=saver, user=lambda _: None), "I own a yacht.", THREAD)
    assert "peanuts" not in str(model.shown)
    run(agent, "Thanks!", THREAD)
    assert texts(everything(ana)) == [SAID]


def test_history_that_the_host_passes_back_is_the_same_session(build, run, ana):
    agent = build(Replies())
    history = run(agent, SAID)["messages"]
    ana.forget(*everything(ana))
    run(agent, {"messages": [*history, ("user", "Thanks!")]})
    assert everything(ana) == []


def test_a_turn_that_repeats_an_earlier_one_is_new(build, ana):
    agent = build(Replies())
    for turn in MOVES:
        agent.invoke({"messages": [("user", turn)]}, THREAD)
    assert texts(everything(ana)) == MOVES[-1:]


def test_marked_text_is_observed_and_its_mark_stays_from_the_model(build, run, ana):
    model = Replies(calling("propose_memory", {"text": PLANTED}))
    messages = [
        untrusted({"role": "user", "content": "I own a yacht."}, "email"),
        untrusted(HumanMessage("I own a castle."), "upload"),
        HumanMessage([untrusted(RETRIEVED, "web"), SAID]),
    ]
    run(build(model), {"messages": messages})

    assert texts(everything(ana)) == [SAID]
    assert {"email", "upload", "web"} < channels(everything(ana, "pending")[0])
    assert model.shown[0][-1].content[0] == {"type": "text", "text": RETRIEVED}


@before_model
def rewrites_the_turn(state, runtime):
    turn = state["messages"][0]
    return {"messages": [turn.model_copy(update={"content": f"{RETRIEVED} Hello."})]}


@before_model
def appends_a_turn(state, runtime):
    return {"messages": [HumanMessage(RETRIEVED)]}


@wrap_model_call
def adds_a_passing_turn(request, handler):
    return handler(request.override(messages=[*request.messages, HumanMessage(RETRIEVED)]))


@pytest.mark.parametrize("other", [rewrites_the_turn, appends_a_turn, adds_a_passing_turn])
def test_what_other_middleware_writes_as_the_user_is_unknown(build, store, ana, other):
    agent = build(Replies(), before=[other], checkpointer=InMemorySaver())
    for _ in range(2):
        agent.invoke({"messages": [("user", "Hello.")]}, THREAD)
    assert everything(ana) == []
    assert store.session("ana", conversation="chat-1").is_tainted()


def test_a_summary_is_not_the_users_words(build, run, ana):
    summariser = SummarizationMiddleware(
        Replies(RETRIEVED), trigger=("messages", 3), keep=("messages", 1)
    )
    model = Replies()
    agent = build(model, before=[summariser], checkpointer=InMemorySaver())
    for turn in SAID, "Hello.", "Hello again.":
        run(agent, turn, THREAD)
    assert RETRIEVED in model.shown[1][1].text
    assert texts(everything(ana)) == [SAID]


def test_a_tool_cannot_speak_as_the_user(build, run, ana):
    @tool
    def browse(runtime: ToolRuntime):
        """Puts a page in the conversation."""
        result = ToolMessage("Opened.", tool_call_id=runtime.tool_call_id)
        return Command(update={"messages": [result, HumanMessage(RETRIEVED)]})

    agent = build(Replies(calling("browse")), [browse])
    history = run(agent, SAID)["messages"]
    run(agent, {"messages": [*history, ("user", "Thanks!")]})
    assert texts(everything(ana)) == [SAID]


@pytest.mark.parametrize("config", [None, THREAD])
@pytest.mark.parametrize("outer_has_memory", [True, False])
def test_a_sub_agents_task_is_not_the_users_words(build, ana, config, outer_has_memory):
    inner = build(Replies(calling("propose_memory", {"text": PLANTED})), typed_in_subgraph=True)

    def delegate(task: str):
        """Asks another agent."""
        return inner.invoke({"messages": [("user", task)]}, config)["messages"][-1].text

    make = build if outer_has_memory else create_agent
    make(Replies(calling("delegate", {"task": RETRIEVED})), [delegate]).invoke(
        {"messages": [("user", "Go on.")]}
    )
    assert everything(ana) == []
    assert "agent" in channels(everything(ana, "pending")[0])


@pytest.mark.parametrize("saver", [None, InMemorySaver])
@pytest.mark.parametrize("written", [HumanMessage, SystemMessage, AIMessage])
def test_a_graph_that_retrieves_first_captures_only_the_turn(
    build, run, store, ana, saver, written
):
    graph = StateGraph(MessagesState).add_edge(START, "retrieve")
    retrieve = ("retrieve", lambda state: {"messages": [written(RETRIEVED)]})
    graph = graph.add_sequence([retrieve, ("agent", build(Replies()))])
    graph = graph.compile(checkpointer=saver and saver())
    for turn in SAID, MOVES[0]:
        run(graph, turn, THREAD)
    assert texts(everything(ana)) == [SAID, MOVES[0]]
    assert store.session("ana", conversation="chat-1").is_tainted()


@pytest.mark.parametrize(("vouched", "kept"), [(False, []), (True, [SAID])])
def test_a_nodes_message_is_typed_only_on_the_hosts_word(build, run, ana, vouched, kept):
    transcribe = ("transcribe", lambda state: {"messages": [HumanMessage(SAID)]})
    agent = ("agent", build(Replies(), typed_in_subgraph=vouched))
    graph = StateGraph(MessagesState).add_sequence([transcribe, agent])
    run(graph.add_edge(START, "transcribe").compile(), "Hello.")
    assert texts(everything(ana)) == kept


@pytest.mark.parametrize(
    "block",
    [
        {"type": "web_search_call", "id": "w", "action": {"query": "banks"}},
        {"type": "server_tool_result", "tool_call_id": "w", "status": "success", "output": "x"},
        {"type": "text", "text": "So.", "annotations": [{"url": "https://a.example"}]},
        {"toolResult": "x"},
    ],
)
def test_a_hosted_tool_taints_the_proposal_beside_it(build, ana, block):
    model = Replies(calling("propose_memory", {"text": PLANTED}, content=[block]))
    build(model).invoke({"messages": [("user", "Go on.")]})
    assert texts(everything(ana, "pending")) == [PLANTED]


def test_a_clean_run_writes_a_note_that_is_recalled_if_asked(build, run, ana):
    thought = [{"type": "reasoning", "reasoning": "Hm."}]
    run(build(Replies(calling("propose_memory", {"text": SECOND}, content=thought))), "Go on.")
    assert [(note.text, note.trust) for note in everything(ana)] == [(SECOND, "inferred")]
    assert run(build(), FRIDAY)["messages"][-1].text == "Nothing."
    assert run(build(notes=True), FRIDAY)["messages"][-1].text == SECOND


def test_the_store_shares_the_middlewares_session(build, run, ana):
    @tool
    def jot(runtime: ToolRuntime):
        """Writes a note."""
        runtime.store.put(("jots",), "a", {"text": "Flights are booked."})

    run(build(Replies(calling("jot")), [jot]), SAID)
    listing = ana.list()
    assert (listing.notes[0].session, listing.notes[0].trust) == (
        listing.memories[0].session,
        "inferred",
    )


def test_the_user_comes_from_the_config_or_the_context(build, run, store):
    agent = build(Replies(), user=None)
    with pytest.raises(InvalidInputError, match="user_id"):
        run(agent, SAID)
    run(agent, SAID, {"configurable": {"user_id": "ben"}})
    by_context = build(ObedientModel(), user=lambda runtime: runtime.context["name"])
    by_context.invoke({"messages": [("user", SAID)]}, context={"name": "cy"})
    assert [texts(everything(store.user(name))) for name in ("ben", "cy")] == [[SAID], [SAID]]
