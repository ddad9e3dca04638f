from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language_from_request, gettext, override
from django.views.decorators.cache import never_cache

from accounts.models import User
from accounts.profiles.forms import SettingsForm
from accounts.profiles.services import update_profile
from core.errors import Refused


@never_cache
@login_required
def edit_settings(
    request: HttpRequest, *, form_class: type[SettingsForm], title: str
) -> HttpResponse:
    user = get_object_or_404(User, pk=request.user.pk)
    data, files = (request.POST, request.FILES) if request.method == "POST" else (None, None)
    form = form_class(data, files, instance=user)
    if form.is_valid():
        try:
            update_profile(account_id=user.pk, **form.changes)
        except Refused as refusal:
            form.add_error(f"new_{refusal.parameter}" if refusal.parameter else None, str(refusal))
        else:
            with override(user.language or get_language_from_request(request)):
                messages.success(request, gettext("Saved."))
            return redirect(request.path)
    return render(request, "accounts/profiles/edit.html", {"form": form, "title": title})
