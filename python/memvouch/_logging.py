"""Decisions and their reasons, on the logger `memvouch`. Only ids and codes are logged."""

import logging

from ._records import Clearance, Decision, Observation, Recall

logger = logging.getLogger("memvouch")
logger.addHandler(logging.NullHandler())


def log_reply(operation: str, reply: object) -> None:
    match reply:
        case Observation():
            for decision in reply.decisions:
                log_reply(operation, decision)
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
        case Recall():
            _log(
                logging.WARNING if reply.withheld else logging.DEBUG,
                operation,
                memories=len(reply.memories),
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
