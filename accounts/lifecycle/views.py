from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.lifecycle import services
from accounts.lifecycle.parameters import Confirmation
from accounts.lifecycle.permissions import require_owner
from accounts.models import User
from core.errors import Refused
from core.web.pages import signed_in_id, validated


@login_required
def delete_account(request: HttpRequest) -> HttpResponse:
    account_id, error = signed_in_id(request), ""
    if request.method == "POST":
        try:
            require_owner(request, account_id=account_id, **validated(Confirmation, request.POST))
            services.delete_account(account_id=account_id)
        except Refused as refusal:
            error = str(refusal)
        else:
            auth.logout(request)
            messages.success(request, _("Your account is deleted."))
            return redirect("home")
    context = {"error": error, "groups": User.objects.owned_by(account_id)}
    return render(request, "accounts/lifecycle/delete.html", context)
