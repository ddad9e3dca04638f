from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from core.db import sql

_has_been_ready = False


@login_not_required
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """Healthy while PostgreSQL answers: without the other services, the site is only slower."""
    try:
        sql.execute("SELECT 1")
    except DatabaseError:
        return JsonResponse({"status": "PostgreSQL is not available"}, status=503)
    return JsonResponse({"status": "ok"})


@login_not_required
@never_cache
def readyz(request: HttpRequest) -> JsonResponse:
    """Ready for traffic once it is healthy and its database has this release's tables."""
    global _has_been_ready
    if (health := healthz(request)).status_code != 200:
        return health
    if not (_has_been_ready := _has_been_ready or is_migrated()):
        return JsonResponse({"status": "migrations are waiting"}, status=503)
    return health


def is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())
