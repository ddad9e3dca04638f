from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError

from accounts.models import ServiceKey
from socialgraph.integrations.service.services import give_new_secret


class Command(BaseCommand):
    help = "Make a service key, and print its secret, which cannot be had again."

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
        if ServiceKey.objects.filter(name=key.name, is_active=True).exists():
            raise CommandError(f"A key is called {key.name} already. Give another name.")
        self.stdout.write(give_new_secret(key))
