"""What a web process serves, and what sets it apart from a worker or a command."""

import gc
import os
import resource
from contextlib import suppress
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db.backends.signals import connection_created
from django.dispatch import receiver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "socialgraph.settings")
_django = get_wsgi_application()

from socialgraph.front.application import Front  # noqa: E402  It needs the models.

application = Front(_django)


@receiver(connection_created)
def limit_waiting(*, connection: Any, **kwargs: object) -> None:
    """Limit waits in PostgreSQL. A request past them gets a 503, and gives its thread back."""
    # Through a pooler in transaction mode, these would stay behind for a worker or a migration.
    if not connection.settings_dict.get("DISABLE_SERVER_SIDE_CURSORS"):
        connection.connection.execute(
            "SET lock_timeout = '5s'; SET statement_timeout = '20s';"
            "SET idle_in_transaction_session_timeout = '30s'"
        )


# Each client is an open file, and the usual allowance is 1,024.
with suppress(ValueError):  # macOS refuses its own ceiling.
    _ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (_ceiling, _ceiling))

# Load every view now, and take it all out of the collector's sight: a full collection would
# otherwise stop a request for tens of milliseconds.
import_module(settings.ROOT_URLCONF)
gc.freeze()
