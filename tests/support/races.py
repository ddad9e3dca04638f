"""Puts two actors in an exact order, or many in none."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Barrier

from django.db import connection, transaction

from tests.support.costs import in_trust_check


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
def paused_after(fragment, meanwhile):
    """Pause this thread after its first query that holds `fragment`, while another acts."""
    waiting = [meanwhile]

    def pause(execute, statement, *arguments):
        result = execute(statement, *arguments)
        if waiting and fragment in statement and not in_trust_check():
            in_parallel([waiting.pop()])
        return result

    with connection.execute_wrapper(pause):
        yield
    assert not waiting, f"no query held {fragment!r}"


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
