"""Django's system checks, for set-ups that seem to work and do harm later."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from django.conf import settings
from django.core import checks


@checks.register("socialgraph")
def check_services(**kwargs: object) -> list[checks.Warning]:
    cache = urlsplit(str(settings.CACHES["redis"]["LOCATION"]))
    broker = urlsplit(settings.CELERY_BROKER_URL)
    if not cache.hostname or (cache.hostname, cache.port) != (broker.hostname, broker.port):
        return []
    message = "CACHE_URL and BROKER_URL name one server, but only the cache may evict."
    return [checks.Warning(message, hint="Run two.", id="socialgraph.W001")]


@checks.register("socialgraph", deploy=True)
def check_deployment(**kwargs: object) -> list[checks.Warning]:
    return [checks.Warning(message, id=f"socialgraph.{id}") for id, message in _faults()]


def _faults() -> Iterator[tuple[str, str]]:
    if not settings.SOCIALGRAPH_RATE_LIMITS:
        yield "W002", "SOCIALGRAPH_RATE_LIMITS is off, so passwords can be guessed without end."
    if settings.EMAIL_BACKEND.endswith("console.EmailBackend"):
        yield "W003", "EMAIL_URL names no mail server, so password reset links go to the log."
    if settings.SOCIALGRAPH_URL.startswith("https://") and not settings.SOCIALGRAPH_PROXIES:
        yield "W004", "SOCIALGRAPH_PROXIES is 0, so all visitors share the proxy's rate limit."
