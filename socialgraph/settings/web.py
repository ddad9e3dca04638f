"""Django itself: apps, middleware, templates, security and logs."""

from pathlib import Path
from urllib.parse import urlsplit

from socialgraph.settings.environment import PACKAGE_DIR, SOCIALGRAPH_HOME, env, on_or_off
from socialgraph.settings.product import SOCIALGRAPH_PROXIES, SOCIALGRAPH_URL

SECRET_KEY = env.str("SECRET_KEY", "") or SOCIALGRAPH_HOME.secret("django")
DEBUG = on_or_off("DEBUG", False)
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
# Django's default cuts an app's sign-in popup off from the app, on any page that it passes through.
SECURE_CROSS_ORIGIN_OPENER_POLICY = None
# Whether HSTS should cover the rest of its domain is for the domain's owner to say.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# As Mastodon's apps expect: no `iss` in a redirect, which may lead to http, and PKCE by choice.
SILENCED_SYSTEM_CHECKS += [f"oauth2_provider.W{number:03}" for number in (5, 8, 10)]

INSTALLED_APPS = [
    "socialgraph",
    "feeds",
    "follows",
    "accounts",
    "core",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "corsheaders",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "oauth2_provider",
    "rest_framework",
    "socialgraph.operations.dashboard.admin_site.DashboardAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "socialgraph.operations.metrics.time_requests",
    "core.web.middleware.use_site_url",
    "django.middleware.security.SecurityMiddleware",
    "core.web.middleware.content_security_policy",
    "corsheaders.middleware.CorsMiddleware",
    "socialgraph.front.limits.refuse_unread_body",
    "core.web.middleware.ignore_trailing_slash",
    "socialgraph.community.access.MembersOnly",
    "core.web.middleware.answer_api",
    "core.web.compression.CompressText",
    "core.web.static.Middleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "accounts.profiles.middleware.apply_preferences",
    "accounts.auth.middleware.limit_pages",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "socialgraph.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATA_UPLOAD_MAX_MEMORY_SIZE = 1024 * 1024
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
TIME_ZONE = "UTC"

# A wheel carries the templates inside the package; a checkout keeps them beside it.
_templates = next(
    filter(Path.is_dir, [PACKAGE_DIR / "templates", PACKAGE_DIR.parent / "templates"])
)
_context_processors = [
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
    "socialgraph.community.about.views.site_context",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [_templates],
        "OPTIONS": {
            "environment": "socialgraph.pages.templates.environment",
            "context_processors": [
                *_context_processors,
                "core.web.templates.csrf",
                "feeds.conversations.views.unread",
                "feeds.notifications.views.unread",
            ],
        },
    },
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_templates / "libraries"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                *_context_processors,
            ]
        },
    },
]
DATA_UPLOAD_MAX_NUMBER_FILES = 8
STATIC_URL = "/static/"
STATICFILES_DIRS = [PACKAGE_DIR / "pages" / "static"]
WHITENOISE_USE_FINDERS = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "ours": {
            "()": "socialgraph.operations.logs.Formatter",
            "as_json": on_or_off("SOCIALGRAPH_JSON_LOGS", False),
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "ours"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
