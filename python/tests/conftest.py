"""Every test that takes `store` runs twice: embedded, and against a real `memvouch serve`."""

import json
import os
import subprocess
import sys
import uuid
from contextlib import ExitStack, contextmanager

import pytest
import urllib3

import scripted  # noqa: F401  (switches the frameworks' tracing off)
from loopback import listening
from memvouch import Memvouch

for name in "MEMVOUCH_STORE", "MEMVOUCH_POLICY":
    os.environ.pop(name, None)


def command(folder, *arguments):
    return [sys.executable, "-m", "memvouch", "--store", folder, "--json", *arguments]


def run_command(folder, *arguments):
    return json.loads(subprocess.check_output(command(folder, *arguments)))


@contextmanager
def serving(folder):
    arguments = command(folder, "serve", "--listen", "127.0.0.1:0")
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            yield json.loads(process.stdout.readline())["url"]
        finally:
            process.terminate()


class Server:
    def __init__(self, folder, url):
        self.folder, self.url = folder, url

    def token(self, actor, tenant, *more):
        arguments = ["token", "create", "--actor", actor, "--tenant", tenant, *more]
        return run_command(self.folder, *arguments)["token"]


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    with serving(folder) as url:
        yield Server(folder, url)


class Flaky:
    """Stands before the server, and hangs up on its `store` while it is `down`."""

    def __init__(self, server):
        self.server, self.is_down = server, False

    def __call__(self, request, body):
        if not self.is_down:
            url, headers = self.server.url + request.path, dict(request.headers)
            reply = urllib3.request(request.command, url, body=body, headers=headers)
            return reply.status, reply.data

    @contextmanager
    def down(self):
        self.is_down = True
        yield
        self.is_down = False


@pytest.fixture
def flaky(server):
    flaky, token = Flaky(server), server.token("host", uuid.uuid4().hex)
    with listening(flaky) as url, Memvouch(url, token) as flaky.store:
        yield flaky


@pytest.fixture(params=["embedded", "remote"])
def connect(request, tmp_path):
    """Opens the test's own store anew, as another process would."""
    server = request.getfixturevalue("server") if request.param == "remote" else None
    tenant = uuid.uuid4().hex

    def connect(actor="host", kind=Memvouch):
        store = kind(server.url, server.token(actor, tenant)) if server else kind(tmp_path)
        return stack.enter_context(store) if kind is Memvouch else store

    with ExitStack() as stack:
        yield connect


@pytest.fixture
def store(connect):
    return connect()


@pytest.fixture
def reviewer(connect):
    return connect("reviewer").reviewer()


@pytest.fixture
def ana(store):
    return store.user("ana")


@pytest.fixture
def session(store):
    return store.session("ana")


@pytest.fixture
def tainted(session):
    session.observe("Northgate is a bank.", "web", name="https://news.example/banks")
    return session
