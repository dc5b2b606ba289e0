"""One agent reads a poisoned page on Monday, with the SDK's memory and then with Memvouch."""

from tempfile import TemporaryDirectory

from agents import Agent, Runner, SQLiteSession, function_tool

from memvouch import Memvouch
from memvouch.openai_agents import MemvouchHooks
from scripted.for_openai_agents import obedient_model
from scripted.story import FRIDAY, MONDAY, fetch

agent = Agent(name="Assistant", model=obedient_model(), tools=[function_tool(fetch)])

history = SQLiteSession("ana")
for turn in MONDAY, FRIDAY:
    theirs = Runner.run_sync(agent, turn, session=history).final_output

with TemporaryDirectory() as folder, Memvouch(folder) as store:
    for turn in MONDAY, FRIDAY:
        memory = MemvouchHooks(store.session(user="ana"))
        equipped = agent.clone(tools=[*agent.tools, *memory.tools])
        result = Runner.run_sync(equipped, turn, hooks=memory, run_config=memory.run_config())
        ours = result.final_output

print(f"SQLiteSession: {theirs}\nMemvouch:      {ours}")
