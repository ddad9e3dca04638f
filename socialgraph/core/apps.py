from django.apps import AppConfig
from django.urls import register_converter
from django.utils.translation import gettext_lazy as _

from socialgraph.core.converters import IdConverter


class CoreConfig(AppConfig):
    name = "socialgraph.core"
    verbose_name = _("Background work")

    def ready(self) -> None:
        from socialgraph.core import checks, mail, pictures, schedule, shards, storage  # noqa: F401

        register_converter(IdConverter, "id")
        mail.SEND.register()
        pictures.DELETE_FILES.register()
        storage.DELETE_FILES.register()
        schedule.RUN.register()
