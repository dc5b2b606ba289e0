"""Memvouch as the backend of Anthropic's memory tool. Needs the `anthropic` extra."""

from ._tool import AsyncMemvouchMemoryTool, MemvouchMemoryTool

__all__ = ["AsyncMemvouchMemoryTool", "MemvouchMemoryTool"]
