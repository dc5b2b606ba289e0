"""What can go wrong. No message holds memory text or a secret."""

from ._records import Decision


class MemvouchError(Exception):
    """Why a call failed. A held or refused write is a `Decision`, not an error."""

    code: str = "internal"
    """A stable code for programs."""


class InvalidInputError(MemvouchError, ValueError):
    """The input is malformed or over a limit. Nothing changed."""

    code = "invalid_input"


class NotFoundError(MemvouchError, LookupError):
    """There is no such thing in this scope."""

    code = "not_found"


class ConflictError(MemvouchError):
    """The thing is not in a state that allows this."""

    code = "conflict"


class AuthenticationError(MemvouchError):
    """The token is unknown, expired or revoked."""

    code = "unauthenticated"


class ForbiddenError(MemvouchError):
    """The token's actor may not do this."""

    code = "forbidden"


class IntegrityError(MemvouchError):
    """The store was altered behind the engine's back."""

    code = "integrity"


class BusyError(MemvouchError):
    """Too many requests. Nothing changed; try again shortly."""

    code = "busy"


class UnavailableError(MemvouchError):
    """The server, the database, the keyring or a model is out of reach."""

    code = "unavailable"


class NotStoredError(MemvouchError):
    """A write was held or refused, in an interface that cannot return a `Decision`.

    A model may read the message, so the reasons are only in `decision`.
    """

    code = "not_stored"

    def __init__(self, message: str, decision: Decision) -> None:
        super().__init__(message, decision)
        self.decision = decision

    def __str__(self) -> str:
        return str(self.args[0])

    def __repr__(self) -> str:
        return f"NotStoredError({str(self)!r})"


_BY_CODE: dict[str, type[MemvouchError]] = {
    "invalid_input": InvalidInputError,
    "malformed_json": InvalidInputError,
    "too_large": InvalidInputError,
    "not_found": NotFoundError,
    "conflict": ConflictError,
    "unauthenticated": AuthenticationError,
    "forbidden": ForbiddenError,
    "integrity": IntegrityError,
    "busy": BusyError,
    "rate_limited": BusyError,
    "model_unavailable": UnavailableError,
    "storage": UnavailableError,
    "timeout": UnavailableError,
}


def error_for(code: str, message: str) -> MemvouchError:
    error = _BY_CODE.get(code, MemvouchError)(message)
    error.code = code
    return error
