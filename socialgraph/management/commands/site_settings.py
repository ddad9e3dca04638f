from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from core.errors import Refused
from socialgraph.community.about.services import change_settings, written_settings


class Command(BaseCommand):
    help = "Show the site's settings, after setting any that are given. They apply at once."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("changes", nargs="*", metavar="NAME=VALUE", help=r"\n is a line end")

    def handle(self, *, changes: list[str], **options: Any) -> None:
        if malformed := [each for each in changes if "=" not in each]:
            raise CommandError(f"{malformed[0]!r} is not NAME=VALUE.")
        pairs = (each.replace(r"\n", "\n").split("=", 1) for each in changes)
        try:
            if changes:
                change_settings(dict(pairs))
        except Refused as refusal:
            raise CommandError(str(refusal)) from None
        for name, value in (written := written_settings()).items():
            self.stdout.write(f"{name}=" + r"\n".join(value.splitlines()))
        if (written["access"], written["sign_up"]) == ("members", "open"):
            self.stderr.write("Anyone can still join, and then read. Set sign_up=invitation too.")
