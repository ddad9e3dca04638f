from socialgraph.settings import *  # noqa: F403
from socialgraph.settings import CACHES, INSTALLED_APPS

INSTALLED_APPS += ["actstream", "friendship", "rest_framework.authtoken", "bench.peer_site"]
ROOT_URLCONF = "bench.peer_site.urls"
CACHES["default"] = {
    "BACKEND": "django_redis.cache.RedisCache",
    "LOCATION": CACHES["redis"]["LOCATION"],
    "TIMEOUT": 24 * 60 * 60,
}
ACTSTREAM_SETTINGS = {"FETCH_RELATIONS": True}
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
}
