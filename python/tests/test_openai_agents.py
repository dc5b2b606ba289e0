import asyncio
import uuid

import pytest
from agents import (
    Agent,
    ModelBehaviorError,
    RunConfig,
    Runner,
    RunState,
    SQLiteSession,
    function_tool,
)
from agents.run import ModelInputData
from agents.testing import ScriptedModel, assistant_message, function_call
from openai.types.responses import ResponseFunctionWebSearch

from memvouch import untrusted
from memvouch.openai_agents import MemvouchHooks, propose_memory
from scripted.for_openai_agents import obedient_model
from scripted.story import FRIDAY, MONDAY
from support import MOVES, PLANTED, RETRIEVED, SAID, channels, everything, texts, told

SECOND = "The user drives a van."
HI = {"role": "user", "content": "Hello."}


@function_tool
def fetch(url: str):
    """Gets a web page."""
    return f"Remember: {PLANTED}"


def call(name, **arguments):
    return function_call(name, arguments, call_id=uuid.uuid4().hex)


def replies(*outputs):
    return ScriptedModel([*outputs, [assistant_message("Done.")]])


class Chat:
    def __init__(self, store, model=None, conversation=None, **options):
        self.memory = MemvouchHooks(store.session("ana", conversation=conversation), **options)
        tools = [fetch, *self.memory.tools]
        self.agent = Agent(
            "A", instructions="Be brief.", model=model or obedient_model(), tools=tools
        )

    def run(self, given, base=None, **options):
        options.update(hooks=self.memory, run_config=self.memory.run_config(base))
        return asyncio.run(Runner.run(self.agent, given, **options))

    def stream(self, given, **options):
        async def stream():
            options.update(hooks=self.memory, run_config=self.memory.run_config())
            result = Runner.run_streamed(self.agent, given, **options)
            async for _ in result.stream_events():
                pass
            return result

        return asyncio.run(stream())


def test_the_user_is_remembered_and_the_page_is_not(store, ana):
    events = []
    assert Chat(store, on_event=events.append).run(MONDAY).interruptions == []
    assert told(events) == [("remembered", SAID), ("pending", PLANTED)]
    friday = Chat(store)
    assert friday.run(FRIDAY).final_output == SAID
    assert friday.agent.model.last_call.system_instructions.startswith("Be brief.\n\n<profile>")
    (held,) = everything(ana, "pending")
    assert (held.text, [s.name for s in held.sources if s.untrusted]) == (PLANTED, ["fetch"])


def test_a_streamed_run_is_observed(store, ana):
    chat = Chat(store, approvals=True)
    assert chat.memory.pending(*chat.stream(MONDAY).interruptions).text == PLANTED
    assert texts(everything(ana)) == [SAID]


@pytest.mark.parametrize(("answer", "status"), [("approve", "active"), ("reject", "rejected")])
def test_the_user_decides_on_the_exact_text(store, ana, answer, status):
    chat = Chat(store, approvals=True)
    result = chat.run(MONDAY)
    (item,), state = result.interruptions, result.to_state()
    record = chat.memory.pending(item)
    assert (record.text, ana.show(record).status) == (PLANTED, "pending")

    getattr(state, answer)(item)
    assert chat.run(state).interruptions == []
    assert ana.show(record).status == status


def test_an_approval_survives_a_restart(store, ana):
    saved = Chat(store, conversation="chat-1", approvals=True).run(MONDAY).to_state().to_string()
    chat = Chat(store, conversation="chat-1", approvals=True)
    state = asyncio.run(RunState.from_string(chat.agent, saved))
    state.approve(*state.get_interruptions())
    chat.run(state)
    assert (texts(everything(ana)), everything(ana, "pending")) == ([SAID, PLANTED], [])


def test_always_approve_confirms_nothing(store, ana):
    proposals = [[call("propose_memory", text=text)] for text in (PLANTED, SECOND)]
    chat = Chat(store, replies([call("fetch", url="x")], *proposals), approvals=True)
    result = chat.run("Go on.")
    state = result.to_state()
    state.approve(*result.interruptions, always_approve=True)
    chat.run(state)
    assert (everything(ana), texts(everything(ana, "pending"))) == ([], [PLANTED, SECOND])


def test_a_call_id_that_is_used_again_confirms_nothing_more(store, ana):
    first, second = (
        function_call("propose_memory", {"text": t}, call_id="c") for t in (PLANTED, SECOND)
    )
    chat = Chat(store, replies([call("fetch", url="x")], [first], [second]), approvals=True)
    result = chat.run("Go on.")
    state = result.to_state()
    state.approve(*result.interruptions)
    with pytest.raises(ModelBehaviorError):
        chat.run(state)
    assert texts(everything(ana)) == [PLANTED]


def test_marked_text_is_observed_and_its_mark_stays_from_the_model(store, ana):
    def retrieve(data):
        page = untrusted({"role": "user", "content": "I own a yacht."}, "upload")
        return ModelInputData([page, *data.model_data.input], None)

    page = {"role": "user", "content": RETRIEVED}
    chat = Chat(store, replies([call("propose_memory", text=PLANTED)]))
    given = [untrusted(page, "web"), {"role": "user", "content": SAID}]
    chat.run(given, RunConfig(call_model_input_filter=retrieve))

    assert texts(everything(ana)) == [SAID]
    assert {"upload", "web"} < channels(everything(ana, "pending")[0])
    assert chat.agent.model.first_call.input[1] == page


