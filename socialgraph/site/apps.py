from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class SiteConfig(AppConfig):
    name = "socialgraph.site"
    verbose_name = _("Site")

    def ready(self) -> None:
        from socialgraph.site.reconcile.services import RECONCILE

        RECONCILE.register()
