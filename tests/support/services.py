"""This process's PostgreSQL, cache, broker and graph database. Each starts when first needed."""

import fcntl
import hashlib
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import cache as once
from urllib.parse import urlencode

import environ
import redis
from celery.signals import before_task_publish
from django.conf import settings
from django.core.cache import caches
from django.core.management import call_command
from django.db import connection

from bench.support import cluster
from core.redis.client import _own
from socialgraph.embedded import postgres, programs
from socialgraph.embedded.processes import free_port
from socialgraph.embedded.services import starters

IS_CLUSTER = bool(os.environ["TEST_CLUSTER"])
GIVEN_DATABASE_URL = os.environ["TEST_DATABASE_URL"]
HOME, ROOT = settings.SOCIALGRAPH_HOME, settings.PACKAGE_DIR.parent

# A client of each Redis that has started.
started = []
_running = ExitStack()
# A server ends with the thread that started it, and a test's own thread may be the first in need.
_keeper = ThreadPoolExecutor(1)


def stop_all():
    _running.close()


def _start(name, port=None):
    server = starters(HOME, durable=False)[name](port or free_port())
    url, _process = _running.enter_context(server)
    return url


def _client(url, kind=redis.Redis, **options):
    started.append(client := kind.from_url(url, **options))
    return client


def start_database(dumps):
    """Start PostgreSQL and migrate, or load the dump in `dumps` that the same migrations left."""
    os.environ["DATABASE_URL"] = url = _start("DATABASE_URL")
    connection.settings_dict.update(environ.Env.db_url_config(url))
    tools = programs.postgres_folder(postgres.MAJOR)
    dump = dumps / hashlib.sha256(bytes(tools) + _schema_sources()).hexdigest()
    with (dumps / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not dump.exists():
            call_command("migrate", verbosity=0)
            draft = dumps / "draft"
            subprocess.run([tools / "pg_dump", "--format=custom", "-f", draft, url], check=True)
            draft.rename(dump)
            return
    subprocess.run([tools / "pg_restore", "--single-transaction", "-d", url, dump], check=True)


def _schema_sources():
    """The migrations, the modules of ours that they import, and the libraries' versions."""
    text = b"".join(file.read_bytes() for file in sorted(ROOT.glob("*/migrations/*.py")))
    modules = sorted(set(re.findall(r"^(?:from|import) ([\w.]+)", text.decode(), re.MULTILINE)))
    files = [ROOT / f"{module.replace('.', '/')}.py" for module in modules]
    return text + b"".join(
        f.read_bytes() for f in [*files, ROOT / "requirements.txt"] if f.exists()
    )


@once
def cache():
    """A client of the cache."""
    nodes = _running.enter_context(cluster.started(HOME)) if IS_CLUSTER else None
    url = nodes[0].url if nodes else _start("CACHE_URL")
    os.environ["CACHE_URL"] = settings.CACHES["redis"]["LOCATION"] = url
    # A pure test may have made a back end, and a connection, with no address.
    with suppress(AttributeError):
        del caches["redis"]
    forget_cache_connection()
    return _client(url, redis.RedisCluster if nodes else redis.Redis, decode_responses=True)


def forget_cache_connection():
    vars(_own).clear()


def broker():
    """A client of the broker. Any thread may ask."""
    return _keeper.submit(_broker).result()


@once
def _broker():
    with settings.TEST_BROKER_SOCKET as reserved:
        port = reserved.getsockname()[1]
    return _client(_start("BROKER_URL", port))


@before_task_publish.connect
def _start_broker_for_a_message(**_):
    broker()


@once
def graph():
    """The graph database's URL and a client of it, or `None` where it is not installed."""
    if (url := _start("GRAPH_URL")) == "off":
        return None
    return f"{url}?{urlencode(settings.TEST_TIMEOUTS)}", _client(url)
