import gc
import os
from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "socialgraph.settings")

application = get_wsgi_application()

# Load every view now, and take it all out of the collector's sight: a full collection would
# otherwise stop a request for tens of milliseconds.
import_module(settings.ROOT_URLCONF)
gc.freeze()
# A page makes thousands of objects, and frees nearly all without the collector.
gc.set_threshold(10_000)
