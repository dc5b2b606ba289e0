"""Arguments to JSON, and JSON to typed results."""

import base64
import dataclasses
import json
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cache
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from ._errors import InvalidInputError

T = TypeVar("T")


def plain(value: object) -> Any:
    """The JSON form of an SDK's object, or of a container that `json` does not know."""
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", by_alias=True, exclude_none=True, warnings=False)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        names = (field.name for field in dataclasses.fields(value))
        return {name: getattr(value, name) for name in names if not name.startswith("_")}
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, bytes | bytearray):
        return base64.b64encode(value).decode()
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"a {type(value).__name__} is not JSON")


def encode(value: object) -> bytes:
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=_scalar_or_plain)
    except (TypeError, ValueError, RecursionError) as error:
        raise InvalidInputError(f"the arguments cannot be written as JSON: {error}") from None
    try:
        return text.encode()
    except UnicodeEncodeError:
        return mended(text).encode()


def mended(text: str) -> str:
    """The text with U+FFFD for each half of a surrogate pair that stands alone."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _scalar_or_plain(value: object) -> Any:
    match value:
        case datetime():
            return value.astimezone().isoformat()
        # Frameworks' messages record how long a call took, and what it cost.
        case timedelta():
            return value.total_seconds()
        case Decimal():
            return float(value)
    return plain(value)


def decode(kind: type[T], value: Any) -> T:
    """Builds a result. Fields that a later server adds are left out."""
    return cast(T, _decoder(cast(Any, kind))(value))


@cache
def _decoder(kind: Any) -> Callable[[Any], Any]:
    if kind is datetime:
        return _time
    if get_origin(kind) is list and (item := _decoder(get_args(kind)[0])) is not _same:
        return lambda values: [item(value) for value in values]
    if get_origin(kind) is UnionType and (present := _decoder(get_args(kind)[0])) is not _same:
        return lambda value: None if value is None else present(value)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return _builder(kind)
    return _same


def _builder(kind: type) -> Callable[[Any], Any]:
    hints = get_type_hints(kind)
    # A trailing underscore keeps `class` and `from` clear of Python's keywords.
    keys = [name.rstrip("_") for name in hints]
    nested = [(name, _decoder(hint)) for name, hint in hints.items() if _decoder(hint) is not _same]

    def build(value: Any) -> Any:
        # A frozen dataclass's own constructor would be a tenth of a recall's time.
        result: Any = object.__new__(kind)
        fields = result.__dict__
        fields.update(zip(hints, map(value.get, keys), strict=True))
        for name, read in nested:
            fields[name] = read(fields[name])
        return result

    return build


def _same(value: Any) -> Any:
    return value


def _time(text: str | None) -> datetime | None:
    if text is None:  # An embedded store gives a session no token, and so no expiry.
        return None
    if sys.version_info < (3, 11):  # It reads neither "Z" nor a fraction of any length.
        text = re.sub(r"(?<=\.)\d+", lambda digits: digits[0][:6].ljust(6, "0"), text)
        text = text.replace("Z", "+00:00")
    return datetime.fromisoformat(text)
