import secrets
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import send_mail
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError
from django.db import transaction

from accounts.auth.addresses import vouch_for_main
from accounts.models import User
from core.errors import Refused
from socialgraph.community.about.selectors import stored_profile
from socialgraph.community.about.services import change_settings


class Command(BaseCommand):
    help = "What `socialgraph setup` runs: migrate, send a test e-mail, and make the first admin."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--admin", required=True)
        parser.add_argument("--email", required=True)
        parser.add_argument("chosen", nargs="*", metavar="NAME=VALUE", help="as site_settings")

    def handle(self, *, admin: str, email: str, chosen: list[str], **options: Any) -> None:
        try:
            User(username=admin, email=email).clean_fields(exclude=["password"])
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        call_command("migrate", interactive=False, verbosity=0)
        if User.objects.exists():
            raise CommandError(
                "This home already has accounts. To serve it, set SOCIALGRAPH_URL, EMAIL_URL, "
                "DEFAULT_FROM_EMAIL and SOCIALGRAPH_PROXIES=1 in its file env."
            )
        try:
            change_settings(
                dict(each.partition("=")[::2] for each in ["sign_up=invitation", *chosen])
            )
        except Refused as refusal:
            raise CommandError(str(refusal)) from None
        try:
            body = f"{settings.SOCIALGRAPH_URL} can send e-mail."
            send_mail("A test from socialgraph", body, None, [email])
        except OSError as error:
            raise CommandError(f"The test e-mail was not sent: {error}") from None
        password = secrets.token_urlsafe(15)
        with transaction.atomic():
            user = User.objects.create_superuser(admin, email=email, password=password)
            vouch_for_main(user)
        site = stored_profile()
        self.stdout.write(f"Name: {site.name}")
        self.stdout.write(f"Access: {site.get_access_display()}")
        self.stdout.write(f"Sign-up: {site.get_sign_up_display()}")
        self.stdout.write("Change these in the admin, or by: socialgraph manage site_settings")
        self.stdout.write(f"A test e-mail has gone to {email}.")
        self.stdout.write(f"Sign in as {admin} with password {password}")
