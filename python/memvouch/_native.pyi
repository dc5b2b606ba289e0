from collections.abc import Sequence
from os import PathLike

VERSION: str
TOOL: str
AS_MEMORY: str
REFUSED: str

class Failure(Exception): ...

class Engine:
    def __init__(
        self, location: str | PathLike[str] | None, policy: str, embedding_model: str | None
    ) -> None: ...
    def call(self, route: str, tenant: str, body: bytes) -> str: ...

def run(arguments: Sequence[str]) -> int: ...
