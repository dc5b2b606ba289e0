"""The engine, behind `memvouch serve`."""

import json
import re
import uuid
from functools import cached_property
from typing import Any
from urllib.parse import quote, urlencode

import urllib3

from ._errors import (
    ConflictError,
    ForbiddenError,
    InvalidInputError,
    UnavailableError,
    error_for,
)
from ._json import encode, mended
from ._transport import Authority, Operation

_CONNECTIONS_KEPT = 32
_TOKEN = re.compile(r"[!-~]+")

# Every write carries an idempotency key, so any request may be sent again.
_RETRIES = urllib3.Retry(
    total=3,
    other=0,
    allowed_methods=None,
    status_forcelist=(429, 502, 503, 504),
    backoff_factor=0.25,
    raise_on_status=False,
)


class Remote:
    def __init__(self, url: str, token: str, timeout: float) -> None:
        if not _TOKEN.fullmatch(token := token.strip()):
            raise InvalidInputError("a token is one word of ASCII characters")
        self._url = url.rstrip("/")
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._pool: urllib3.PoolManager | None = urllib3.PoolManager(
            maxsize=_CONNECTIONS_KEPT, timeout=timeout, retries=_RETRIES
        )

    def send(
        self, operation: Operation[object], who: Authority, id: str, arguments: dict[str, Any]
    ) -> Any:
        # The server takes the tenant from the token, and would not notice the mismatch.
        if who.tenant is not None and mended(who.tenant) != self._tenant:
            raise ForbiddenError(f"the token is for tenant {self._tenant!r}, not {who.tenant!r}")
        path = operation.path.format_map({operation.about: quote(id, safe="")})
        if operation.method == "GET":
            return self._request("GET", path + _query(arguments), None, self._headers)
        headers = {**self._headers, "Idempotency-Key": uuid.uuid4().hex}
        return self._request("POST", path, encode(arguments), headers)

    def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.clear()

    @cached_property
    def _tenant(self) -> str:
        return str(self._request("GET", "/v1/whoami", None, self._headers)["tenant"])

    def _request(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> Any:
        pool = self._pool
        if pool is None:
            raise ConflictError("this store has been closed")
        try:
            response = pool.request(
                method, self._url + path, body=body, headers=headers, redirect=False
            )
        except urllib3.exceptions.HTTPError as error:
            # The outer error quotes the URL, whose query may hold the user's words.
            cause = getattr(error, "reason", error)
            raise UnavailableError(f"the server did not answer: {cause}") from None
        try:
            reply = response.json()
            if response.status == 200:
                return reply
            code, message = reply["error"]["code"], reply["error"]["message"]
        except (ValueError, LookupError, TypeError):
            message = f"the answer, with status {response.status}, is not from a Memvouch server"
            raise UnavailableError(message) from None
        raise error_for(code, message)


def _query(arguments: dict[str, Any]) -> str:
    pairs = {
        name: value if isinstance(value, str) else json.dumps(value)
        for name, value in json.loads(encode(arguments)).items()
    }
    return f"?{urlencode(pairs, quote_via=quote)}" if pairs else ""
