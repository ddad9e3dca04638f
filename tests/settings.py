"""The product's settings, for pytest's processes and for the servers that the tests start."""

import gc
import os
import socket
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from socialgraph.embedded.home import Home
from socialgraph.embedded.processes import LOOPBACK

if "TEST_HOMES" not in os.environ:
    raise ImproperlyConfigured("Run bin/test: the tests flush the services that they are given.")

# With Python's own threshold, collecting takes a tenth of the tests' time.
gc.set_threshold(20_000)

# Each of pytest's processes has a home of its own. A server that a test starts inherits it.
_name = os.environ.get("PYTEST_XDIST_WORKER", "main")
if _is_pytest := os.environ.get("TEST_PROCESS") != _name:
    _home = Home(Path(os.environ["TEST_HOMES"], _name))
    # Celery reads its URL before the broker is needed, so this keeps the port until then.
    TEST_BROKER_SOCKET = socket.socket()
    TEST_BROKER_SOCKET.bind((LOOPBACK, 0))
    _port = TEST_BROKER_SOCKET.getsockname()[1]
    os.environ |= {
        "TEST_PROCESS": _name,
        "SOCIALGRAPH_HOME": str(_home.path),
        "BROKER_URL": f"redis://:{_home.secret('broker')}@{LOOPBACK}:{_port}/0",
    }

os.environ.setdefault("EMAIL_URL", "memorymail://")

from socialgraph.settings import *  # noqa: E402, F403
from socialgraph.settings import (  # noqa: E402
    CACHES,
    CELERY_BROKER_TRANSPORT_OPTIONS,
    PASSWORD_HASHERS,
)

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher", PASSWORD_HASHERS[-1]]

# The servers that the tests start keep the product's own values of these.
if _is_pytest:
    # A busy machine must not pass for a server that hangs. `stores.cache_frozen` and
    # `stores.broker_frozen` put the real timeouts back.
    TEST_TIMEOUTS = {"socket_connect_timeout": 30, "socket_timeout": 30}
    _options = CACHES["redis"]["OPTIONS"] | {k.upper(): v for k, v in TEST_TIMEOUTS.items()}
    CACHES = CACHES | {"redis": CACHES["redis"] | {"OPTIONS": _options}}
    CELERY_BROKER_TRANSPORT_OPTIONS = CELERY_BROKER_TRANSPORT_OPTIONS | TEST_TIMEOUTS
    # Or else each test client would list all static files before its first request.
    WHITENOISE_AUTOREFRESH = True
