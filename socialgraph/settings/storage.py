"""Where images are kept."""

from importlib.util import find_spec

from django.core.exceptions import ImproperlyConfigured

from socialgraph.settings.environment import SOCIALGRAPH_HOME, env

MEDIA_ROOT = SOCIALGRAPH_HOME.path / "media"
STORAGES: dict[str, dict[str, object]] = {
    "default": {"BACKEND": "core.images.backends.Disk"},
    "staticfiles": {"BACKEND": "core.web.static.Storage"},
}
if _bucket := env.str("SOCIALGRAPH_S3_BUCKET", ""):
    if not find_spec("boto3"):
        raise ImproperlyConfigured('SOCIALGRAPH_S3_BUCKET needs the extra: pip install ".[s3]"')
    STORAGES["default"] = {
        "BACKEND": "core.images.backends.S3",
        "OPTIONS": {"bucket_name": _bucket},
    }
