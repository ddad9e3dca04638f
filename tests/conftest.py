import gc
import logging
import os
from contextlib import nullcontext
from pathlib import Path

import pytest
from django.db import transaction
from django.test import Client
from django.test.utils import setup_databases, teardown_databases
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from core.db import shards
from follows.discovery import falkor
from tests.support import citus, services, stores
from tests.support.people import make_user

# Every run loads these, so each imports its libraries only once its fixture is used.
pytest_plugins = [
    "tests.support.servers",
    "tests.support.browser",
    "tests.support.jinja",
    "tests.support.mailbox",
    "tests.support.s3",
    "tests.support.streams",
    "tests.support.push_service",
    "tests.support.web_pages",
]

_relaxed = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
hypothesis_settings.register_profile("quick", derandomize=True, max_examples=30, **_relaxed)
hypothesis_settings.load_profile("quick")

SHARED = Path(__file__).parents[2] / "shared"


def pytest_collection_modifyitems(items):
    """Put the long tests first in each process's share, so that none is left to run alone."""
    if processes := int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 0)):
        long = [item for item in items if item.get_closest_marker("long")]
        long.sort(key=lambda item: -item.get_closest_marker("long").args[0])
        ordered = [item for item in items if item not in long]
        for number in range(processes):  # xdist deals the list out in equal stretches.
            start = len(items) * number // processes
            ordered[start:start] = long[number::processes]
        items[:] = ordered


def pytest_collection_finish():
    """Hide all that was imported from the garbage collector, which would walk it many times."""
    gc.freeze()


def pytest_unconfigure():
    services.stop_all()


@pytest.fixture(scope="session")
def django_db_setup(request, pytestconfig, django_db_blocker):
    """Starts the cache, and makes the test database: on the given server, or on one of its own."""
    services.cache()
    if not services.GIVEN_DATABASE_URL:
        with django_db_blocker.unblock():
            services.start_database(pytestconfig.cache.mkdir("databases"))
        yield
        return
    request.getfixturevalue("django_db_modify_db_settings")  # A name for each process.
    with django_db_blocker.unblock():
        made = setup_databases(verbosity=0, interactive=False, serialized_aliases=[])
    citus.drop_from_workers()
    yield
    citus.drop_from_workers()
    with django_db_blocker.unblock():
        teardown_databases(made, verbosity=0)


@pytest.fixture
def transactional_db(request, django_db_setup, django_db_blocker):
    """Empty stores, in which the test commits for real, since the cache hears only of commits.

    This stands in for pytest-django's fixture, whose clean-up takes longer than most tests.
    """
    with django_db_blocker.unblock():
        stores.empty_all()
        if citus.workers() and not (
            shards.in_use() or request.node.get_closest_marker("undivided")
        ):
            citus.distribute(citus.workers())
        yield


@pytest.fixture(autouse=True)
def _stores(request):
    if not request.node.get_closest_marker("standalone"):
        request.getfixturevalue("transactional_db")


@pytest.fixture(autouse=True)
def _no_hidden_failures(request, caplog):
    """The product survives a broken script or handler by design, which must not hide one here."""
    yield
    if not request.node.get_closest_marker("faults"):
        records = caplog.get_records("call")
        ours = [r for r in records if r.levelno >= logging.ERROR or "failed" in r.getMessage()]
        assert [r.getMessage() for r in ours] == []


@pytest.fixture
def alice():
    return make_user("alice")


@pytest.fixture
def bob():
    return make_user("bob")


@pytest.fixture
def carol():
    return make_user("carol")


@pytest.fixture
def locked():
    return make_user("locked", locked=True)


@pytest.fixture(params=["redis", "sql"])
def from_either_store(request):
    """Inside a transaction, every read is answered by SQL."""
    with transaction.atomic() if request.param == "sql" else nullcontext():
        yield


@pytest.fixture
def graph(monkeypatch, settings):
    """The graph database, built. An earlier test's outage is forgotten."""
    if services.graph() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("FalkorDB is not installed")
    monkeypatch.setattr(falkor, "_failed_at", float("-inf"))
    settings.GRAPH_URL, client = services.graph()
    stores.build_graph()
    return client


@pytest.fixture
def admin():
    """A browser in which an administrator is signed in."""
    client = Client()
    client.force_login(make_user("root", is_staff=True, is_superuser=True))
    return client


@pytest.fixture(scope="session")
def shared():
    """Public data sets that may lie beside the checkout."""
    folder = Path(os.environ.get("TEST_DATA", SHARED))
    if not folder.is_dir():
        pytest.skip("no test data beside the checkout")
    return folder
