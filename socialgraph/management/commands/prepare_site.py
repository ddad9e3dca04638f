from argparse import ArgumentParser
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand

from accounts.models import User
from socialgraph.operations.seeding import demo as community


class Command(BaseCommand):
    help = "What runs before the servers start: migrate, and perhaps add the demo community."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="if there is no account yet")

    def handle(self, *, demo: bool, **options: Any) -> None:
        call_command("migrate", interactive=False, verbosity=0)
        if demo and not User.objects.exists():
            self.stderr.write("Adding the demo community", str)
            community.create()
        sign_ins = community.sign_ins()
        for user, password in sign_ins:
            role = "  (admin, also at /admin/)" if user.is_superuser else ""
            self.stdout.write(f"  Sign in as {user.username} with password {password}{role}")
        if sign_ins:
            self.stdout.write("")
