"""The `socialgraph` command."""

import argparse
import gc
import os
import re
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

import psycopg
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError

from socialgraph import __version__
from socialgraph.embedded import StartError
from socialgraph.embedded.home import Home
from socialgraph.embedded.processes import exit_on_signals
from socialgraph.embedded.supervisor import DEFAULT_PORT

# Each holds up to twelve of the embedded PostgreSQL's 250 connections.
MAX_WEB_WORKERS = 16


def main() -> None:
    if sys.argv[1:2] == ["manage"]:
        manage(["socialgraph manage", *sys.argv[2:]])
        return

    options = vars(_parser().parse_args())
    exit_on_signals(status=130)
    try:
        options.pop("run")(**options)
    except (StartError, OSError, psycopg.OperationalError) as error:
        sys.exit(str(error))


def _parser() -> argparse.ArgumentParser:
    from socialgraph import dev, production  # Slow to import, and `manage` has no use for them.

    parser = argparse.ArgumentParser(prog="socialgraph")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser("manage", help="run a Django command, as manage.py does")

    def command(name: str, run: Callable[..., object], purpose: str) -> Callable[..., object]:
        added = commands.add_parser(name, help=purpose, description=purpose)
        added.set_defaults(run=run)
        return added.add_argument

    port, workers = partial(_up_to, 65535, "port"), partial(_up_to, MAX_WEB_WORKERS, "number")
    takes = command("dev", dev.run, "run the whole site on loopback")
    takes("--port", type=port, help=f"default: {DEFAULT_PORT}, or any if taken")
    takes("--no-demo", dest="demo", action="store_false", help="add no demo community")
    takes("--no-worker", dest="worker", action="store_false", help="run no Celery worker or beat")

    takes = command("setup", production.setup, "make a real site and its first admin")
    takes("--url", required=True, type=_site_url, help="such as https://social.example")
    takes("--admin", required=True, metavar="NAME", help="the first admin's username")
    takes("--email", required=True, help="the admin's address, which gets a test e-mail")
    takes("--email-url", required=True, help="such as smtp+tls://user:password@host:587")
    takes("--from", dest="sender", default="", help="the site's own address; default: --email")
    takes("--name", default="", help="what the site is called; default: its host")
    takes("--access", choices=["public", "members"], default="public", help="who may read it")
    modes = ["invitation", "approval", "open", "closed"]
    takes("--sign-up", choices=modes, default=modes[0], help="who may join; default: %(default)s")

    takes = command("serve", production.serve, "run a real site on loopback, behind your proxy")
    takes("--port", type=port, default=DEFAULT_PORT, help="default: %(default)s")
    takes(
        "--workers",
        type=workers,
        default=1,
        help="web processes, default 1; more bring more workers",
    )

    command("backup", production.backup, "write the site to one file")("file", type=Path)
    command("restore", production.restore, "fill an empty home from a backup")("file", type=Path)

    takes = command("upgrade", production.upgrade, "back up a stopped site, and migrate it")
    takes("--if-needed", action="store_true", help="write no backup unless a migration waits")
    return parser


def manage(argv: list[str]) -> None:
    gc.set_threshold(20_000)  # With Python's own, a first migration takes a fifth longer.
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "socialgraph.settings")
    try:
        import_module(os.environ["DJANGO_SETTINGS_MODULE"])  # Django would bury a bad setting.
        execute_from_command_line(argv)
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except OperationalError as error:
        if "--traceback" in argv:
            raise
        sys.exit(
            f"PostgreSQL is not available: {str(error).splitlines()[0]}\n"
            f"Is the site in {Home.from_environment().path} running? Start it (bin/dev, or "
            "socialgraph serve for a real one), or set SOCIALGRAPH_HOME or DATABASE_URL to another."
        )
    except KeyboardInterrupt:
        sys.exit(130)


def _up_to(highest: int, what: str, text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= highest):
        raise argparse.ArgumentTypeError(f"{text!r} is not a {what} from 1 to {highest}")
    return int(text)


def _site_url(text: str) -> str:
    if not re.fullmatch(r"https?://[a-z0-9.-]{1,253}(:[0-9]{1,5})?/?", text.lower()):
        raise argparse.ArgumentTypeError(f"{text!r} is not https:// and a host, with no path")
    return text.lower().rstrip("/")
