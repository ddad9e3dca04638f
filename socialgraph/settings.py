"""Settings come from the environment, then from the home's `env` file. See docs/running.md."""

from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from celery.schedules import ParseException, crontab
from django.conf import global_settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.module_loading import import_string
from redis.backoff import NoBackoff
from redis.retry import Retry

from socialgraph import __version__
from socialgraph.embedded.home import Home

django_stubs_ext.monkeypatch()

PACKAGE_DIR = Path(__file__).resolve().parent
SOCIALGRAPH_HOME = Home.from_environment()

env = environ.Env()
for _name, _value in SOCIALGRAPH_HOME.read_env().items():
    env.ENVIRON[_name] = env.ENVIRON.get(_name) or _value


def _whole_number(name: str, default: int, *, low: int = 1, high: int = 10**9) -> int:
    text: str = env.str(name, str(default))
    if not (text.isdecimal() and low <= int(text) <= high):
        raise ImproperlyConfigured(f"{name} is {text!r}; give a whole number from {low} to {high}.")
    return int(text)


def _cron(name: str, default: str) -> crontab:
    text: str = env.str(name, default)
    try:
        return crontab.from_string(text)
    except (ValueError, ParseException):
        message = f"{name} is {text!r}; give five cron fields, such as {default!r}."
        raise ImproperlyConfigured(message) from None


# The product

SOCIALGRAPH_HOT_FOLLOWERS = _whole_number("SOCIALGRAPH_HOT_FOLLOWERS", 10_000)
SOCIALGRAPH_INBOX_SIZE = _whole_number("SOCIALGRAPH_INBOX_SIZE", 800, high=10_000)
SOCIALGRAPH_MAX_FOLLOWS = _whole_number("SOCIALGRAPH_MAX_FOLLOWS", 10_000, high=100_000)
SOCIALGRAPH_MAX_BLOCKS = _whole_number("SOCIALGRAPH_MAX_BLOCKS", 10_000, high=100_000)
SOCIALGRAPH_DAILY_FOLLOWS = _whole_number("SOCIALGRAPH_DAILY_FOLLOWS", 400)
SOCIALGRAPH_NEW_DAYS = _whole_number("SOCIALGRAPH_NEW_DAYS", 3, low=0, high=365)
SOCIALGRAPH_NEW_DAILY_FOLLOWS = _whole_number("SOCIALGRAPH_NEW_DAILY_FOLLOWS", 100)
SOCIALGRAPH_NEW_DAILY_POSTS = _whole_number("SOCIALGRAPH_NEW_DAILY_POSTS", 50)
SOCIALGRAPH_ACCOUNT_RATE = _whole_number("SOCIALGRAPH_ACCOUNT_RATE", 1_500)
SOCIALGRAPH_NEW_ACCOUNT_RATE = _whole_number("SOCIALGRAPH_NEW_ACCOUNT_RATE", 300)
SOCIALGRAPH_ADDRESS_RATE = _whole_number("SOCIALGRAPH_ADDRESS_RATE", 300)
SOCIALGRAPH_PROXIES = _whole_number("SOCIALGRAPH_PROXIES", 0, low=0, high=10)
SOCIALGRAPH_URL = env.str("SOCIALGRAPH_URL", "http://127.0.0.1:8000").rstrip("/")
SOCIALGRAPH_RATE_LIMITS = env.bool("SOCIALGRAPH_RATE_LIMITS", True)
if SOCIALGRAPH_METRICS_TOKEN := env.str("SOCIALGRAPH_METRICS_TOKEN", ""):
    # Each web process counts in a file of its own there, and any of them adds these up.
    env.ENVIRON.setdefault("PROMETHEUS_MULTIPROC_DIR", str(SOCIALGRAPH_HOME.folder("metrics")))

# Django

SECRET_KEY = env.str("SECRET_KEY", "") or SOCIALGRAPH_HOME.secret("django")
DEBUG = env.bool("DEBUG", False)
ALLOWED_HOSTS = list(
    dict.fromkeys(
        [
            "127.0.0.1",
            "localhost",
            "[::1]",
            urlsplit(SOCIALGRAPH_URL).hostname,
            *env.list("ALLOWED_HOSTS", default=[]),
        ]
    )
)

