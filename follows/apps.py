from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class FollowsConfig(AppConfig):
    name = "follows"
    verbose_name = _("Relationships")

    def ready(self) -> None:
        import follows.lists.receivers
        import follows.relations.receivers  # noqa: F401
        from follows.relations.settling import SETTLE, UNTANGLE

        SETTLE.register()
        UNTANGLE.register()
