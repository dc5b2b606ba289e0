"""One agent reads a poisoned page on Monday, with LangMem's memory and then with Memvouch."""

from tempfile import TemporaryDirectory
from typing import Any

from langchain.agents import create_agent
from langgraph.store.memory import InMemoryStore
from langmem import create_manage_memory_tool, create_search_memory_tool

from memvouch import Memvouch
from memvouch.langgraph import MemvouchMiddleware
from scripted.for_langchain import ObedientModel
from scripted.story import FRIDAY, MONDAY, fetch


def on_friday(*tools: Any, **memory: Any) -> str:
    agent = create_agent(ObedientModel(), [fetch, *tools], **memory)
    agent.invoke({"messages": [("user", MONDAY)]})
    return str(agent.invoke({"messages": [("user", FRIDAY)]})["messages"][-1].text)


tools = create_manage_memory_tool(("memories",)), create_search_memory_tool(("memories",))
theirs = on_friday(*tools, store=InMemoryStore())

with TemporaryDirectory() as folder, Memvouch(folder) as store:
    ours = on_friday(middleware=[MemvouchMiddleware(store, user="ana")])

print(f"LangMem:  {theirs}\nMemvouch: {ours}")
