"""The `socialgraph` command."""

import argparse
import os
import sys
from importlib import import_module

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError

from socialgraph import __version__
from socialgraph.embedded import StartError


def main() -> None:
    if sys.argv[1:2] == ["manage"]:
        manage(["socialgraph manage", *sys.argv[2:]])
        return

    from socialgraph import dev  # Slow to import, and `manage` has no use for it.

    parser = argparse.ArgumentParser(prog="socialgraph")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser("manage", help="run a Django command, as manage.py does")
    run = commands.add_parser("dev", help="run the whole site on loopback")
    run.add_argument("--port", type=_port, help=f"default: {dev.DEFAULT_PORT}, or any if taken")
    run.add_argument("--no-demo", action="store_true", help="add no demo community")
    run.add_argument("--no-worker", action="store_true", help="run no Celery worker or beat")
    options = parser.parse_args()
    try:
        dev.run(port=options.port, demo=not options.no_demo, worker=not options.no_worker)
    except (StartError, OSError) as error:
        sys.exit(str(error))


def manage(argv: list[str]) -> None:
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
            "Keep bin/dev (socialgraph dev) running on the same SOCIALGRAPH_HOME, "
            "or set DATABASE_URL."
        )
    except KeyboardInterrupt:
        sys.exit(130)


def _port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 1 to 65535")
    return int(text)
