from typing import Any

from django.core.management.base import BaseCommand, CommandError

from socialgraph.operations.health import is_migrated


class Command(BaseCommand):
    help = "What runs before `socialgraph serve`: check the settings and the migrations."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        self.check(include_deployment_checks=True)
        if not is_migrated():
            raise CommandError("The database is an older release's. Run socialgraph upgrade.")
