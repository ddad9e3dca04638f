"""A real OpenID provider on loopback: django-oauth-toolkit's, in a project of its own.

Its one person is `PERSON`, and its one client `CLIENT`.
"""

import os
import socket
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from socialgraph.embedded.processes import LOOPBACK, free_port, running

PERSON = {"username": "kim", "password": "at the provider"}
CLAIMS = {"name": "Kim Lee", "preferred_username": "kim", "email": "kim@club.example"}
CLIENT = {"client_id": "club", "client_secret": "between the two"}
SIGN_IN = '<form method="post">{% csrf_token %}{{ form }}<button>Enter</button></form>'


@contextmanager
def openid_provider(redirect_address):
    """Gives the issuer's address."""
    from core.db import sql

    port = free_port()
    sql.execute(f"CREATE DATABASE provider_{port}")
    url = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"provider_{port}").geturl()
    command = [sys.executable, "-m", __name__, str(port), url, redirect_address]
    try:
        with running("provider", command, cwd=Path(__file__).parents[2]) as process:
            process.wait_until(lambda: _listens(port))
            yield f"http://{LOOPBACK}:{port}"
    finally:
        sql.execute(f"DROP DATABASE provider_{port} WITH (FORCE)")


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


def _serve(port, database_url, redirect_address):
    import django
    import environ
    from django.conf import settings
    from django.core.management import call_command
    from jwcrypto.jwk import JWK

    loader = ("django.template.loaders.locmem.Loader", {"registration/login.html": SIGN_IN})
    settings.configure(
        SECRET_KEY="the provider's",
        ALLOWED_HOSTS=[LOOPBACK],
        ROOT_URLCONF=__name__,
        DATABASES={"default": environ.Env.db_url_config(database_url)},
        INSTALLED_APPS=[
            "oauth2_provider",
            *(f"django.contrib.{name}" for name in ("auth", "contenttypes", "sessions")),
        ],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "OPTIONS": {"loaders": [loader]},
            }
        ],
        # Cookies know no ports, so the site's would be overwritten.
        SESSION_COOKIE_NAME="provider",
        CSRF_COOKIE_NAME="provider_csrf",
        LOGIN_URL="/login",
        OAUTH2_PROVIDER={
            "OIDC_ENABLED": True,
            "OIDC_RSA_PRIVATE_KEY": JWK.generate(kty="RSA").export_to_pem(True, None).decode(),
            "SCOPES": dict.fromkeys(["openid", "profile", "email"], ""),
        },
    )
    django.setup()
    from django.contrib.auth.models import User
    from django.contrib.auth.views import LoginView
    from django.urls import include, path
    from oauth2_provider.models import Application
    from oauth2_provider.oauth2_validators import OAuth2Validator

    OAuth2Validator.get_additional_claims = lambda self, request: CLAIMS | {"email_verified": True}
    globals()["urlpatterns"] = [
        path("login", LoginView.as_view()),
        path("", include("oauth2_provider.urls")),
    ]
    call_command("migrate", verbosity=0, skip_checks=True)
    User.objects.create_user(**PERSON)
    Application.objects.create(
        **CLIENT,
        redirect_uris=redirect_address,
        client_type="confidential",
        authorization_grant_type="authorization-code",
        algorithm="RS256",
        skip_authorization=True,
    )
    call_command("runserver", f"{LOOPBACK}:{port}", use_reloader=False, skip_checks=True)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
