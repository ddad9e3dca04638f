from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission

NAME = "Moderators"
# Not `change_user`, with which one could make oneself a superuser.
PERMISSIONS = [
    "moderate_user",
    "view_user",
    "view_report",
    "view_signuprequest",
    "view_logentry",
    "add_invitation",
    "delete_invitation",
    "view_invitation",
]


def create_group(**kwargs: object) -> None:
    """Make the group if it is missing, after each migration. An admin's changes to it stay."""
    group, is_new = Group.objects.get_or_create(name=NAME)
    if is_new:
        for config in apps.get_app_configs():  # Django may not have come to every app yet.
            create_permissions(config, verbosity=0)
        group.permissions.set(Permission.objects.filter(codename__in=PERMISSIONS))
