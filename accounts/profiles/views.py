from allauth.account.decorators import reauthentication_required
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language_from_request, gettext, override
from django.views.decorators.cache import never_cache

from accounts.models import User
from accounts.profiles import services
from accounts.profiles.forms import RenameForm, SettingsForm
from core.errors import Refused
from core.web.pages import signed_in_id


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
            services.update_profile(account_id=user.pk, **form.changes)
        except Refused as refusal:
            form.add_error(f"new_{refusal.parameter}" if refusal.parameter else None, str(refusal))
        else:
            with override(user.language or get_language_from_request(request)):
                messages.success(request, gettext("Saved."))
            return redirect(request.path)
    return render(request, "accounts/profiles/edit.html", {"form": form, "title": title})


@never_cache
@login_required
@reauthentication_required  # type: ignore[untyped-decorator]  # allauth ships no types.
def rename(request: HttpRequest) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    form = RenameForm(data, initial={"username": request.user.get_username()})
    if form.is_valid():
        try:
            services.rename(account_id=signed_in_id(request), **form.cleaned_data)
        except Refused as refusal:
            form.add_error("username", str(refusal))
        else:
            messages.success(request, gettext("Saved."))
            return redirect("profile", form.cleaned_data["username"])
    return render(request, "accounts/profiles/rename.html", {"form": form})
