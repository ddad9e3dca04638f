from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class SiteConfig(AppConfig):
    """The parts of the project are one Django app, as the features of `feeds` are."""

    name = "socialgraph"
    label = "site"  # Stored permissions, migrations and the admin's addresses carry it.
    verbose_name = _("Site")

    def ready(self) -> None:
        import socialgraph.celery
        import socialgraph.community.about.receivers
        import socialgraph.community.announcements.live
        import socialgraph.community.announcements.services
        import socialgraph.community.following
        import socialgraph.community.groups.receivers
        import socialgraph.community.invitations.services
        import socialgraph.community.sign_up.receivers
        import socialgraph.community.unread_mail.receivers
        import socialgraph.integrations.webhooks.receivers
        import socialgraph.moderation.receivers
        import socialgraph.operations.lifetimes
        import socialgraph.operations.orphans
        import socialgraph.operations.reconcile.services
        import socialgraph.portability.archives.jobs
        import socialgraph.portability.expiry
        import socialgraph.portability.export.jobs
        import socialgraph.portability.people.jobs
        import socialgraph.push.receivers  # noqa: F401
        from socialgraph.moderation.group import create_group

        post_migrate.connect(create_group, sender=self)
