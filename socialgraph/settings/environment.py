"""Reads a setting from the environment, then from the home's `env` file."""

from pathlib import Path

import environ
from celery.schedules import ParseException, crontab
from django.core.exceptions import ImproperlyConfigured

from socialgraph.embedded.home import Home

PACKAGE_DIR = Path(__file__).resolve().parents[1]
SOCIALGRAPH_HOME = Home.from_environment()

env = environ.Env()
for _name, _value in SOCIALGRAPH_HOME.read_env().items():
    env.ENVIRON[_name] = env.ENVIRON.get(_name) or _value


def whole_number(name: str, default: int, *, low: int = 1, high: int = 10**9) -> int:
    text: str = env.str(name, str(default))
    if not (text.isdecimal() and low <= int(text) <= high):
        raise ImproperlyConfigured(f"{name} is {text!r}; give a whole number from {low} to {high}.")
    return int(text)


def cron(name: str, default: str) -> crontab:
    text: str = env.str(name, default)
    try:
        return crontab.from_string(text)
    except (ValueError, ParseException):
        message = f"{name} is {text!r}; give five cron fields, such as {default!r}."
        raise ImproperlyConfigured(message) from None
