from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class SiteConfig(AppConfig):
    name = "socialgraph.site"
    verbose_name = _("Site")

    def ready(self) -> None:
        import socialgraph.site.about.receivers
        import socialgraph.site.moderation.receivers
        import socialgraph.site.webhooks.receivers  # noqa: F401
        from socialgraph.site.digest.effects import SEND_DIGESTS
        from socialgraph.site.moderation.group import create_group
        from socialgraph.site.reconcile.services import RECONCILE
        from socialgraph.site.webhooks.effects import DELIVER

        DELIVER.register()
        RECONCILE.register()
        SEND_DIGESTS.register()
        post_migrate.connect(create_group, sender=self)
