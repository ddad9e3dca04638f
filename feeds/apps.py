from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class FeedsConfig(AppConfig):
    name = "feeds"
    verbose_name = _("Feeds")

    def ready(self) -> None:
        import feeds.insights.receivers
        import feeds.notifications.receivers
        import feeds.posts.receivers
        import feeds.timelines.receivers  # noqa: F401
        from feeds.insights.audience import BUILD_SKETCH
        from feeds.insights.nightly import CLOSE_DAY
        from feeds.media.services import DELETE_FILES, DISCARD_EXPIRED
        from feeds.notifications.effects import FORGET_ACCOUNT, FORGET_POSTS, TELL_SUBSCRIBERS
        from feeds.posts.deletion import CLEAR_AWAY, DELETE_ALL
        from feeds.posts.settling import SETTLE, SETTLE_REPLIES
        from feeds.timelines.effects import FAN_OUT

        for handler in (
            BUILD_SKETCH,
            CLEAR_AWAY,
            CLOSE_DAY,
            DELETE_ALL,
            DELETE_FILES,
            DISCARD_EXPIRED,
            FAN_OUT,
            FORGET_ACCOUNT,
            FORGET_POSTS,
            SETTLE,
            SETTLE_REPLIES,
            TELL_SUBSCRIBERS,
        ):
            handler.register()
