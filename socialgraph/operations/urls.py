from django.urls import path

from socialgraph.operations import health
from socialgraph.operations.metrics import metrics

urlpatterns = [
    path("healthz", health.healthz),
    path("readyz", health.readyz),
    path("metrics", metrics),
]
