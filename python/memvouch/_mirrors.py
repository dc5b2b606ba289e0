# Written by python/generate.py. Do not edit.
"""The handles, for asyncio."""

from ._awaiting import Mirror, awaitable
from ._reviewer import Reviewer
from ._session import Session
from ._space import Space
from ._user import User


class AsyncReviewer(Mirror[Reviewer]):
    """A `Reviewer` whose methods are awaited."""

    users = awaitable(Reviewer.users)
    quarantine = awaitable(Reviewer.quarantine)
    show = awaitable(Reviewer.show)
    release = awaitable(Reviewer.release)
    reject = awaitable(Reviewer.reject)
    shared = awaitable(Reviewer.shared)
    forget_shared = awaitable(Reviewer.forget_shared)
    trace = awaitable(Reviewer.trace)
    trace_back = awaitable(Reviewer.trace_back)
    revoke = awaitable(Reviewer.revoke)
    block = awaitable(Reviewer.block)
    rollback = awaitable(Reviewer.rollback)
    rollback_all = awaitable(Reviewer.rollback_all)
    snapshot = awaitable(Reviewer.snapshot)
    snapshots = awaitable(Reviewer.snapshots)
    incident = awaitable(Reviewer.incident)
    resume_incident = awaitable(Reviewer.resume_incident)
    incidents = awaitable(Reviewer.incidents)
    alerts = awaitable(Reviewer.alerts)
    acknowledge = awaitable(Reviewer.acknowledge)
    resolve = awaitable(Reviewer.resolve)
    audit = awaitable(Reviewer.audit)
    verify = awaitable(Reviewer.verify)


class AsyncSession(Mirror[Session]):
    """A `Session` whose methods are awaited."""

    id: str
    user: str | None
    is_tainted = awaitable(Session.is_tainted)
    observe = awaitable(Session.observe)
    observe_messages = awaitable(Session.observe_messages)
    observe_live = awaitable(Session.observe_live)
    summarise = awaitable(Session.summarise)
    context = awaitable(Session.context)
    recall = awaitable(Session.recall)
    propose = awaitable(Session.propose)
    dispatch = awaitable(Session.dispatch)
    confirm = awaitable(Session.confirm)
    reject = awaitable(Session.reject)
    read_notes = awaitable(Session.read_notes)
    drop_note = awaitable(Session.drop_note)
    check = awaitable(Session.check)
    deny = awaitable(Session.deny)


class AsyncSpace(Mirror[Space]):
    """A `Space` whose methods are awaited."""

    configure = awaitable(Space.configure)
    info = awaitable(Space.info)
    add_member = awaitable(Space.add_member)
    remove_member = awaitable(Space.remove_member)
    list = awaitable(Space.list)
    withdraw = awaitable(Space.withdraw)
    index = awaitable(Space.index)
    documents = awaitable(Space.documents)
    remove_document = awaitable(Space.remove_document)
    delete = awaitable(Space.delete)


class AsyncUser(Mirror[User]):
    """A `User` whose methods are awaited."""

    list = awaitable(User.list)
    choices = awaitable(User.choices)
    pause = awaitable(User.pause)
    resume = awaitable(User.resume)
    set_capture = awaitable(User.set_capture)
    show = awaitable(User.show)
    profile = awaitable(User.profile)
    turns = awaitable(User.turns)
    remember = awaitable(User.remember)
    edit = awaitable(User.edit)
    confirm = awaitable(User.confirm)
    confirm_imports = awaitable(User.confirm_imports)
    reject = awaitable(User.reject)
    reinstate = awaitable(User.reinstate)
    spaces = awaitable(User.spaces)
    shared = awaitable(User.shared)
    share = awaitable(User.share)
    withdraw = awaitable(User.withdraw)
    forget = awaitable(User.forget)
    forget_turns = awaitable(User.forget_turns)
    forget_all = awaitable(User.forget_all)
    history = awaitable(User.history)
    diff = awaitable(User.diff)
    conflicts = awaitable(User.conflicts)
    settle_conflict = awaitable(User.settle_conflict)
    export = awaitable(User.export)
