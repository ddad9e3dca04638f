from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from socialgraph.core import sql


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """Healthy while PostgreSQL answers: without the other services, the site is only slower."""
    try:
        sql.execute("SELECT 1")
    except DatabaseError:
        return JsonResponse({"status": "PostgreSQL is not available"}, status=503)
    return JsonResponse({"status": "ok"})
