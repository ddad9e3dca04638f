from django.apps import AppConfig
from django.urls import register_converter
from django.utils.translation import gettext_lazy as _

from core.web.converters import IdConverter


class CoreConfig(AppConfig):
    name = "core"
    verbose_name = _("Background work")

    def ready(self) -> None:
        import core.checks
        import core.images.storage
        import core.mail
        import core.outbox.schedule  # noqa: F401

        register_converter(IdConverter, "id")
