"""Where mail goes."""

import re
from typing import Any
from urllib.parse import quote

from django.core.exceptions import ImproperlyConfigured

from socialgraph.settings.environment import env

_SMTP_URL = re.compile(
    r"""
    (?P<scheme> smtp | smtp\+tls | smtp\+ssl | smtps ) ://
    (?: (?P<login> .* ) @ )?
    (?P<server> (?: [\w.-]+ | \[ [0-9a-f:]+ \] ) (?: : \d+ )? /? (?: \? .* )? )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_INVALID = "EMAIL_URL must be smtp://, smtp+tls:// or smtps://, and then user:password@host:port."


def _mail_settings(url: str) -> dict[str, Any]:
    """Django's settings for `EMAIL_URL`. A refusal never repeats it, since it holds a password."""
    if parts := _SMTP_URL.fullmatch(url):
        # django-environ takes smtps for STARTTLS, and ends a password at a /, ? or #.
        scheme = parts["scheme"].lower().replace("smtps", "smtp+ssl")
        url = f"{scheme}://{quote(parts['login'] or '', safe=':%')}@{parts['server']}"
    elif url.lower().startswith("smtp"):
        raise ImproperlyConfigured(_INVALID)
    try:
        found: dict[str, Any] = env.email_url_config(url)
    except (ValueError, ImproperlyConfigured):
        raise ImproperlyConfigured(_INVALID) from None
    if found.get("EMAIL_USE_SSL") and found["EMAIL_PORT"] in (25, 587):
        raise ImproperlyConfigured(
            "EMAIL_URL has port 25 or 587, which take smtp+tls://, not smtps://."
        )
    if not f"{found['EMAIL_HOST_USER']}{found['EMAIL_HOST_PASSWORD']}".isascii():
        raise ImproperlyConfigured("EMAIL_URL has a user or password that is not ASCII.")
    return found


vars().update(_mail_settings(env.str("EMAIL_URL", "consolemail://")))
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.str("DEFAULT_FROM_EMAIL", "socialgraph@localhost")
