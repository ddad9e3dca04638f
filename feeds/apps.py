from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class FeedsConfig(AppConfig):
    name = "feeds"
    verbose_name = _("Feeds")

    def ready(self) -> None:
        import feeds.posts.receivers
        import feeds.timelines.receivers  # noqa: F401
        from feeds.posts.settling import SETTLE
        from feeds.timelines.effects import FAN_OUT

        FAN_OUT.register()
        SETTLE.register()
