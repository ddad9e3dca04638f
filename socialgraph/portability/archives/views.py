from itertools import chain

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from core.errors import Refused
from core.parameters import Flag, Parameters
from core.web.actions import action, ask_first
from core.web.pages import attachment, member_page, signed_in_id, validated
from socialgraph.front.limits import archive_query
from socialgraph.portability.archives import selectors, services
from socialgraph.portability.archives.source import Source
from socialgraph.portability.export.tables import as_csv
from socialgraph.portability.models import ArchiveImport

State = ArchiveImport.State


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("An archive"),
        help_text=_("The zip from this site, another socialgraph or Mastodon. Up to 2 GB."),
    )


class Choices(Parameters):
    takes_profile = Flag(default=False)
    trusts_names = Flag(default=False)


@never_cache
@login_required
def upload(request: HttpRequest) -> HttpResponse:
    account_id = signed_in_id(request)
    form = UploadForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        file = form.cleaned_data["file"]
        try:
            job = services.upload(account_id=account_id, file=file, file_name=file.name)
        except Refused as refusal:
            form.add_error(None, f"{file.name}: {refusal}")
        else:
            return redirect("archive", job.pk)
    last = ArchiveImport.objects.filter(account_id=account_id).first()
    return render(
        request,
        "portability/archives/upload.html",
        {"form": form, "last": last, "query": archive_query()},
    )


@member_page
def detail(request: HttpRequest, import_id: int) -> HttpResponse:
    job = selectors.own_import(signed_in_id(request), import_id)
    context: dict[str, object] = {"job": job}
    if job.state not in (State.CHECKING, State.REFUSED):
        context |= {"summary": selectors.summary_of(job), "source": Source.of(job)}
    return render(request, "portability/archives/detail.html", context)


@member_page
def left_out(request: HttpRequest, import_id: int) -> StreamingHttpResponse:
    rows = list(selectors.left_out(selectors.own_import(signed_in_id(request), import_id)))
    return attachment("left_out.csv", as_csv(chain([["Kind", "Which", "Date", "Reason"]], rows)))


@action
def start(request: HttpRequest, user_id: int, import_id: int) -> str:
    services.start(account_id=user_id, import_id=import_id, **validated(Choices, request.POST))
    return reverse("archive", args=[import_id])


@action
def discard(request: HttpRequest, user_id: int, import_id: int) -> str:
    name = {"name": selectors.own_import(user_id, import_id).file_name}
    ask_first(
        request, _("Stop importing “%(name)s”? What is done stays.") % name, yes=_("Stop here")
    )
    services.discard(account_id=user_id, import_id=import_id)
    return reverse("archives")
