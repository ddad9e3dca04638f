from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.models import User
from socialgraph.core.forms import MultilineField


class ProfileForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["display_name", "bio", "locked", "hides_lists", "discoverable"]
        field_classes = {"bio": MultilineField}


@login_required
def edit_profile(request: HttpRequest) -> HttpResponse:
    user = get_object_or_404(User, pk=request.user.pk)
    form = ProfileForm(request.POST if request.method == "POST" else None, instance=user)
    if form.is_valid():
        user.save(update_fields=form.changed_data)
        messages.success(request, _("Your profile is saved."))
        return redirect(user)
    return render(request, "accounts/profiles/edit.html", {"form": form})