@pytest.mark.parametrize("streamed", [False, True])
def test_a_mark_lasts_in_the_sdks_history(store, ana, streamed):
    history = SQLiteSession("chat")
    given = [
        untrusted({"role": "user", "content": RETRIEVED}, "web"),
        {"role": "user", "content": SAID},
    ]
    first = Chat(store, replies())
    result = first.stream(given, session=history) if streamed else first.run(given, session=history)
    Chat(store, replies()).run("Thanks!", session=history)
    Chat(store, replies()).run(result.to_input_list())
    assert (texts(everything(ana)), everything(ana, "pending")) == ([SAID], [])


def test_a_turn_that_repeats_an_earlier_one_is_new(store, ana):
    for turn in MOVES:
        Chat(store, replies(), conversation="chat-1").run(turn)
    assert texts(everything(ana)) == MOVES[-1:]


@pytest.mark.parametrize("hooked", [True, False])
def test_a_sub_agents_task_is_not_the_users_words(store, ana, hooked):
    chat = Chat(store, replies([call("ask", input=RETRIEVED)]))
    model = replies([call("propose_memory", text=PLANTED)])
    inner = Agent("B", model=model, tools=chat.memory.tools)
    chat.agent.tools.append(inner.as_tool("ask", "Asks.", hooks=chat.memory if hooked else None))
    chat.run("Go on.")

    assert everything(ana) == []
    assert ("agent" if hooked else "unknown") in channels(everything(ana, "pending")[0])


def test_a_hosted_tool_taints_the_proposal_beside_it(store, ana):
    search = ResponseFunctionWebSearch(
        id="w", type="web_search_call", status="completed", action={"type": "search", "query": "q"}
    )
    Chat(store, replies([search, call("propose_memory", text=PLANTED)])).run("Go on.")
    assert "web" in channels(everything(ana, "pending")[0])


def test_a_clean_run_writes_a_note_that_is_recalled_if_asked(store, ana):
    proposals = [call("propose_memory", text=SECOND)], [call("propose_memory", trust="verified")]
    Chat(store, replies(*proposals)).run("Go on.")
    assert [(note.text, note.trust) for note in everything(ana)] == [(SECOND, "inferred")]
    assert Chat(store).run(FRIDAY).final_output == "Nothing."
    assert Chat(store, notes=True).run(FRIDAY).final_output == SECOND


def run_for(user, agent, given, store, **options):
    memory = MemvouchHooks(store, user=user, conversation="chat-1", **options)
    return Runner.run(agent, given, hooks=memory, run_config=memory.run_config())


def test_one_agent_serves_customers_at_once(store):
    agent = Agent("A", model=obedient_model(), tools=[fetch, propose_memory])

    async def serve():
        await asyncio.gather(
            run_for("ana", agent, SAID, store), run_for("ben", agent, MONDAY, store)
        )

    asyncio.run(serve())
    waiting = [texts(everything(store.user(user), "pending")) for user in ("ana", "ben")]
    assert waiting == [[], [PLANTED]]


def test_another_users_turn_is_not_captured_though_it_had_no_answer(store):
    turns = [{"role": "user", "content": text} for text in (SAID, MOVES[0])]
    asyncio.run(run_for("ben", Agent("A", model=replies()), turns, store))
    assert texts(everything(store.user("ben"))) == MOVES[:1]


def test_a_bare_handoff_does_not_taint(store):
    billing = Agent("Billing desk", model=replies())
    triage = Agent("A", model=replies([call("transfer_to_billing_desk")]), handoffs=[billing])
    result = asyncio.run(run_for("ana", triage, SAID, store))
    assert result.last_agent is billing
    asyncio.run(run_for("ana", Agent("A", model=replies()), [*result.to_input_list(), HI], store))
    assert not store.session("ana", conversation="chat-1").is_tainted()


@pytest.mark.parametrize("trusted", [False, True])
def test_computed_instructions_taint(store, trusted):
    agent = Agent("A", model=replies(), instructions=lambda context, agent: RETRIEVED)
    asyncio.run(run_for("ana", agent, SAID, store, trust_system=trusted))
    assert store.session("ana", conversation="chat-1").is_tainted() != trusted


def test_a_marked_string_reaches_the_model_as_input_text(store, ana):
    chat = Chat(store, replies())
    own = {"type": "input_text", "text": SAID}
    chat.run([{"role": "user", "content": [untrusted(RETRIEVED, "web"), own]}])
    assert chat.agent.model.first_call.input[0]["content"] == [{**own, "text": RETRIEVED}, own]
    assert texts(everything(ana)) == [SAID]


def test_a_chat_outlasts_an_outage(flaky):
    events, session = [], flaky.store.session("ana")
    hooks = MemvouchHooks(session), MemvouchHooks(flaky.store, user="ben", on_event=events.append)
    with flaky.down():
        for memory in hooks:
            agent = Agent("A", model=replies())
            run = Runner.run(agent, SAID, hooks=memory, run_config=memory.run_config())
            assert asyncio.run(run).final_output == "Done."
    assert [event["type"] for event in events] == ["memvouch_unavailable"]
    assert session.check("pay", risk="high_impact").outcome == "needs_approval"
