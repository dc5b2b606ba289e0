"""Long-term memory for AI agents that a web page, an email or a tool result cannot poison."""

from . import _generated
from ._asynchronous import AsyncMemvouch
from ._chat import Event
from ._errors import (
    AuthenticationError,
    BusyError,
    ConflictError,
    ForbiddenError,
    IntegrityError,
    InvalidInputError,
    MemvouchError,
    NotFoundError,
    NotStoredError,
    UnavailableError,
)
from ._generated import *  # noqa: F403
from ._messages import unmarked, untrusted
from ._native import VERSION as __version__
from ._result import Result
from ._reviewer import Reviewer
from ._session import Session
from ._space import Space
from ._store import Memvouch
from ._tool import Dispatched, tool_definition
from ._user import User

__all__ = [
    "AsyncMemvouch",
    "AuthenticationError",
    "BusyError",
    "ConflictError",
    "Dispatched",
    "Event",
    "ForbiddenError",
    "IntegrityError",
    "InvalidInputError",
    "Memvouch",
    "MemvouchError",
    "NotFoundError",
    "NotStoredError",
    "Result",
    "Reviewer",
    "Session",
    "Space",
    "UnavailableError",
    "User",
    "__version__",
    "tool_definition",
    "unmarked",
    "untrusted",
]
__all__ += _generated.__all__
