import gc
import os
from importlib import import_module

from django.conf import settings
from django.core.cache import close_caches
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import reset_queries

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "socialgraph.settings")

application = get_wsgi_application()

# Neither cache has anything to close, and queries are logged only when debugging.
request_finished.disconnect(close_caches)
if not settings.DEBUG:
    request_started.disconnect(reset_queries)

# Load every view now, and take it all out of the collector's sight: a full collection would
# otherwise stop a request for tens of milliseconds.
import_module(settings.ROOT_URLCONF)
gc.freeze()
# A page makes thousands of objects, and frees nearly all without the collector.
gc.set_threshold(10_000)
