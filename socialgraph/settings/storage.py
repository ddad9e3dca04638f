"""Where images are kept."""

from django.conf import global_settings
from django.utils.module_loading import import_string

from socialgraph.settings.environment import SOCIALGRAPH_HOME, env

MEDIA_ROOT = SOCIALGRAPH_HOME.path / "media"
if _bucket := env.str("SOCIALGRAPH_S3_BUCKET", ""):
    # boto3 takes the endpoint and the keys from its own AWS_* variables.
    _patience = import_string("botocore.config.Config")(
        connect_timeout=2, read_timeout=5, retries={"total_max_attempts": 2}
    )
    STORAGES = {
        **global_settings.STORAGES,
        "default": {
            "BACKEND": "storages.backends.s3.S3Storage",
            "OPTIONS": {"bucket_name": _bucket, "client_config": _patience},
        },
    }
