"""The real web server and workers, on the benchmark's services."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.conf import settings

from accounts.auth.tokens import issue_token
from accounts.models import User
from socialgraph import dev
from socialgraph.core.models import Outbox
from socialgraph.embedded.processes import Process, free_port, running


@contextmanager
def web_server(**environment: str) -> Iterator[int]:
    port = free_port()
    with running("The web server", dev.web_command(port), env=os.environ | environment) as process:
        process.wait_until(lambda: dev.is_healthy(port))
        yield port


@contextmanager
def workers() -> Iterator[list[Process]]:
    beat = dev.beat_command(settings.SOCIALGRAPH_HOME.folder("beat") / "schedule")
    with ExitStack() as stack:
        yield [
            stack.enter_context(running("Celery", command, env=os.environ | dev.QUIET))
            for command in (*map(dev.worker_command, dev.WORKERS), beat)
        ]


@contextmanager
def paused(processes: list[Process]) -> Iterator[None]:
    for process in processes:
        os.killpg(process.popen.pid, signal.SIGSTOP)
    try:
        yield
    finally:
        for process in processes:
            os.killpg(process.popen.pid, signal.SIGCONT)


def wait_for_empty_outbox(seconds: float = 600) -> None:
    deadline = time.monotonic() + seconds
    while Outbox.objects.exists():
        if time.monotonic() > deadline:
            raise TimeoutError(f"The outbox still has {Outbox.objects.count():,} rows.")
        time.sleep(0.2)


def is_reconciled() -> bool:
    command = [sys.executable, "-m", "socialgraph", "manage", "reconcile", "--check", "-v0"]
    return subprocess.call(command) == 0


def token_of(name: str) -> tuple[int, str]:
    """The id of an account, made if it is missing, and a token for it."""
    user = User.objects.filter(username=name).first() or User.objects.create_user(name)
    return user.pk, issue_token(account_id=user.pk)
