import logging
import os
from contextlib import nullcontext
from pathlib import Path

import pytest
from django.db import transaction
from django.test import Client
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from core.db import shards
from follows.discovery import falkor
from tests.support import citus, stores
from tests.support.people import make_user

pytest_plugins = [
    "tests.support.servers",
    "tests.support.browser",
    "tests.support.mailbox",
    "tests.support.s3",
]

_relaxed = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
hypothesis_settings.register_profile("quick", derandomize=True, max_examples=30, **_relaxed)
hypothesis_settings.load_profile("quick")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def _clean_workers(django_db_setup):
    citus.drop_from_workers()
    yield
    citus.drop_from_workers()


@pytest.fixture(autouse=True)
def transactional_db(request, _clean_workers, django_db_blocker):
    """Every test commits for real, since the cache hears only of commits.

    This stands in for pytest-django's fixture, whose clean-up takes longer than most tests.
    """
    with django_db_blocker.unblock():
        stores.empty_all()
        if citus.WORKERS and not (shards.in_use() or request.node.get_closest_marker("undivided")):
            citus.distribute(citus.WORKERS)
        yield


@pytest.fixture(autouse=True)
def _no_hidden_failures(request, caplog):
    """The product survives a broken script or handler by design, which must not hide one here."""
    yield
    if not request.node.get_closest_marker("faults"):
        records = caplog.get_records("call")
        ours = [r for r in records if r.levelno >= logging.ERROR or "failed" in r.getMessage()]
        assert [r.getMessage() for r in ours if "Timeout" not in r.getMessage()] == []


def pytest_configure(config):
    config.addinivalue_line("markers", "faults: the test breaks something on purpose")
    config.addinivalue_line("markers", "undivided: on Citus, the test distributes the tables")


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


@pytest.fixture(autouse=True)
def _no_graph_unless_asked_for(settings):
    settings.GRAPH_URL = ""


@pytest.fixture
def graph(monkeypatch, settings):
    """The graph database, built. An earlier test's outage is forgotten."""
    if stores.graph is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("FalkorDB is not installed")
    monkeypatch.setattr(falkor, "_failed_at", float("-inf"))
    settings.GRAPH_URL = os.environ["GRAPH_URL"]
    stores.build_graph()
    return stores.graph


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
