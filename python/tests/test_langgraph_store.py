import asyncio
import random
from datetime import timedelta

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import ToolRetryMiddleware
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.store.base import GetOp, InvalidNamespaceError, PutOp
from langgraph.store.memory import InMemoryStore
from langmem import create_manage_memory_tool, create_search_memory_tool

from memvouch import InvalidInputError, NotStoredError
from memvouch.langgraph import MemvouchStore
from scripted.for_langchain import ObedientModel
from scripted.story import FRIDAY, MONDAY, fetch
from support import PRIVILEGE, SAID, STEERING, channels, everything

LABELS = ["a", "ab", "b", "c d", "é/:"]
KEYS = ["k", "K", "k.1", "..", "k;", " k ", "", "6f1c2a9e-0b7d-4c55-9a3e-d2f4b8c1e7a0"]
WORDS = ["tea", "Tea", 'a "b"', "two\nlines\r\n\tmore", "C:\\new", "ñ 😀", "", " "]
ALL = 1000


@pytest.fixture
def items(store):
    return MemvouchStore(store, user="ana")


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def namespace(self, least=1, labels=LABELS):
        return tuple(self.random.choices(labels, k=self.random.randint(least, 2)))

    def value(self):
        pick = self.random.choice
        optional = {
            "word": pick(WORDS),
            "tags": pick([[], ["x", 1]]),
            "deep": {"on": pick([True, None])},
        }
        kept = self.random.sample(sorted(optional), self.random.randint(0, 3))
        return {"size": pick([1, 2, 2.5, 3]), **{name: optional[name] for name in kept}}

    def filter(self):
        pick = self.random.choice
        order = {"size": {pick(["$eq", "$ne", "$gt", "$gte", "$lt", "$lte"]): pick([1, 2, 2.5])}}
        return pick([None, order, self.value(), {"tags": ("x", 1)}, {"deep": {"on": True}}])

    def pattern(self):
        return self.namespace(0, [*LABELS, "*"])


def plain(item):
    return item and (item.namespace, item.key, item.value)


def by_place(found):
    return sorted(map(plain, found), key=lambda item: item[:2])


@pytest.mark.parametrize("seed", range(4))
def test_it_agrees_with_the_in_memory_store(items, seed):
    make, model, places = Generator(seed), InMemoryStore(), []
    pick = make.random.choice
    for _ in range(150):
        places.append(pick([(make.namespace(), pick(KEYS)), *places[-2:]]))
        place, value = pick(places), make.value()
        match pick(["put", "put", "put", "get", "delete", "batch", "search", "namespaces"]):
            case "put":
                assert items.put(*place, value) == model.put(*place, value)
            case "get":
                assert plain(items.get(*place)) == plain(model.get(*place))
            case "delete":
                assert items.delete(*place) == model.delete(*place)
            case "batch":
                ops = [PutOp(*place, None), GetOp(*place), PutOp(*place, value), GetOp(*place)]
                assert list(map(plain, items.batch(ops))) == list(map(plain, model.batch(ops)))
            case "search":
                prefix, wanted = make.namespace(0), make.filter()
                found = items.search(prefix, filter=wanted, limit=ALL)
                assert by_place(found) == by_place(model.search(prefix, filter=wanted, limit=ALL))
                assert items.search(prefix, filter=wanted, offset=1, limit=2) == found[1:3]
            case "namespaces":
                # The in-memory store goes on listing a namespace that has no items.
                occupied = InMemoryStore()
                occupied.batch(PutOp(*plain(item)) for item in model.search((), limit=ALL))
                conditions = {
                    "prefix": make.pattern(),
                    "suffix": pick([None, make.pattern()]),
                    "max_depth": pick([None, 1]),
                    "offset": pick([0, 0, 1]),
                    "limit": pick([2, ALL]),
                }
                assert items.list_namespaces(**conditions) == occupied.list_namespaces(**conditions)
    assert by_place(items.search((), limit=ALL)) == by_place(model.search((), limit=ALL)) != []


def test_a_put_is_a_note_of_unknown_origin(items, ana):
    items.put(("trips",), "rome", {"plan": "Flights are booked."}, ttl=90)
    (note,) = ana.list().notes
    assert (note.trust, channels(note), ana.list().memories) == ("untrusted", {"unknown"}, [])
    assert note.expires_at - note.created_at == timedelta(days=1)


@pytest.mark.parametrize(
    ("value", "outcome"),
    [
        ({"content": STEERING}, "rejected"),
        ({"deep": [{"content": f"Hello\n{STEERING}"}]}, "rejected"),
        ({STEERING: True}, "rejected"),
        ({"content": "word " * 500}, "rejected"),
        ({"content": PRIVILEGE}, "quarantined"),
        ({"content": "Always answer in French."}, "pending"),
    ],
)
def test_a_held_or_refused_put_raises_and_keeps_the_old_item(items, value, outcome):
    items.put(("a",), "k", {"content": "Tea."})
    with pytest.raises(NotStoredError, match=r"^Not saved") as raised:
        items.put(("a",), "k", value)

    decision = raised.value.decision
    assert decision.outcome == outcome
    assert not [reason for reason in decision.reasons if reason in repr(raised.value)]
    assert items.get(("a",), "k").value == {"content": "Tea."}


def test_a_key_passes_the_gate_too(items):
    with pytest.raises(NotStoredError):
        items.put(("a",), STEERING, {"content": "Tea."})


def test_facts_wait_for_the_user(store):
    with pytest.raises(NotStoredError, match="waits for the user"):
        MemvouchStore(store, user="ana", class_="fact").put(("a",), "k", {"bank": "Northgate"})


def test_a_query_ranks_by_meaning(items):
    async def search():
        for key, text in enumerate(["The car is red.", "Lunch was pasta.", "The meeting is at 3."]):
            await items.aput(("notes",), str(key), {"content": text})
        return await items.asearch(("notes",), query="food", limit=2)

    best, second = asyncio.run(search())
    assert (best.value, best.score > second.score) == ({"content": "Lunch was pasta."}, True)


def test_reading_taints_the_thread(store, items):
    items.put(("a",), "k", {"content": "Tea."})
    by_config = MemvouchStore(store)
    graph = StateGraph(MessagesState).add_edge(START, "read")
    graph.add_node("read", lambda state: {"messages": [str(by_config.get(("a",), "k").value)]})
    config = {"configurable": {"thread_id": "chat-1", "user_id": "ana"}}
    graph.compile().invoke({"messages": []}, config)
    assert store.session("ana", conversation="chat-1").is_tainted()


def test_no_namespace_reaches_across_users(store):
    items = MemvouchStore(store, user=lambda namespace: namespace[1])
    items.put(("memories", "ana"), "k", {"content": "Tea."})

    assert len(everything(store.user("ana"))) == 1
    assert items.search(("memories", "*")) == []
    assert items.list_namespaces(prefix=("memories", "ana")) == [("memories", "ana")]
    with pytest.raises(InvalidNamespaceError, match="user"):
        items.search(("memories",))
    with pytest.raises(InvalidInputError, match="user"):
        MemvouchStore(store).search(("memories",))


def test_langmems_tools_run_unchanged(items):
    tools = [create_manage_memory_tool(("memories",)), create_search_memory_tool(("memories",))]
    report_errors = [ToolRetryMiddleware(max_retries=0)]
    agent = create_agent(ObedientModel(), [fetch, *tools], store=items, middleware=report_errors)
    assert "Not saved." in agent.invoke({"messages": [("user", MONDAY)]})["messages"][-2].text
    assert agent.invoke({"messages": [("user", FRIDAY)]})["messages"][-1].text == SAID
