from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.lifecycle import services
from accounts.lifecycle.api import Confirmation
from accounts.lifecycle.moderation import moderate
from accounts.lifecycle.permissions import require_owner
from socialgraph.core.errors import Refused
from socialgraph.core.pages import action, checked, signed_in_id


@login_required
def delete_account(request: HttpRequest) -> HttpResponse:
    account_id, error = signed_in_id(request), ""
    if request.method == "POST":
        try:
            require_owner(request, account_id=account_id, **checked(Confirmation, request.POST))
        except Refused as refusal:
            error = str(refusal)
        else:
            services.delete_account(account_id=account_id)
            auth.logout(request)
            messages.success(request, _("Your account is deleted."))
            return redirect("home")
    return render(request, "accounts/lifecycle/delete.html", {"error": error})


@action
def suspend(request: HttpRequest, user_id: int, account_id: int) -> None:
    moderate(moderator_id=user_id, account_ids=[account_id], state=services.State.SUSPENDED)


@action
def restore(request: HttpRequest, user_id: int, account_id: int) -> None:
    moderate(moderator_id=user_id, account_ids=[account_id], state=services.State.PRESENT)
