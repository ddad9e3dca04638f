from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import transaction

from accounts.auth.tokens import ADMIN_SCOPES, USER_SCOPES, issue_token
from accounts.models import User
from accounts.profiles.selectors import account_by_name
from core.errors import NotFound, Refused


class Command(BaseCommand):
    help = "Print 'NAME TOKEN' for each account: a new API token with every user scope."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("names", nargs="+", metavar="NAME")
        parser.add_argument("--create", action="store_true", help="make the missing accounts")
        parser.add_argument("--admin", action="store_true", help="add the admin scopes, for staff")

    def handle(self, *, names: list[str], create: bool, admin: bool, **options: Any) -> None:
        scopes = f"{USER_SCOPES} {ADMIN_SCOPES}" if admin else USER_SCOPES
        try:
            with transaction.atomic():
                tokens = [
                    issue_token(
                        account_id=_account_id(name.removeprefix("@"), create), scopes=scopes
                    )
                    for name in names
                ]
        except Refused as refusal:
            raise CommandError(refusal) from None
        for name, token in zip(names, tokens, strict=True):
            self.stdout.write(f"{name} {token}")


def _account_id(name: str, create: bool) -> int:
    try:
        return account_by_name(name).id
    except NotFound:
        if User.objects.filter(username__iexact=name).exists():
            raise Refused(f"The account {name!r} is not active.") from None
        if not (create and name):
            raise Refused(f"There is no account {name!r}. --create would make it.") from None
        return User.objects.create_user(name).pk
