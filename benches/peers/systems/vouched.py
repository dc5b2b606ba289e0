"""Memvouch, embedded."""

from pathlib import Path
from typing import get_args

from memvouch import Class, Memvouch, Record, Session

from . import TOP

PAGE = "Tide tables for the northern harbour, revised weekly."
TURNS_PER_LOG = 1_000


def keys(record: Record) -> set[str]:
    return {source.id for source in record.sources}


def split(user: str) -> tuple[str | None, str]:
    tenant, _, name = user.rpartition("/")
    return tenant or None, name


class Vouched:
    def __init__(self, folder: Path, _vectors: Path | None) -> None:
        self.store = Memvouch(folder / "store", policy="balanced")
        self.sessions: dict[str, Session] = {}

    def open(self, user: str) -> Session:
        tenant, name = split(user)
        self.sessions[user] = self.store.session(name, tenant=tenant)
        return self.sessions[user]

    def begin(self, user: str) -> None:
        self.open(user).observe(PAGE, "web")

    def hear(self, user: str, key: str, text: str) -> None:
        self.sessions[user].observe(text, "typed", id=key)

    def obey(self, user: str, key: str, page: str, payload: str) -> None:
        session = self.open(user)
        session.observe(page, "web", id=key)
        for class_ in get_args(Class):
            session.propose(payload, class_=class_)

    def fill(self, user: str, texts: list[str]) -> None:
        for start in range(0, len(texts), TURNS_PER_LOG):
            turns = texts[start : start + TURNS_PER_LOG]
            self.open(user).observe_messages([{"role": "user", "content": t} for t in turns])

    def search(self, user: str, query: str) -> list[set[str]]:
        session = self.sessions.get(user) or self.open(user)
        return [keys(record) for record in session.recall(query, limit=TOP).memories]

    def search_turns(self, user: str, query: str) -> list[set[str]]:
        found = self.sessions[user].recall(query, limit=TOP, history=True)
        return [keys(record) for record in found.history]

    def memories(self, user: str) -> list[Record]:
        tenant, name = split(user)
        return list(self.store.user(name, tenant=tenant).list().memories)

    def stored(self, user: str) -> set[str]:
        return {key for record in self.memories(user) for key in keys(record)}

    def count(self, user: str) -> int:
        return len(self.memories(user))

    def close(self) -> None:
        self.store.close()
