import json
import re
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.contrib import admin
from django.core.validators import URLValidator
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from core.web.admin import LargeTableAdmin, ReadOnlyAdmin
from socialgraph.integrations.models import Delivery, Webhook
from socialgraph.integrations.webhooks.jobs import MAX_WEBHOOKS, resume, send_again


class AddressField(forms.URLField):
    """A URL that needs no domain, since a receiver may be a neighbour such as `http://app:3000`."""

    default_validators = [
        URLValidator(
            ["http", "https"],
            regex=re.compile(
                r"\A\w+://([^\s/?#]*@)?([\w-]{1,63}(\.[\w-]{1,63})*\.?|\[[0-9a-fA-F:.]+\])"
                r"(:[0-9]{1,5})?([/?#]\S*)?\Z"
            ),
        )
    ]


class WebhookForm(forms.ModelForm[Webhook]):
    url = AddressField(label=_("Address"), max_length=500, assume_scheme="https")
    events = forms.MultipleChoiceField(
        label=_("Events"), choices=Webhook.Event.choices, widget=forms.CheckboxSelectMultiple
    )

    class Meta:
        model = Webhook
        fields = ["url", "events", "key", "is_active"]

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        if "@" in urlsplit(url).netloc:
            raise forms.ValidationError(_("Leave out the password: events are signed instead."))
        try:
            urlsplit(url).port  # noqa: B018 (Reading it checks it.)
        except ValueError:
            raise forms.ValidationError(_("A port is 65535 at most.")) from None
        return url


@admin.register(Webhook)
class WebhookAdmin(LargeTableAdmin[Webhook]):
    form = WebhookForm
    exclude = ["secret"]
    list_display = ["id", "url", "events", "key", "is_active", "state"]
    list_select_related = ["key"]

    @admin.display(description=_("state"))
    def state(self, webhook: Webhook) -> str:
        if webhook.gone_at:
            text, at = _("Turned off: the receiver answered 410 Gone (%(at)s)."), webhook.gone_at
        elif not webhook.is_active:
            return str(_("Turned off by an admin."))
        elif webhook.paused_until and webhook.paused_until > timezone.now():
            text, at = _("Paused until %(at)s, as the receiver asked."), webhook.paused_until
        else:
            return str(_("Sending."))
        return text % {"at": date_format(timezone.localtime(at), "DATETIME_FORMAT")}

    def get_readonly_fields(self, request: HttpRequest, obj: Webhook | None = None) -> list[str]:
        may_see_secret = self.has_change_permission(request, obj)
        return ["state", *(["secret"] if may_see_secret else [])] if obj else []

    def has_add_permission(self, request: HttpRequest) -> bool:
        return super().has_add_permission(request) and Webhook.objects.count() < MAX_WEBHOOKS

    def save_model(self, request: HttpRequest, obj: Webhook, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        resume(obj)

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        """Django would load every delivery, to list it."""
        return [each.url for each in objs], {}, set(), []


@admin.register(Delivery)
class DeliveryAdmin(ReadOnlyAdmin[Delivery]):
    list_display = [
        "sent_id",
        "kind",
        "webhook",
        "created_at",
        "delivered_at",
        "failures",
        "last_error",
        "due_at",
    ]
    list_filter = ["webhook", ("delivered_at", admin.EmptyFieldListFilter)]
    actions = ["replay"]

    @admin.display(description=_("event id"))
    def sent_id(self, delivery: Delivery) -> str:
        return delivery.sent_id

    @admin.display(description=_("event"))
    def kind(self, delivery: Delivery) -> str:
        return str(json.loads(delivery.body or "{}").get("type", ""))

    def has_replay_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("site.change_webhook")

    @admin.action(description=_("Send the selected events again"), permissions=["replay"])
    def replay(self, request: HttpRequest, deliveries: QuerySet[Delivery]) -> None:
        count = send_again(deliveries)
        self.message_user(request, _("Events queued: %(count)d.") % {"count": count})
