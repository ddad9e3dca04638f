"""Reads a setting from the environment, then from the home's `env` file."""

import re
from calendar import monthrange
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any, cast

import environ
from celery.schedules import ParseException, crontab
from django.core.exceptions import ImproperlyConfigured

from socialgraph.embedded import StartError, urls
from socialgraph.embedded.home import Home

PACKAGE_DIR = Path(__file__).resolve().parents[1]
SOCIALGRAPH_HOME = Home.from_environment()

_ON = ("on", "true", "yes", "y", "1", "enabled")
_OFF = ("off", "false", "no", "n", "0", "disabled")
_ORIGIN = re.compile(r"https?://([a-z0-9.-]{1,253}|\[[0-9a-f:]{2,39}\])(:(?P<port>[0-9]{1,5}))?")

env = environ.Env()
for _name, _value in SOCIALGRAPH_HOME.read_env().items():
    env.ENVIRON[_name] = env.ENVIRON.get(_name) or _value


def on_or_off(name: str, default: bool) -> bool:
    """`env.bool` would take every word that it does not know for off."""
    text: str = env.str(name, "")
    if not (word := text.strip().lower()):
        return default
    if word not in _ON + _OFF:
        raise ImproperlyConfigured(f"{name} is {text!r}; give on or off.")
    return word in _ON


def whole_number(name: str, default: int, *, low: int = 1, high: int = 10**9) -> int:
    text: str = env.str(name, str(default))
    if not (text.isdecimal() and low <= int(text) <= high):
        raise ImproperlyConfigured(f"{name} is {text!r}; give a whole number from {low} to {high}.")
    return int(text)


def origin(name: str, default: str) -> str:
    """A scheme, a host and perhaps a port, in lower case and with no slash at the end."""
    text: str = (env.str(name, "") or default).lower().rstrip("/")
    if not ((found := _ORIGIN.fullmatch(text)) and 0 < int(found["port"] or 80) < 2**16):
        raise ImproperlyConfigured(
            f"{name} must be https:// or http://, a host in ASCII and perhaps a port, "
            "with no password or path, such as https://social.example."
        )
    return text


def networks(name: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(each.strip()) for each in env.list(name, default=[])]
    except ValueError as error:
        raise ImproperlyConfigured(f"{name}: {error}. Give networks such as 10.1.0.0/16.") from None


def service_url(name: str) -> str:
    """A service's URL, checked and in one spelling. It is empty if the setting is."""
    text: str = env.str(name, "").strip()
    try:
        return text and urls.normalized(name, text)
    except StartError as error:
        raise ImproperlyConfigured(str(error)) from None


def cron(name: str, default: str) -> crontab:
    text: str = env.str(name, default)
    try:
        times: Any = crontab.from_string(text)  # Its stub leaves the fields out.
    except (ValueError, ParseException):
        message = f"{name} is {text!r}; give five cron fields, such as {default!r}."
        raise ImproperlyConfigured(message) from None
    if min(times.day_of_month) > max(monthrange(2000, month)[1] for month in times.month_of_year):
        raise ImproperlyConfigured(f"{name} is {text!r}; give a day that its month has.")
    return cast(crontab, times)
