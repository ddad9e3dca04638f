"""The cache, the graph database and the broker."""

from typing import Any

from redis.backoff import NoBackoff
from redis.retry import Retry

from socialgraph.settings.environment import service_url

# With no URL yet, each points at a socket that does not exist, never at a default port where
# somebody else's server may listen.
_nowhere = "/nonexistent"

CACHES: dict[str, dict[str, Any]] = {
    # allauth counts sign-in attempts here. In PostgreSQL, they are still counted with Redis down.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "sign_in_limit",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    "redis": {
        "BACKEND": "django_redis.cache.RedisCache",
        "LOCATION": service_url("CACHE_URL") or f"unix://{_nowhere}",
        "OPTIONS": {
            "SERIALIZER": "django_redis.serializers.json.JSONSerializer",
            "CONNECTION_POOL_KWARGS": {"retry": Retry(NoBackoff(), 0), "protocol": 2},
            "SOCKET_CONNECT_TIMEOUT": 0.25,
            "SOCKET_TIMEOUT": 0.25,
        },
    },
}

GRAPH_URL = "" if (_graph := service_url("GRAPH_URL")) == "off" else _graph

CELERY_BROKER_URL = service_url("BROKER_URL") or f"redis+socket://{_nowhere}"
# Celery's command puts the raw BROKER_URL over that setting, but not over these.
CELERY_BROKER_READ_URL = CELERY_BROKER_WRITE_URL = CELERY_BROKER_URL
# A message only hurries the outbox along, so a write never waits or retries to send one.
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "socket_connect_timeout": 0.25,
    "socket_timeout": 1,
    "max_retries": 0,
    # With it, a worker that holds a message when the broker dies can crash in handing it back.
    "ack_emulation": False,
}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "default"
CELERY_TASK_QUEUES = {
    name: {"routing_key": name}
    for name in (
        "default",
        "fanout",
        "graph",
        "mail",
        "webhooks",
        "archives",
        "push",
        "clips",
        "cards",
    )
}
# Otherwise each task opens a connection of its own, and prepares its statements anew.
CELERY_DB_REUSE_MAX = 10_000
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False
