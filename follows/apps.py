from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class FollowsConfig(AppConfig):
    name = "follows"
    verbose_name = _("Relationships")

    def ready(self) -> None:
        import follows.discovery.receivers
        import follows.lists.receivers
        import follows.relations.receivers  # noqa: F401
        from follows.discovery.replication import COPY_FOLLOWS, REBUILD
        from follows.relations.settling import SETTLE, UNTANGLE
        from follows.transfer.people.effects import RUN_IMPORT

        for handler in (COPY_FOLLOWS, REBUILD, RUN_IMPORT, SETTLE, UNTANGLE):
            handler.register()
