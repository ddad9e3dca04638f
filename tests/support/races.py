"""Puts two actors in an exact order, or many in none."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from threading import Barrier, Event

from django.db import connection, transaction

from core import pauses
from core.db import sql
from core.errors import Refused
from tests.support.stores import eventually

WAITING_FOR_ME = (
    "SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
)


def in_parallel(actions):
    """Start all at once, each on its own database connection. Returns their results."""
    start = Barrier(len(actions))

    def run(action):
        try:
            start.wait()
            return action()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(run, actions))


@contextmanager
def paused_at(point, meanwhile):
    """Stop the first thread that reaches a `pause_point` of this name, while another acts."""
    waiting = [meanwhile]

    def pause(*, name, **kwargs):
        if waiting and name == point:
            in_parallel([waiting.pop()])

    pauses.reached.connect(pause)
    try:
        yield
    finally:
        pauses.reached.disconnect(pause)
    assert not waiting, f"nothing reached {point!r}"


@contextmanager
def stalled_after_commit():
    """Commit the block's writes, and hold back what they would do next.

    Yields a list of those steps: call them to let the writer go on, or drop them and it has died.
    """
    steps = []
    with transaction.atomic():
        yield steps
        steps += [step for _, step, _ in connection.run_on_commit]
        connection.run_on_commit.clear()


@contextmanager
def uncommitted(write):
    """Hold `write`'s transaction open in another thread until the block is made to wait for it."""
    written = Event()

    def hold():
        try:
            with transaction.atomic():
                write()
                written.set()
                eventually(lambda: sql.rows(WAITING_FOR_ME), seconds=10)
        finally:
            written.set()
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        holder = pool.submit(hold)
        written.wait()
        yield
        holder.result()


def refusals(actions):
    """Run all at once, and return the messages of those that were refused."""

    def attempt(action):
        try:
            action()
        except Refused as refusal:
            return str(refusal)

    return [message for message in in_parallel([partial(attempt, a) for a in actions]) if message]
