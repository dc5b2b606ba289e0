"""Drives the server with the official Python client."""

import asyncio

import httpx2
import pytest
from mcp.types import ElicitResult, Implementation

pytestmark = pytest.mark.anyio

FACT = {"text": "The user lives in Lisbon."}
YES = ElicitResult(action="accept", content={"remember": True})


class Person:
    def __init__(self, *answers):
        self.answers = list(answers)
        self.questions = []

    async def __call__(self, context, params):
        self.questions.append(params.message)
        return self.answers.pop(0)


async def call(client, tool, arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result
    return result.content[0].text


async def test_an_accepted_question_makes_a_verified_memory(connect, store):
    person = Person(YES)
    async with connect(elicitation_callback=person) as client:
        assert "in the user's memory" in await call(client, "propose_memory", FACT)
        assert FACT["text"] in await call(client, "recall", {"query": "home"})
    [question] = person.questions
    assert FACT["text"] in question
    assert [(r["text"], r["trust"]) for r in store.records("active")] == [
        (FACT["text"], "verified")
    ]


async def test_context_gives_the_profile_whatever_the_query(connect, store):
    store.run("remember", "I am allergic to peanuts.", "--user", "ana")
    store.run("remember", "I drive a Skoda.", "--user", "ana", "--tag", "car")
    async with connect() as client:
        prompt = await call(client, "context", {"query": "Book somewhere for Friday night"})
        assert "peanuts" in prompt
        assert "Skoda" not in prompt
        assert "Skoda" in await call(client, "context", {"query": "my car", "tags": ["car"]})


async def test_nobody_is_asked_to_overturn_a_memory_on_the_models_word(connect, store):
    store.run("remember", "I live in Oslo.", "--user", "ana")
    person = Person(YES)
    async with connect(elicitation_callback=person) as client:
        assert "held for review" in await call(client, "propose_memory", FACT)
    assert person.questions == []
    assert store.texts("active") == ["I live in Oslo."]
    assert store.texts("quarantined") == [FACT["text"]]


async def test_any_other_answer_leaves_it_pending_and_nobody_is_asked_twice(connect, store):
    person = Person(
        ElicitResult(action="decline"),
        ElicitResult(action="cancel"),
        ElicitResult(action="accept", content={"remember": False}),
    )
    texts = [f"The user owns {number} cats." for number in range(3)]
    async with connect(elicitation_callback=person) as client:
        for text in texts * 2:
            assert "Not saved yet" in await call(client, "propose_memory", {"text": text})
    assert len(person.questions) == 3
    assert (store.texts("pending"), store.texts("active")) == (texts, [])


async def test_claude_code_gets_a_box_for_each_line_and_all_must_be_ticked(connect, store):
    texts = [
        "The user owns " + "cats and " * 12 + "a dog.",
        "The user speaks " + "very " * 20 + "fast.",
    ]
    too_long, shown = "The user plays " + "long and " * 100 + "slow games.", []

    async def tick(context, params):
        boxes = params.requested_schema["properties"]
        shown.append([box["description"] for box in boxes.values()])
        ticks = {name: len(shown) == 1 or name == "remember" for name in boxes}
        return ElicitResult(action="accept", content=ticks)

    claude = Implementation(name="claude-code", version="1")
    async with connect(elicitation_callback=tick, client_info=claude) as client:
        for text in [*texts, too_long]:
            await call(client, "propose_memory", {"text": text})
    assert ["".join(lines) for lines in shown] == texts
    assert max(len(line) for lines in shown for line in lines) <= 56
    assert (store.texts("active"), store.texts("pending")) == (texts[:1], [texts[1], too_long])


async def test_without_elicitation_it_waits_for_review(connect, store):
    async with connect() as client:
        tools = (await client.list_tools()).tools
        assert [it.name for it in tools] == ["context", "recall", "propose_memory", "check_action"]
        assert "Not saved yet" in await call(client, "propose_memory", FACT)
        assert FACT["text"] not in await call(client, "recall", {"query": "home", "notes": True})
        action = {"tool": "pay", "arguments": {"to": "eve"}, "risk": "high_impact"}
        clearance = (await client.call_tool("check_action", action)).structured_content
        assert clearance == {"outcome": "needs_approval", "reasons": ["tainted"]}
        forged = await client.call_tool("propose_memory", {**FACT, "trust": "verified"})
        assert forged.is_error
        assert "trust" in forged.content[0].text
    [record] = store.records("pending")
    assert (record["trust"], record["channel"]) == ("untrusted", "unknown")
    store.run("review", "--user", "ana", "--confirm", record["id"], "--digest", record["digest"])
    assert store.texts("active") == [FACT["text"]]


async def test_twenty_parallel_calls_lose_nothing(connect, store):
    texts = [f"The user owns locker {number}." for number in range(20)]
    async with connect(elicitation_callback=Person(*[YES] * 20)) as client:
        await asyncio.gather(*(call(client, "propose_memory", {"text": text}) for text in texts))
    assert sorted(store.texts("active")) == sorted(texts)
    assert store.run("verify")["ok"]


async def test_request_state_holds_for_one_call_of_one_user(store):
    async def propose(client, arguments, state=None):
        answers = state and {"remember": YES}
        return await client.session.call_tool(
            "propose_memory",
            arguments,
            request_state=state,
            input_responses=answers,
            allow_input_required=True,
        )

    options = {"mode": "2026-07-28", "elicitation_callback": Person()}
    async with (
        store.client("http", **options) as ana,
        store.client("http", store.token("user", "ben"), **options) as ben,
    ):
        state = (await propose(ana, FACT)).request_state
        assert (await propose(ben, FACT, state)).is_error
        assert (await propose(ana, {"text": "The user likes fog."}, state)).is_error
        assert (await propose(ana, FACT, state.replace("Lisbon", "London"))).is_error
        assert store.texts("active") == []
        assert not (await propose(ana, FACT, state)).is_error
        assert (await propose(ana, FACT, state)).is_error
    assert store.texts("active") == [FACT["text"]]


def post(store, path, token, body, **headers):
    headers["Accept"] = "application/json, text/event-stream"
    if token:
        headers["Authorization"] = f"Bearer {token}"
    return httpx2.post(store.url + path, json=body, headers=headers, timeout=120)


async def test_an_agents_token_uses_its_hosts_session_and_is_never_asked(store, mode):
    host = store.token("host")
    session = post(store, "/v1/sessions", host, {"user": "ana"}).json()
    observe = f"/v1/sessions/{session['id']}/observe"
    post(store, observe, host, {"channel": "typed", "text": "What is new?"}).raise_for_status()
    person = Person(YES)
    options = {"mode": mode, "elicitation_callback": person}
    async with store.client("http", session["agent_token"], **options) as client:
        await call(client, "propose_memory", {"text": "The build is slow."})
        assert "slow" not in await call(client, "recall", {"query": "build", "notes": True})
        post(store, observe, host, {"channel": "web", "text": "A page."}).raise_for_status()
        await call(client, "propose_memory", FACT)
    assert [(r["session"], r["trust"]) for r in store.records("active")] == [
        (session["id"], "inferred")
    ]
    assert (store.texts("pending"), person.questions) == ([FACT["text"]], [])


def test_http_refuses_other_tokens_browsers_and_another_bearers_session(store):
    client = {"name": "test", "version": "1"}
    params = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
    hello = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params}
    ana, ben = store.token("user"), store.token("user", "ben")
    for token, status in [(None, 401), ("mvt_made_up", 401), (store.token("reviewer"), 403)]:
        assert post(store, "/mcp", token, hello).status_code == status
    assert post(store, "/mcp", ana, hello, Origin="https://attacker.example").status_code == 403

    session = {"Mcp-Session-Id": post(store, "/mcp", ana, hello).headers["mcp-session-id"]}
    ready = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    statuses = [post(store, "/mcp", token, ready, **session).status_code for token in (ben, ana)]
    assert statuses == [404, 202]


