from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class AccountsConfig(AppConfig):
    name = "accounts"
    verbose_name = _("People")

    def ready(self) -> None:
        import accounts.auth.receivers
        import accounts.service_keys.receivers  # noqa: F401
        from accounts.lifecycle.effects import REMOVE_ROW

        REMOVE_ROW.register()
