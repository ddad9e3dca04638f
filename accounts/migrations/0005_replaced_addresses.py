"""Make each account's main address and allauth's row for it agree.

The admin used to change one and leave the other, so that both addresses worked.
"""

from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Lower


def settle_addresses(apps: Any, schema_editor: Any) -> None:
    addresses = apps.get_model("account", "EmailAddress").objects
    users = apps.get_model("accounts", "User").objects
    log = apps.get_model("admin", "LogEntry").objects
    main = addresses.filter(user=OuterRef("pk"), primary=True)
    at_odds = users.filter(Exists(main) | ~Q(email="")).exclude(
        Exists(main.filter(email=Lower(OuterRef("email"))))
    )
    for user in at_odds.iterator():
        own, address = addresses.filter(user=user), user.email.lower()
        row = own.filter(primary=True).first()
        if row and _was_edited_last(row, log):
            address = row.email
            own.filter(email=user.email.lower()).delete()
        else:
            own.filter(primary=True).delete()
            if address and not own.filter(email=address).update(primary=True):
                # No page gives an account an address without a row, so the operator did.
                is_taken = addresses.filter(email=address, verified=True).exists()
                verified = not (is_taken or user.must_confirm_email)
                own.create(user=user, email=address, primary=True, verified=verified)
        users.filter(pk=user.pk).update(email=address)


def _was_edited_last(row: Any, log: Any) -> bool:
    """Whether the admin's latest change of this address was to the row, and not to the account."""
    of_row = Q(content_type__model="emailaddress", object_id=str(row.pk))
    of_account = Q(
        content_type__model="user",
        object_id=str(row.user_id),
        change_message__icontains="email address",
    )
    latest = log.filter(of_row | of_account).order_by("pk").last()
    return latest is not None and latest.content_type.model == "emailaddress"


class Migration(migrations.Migration):
    dependencies = [
        ("account", "0009_emailaddress_unique_primary_email"),
        ("accounts", "0004_lengths_and_search"),
        ("admin", "0003_logentry_add_action_flag_choices"),
    ]

    operations = [migrations.RunPython(settle_addresses, migrations.RunPython.noop)]