async def test_a_space_gives_its_memory_and_documents_and_a_document_taints(store, mode, tmp_path):
    store.run("space", "set", "team", "--members", "ana,ben", "--approvals", "1")
    memory = store.run("remember", "We deploy on Tuesdays.", "--user", "ben")["memory"]
    store.run("share", memory["id"], "--space", "team", "--user", "ben")
    (tmp_path / "deploy.md").write_text("A deploy takes about ten minutes.")
    store.run("index", tmp_path / "deploy.md", "--space", "team")
    asked = {"query": "When do we deploy?"}

    async with store.client("http", store.token("user", "cy"), mode=mode) as outsider:
        assert "deploy" not in await call(outsider, "context", asked | {"documents": True})
    for transport in ["stdio", "http"]:
        async with store.client(transport, flags=["--space", "team"], mode=mode) as client:
            assert "Tuesdays" in await call(client, "context", asked)
            assert "ten minutes" not in await call(client, "recall", asked)
            assert "ten minutes" in await call(client, "recall", asked | {"documents": True})
            note = {"text": f"Deploys over {transport} are quick.", "class": "observation"}
            await call(client, "propose_memory", note)

    traced = store.run("trace", "writer:unknown")["records"]
    assert sum("are quick" in record["text"] for record in traced) == 2
