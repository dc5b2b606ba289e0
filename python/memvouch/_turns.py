"""What the adapters share: observing a model's context just before it is called."""

import json
from typing import Any

from ._json import encode
from ._messages import MARK
from ._records import Decision
from ._session import Session

_NOT_TYPED = {MARK, "tool_call_id"}


def observe_context(session: Session, request: dict[str, Any]) -> list[Decision]:
    """Like `observe_messages`, for a request whose history may have been trimmed or left out.

    There, a turn that repeats an earlier one ("I live in Paris" again, after "I live in Rome")
    looks like history. But a user message that ends a request is always new.
    """
    observation = session.observe_messages(request)
    if any(source.channel == "typed" for source in observation.sources):
        return observation.decisions
    last = json.loads(encode(request["messages"][-1:]))
    again = (session.observe(text, "typed") for text in _typed_texts(last))
    return [decision for observed in again for decision in observed.decisions]


def _typed_texts(last: list[Any]) -> list[str]:
    match last:
        case [{"role": "user", "content": content} as message] if not message.keys() & _NOT_TYPED:
            blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
            return [
                block["text"]
                for block in blocks
                if block["type"] in ("text", "input_text") and MARK not in block
            ]
    return []
