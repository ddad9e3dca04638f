"""Prometheus metrics, for a scraper that has `SOCIALGRAPH_METRICS_TOKEN`. Without it, none."""

import os
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import MiddlewareNotUsed
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, generate_latest
from prometheus_client.metrics_core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from core.redis import client
from core.web.middleware import View
from socialgraph.operations.dashboard.selectors import last_reconcile, queue_states

METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}


def time_requests(get_response: View) -> View:
    if not settings.SOCIALGRAPH_METRICS_TOKEN:
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        # No label holds what the caller wrote, so they are few.
        _latency().labels(
            route=request.resolver_match.route if request.resolver_match else "other",
            method=request.method if request.method in METHODS else "other",
            status=f"{response.status_code // 100}xx",
        ).observe(time.perf_counter() - started)
        return response

    return middleware


@login_not_required
@never_cache
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    token, given = settings.SOCIALGRAPH_METRICS_TOKEN, request.headers.get("Authorization", "")
    if not (token and constant_time_compare(given, f"Bearer {token}")):
        raise Http404
    registry = CollectorRegistry()
    registry.register(_Backing())
    _forget_ended_processes(folder := Path(os.environ["PROMETHEUS_MULTIPROC_DIR"]))
    MultiProcessCollector(registry, folder)  # type: ignore[no-untyped-call]
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)


def _forget_ended_processes(folder: Path) -> None:
    """Or the streams of one that was killed would count as open."""
    for file in folder.glob("gauge_livesum_*.db"):
        try:
            os.kill(int(file.stem.rpartition("_")[2]), 0)
        except ProcessLookupError:
            file.unlink(missing_ok=True)


@cache
def _latency() -> Histogram:
    labels = ["route", "method", "status"]
    return Histogram("socialgraph_request_seconds", "Time to answer.", labels, registry=None)


class _Backing(Collector):
    """The same from every process, since it is read from the stores."""

    def collect(self) -> Iterator[Metric]:
        yield from _queues()
        yield from _cache()
        if (run := last_reconcile()) and run.finished_at:
            yield _gauge("reconcile_differences", "Found by the last run.", run.differences)
            yield _gauge("reconcile_finished_seconds", "Its end.", run.finished_at.timestamp())


def _queues() -> Iterator[Metric]:
    rows = GaugeMetricFamily("socialgraph_outbox_rows", "Work that waits.", labels=["queue"])
    lag = GaugeMetricFamily("socialgraph_outbox_lag_seconds", "Its oldest.", labels=["queue"])
    for state in queue_states():
        rows.add_metric([state.queue.value], state.depth)
        lag.add_metric([state.queue.value], state.lag_seconds)
    yield from (rows, lag)


def _cache() -> Iterator[Metric]:
    try:
        lookups = dict(zip(("hits", "misses"), client.lookups(), strict=True))
    except client.Unavailable:
        lookups = {}
    yield _gauge("cache_up", "Whether the cache answers.", bool(lookups))
    for name, number in lookups.items():
        yield CounterMetricFamily(f"socialgraph_cache_{name}", "As the server counts.", number)


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"socialgraph_{name}", meaning, value)
