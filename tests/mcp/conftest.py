import json
import os
import subprocess
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from mcp.client.oauth import BearerAuth

MEMVOUCH = str(Path(__file__).resolve().parents[2] / "target/debug/memvouch")


class Store:
    """A scratch store, with a server for it once one is needed."""

    def __init__(self, folder):
        self.command = [MEMVOUCH, "--store", str(folder)]
        self.server = None
        self._url = None

    def run(self, *arguments):
        command = [*self.command, "--json", *arguments]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

    def records(self, status):
        listing = self.run("list", "--user", "ana", "--status", status)
        return listing["memories"] + listing["notes"]

    def texts(self, status):
        return [record["text"] for record in self.records(status)]

    def token(self, actor, user="ana"):
        whose = ["--user", user] if actor == "user" else []
        return self.run("token", "create", "--actor", actor, *whose)["token"]

    @property
    def url(self):
        if self.server is None:
            command = [*self.command, "--json", "serve", "--listen", "127.0.0.1:0", "--log", "warn"]
            self.server = subprocess.Popen(command, stdout=subprocess.PIPE)
            self._url = json.loads(self.server.stdout.readline())["url"]
        return self._url

    def client(self, transport, token=None, flags=(), **options):
        if transport == "http":
            auth = BearerAuth(token or self.token("user"))
            return Client(f"{self.url}/mcp", auth=auth, **options)
        arguments = [*self.command[1:], "mcp", "--user", "ana", *flags]
        server = StdioServerParameters(command=MEMVOUCH, args=arguments, env=dict(os.environ))
        return Client(server, **options)


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path / "store")
    yield store
    if store.server:
        store.server.terminate()
        store.server.communicate(timeout=120)


@pytest.fixture(params=["legacy", "2026-07-28"])
def mode(request):
    return request.param


@pytest.fixture(params=["stdio", "http"])
def connect(request, store, mode):
    """Connects over each transport, in each generation of the protocol."""
    return lambda **options: store.client(request.param, mode=mode, **options)


@pytest.fixture
def anyio_backend():
    return "asyncio"
