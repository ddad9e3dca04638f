from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.forms import AdminPasswordChangeForm, UserChangeForm
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from accounts.auth import access, addresses
from accounts.auth.admin import is_superuser
from accounts.lifecycle.services import change_state
from accounts.models import User
from core.redis.client import Unavailable
from core.web.admin import LargeTableAdmin
from core.web.pages import signed_in_id
from socialgraph.moderation import group
from socialgraph.moderation.admin.actions import AccountActions
from socialgraph.moderation.services import log
from socialgraph.operations.reconcile.comparison import compare_counts
from socialgraph.operations.reconcile.services import repair_account

# With any of these one could take the account over, or raise one's own.
SUPERUSERS_FIELDS = ["email", "is_staff", "is_superuser", "groups", "user_permissions"]


class PasswordForm(AdminPasswordChangeForm):  # type: ignore[type-arg]  # Generic only in the stubs.
    def save(self, commit: bool = True) -> User:
        user: User = super().save(commit)
        access.revoke_all(account_id=user.pk)
        return user


class ChangeForm(UserChangeForm):  # type: ignore[type-arg]  # Generic only in the stubs.
    no_profile_fields = forms.BooleanField(label=_("Remove these fields"), required=False)

    def save(self, commit: bool = True) -> User:
        if self.cleaned_data["no_profile_fields"]:
            self.instance.profile_fields = []
        user: User = super().save(commit)
        return user


@admin.register(User)
class UserAdmin(AccountActions, LargeTableAdmin[User], auth_admin.UserAdmin[User]):
    ACCOUNT_COLUMN = "pk"
    form = ChangeForm
    change_password_form = PasswordForm
    list_display = [
        "username",
        "display_name",
        "email",
        "state",
        "is_staff",
        "is_topic",
        "date_joined",
    ]
    list_filter = ["state", "date_joined", "is_staff", "is_topic", "must_confirm_email"]
    filter_horizontal = []  # A screen reader cannot use Django's two-pane chooser.
    actions = ["warn", "suspend", "restore", "clear_spam"]
    search_fields = ["username"]
    search_help_text = _("A username or email address. A * at either end stands for anything.")
    readonly_fields = ["state", "last_login", "date_joined", "counts", "named_values", "owner"]
    fieldsets = [
        (None, {"fields": ["username", "password", "email", "state", "counts"]}),
        (_("Profile"), {"fields": ["display_name", "bio", "named_values", "no_profile_fields"]}),
        (_("Privacy"), {"fields": ["locked", "hides_lists", "discoverable"]}),
        (_("Limits"), {"fields": ["must_confirm_email", "new_until"]}),
        (_("Permissions"), {"fields": ["is_staff", "is_superuser", "groups", "user_permissions"]}),
        (_("Dates"), {"fields": ["last_login", "date_joined"]}),
    ]
    # Nobody signs in as a topic, so it has no password, address or permissions.
    topic_fieldsets = [
        (None, {"fields": ["username", "owner", "state", "counts", "date_joined"]}),
        *fieldsets[1:3],
    ]

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return super().has_change_permission(request, obj) and _outranks(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return super().has_delete_permission(request, obj) and _outranks(request, obj)

    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> Any:
        if obj and obj.is_topic:
            return self.topic_fieldsets
        if obj is None or is_superuser(request):
            return super().get_fieldsets(request, obj)
        return [
            (title, {"fields": [name for name in part["fields"] if name != "password"]})
            for title, part in self.fieldsets
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        return [*self.readonly_fields, *([] if is_superuser(request) else SUPERUSERS_FIELDS)]

    def user_change_password(
        self, request: HttpRequest, id: str, form_url: str = ""
    ) -> HttpResponse:
        if not is_superuser(request):
            raise PermissionDenied
        return super().user_change_password(request, id, form_url)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if "email" in form.changed_data and obj.email and not obj.must_confirm_email:
            addresses.vouch_for_main(obj)

    def save_related(self, request: HttpRequest, form: Any, *args: Any, **kwargs: Any) -> None:
        """Make a new moderator staff too, since only staff can enter the admin."""
        super().save_related(request, form, *args, **kwargs)
        user = form.instance
        if "groups" in form.changed_data and user.groups.filter(name=group.NAME).exists():
            User.objects.filter(pk=user.pk).update(is_staff=True)

    @admin.display(description=_("counts"))
    def counts(self, user: User) -> str:
        return render_to_string("admin/counts.html", {"rows": compare_counts(user.pk)})

    @admin.display(description=_("owner"))
    def owner(self, topic: User) -> str:
        if (owner := User.objects.filter(pk=topic.owner_id or 0).first()) is None:
            return "-"
        address = reverse("admin:accounts_user_change", args=[owner.pk])
        return format_html('<a href="{}">{}</a>', address, owner)

    @admin.display(description=_("fields"))
    def named_values(self, user: User) -> str:
        return "\n".join(map(": ".join, user.profile_fields)) or "-"

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.repair))
        return [path("<id:account_id>/repair/", view, name="repair_account"), *super().get_urls()]

    def repair(self, request: HttpRequest, account_id: int) -> HttpResponse:
        if not self.has_moderate_permission(request):
            raise PermissionDenied
        user = get_object_or_404(User, pk=account_id)
        try:
            count = repair_account(account_id)
        except Unavailable as error:
            self.message_user(request, str(error), "error")
        else:
            log(signed_in_id(request), [user], f"Repaired {count} differences.")
            self.message_user(request, _("Differences repaired: %(count)d.") % {"count": count})
        return redirect("admin:accounts_user_change", account_id)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[User], search_term: str
    ) -> tuple[QuerySet[User], bool]:
        term = search_term.strip().removeprefix("@").lower()
        if not (text := term.strip("*")):
            return queryset, False
        if text == term:
            return queryset.filter(Q(username__iexact=text) | Q(email=text)), False
        how = "istartswith" if term[0] != "*" else "iendswith" if term[-1] != "*" else "icontains"
        return queryset.filter(Q((f"username__{how}", text)) | Q((f"email__{how}", text))), False

    def get_deleted_objects(
        self, objs: Sequence[User] | QuerySet[User], request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        """Name the accounts alone. Django would load everything that they own, to list it."""
        lines = [_("%(name)s, with its posts and follows") % {"name": user} for user in objs]
        barred = {str(user) for user in objs if not self.has_delete_permission(request, user)}
        return lines, {str(User._meta.verbose_name_plural): len(lines)}, barred, []

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        change_state(list(queryset.values_list("pk", flat=True)), User.State.DELETED)


def _outranks(request: HttpRequest, user: User | None) -> bool:
    """Only a superuser changes or deletes staff."""
    return is_superuser(request) or not (user and (user.is_staff or user.is_superuser))
