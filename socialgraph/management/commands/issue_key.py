from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError

from accounts.models import ServiceKey
from socialgraph.integrations.service.services import give_new_secret


class Command(BaseCommand):
    help = "Make a service key, and print 'NAME SECRET'. The secret cannot be had again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument(
            "--public", action="store_true", help="let visitors see its accounts and their posts"
        )

    def handle(self, *, name: str, public: bool, **options: Any) -> None:
        key = ServiceKey(name=name, is_public=public)
        try:
            key.full_clean()
        except ValidationError as error:
            raise CommandError(f"NAME: {error.messages[0]}") from None
        self.stdout.write(f"{key.name} {give_new_secret(key)}")
