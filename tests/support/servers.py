"""The real web server, worker and beat, on the test database."""

import os
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import pytest
from django import conf
from django.db import connection

from socialgraph.embedded.processes import free_port, running
from socialgraph.embedded.supervisor import (
    WORKERS,
    beat_command,
    is_healthy,
    web_command,
    worker_command,
)
from tests.support import services


def environment(**settings):
    """The variables that put another process on this one's stores."""
    services.broker()
    url = urlsplit(os.environ["DATABASE_URL"])._replace(path=connection.settings_dict["NAME"])
    return {
        **os.environ,
        "DATABASE_URL": url.geturl(),
        "GRAPH_URL": conf.settings.GRAPH_URL or "off",
        **settings,
    }


@contextmanager
def web_server(workers=2, **settings):
    port = free_port()
    with running("web", web_command(port, workers), env=environment(**settings)) as process:
        process.wait_until(lambda: is_healthy(port))
        yield f"http://127.0.0.1:{port}"


@pytest.fixture(scope="session")
def site(django_db_setup):
    """It keeps nothing between requests, so the tests share one."""
    with web_server() as url:
        yield url


@pytest.fixture
def lone_site():
    """One process, for a test of what each keeps to itself."""
    with web_server(workers=1, SOCIALGRAPH_METRICS_TOKEN="scraper") as url:
        yield url


@pytest.fixture
def start_celery(tmp_path):
    """Starts a worker, and beat if asked, with these settings. Both stop with the test."""
    with ExitStack() as stack:

        def start(*, beat=False, queues=WORKERS, **settings):
            env = environment(**settings)
            if beat:
                stack.enter_context(running("beat", beat_command(tmp_path / "beat"), env=env))
            return stack.enter_context(running("worker", worker_command(*queues), env=env))

        yield start
