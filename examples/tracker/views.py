"""Writes go through these views, with the key. The browser reads for itself, with a token."""

from typing import cast
from uuid import uuid4

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tracker.models import Project
from tracker.social import URL, call, external_id


def me(request: HttpRequest) -> User:
    return cast(User, request.user)  # LoginRequiredMiddleware sees to it.


class NoteForm(forms.Form):
    id = forms.UUIDField(initial=uuid4, widget=forms.HiddenInput)
    project = forms.ModelChoiceField(Project.objects.all(), empty_label=None)
    text = forms.CharField(label="Note", max_length=200)


@never_cache
def home(request: HttpRequest) -> HttpResponse:
    form = NoteForm(request.POST or None)
    if form.is_valid():
        note = form.cleaned_data
        activity = {
            "data": {"verb": "noted", "text": note["text"]},
            "ref": f"note:{note['id']}",  # So a form that is sent twice makes one activity.
            "to": [f"ext:{external_id(note['project'])}"],
        }
        call("POST", "statuses", me(request), **activity)
        return redirect("home")
    people = User.objects.filter(is_active=True).exclude(pk=me(request).pk)
    rows = [*people[:50], *Project.objects.all()[:50]]  # Relationships come 100 at a time.
    context = {
        "me": me(request),
        "form": form,
        "others": {external_id(row): row for row in rows},
        "socialgraph": URL,
    }
    return render(request, "home.html", context)


@require_POST
def follow(request: HttpRequest, model: type[User | Project], pk: int) -> HttpResponse:
    if (verb := request.POST.get("verb")) not in ("follow", "unfollow"):
        raise BadRequest("The verb is follow or unfollow.")
    other = get_object_or_404(model, pk=pk)
    call("POST", f"accounts/ext:{external_id(other)}/{verb}", me(request))
    return redirect("home")


@require_POST
def token(request: HttpRequest) -> HttpResponse:
    path = f"service/accounts/{external_id(me(request))}/tokens"
    return JsonResponse(call("POST", path, scopes=["read:statuses", "read:follows"]))
