from django.apps import AppConfig
from django.conf import settings


class PeerSiteConfig(AppConfig):
    name = "bench.peer_site"

    def ready(self) -> None:
        from actstream import registry

        registry.register("accounts.User", "feeds.Post")
        settings.MIDDLEWARE = []  # Only now: allauth does not start without its own.
