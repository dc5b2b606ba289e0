"""Decisions and their reasons, on the logger `memvouch`. Only ids and codes are logged."""

import logging
from collections import Counter

from ._records import Block, Clearance, Decision, ImportReport, Observation, Recall

logger = logging.getLogger("memvouch")
logger.addHandler(logging.NullHandler())


def log_reply(operation: str, reply: object) -> None:
    match reply:
        case Observation():
            for decision in reply.decisions:
                log_reply(operation, decision)
            for record in reply.retired:
                _log(logging.INFO, operation, outcome="retired", why=record.why, memory=record.id)
            for skipped in reply.skipped:
                _log(logging.INFO, operation, outcome="skipped", why=skipped.reason)
        case Decision(memory=memory):
            _log(
                logging.WARNING if reply.outcome == "quarantined" else logging.INFO,
                operation,
                outcome=reply.outcome,
                reasons=reply.reasons,
                memory=memory.id,
                trust=memory.trust,
                session=memory.session,
            )
        case Clearance():
            _log(logging.INFO, operation, outcome=reply.outcome, reasons=reply.reasons)
        case ImportReport():
            _log(
                logging.WARNING if reply.left_out or reply.dropped else logging.INFO,
                operation,
                **Counter(str(record.outcome) for record in reply.decisions),
                left_out=len(reply.left_out),
                dropped=len(reply.dropped),
            )
        case Recall() | Block():
            _log(
                logging.WARNING if reply.withheld else logging.DEBUG,
                operation,
                memories=len(reply.memories),
                history=len(reply.history),
                notes=len(reply.notes),
                withheld=reply.withheld,
            )


def _log(level: int, operation: str, **facts: object) -> None:
    if logger.isEnabledFor(level):
        said = {k: ",".join(v) or "-" if isinstance(v, list) else v for k, v in facts.items()}
        line = " ".join(f"{name}={value}" for name, value in said.items())
        logger.log(
            level, "%s %s", operation, line, extra={"memvouch": {"operation": operation, **facts}}
        )
