"""Which human and system messages are the host's own.

A `HumanMessage` is not always a person's: middleware, tools, nodes and other agents write them too.
So those that the host passes in are stamped when a run starts, and only text that still matches its
stamp keeps its channel. The stamp travels with the message, into checkpoints and later runs.
"""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from langchain_core.messages import AnyMessage, BaseMessage, HumanMessage, SystemMessage

from .._chat import Scope
from .._messages import MARK, untrusted
from .._records import UntrustedChannel

_STAMP = "memvouch_stamp"
# What `PIIMiddleware` puts in place of what it redacts, hashes or masks.
_REDACTION = re.compile(
    r"\[(?:REDACTED|MASKED)_[\w-]{1,40}\]|<[\w-]{1,40}_hash:[0-9a-f]{8}>|\*[-*.: ]*(?<! )"
)

Originals = Mapping[str, Sequence[str]]
"""The texts of this run's own turn as they were typed, by message id."""


def stamp(
    messages: Sequence[AnyMessage],
    scope: Scope,
    is_hosts: Callable[[int, AnyMessage], bool],
    otherwise: UntrustedChannel,
) -> list[AnyMessage]:
    """Stamped copies of the human and system messages that have no stamp yet."""
    stamped: list[AnyMessage] = []
    for place, message in enumerate(messages):
        extra = message.additional_kwargs
        if isinstance(message, HumanMessage | SystemMessage) and _STAMP not in extra:
            # LangChain sets `lc_source` on what it writes itself, such as a summary.
            is_own = "lc_source" not in extra and is_hosts(place, message)
            # A mark also holds when the saved messages are read as a log.
            if not is_own and MARK not in extra and isinstance(message, HumanMessage):
                message = untrusted(message, otherwise)
            about = {"conversation": scope.conversation, "owner": _owner(scope)}
            stamped.append(_with_stamp(message, about, texts(message) if is_own else []))
    return stamped


def is_new(message: BaseMessage) -> bool:
    """Whether no run has had it yet, and the host has not marked it."""
    return not message.additional_kwargs.keys() & {_STAMP, MARK, "lc_source"}


def follow_redactions(messages: Sequence[AnyMessage], originals: Originals) -> list[AnyMessage]:
    """Copies of the typed messages from which middleware has only taken words out, stamped anew."""
    followed = []
    for message in messages:
        typed, now = originals.get(message.id or "", []), texts(message)
        own = [text for text in now if any(_is_redacted(text, whole) for whole in typed)]
        if _STAMP in message.additional_kwargs and not all(map(_stamped(message), own)):
            followed.append(_with_stamp(message, message.additional_kwargs[_STAMP], own))
    return followed


def vouched(message: BaseMessage, scope: Scope) -> Callable[[str], bool]:
    """Says which of the message's texts are the host's, or were typed by this user in this role."""
    owner = message.additional_kwargs.get(_STAMP, {}).get("owner", _owner(scope))
    is_others = isinstance(message, HumanMessage) and owner != _owner(scope)
    return (lambda _: False) if is_others else _stamped(message)


def conversation_of(messages: Sequence[AnyMessage]) -> str:
    """An id that lasts as long as the host keeps passing these messages back."""
    # A host may use one system message for every chat.
    chat = [message for message in messages if not isinstance(message, SystemMessage)]
    first = next(filter(None, (message.additional_kwargs.get(_STAMP) for message in chat)), None)
    return str(first["conversation"] if first else next((m.id for m in chat or messages), None))


def blocks(message: BaseMessage) -> list[dict[str, Any]]:
    parts = [message.content] if isinstance(message.content, str) else message.content
    return [{"type": "text", "text": part} if isinstance(part, str) else part for part in parts]


def texts(message: BaseMessage) -> list[str]:
    unmarked = (block for block in blocks(message) if MARK not in block)
    return [block["text"] for block in unmarked if isinstance(block.get("text"), str)]


def _stamped(message: BaseMessage) -> Callable[[str], bool]:
    digests = message.additional_kwargs.get(_STAMP, {}).get("typed", [])
    return lambda text: _digest(text) in digests


def _with_stamp(message: AnyMessage, about: Mapping[str, Any], own: list[str]) -> AnyMessage:
    extra = {**message.additional_kwargs, _STAMP: {**about, "typed": list(map(_digest, own))}}
    return message.model_copy(update={"additional_kwargs": extra})


def _is_redacted(text: str, whole: str) -> bool:
    """Whether `text` is `whole` with nothing added but placeholders for what was taken out."""
    first, *later = _REDACTION.split(text)
    if not later:
        return text == whole
    at = len(first)
    for piece in later[:-1]:
        if (found := whole.find(piece, at)) < 0:
            return False
        at = found + len(piece)
    return whole.startswith(first) and whole[at:].endswith(later[-1])


def _owner(scope: Scope) -> str:
    return _digest(
        repr((scope.tenant or "default", scope.user, scope.role or "default", scope.incognito))
    )


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
