from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class AccountsConfig(AppConfig):
    name = "accounts"
    verbose_name = _("People")

    def ready(self) -> None:
        import accounts.auth.receivers
        import accounts.orm
        import accounts.profiles.receivers  # noqa: F401
