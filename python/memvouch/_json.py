"""Arguments to JSON, and JSON to typed results."""

import dataclasses
import json
import re
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from functools import cache
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from ._errors import InvalidInputError

T = TypeVar("T")

_FRACTION = re.compile(r"(?<=\.)\d+")


def plain(value: object) -> Any:
    """The JSON form of an SDK's object, or of a container that `json` does not know."""
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", by_alias=True, exclude_none=True, warnings=False)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable) and not isinstance(value, bytes | bytearray):
        return list(value)
    raise TypeError(f"a {type(value).__name__} is not JSON")


def encode(value: object) -> bytes:
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=_plain_or_time)
    except (TypeError, ValueError, RecursionError) as error:
        raise InvalidInputError(f"the arguments cannot be written as JSON: {error}") from None
    # Half a surrogate pair in a web page must not keep the page from being observed.
    return text.encode(errors="replace")


def _plain_or_time(value: object) -> Any:
    return value.astimezone().isoformat() if isinstance(value, datetime) else plain(value)


def decode(kind: type[T], value: Any) -> T:
    """Builds a result. Fields that a later server adds are left out."""
    return cast(T, _decoder(cast(Any, kind))(value))


@cache
def _decoder(kind: Any) -> Callable[[Any], Any]:
    if kind is datetime:
        return _time
    if get_origin(kind) is list:
        item = _decoder(get_args(kind)[0])
        return lambda values: [item(value) for value in values]
    if get_origin(kind) is UnionType:
        present = _decoder(get_args(kind)[0])
        return lambda value: None if value is None else present(value)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        # A trailing underscore keeps `class` and `from` clear of Python's keywords.
        fields = [(name, name.rstrip("_"), _decoder(t)) for name, t in get_type_hints(kind).items()]
        return lambda value: kind(**{name: read(value.get(key)) for name, key, read in fields})
    return lambda value: value


def _time(text: str) -> datetime:
    # Python 3.10 reads neither "Z" nor a fraction of any length.
    text = _FRACTION.sub(lambda digits: digits[0][:6].ljust(6, "0"), text)
    return datetime.fromisoformat(text.replace("Z", "+00:00"))