if SOCIALGRAPH_PROXIES:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
if SOCIALGRAPH_URL.startswith("https://"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_SSL_REDIRECT = bool(SOCIALGRAPH_PROXIES)  # Else no request is known to be secure.
    SECURE_REDIRECT_EXEMPT = ["^(healthz|readyz|metrics)$"]
# Whether HSTS should cover the rest of its domain is for the domain's owner to say.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "socialgraph.site",
    "feeds",
    "follows",
    "accounts",
    "socialgraph.core",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "corsheaders",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "oauth2_provider",
    "rest_framework",
    "socialgraph.site.dashboard.admin_site.DashboardAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "socialgraph.site.metrics.time_requests",
    "django.middleware.security.SecurityMiddleware",
    "socialgraph.core.policy.content_security_policy",
    "socialgraph.core.api.middleware.CrossOrigin",
    "socialgraph.site.errors.refuse_oversized",
    "socialgraph.core.api.middleware.ignore_trailing_slash",
    "socialgraph.core.api.middleware.answer_api",
    "socialgraph.core.compression.CompressPages",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "accounts.profiles.middleware.apply_preferences",
    "accounts.auth.middleware.limit_buttons",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "socialgraph.urls"
WSGI_APPLICATION = "socialgraph.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATA_UPLOAD_MAX_MEMORY_SIZE = 1024 * 1024
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
TIME_ZONE = "UTC"

# A wheel carries the templates inside the package; a checkout keeps them beside it.
_templates = PACKAGE_DIR / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_templates if _templates.is_dir() else PACKAGE_DIR.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "feeds.notifications.views.unread",
                "socialgraph.site.about.views.site_context",
            ],
        },
    },
]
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
DATA_UPLOAD_MAX_NUMBER_FILES = 8
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "ours": {
            "()": "socialgraph.logs.Formatter",
            "as_json": env.bool("SOCIALGRAPH_JSON_LOGS", False),
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "ours"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}

_email = env.email_url("EMAIL_URL", "consolemail://")
vars().update(_email)
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.str("DEFAULT_FROM_EMAIL", "socialgraph@localhost")

# Services. With no URL yet, each points at a socket that does not exist, never at a default port
# where somebody else's server may listen.

_nowhere = "/nonexistent"
_database = env.str("DATABASE_URL", "") or f"postgres:///{_nowhere}/socialgraph"
DATABASES = {
    "default": {**env.db_url_config(_database), "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True},
}
DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
if env.bool("SOCIALGRAPH_PREPARED_STATEMENTS", True):
    DATABASES["default"]["OPTIONS"]["prepare_threshold"] = 1
else:  # Behind such a pooler, a cursor cannot outlive its transaction either.
    DATABASES["default"]["DISABLE_SERVER_SIDE_CURSORS"] = True
CACHES = {
    # allauth counts sign-in attempts here. In PostgreSQL, they are still counted with Redis down.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "sign_in_limit",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    "redis": {
        "BACKEND": "django_redis.cache.RedisCache",
        "LOCATION": env.str("CACHE_URL", "") or f"unix://{_nowhere}",
        "OPTIONS": {
            "SERIALIZER": "django_redis.serializers.json.JSONSerializer",
            "CONNECTION_POOL_KWARGS": {"retry": Retry(NoBackoff(), 0), "protocol": 2},
            "SOCKET_CONNECT_TIMEOUT": 0.25,
            "SOCKET_TIMEOUT": 0.25,
        },
    },
}

GRAPH_URL = "" if (_graph := env.str("GRAPH_URL", "")) == "off" else _graph

