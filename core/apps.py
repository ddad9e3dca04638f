from django.apps import AppConfig
from django.urls import register_converter
from django.urls.converters import IntConverter
from django.utils.translation import gettext_lazy as _


class IdConverter(IntConverter):
    """Only numbers that fit a `bigint` reach a view. Others match no route, and are not found."""

    regex = "[0-9]{1,18}"


class IdsConverter:
    """Up to 32 ids, joined by hyphens."""

    regex = f"{IdConverter.regex}(?:-{IdConverter.regex}){{0,31}}"

    def to_python(self, value: str) -> list[int]:
        return list(map(int, value.split("-")))

    def to_url(self, value: list[int]) -> str:
        return "-".join(map(str, value))


class CoreConfig(AppConfig):
    name = "core"
    verbose_name = _("Background work")

    def ready(self) -> None:
        import core.checks
        import core.images.storage
        import core.mail
        import core.outbox.schedule  # noqa: F401
        from core.api.account_ids import AccountIdConverter

        register_converter(AccountIdConverter, "account")
        register_converter(IdConverter, "id")
        register_converter(IdsConverter, "ids")
