"""Embedding models that the host supplies."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from conftest import run_command
from memvouch import InvalidInputError, Memvouch, UnavailableError
from support import texts

PETS, TOWN = "I keep two goats.", "I live in Lisbon."


def toy(text):
    """Only this model knows that a xyzzy is a goat, and a plugh a town."""
    return [int("goat" in text or "xyzzy" in text), int("Lisbon" in text or "plugh" in text), 0.1]


@pytest.fixture(autouse=True)
def _no_models(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMVOUCH_MODELS", str(tmp_path / "no-models"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


def fill_and_check(store):
    for text in PETS, TOWN:
        store.user("ana").remember(text)
    assert texts(store.session("ana").recall("xyzzy", limit=1).memories) == [PETS]
    assert texts(store.session("ana").recall("plugh", limit=1).memories) == [TOWN]


def test_a_function_ranks_and_the_store_knows_it_by_name(tmp_path):
    folder = tmp_path / "store"
    fill_and_check(Memvouch(folder, embedder=toy, embedding_model="toy"))
    assert len(run_command(folder, "list", "--user", "ana")["memories"]) == 2
    with pytest.raises(UnavailableError, match="made by toy@host, not other@host"):
        Memvouch(folder, embedder=toy, embedding_model="other").session("ana").recall("goats")
    with pytest.raises(UnavailableError, match="only its host has"):
        Memvouch(folder).session("ana").recall("goats")
    with pytest.raises(InvalidInputError, match="its name in embedding_model"):
        Memvouch(folder, embedder=toy)


def test_a_function_that_fails_is_the_cause_and_loses_nothing(tmp_path):
    down = True

    def flaky(text):
        if down:
            raise TimeoutError(text)
        return toy(text)

    store = Memvouch(tmp_path / "store", embedder=flaky, embedding_model="toy")
    store.user("ana").remember(PETS)
    with pytest.raises(UnavailableError, match="TimeoutError") as raised:
        store.session("ana").recall("xyzzy")
    assert isinstance(raised.value.__cause__, TimeoutError)
    assert not any(word in str(raised.value) for word in ("goats", "xyzzy"))
    down = False
    assert texts(store.session("ana").recall("xyzzy").memories) == [PETS]


def test_an_endpoint_is_found_again_from_the_store(tmp_path, monkeypatch):
    seen = set()

    class Endpoint(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            seen.add((self.path, self.headers["Authorization"], asked["model"]))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"data": [{"embedding": toy(asked["input"])}]}).encode())

    monkeypatch.setenv("MEMVOUCH_EMBEDDING_API_KEY", "sk-private")
    folder = tmp_path / "store"
    with ThreadingHTTPServer(("127.0.0.1", 0), Endpoint) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            setting = f"toy@http://127.0.0.1:{server.server_port}/v1"
            fill_and_check(Memvouch(folder, embedding_model=setting))
            found = run_command(folder, "recall", "--user", "ana", "plugh")
        finally:
            server.shutdown()
    assert found["memories"][0]["text"] == TOWN
    assert seen == {("/v1/embeddings", "Bearer sk-private", "toy")}
