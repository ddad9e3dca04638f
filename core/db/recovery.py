"""Citus commits in two phases, and a node that fails between them leaves a write half seen.

So a process begins no transaction unless, within the last second, it has had every node finish
such writes. While a node is down that raises `OperationalError`, as if PostgreSQL were.
"""

import math
import threading
import time
from collections.abc import Callable
from typing import Any

import psycopg
from django.db import DEFAULT_DB_ALIAS, InterfaceError, OperationalError, connections
from django.db.backends.signals import connection_created
from django.dispatch import receiver
from psycopg.pq import TransactionStatus

from core.db import shards

RECOVERY_SECONDS = 1.0

_recovered_at = _doubted_at = -math.inf
_thread = threading.local()


def is_outage(error: BaseException | None) -> bool:
    """Citus may report a node's lost connection as an internal error of its own."""
    is_own = isinstance(error and error.__cause__, psycopg.errors.InternalError_)
    return is_own or isinstance(error, OperationalError | InterfaceError)


def is_in_doubt() -> bool:
    """Whether a commit of this process may have missed a node."""
    return _doubted_at > _recovered_at


def recover() -> None:
    """Make whole each write that any node shows a part of, unless it is committing just now."""
    global _recovered_at
    if not shards.in_use():
        return
    database, started_at = connections[DEFAULT_DB_ALIAS], time.monotonic()
    _thread.was_warned = False
    with database.wrap_database_errors:
        database.connection.execute("SELECT recover_prepared_transactions()")
    if _thread.was_warned:
        raise OperationalError("A node of Citus does not answer.")
    _recovered_at = started_at


@receiver(connection_created)
def watch(*, connection: Any, **kwargs: object) -> None:
    if shards.in_use():
        connection.connection.add_notice_handler(_note_warning)
        if _recover_first not in connection.execute_wrappers:
            connection.execute_wrappers.insert(0, _recover_first)
        recover()  # The coordinator may have crashed.


def _recover_first(execute: Callable[..., Any], *arguments: Any) -> Any:
    raw = connections[DEFAULT_DB_ALIAS].connection
    is_due = is_in_doubt() or time.monotonic() > _recovered_at + RECOVERY_SECONDS
    if is_due and raw.info.transaction_status == TransactionStatus.IDLE:
        recover()
        raw.commit()  # Its lock must not last as long as the transaction that is to begin.
    return execute(*arguments)


def _note_warning(notice: psycopg.errors.Diagnostic) -> None:
    """Once the coordinator has committed, Citus reports a lost node only by a warning."""
    global _doubted_at
    if notice.severity_nonlocalized == "WARNING":
        _doubted_at, _thread.was_warned = time.monotonic(), True