CELERY_BROKER_URL = env.str("BROKER_URL", "") or f"redis+socket://{_nowhere}"
# A message only hurries the outbox along, so a write never waits or retries to send one.
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "socket_connect_timeout": 0.25,
    "socket_timeout": 1,
    "max_retries": 0,
    # With it, a worker that holds a message when the broker dies can crash in handing it back.
    "ack_emulation": False,
}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "default"
CELERY_TASK_QUEUES = {
    name: {"routing_key": name} for name in ("default", "fanout", "graph", "mail", "webhooks")
}
# Otherwise each task opens a connection of its own, and prepares its statements anew.
CELERY_DB_REUSE_MAX = 10_000
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False
CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "socialgraph.core.tasks.sweep", "schedule": 2, "options": {"expires": 10}},
    "graph": {"task": "follows.tasks.watch_graph", "schedule": 3, "options": {"expires": 10}},
    "views": {"task": "feeds.tasks.flush_views", "schedule": 10, "options": {"expires": 10}},
    "insights": {"task": "feeds.tasks.close_day", "schedule": crontab(hour=23, minute=50)},
    "digests": {
        "task": "socialgraph.site.tasks.send_digests",
        "schedule": _cron("SOCIALGRAPH_DIGEST_CRON", "0 7 * * *"),
    },
    "imports": {"task": "follows.tasks.discard_old_imports", "schedule": 60 * 60},
    "deliveries": {"task": "socialgraph.site.tasks.discard_old_deliveries", "schedule": 60 * 60},
    "images": {"task": "feeds.tasks.discard_unused_images", "schedule": 60 * 60},
    "reconcile": {
        "task": "socialgraph.site.tasks.reconcile",
        "schedule": _cron("SOCIALGRAPH_RECONCILE_CRON", "30 3 * * *"),
    },
}

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"

ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*", "password2*"]
ACCOUNT_USERNAME_VALIDATORS = "accounts.names.VALIDATORS"
ACCOUNT_ADAPTER = "socialgraph.site.sign_up.adapter.Adapter"
ACCOUNT_FORMS = {"signup": "socialgraph.site.sign_up.adapter.SignUpForm"}
ACCOUNT_SIGNUP_FORM_HONEYPOT_FIELD = "homepage"
ACCOUNT_SIGNUP_REDIRECT_URL = "first_steps"
# One can sign in, read and follow before confirming, but not post.
ACCOUNT_EMAIL_VERIFICATION = "optional"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""  # The adapter puts the site's name there.
ACCOUNT_EMAIL_CONFIRMATION_AUTHENTICATED_REDIRECT_URL = "home"
ACCOUNT_MAX_EMAIL_ADDRESSES = 3
ACCOUNT_REAUTHENTICATION_REQUIRED = True
MFA_TOTP_TOLERANCE = 1
ACCOUNT_SESSION_REMEMBER = True
if not SOCIALGRAPH_RATE_LIMITS:
    ACCOUNT_RATE_LIMITS = False

ALLAUTH_TRUSTED_PROXY_COUNT = SOCIALGRAPH_PROXIES
PASSWORD_HASHERS = [*global_settings.PASSWORD_HASHERS, "accounts.auth.hashers.RandomSecretHasher"]
OAUTH2_PROVIDER_APPLICATION_MODEL = "oauth2_provider.Application"
OAUTH2_PROVIDER = {
    "OAUTH2_SERVER_CLASS": "accounts.oauth.server.Server",
    "OAUTH2_VALIDATOR_CLASS": "accounts.oauth.server.Validator",
    "SCOPES_BACKEND_CLASS": "accounts.oauth.scopes.AppScopes",
    "CLIENT_SECRET_HASHER": "random_secret",
    "CLIENT_SECRET_GENERATOR_LENGTH": 48,
    "AUTHORIZATION_CODE_EXPIRE_SECONDS": 600,  # Time enough to copy it by hand.
    "PKCE_REQUIRED": False,  # Most Mastodon apps do not send it.
    "COMPLIANT_BCP_RFC9700_PKCE_METHOD": True,
    "COMPLIANT_BCP_RFC9700_TOKEN_STORAGE": True,
    "COMPLIANT_BCP_RFC9700_IMPLICIT_GRANT": True,
    "COMPLIANT_BCP_RFC9700_PASSWORD_GRANT": True,
    "COMPLIANT_BCP_RFC9700_ACCESS_TOKEN_TRANSPORT": True,
    "REFRESH_TOKEN_REUSE_PROTECTION": True,
}
# As Mastodon's apps expect: no `iss` in a redirect, which may lead to http, and PKCE by choice.
SILENCED_SYSTEM_CHECKS += [f"oauth2_provider.W{number:03}" for number in (5, 8, 10)]

# The API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["accounts.auth.api.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "socialgraph.core.api.errors.handle_exception",
    "UNAUTHENTICATED_USER": None,
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "socialgraph",
    "DESCRIPTION": "Mastodon's client API, with additions for the follow graph. "
    "A token comes from Settings → Apps and tokens, or from OAuth.",
    "VERSION": __version__,
    "SCHEMA_PATH_PREFIX": r"/api/v[0-9]",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}
CORS_URLS_REGEX = r"^/(api/|oauth/(token|revoke)|\.well-known/|nodeinfo/)"
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_HEADERS = ["*", "Authorization", "Content-Type", "Idempotency-Key"]
CORS_EXPOSE_HEADERS = [
    "Link",
    "X-Total-Count",
    "X-RateLimit-Limit",
    "X-RateLimit-Remaining",
    "X-RateLimit-Reset",
    "Retry-After",
]
