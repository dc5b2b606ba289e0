"""Memvouch for LangChain's agents and LangGraph. Needs the `langgraph` extra."""

from ._middleware import MemvouchMiddleware
from ._retriever import MemvouchRetriever
from ._store import MemvouchStore

__all__ = ["MemvouchMiddleware", "MemvouchRetriever", "MemvouchStore"]
