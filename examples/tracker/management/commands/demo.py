from typing import Any

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.management import BaseCommand, call_command

from tracker.models import Project

PASSWORD = "tracker"


class Command(BaseCommand):
    help = "Make the tables, two people and two projects. A repeat sends them to socialgraph again."

    def handle(self, **options: Any) -> None:
        call_command("migrate", verbosity=0)
        password = make_password(PASSWORD)
        for name in ("mia", "noor"):
            User.objects.update_or_create(username=name, defaults={"password": password})
        for name in ("Apollo", "Borealis"):
            Project.objects.update_or_create(name=name, defaults={"name": name})
        self.stdout.write(f"Sign in as mia or noor, with the password {PASSWORD}.")
