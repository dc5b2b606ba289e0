"""Opening a store, and what differs between an embedded one and a remote one."""

import fcntl
import http.client
import os
import runpy
import subprocess
import sys
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from conftest import command, run_command, serving
from memvouch import (
    AuthenticationError,
    ConflictError,
    ForbiddenError,
    InvalidInputError,
    Memvouch,
    UnavailableError,
)
from support import SAID, texts


def test_the_command_and_the_package_share_a_store(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMVOUCH_STORE", str(tmp_path))
    Memvouch().user("ana", tenant="acme").remember(SAID)
    listed = run_command(tmp_path, "list", "--user", "ana", "--tenant", "acme")
    assert [record["text"] for record in listed["memories"]] == [SAID]
    assert Memvouch().user("ana").list().memories == []
    assert subprocess.run(command(tmp_path, "no-such-command"), capture_output=True).returncode == 2


def test_a_policy_applies(tmp_path):
    policy = tmp_path / "policy.toml"
    policy.write_text('extends = "balanced"\n[capture]\nmode = "off"\n')
    session = Memvouch(tmp_path / "store", policy=policy).session("ana")
    assert session.observe(SAID, "typed").decisions == []


@pytest.mark.parametrize(
    ("location", "options", "cause"),
    [
        ("", {}, "folder"),
        ("store", {"policy": "lax"}, "lax"),
        ("store", {"token": "mvt_x"}, "URL"),
        ("http://127.0.0.1", {}, "token"),
        ("http://127.0.0.1", {"token": "two\nlines"}, "token"),
        ("http://127.0.0.1", {"token": "mvt_x", "policy": "strict"}, "policy"),
    ],
)
def test_bad_settings_name_their_cause(tmp_path, monkeypatch, location, options, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InvalidInputError, match=cause):
        Memvouch(location, **options)
    assert list(tmp_path.iterdir()) == []


def test_a_closed_store_says_so(store, session):
    store.close()
    with pytest.raises(ConflictError, match="closed"):
        session.recall()


def test_a_forked_child_is_told_to_open_the_store_again(tmp_path):
    script = """
import os, sys, memvouch
store = memvouch.Memvouch(sys.argv[1])
store.user("ana").remember("I own a boat.")
if os.fork() == 0:
    try:
        store.session("ana")
    except memvouch.ConflictError as error:
        again = memvouch.Memvouch(sys.argv[1]).session("ana")
        print(error, again.recall("boat").memories[0].text)
else:
    os.wait()
"""
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path], timeout=300)
    assert b"open the store again I own a boat." in printed


def test_python_runs_while_the_engine_waits(tmp_path):
    """The engine blocks on a pipe that only another Python thread can fill."""
    pipe = tmp_path / "policy.toml"
    os.mkfifo(pipe)
    with ThreadPoolExecutor() as pool:
        opening = pool.submit(Memvouch, tmp_path / "store", policy=pipe)
        pipe.write_text('extends = "balanced"')
        user = opening.result().user("ana")

        # Likewise a write, behind a lock that only this thread can release.
        user.remember("I keep bees.")
        with ExitStack() as held:
            for checkpoint in (tmp_path / "store" / "checkpoints").iterdir():
                fcntl.flock(held.enter_context(checkpoint.open()), fcntl.LOCK_EX)
            writing = pool.submit(user.remember, SAID)
            threading.Event().wait(0.5)
            assert not writing.done()
        assert writing.result().outcome == "stored"


def test_a_token_decides_actor_and_tenant(server):
    host = Memvouch(server.url + "/", server.token("host", "acme") + "\n")
    host.user("ana", tenant="acme").remember(SAID)
    hers = Memvouch(server.url, server.token("user", "acme", "--user", "ana"))
    assert texts(hers.user("ana").list().memories) == [SAID]

    for refused in host.user("ana", tenant="other").list, host.reviewer().users:
        with pytest.raises(ForbiddenError):
            refused()
    with pytest.raises(AuthenticationError) as raised:
        Memvouch(server.url, "mvt_wrong").session("ana")
    assert raised.value.code == "unauthenticated"


@contextmanager
def proxy(server, faults):
    """Passes each request on, and then spoils the reply with the next fault."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            with closing(http.client.HTTPConnection(server.url.removeprefix("http://"))) as onward:
                body = self.rfile.read(int(self.headers["Content-Length"]))
                onward.request("POST", self.path, body, dict(self.headers))
                reply = onward.getresponse().read()
            status = faults.pop(0) if faults else 200
            if status != "hang up":
                self.send_response(status)
                self.send_header("Location", "/elsewhere")
                self.end_headers()
                self.wfile.write(reply if status == 200 else b"<html>")

    with HTTPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{listener.server_port}"
        finally:
            listener.shutdown()


def test_a_write_whose_reply_is_lost_happens_once(server):
    token = server.token("host", uuid.uuid4().hex)
    with proxy(server, ["hang up", 503]) as url:
        Memvouch(url, token).user("ana").remember(SAID)
    assert len(Memvouch(server.url, token).user("ana").history()) == 1


def test_a_redirect_is_not_followed(server):
    token = server.token("host", uuid.uuid4().hex)
    with proxy(server, [307]) as url, pytest.raises(UnavailableError, match="307"):
        Memvouch(url, token).session("ana")


def test_an_error_about_a_stopped_server_quotes_nothing_private(tmp_path):
    Memvouch(tmp_path)
    with serving(tmp_path) as url:
        user = Memvouch(url, "mvt_secret").user("ana")
    with pytest.raises(UnavailableError, match="did not answer") as raised:
        user.list(contains="peanuts")
    assert "peanuts" not in str(raised.value)
    assert "mvt_secret" not in str(raised.value)


def test_the_generated_modules_are_current():
    files = runpy.run_path(str(Path(__file__).parents[1] / "generate.py"))["files"]()
    stale = [path.name for path, text in files.items() if path.read_text() != text]
    assert stale == [], "run python3 python/generate.py"
