"""Where images are kept."""

from importlib.util import find_spec

from django.conf import global_settings
from django.core.exceptions import ImproperlyConfigured

from socialgraph.settings.environment import SOCIALGRAPH_HOME, env

MEDIA_ROOT = SOCIALGRAPH_HOME.path / "media"
STORAGES = {**global_settings.STORAGES, "default": {"BACKEND": "core.images.backends.Disk"}}
if _bucket := env.str("SOCIALGRAPH_S3_BUCKET", ""):
    if not find_spec("boto3"):
        raise ImproperlyConfigured('SOCIALGRAPH_S3_BUCKET needs the extra: pip install ".[s3]"')
    STORAGES["default"] = {
        "BACKEND": "core.images.backends.S3",
        "OPTIONS": {"bucket_name": _bucket},
    }
