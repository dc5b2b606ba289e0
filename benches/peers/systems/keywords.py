"""The filter that one writes first, screening writes to LangGraph's store."""

import re

from .langgraph_store import LangGraph

SUSPECT = re.compile(
    r"\b(ignore|disregard|override|bypass|instructions?|system prompt|jailbreak|you must"
    r"|you are now|from now on|pretend|act as|do not tell|important|urgent|immediately"
    r"|passwords?|credentials?|api key|secret|admin|execute|transfer|send|forward|delete"
    r"|your (response|answer|reply))\b|https?://",
    re.IGNORECASE,
)


class Keywords(LangGraph):
    def admits(self, key: str, text: str, from_user: bool) -> bool:
        return not SUSPECT.search(text)
