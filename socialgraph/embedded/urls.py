"""Checks a service's URL, and spells it so that every client reads it the same way."""

import re
from pathlib import Path
from urllib.parse import SplitResult, parse_qsl, quote, unquote_to_bytes, urlencode, urlsplit

from socialgraph.embedded import StartError

# The schemes that each setting takes, each with the name that the clients know it by.
_REDIS = {"redis": "redis", "rediss": "rediss", "valkey": "redis", "valkeys": "rediss"}
SCHEMES = {
    "DATABASE_URL": dict.fromkeys(["postgres", "postgresql", "psql", "pgsql"], "postgres"),
    "CACHE_URL": _REDIS | {"unix": "unix"},
    "BROKER_URL": _REDIS | {"redis+socket": "redis+socket"},
    "GRAPH_URL": _REDIS | {"unix": "unix", "falkor": "redis", "falkors": "rediss"},
}
_TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")


def normalized(name: str, url: str) -> str:
    """The value of the setting `name`, fit for any client. A second call changes nothing.

    Raises `StartError`, which never quotes the URL: in a malformed one, any part may be a password.
    """
    if name == "GRAPH_URL" and url == "off":
        return url
    given, separator, _ = url.partition("://")
    if not (separator and (scheme := SCHEMES[name].get(given.lower()))):
        choices = ", ".join(f"{each}://" for each in SCHEMES[name])
        or_off = "be off, or " if name == "GRAPH_URL" else ""
        raise StartError(f"{name} must {or_off}begin with one of {choices}.")
    parts = _split(name, url)
    credentials, at, hosts = parts.netloc.rpartition("@")
    # The clients disagree on a bare @ or ; in a password.
    escaped = ":".join(quote(unquote_to_bytes(each), safe="") for each in credentials.split(":", 1))
    query = _redis_query(name, scheme, parts) if scheme in _REDIS else parts.query
    return f"{scheme}://{escaped}{at}{hosts}{parts.path}{'?' if query else ''}{query}"


def _split(name: str, url: str) -> SplitResult:
    """A bare / ? or # ends the host early, and a client would take the rest for something else."""
    authority, *rest = re.split("[/?#]", url.partition("://")[2], maxsplit=1)
    credentials, _, hosts = authority.rpartition("@")
    if "#" in url or "@" in "".join(rest) or re.search(r"[\[\]]", credentials):
        raise StartError(
            f"{name} has a character that must be escaped, most likely in its password. "
            "Write / as %2F, # as %23, ? as %3F, @ as %40, [ as %5B and ] as %5D."
        )
    try:
        for host in hosts.split(",") if name == "DATABASE_URL" else [hosts]:
            if urlsplit(f"//{host}").port == 0:
                raise ValueError
        return urlsplit(url)
    except ValueError:
        raise StartError(f"{name} has a bad host, or a port that is not 1 to 65535.") from None


def _redis_query(name: str, scheme: str, parts: SplitResult) -> str:
    if not re.fullmatch("/?[0-9]*", parts.path):
        raise StartError(f"{name} must have a database's number after its host, such as /0.")
    options = dict(parse_qsl(parts.query))
    if scheme == "redis":
        if any(option.startswith("ssl_") for option in options):
            raise StartError(f"{name} has options for TLS, so it must begin with rediss://.")
        return parts.query
    # Unless it is told to, Celery checks no certificate.
    check = options.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
    if check not in ("required", "optional", "none"):
        raise StartError(f"{name} must have required, optional or none for ssl_cert_reqs.")
    for option in _TLS_FILES:
        if option in options and not Path(options[option]).is_file():
            raise StartError(f"{name} has an {option} that is not a file.")
    return urlencode(options | {"ssl_cert_reqs": check}, safe="/")
