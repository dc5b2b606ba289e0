from collections.abc import Callable, Sequence
from os import PathLike

VERSION: str
TOOL: str
AS_MEMORY: str
REFUSED: str

class Failure(Exception): ...

class Engine:
    def __init__(
        self,
        location: str | PathLike[str] | None,
        policy: str,
        embedding_model: str | None,
        embed: Callable[[str], list[float]] | None,
    ) -> None: ...
    def call(self, operation: str, actor: str, tenant: str, id: str, body: bytes) -> str: ...

def run(arguments: Sequence[str]) -> int: ...
