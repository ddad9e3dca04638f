"""The real web server and workers, on the benchmark's services."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial

from django.conf import settings

from accounts.auth.tokens import issue_token
from accounts.models import User
from bench.support import parts
from bench.support.parts import Part
from core.models import Outbox
from socialgraph.embedded.processes import Process, running
from socialgraph.embedded.supervisor import (
    QUIET,
    WORKERS,
    beat_command,
    is_healthy,
    web_command,
    worker_command,
)

WEB_PROCESSES = 2


def web(**environment: str) -> Part:
    @contextmanager
    def serving(port: int) -> Iterator[tuple[str, Process]]:
        command = web_command(port, WEB_PROCESSES)
        with running("The web server", command, env=os.environ | environment) as process:
            process.wait_until(lambda: is_healthy(port))
            yield "", process

    return Part(serving)


@contextmanager
def web_server(**environment: str) -> Iterator[int]:
    with web(**environment) as part:
        yield part.port


@contextmanager
def workers() -> Iterator[list[Part]]:
    """And beat, last."""
    beat = beat_command(settings.SOCIALGRAPH_HOME.folder("beat") / "schedule")
    with ExitStack() as stack:
        commands = (*map(worker_command, WORKERS), beat)
        yield [stack.enter_context(Part(partial(_celery, command))) for command in commands]


@contextmanager
def _celery(command: list[str], port: int) -> Iterator[tuple[str, Process]]:
    log = settings.SOCIALGRAPH_HOME.folder("logs") / "celery.log"
    with running("Celery", command, env=os.environ | QUIET, log=log) as process:
        yield "", process


def paused(workers: list[Part]) -> AbstractContextManager[None]:
    return parts.paused([pid for each in workers for pid in each.pids])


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
