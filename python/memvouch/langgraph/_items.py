"""A store's items as keyed notes, and the filters and namespace conditions over them."""

import json
import operator
import re
from collections.abc import Mapping
from typing import Any

from langgraph.store.base import MatchCondition, SearchItem

from .._errors import InvalidInputError
from .._json import encode
from .._records import Record

_ESCAPE = re.compile(r"\\(?:u[0-9a-f]{4}|.)")
_ORDERS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}


def prefix_of(namespace: tuple[str, ...]) -> str:
    """Labels are never empty and hold no dot, so a prefix matches whole labels."""
    return "store:" + "".join(f"{label}." for label in namespace)


def key_of(namespace: tuple[str, ...], key: str) -> str:
    return f"{prefix_of(namespace)}.{key};"


def text_of(value: Mapping[str, Any]) -> str:
    """JSON with its control characters spelled out, so the gate reads what a model would."""

    def spelled_out(escape: re.Match[str]) -> str:
        return escape[0] if escape[0][1] in '"\\r' else str(json.loads(f'"{escape[0]}"'))

    return _ESCAPE.sub(spelled_out, encode(value).decode())


def item_of(note: Record) -> SearchItem | None:
    """None for a note that something else filed under such a key."""
    labels, separator, key = str(note.key).removeprefix(prefix_of(())).partition("..")
    try:
        value = json.loads(note.text, strict=False)
    except ValueError:
        return None
    if not (separator and isinstance(value, dict)):
        return None
    namespace, at = tuple(labels.split(".")), note.created_at
    return SearchItem(namespace, key.removesuffix(";"), value, at, at, note.similarity)


def matches(value: object, wanted: object) -> bool:
    if isinstance(wanted, Mapping):
        if any(name.startswith("$") for name in wanted):
            return all(_compares(value, name, operand) for name, operand in wanted.items())
        return isinstance(value, dict) and has_fields(value, wanted)
    if isinstance(wanted, list | tuple):
        return (
            isinstance(value, list)
            and len(value) == len(wanted)
            and all(map(matches, value, wanted))
        )
    return value == wanted


def has_fields(value: Mapping[str, Any], wanted: Mapping[str, Any]) -> bool:
    return all(matches(value.get(name), field) for name, field in wanted.items())


def _compares(value: Any, name: str, operand: Any) -> bool:
    if name in ("$eq", "$ne"):
        return bool(value == operand) == (name == "$eq")
    if name not in _ORDERS:
        raise InvalidInputError(f"a filter's operators are $eq, $ne, {', '.join(_ORDERS)}")
    try:
        return bool(_ORDERS[name](float(value), float(operand)))
    except (TypeError, ValueError):
        return False


def meets(namespace: tuple[str, ...], condition: MatchCondition) -> bool:
    size = len(condition.path)
    labels = namespace[:size] if condition.match_type == "prefix" else namespace[::-1][:size][::-1]
    pairs = zip(condition.path, labels, strict=False)
    return len(labels) == size and all(wanted in ("*", label) for wanted, label in pairs)
