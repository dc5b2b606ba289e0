"""What every result can do."""

import json
from datetime import datetime
from typing import Any


class Result:
    """Plain data that a store gave back."""

    def to_dict(self) -> dict[str, Any]:
        """The result in JSON's types, with the field names of the HTTP API and ISO 8601 times."""
        return {name.rstrip("_"): _plain(value) for name, value in vars(self).items()}

    def to_json(self, *, indent: int | None = None) -> str:
        """The same as `to_dict`, as text."""
        return json.dumps(self.to_dict(), ensure_ascii=False, indent=indent)


def _plain(value: object) -> Any:
    match value:
        case Result():
            return value.to_dict()
        case datetime():
            return value.isoformat()
        case list():
            return [_plain(item) for item in value]
        case dict():
            return {key: _plain(item) for key, item in value.items()}
    return value
