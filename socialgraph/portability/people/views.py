from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from rest_framework import serializers

from core.errors import Refused
from core.parameters import Flag, Ids, Parameters
from core.web.actions import action, ask_first
from core.web.pages import attachment, member_page, signed_in_id, validated
from socialgraph.portability.export.tables import as_csv
from socialgraph.portability.forms import FileOrNamesForm
from socialgraph.portability.models import Import
from socialgraph.portability.people import selectors, services

Kind = Import.Kind

ONE_COLUMN_KINDS = [Kind.FOLLOWS, Kind.BLOCKS, Kind.MUTES]
LOCAL_MATCHES_SHOWN = 30


class UploadForm(FileOrNamesForm):
    file = forms.FileField(
        label=_("A file"),
        required=False,
        help_text=_("From Mastodon, Misskey, Pleroma or this site. Up to 20,000 rows and 20 MB."),
    )
    names = forms.CharField(
        label=_("Or names, one on each line"), required=False, widget=forms.Textarea({"rows": 4})
    )


class Choices(Parameters):
    kind = serializers.ChoiceField(Kind.values)
    overwrites = Flag(default=False)
    confirmed = Ids(source="confirmed_row_ids", default=list, max_length=selectors.SHOWN)
    confirms_all = Flag(default=False)


@never_cache
@login_required
def upload(request: HttpRequest) -> HttpResponse:
    account_id = signed_in_id(request)
    form = UploadForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        file = form.cleaned_data["file"]
        try:
            job = services.upload(
                account_id=account_id,
                file=form.content,
                file_name=file.name if file else "",
                host=request.get_host(),
            )
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            return redirect("import", job.pk)
    context = {"form": form, "imports": selectors.imports_of(account_id)}
    return render(request, "portability/upload.html", context)


@member_page
def detail(request: HttpRequest, import_id: int) -> HttpResponse:
    """The preview until it is started, and then its progress."""
    job = selectors.own_import(signed_in_id(request), import_id)
    context: dict[str, object] = {"job": job, "progress": selectors.progress_of(job)}
    if job.started_at:
        return render(request, "portability/progress.html", context)
    hinted, asked = selectors.kind_by_file_name(job), request.GET.get("kind")
    kind = job.kind or (asked if asked in ONE_COLUMN_KINDS else hinted)
    context |= {
        "kind": kind,
        "kinds": [] if job.kind else ONE_COLUMN_KINDS,
        "hinted": Kind(hinted).label if hinted and hinted != kind else "",
        "local": selectors.matches_of(job, foreign=False, limit=LOCAL_MATCHES_SHOWN),
        "foreign": selectors.matches_of(job, foreign=True),
        "surplus": sum(rows.count() for rows in selectors.surplus(job, kind)) if kind else 0,
    }
    return render(request, "portability/preview.html", context)


@member_page
def skipped(request: HttpRequest, import_id: int) -> StreamingHttpResponse:
    rows = selectors.skipped_rows(selectors.own_import(signed_in_id(request), import_id))
    table = [[row.line, row.address, row.title, row.reason] for row in rows]
    return attachment(
        "skipped.csv", as_csv([["Line", "Account address", "List", "Reason"], *table])
    )


@action
def start(request: HttpRequest, user_id: int, import_id: int) -> str:
    services.start(account_id=user_id, import_id=import_id, **validated(Choices, request.POST))
    return reverse("import", args=[import_id])


@action
def discard(request: HttpRequest, user_id: int, import_id: int) -> str:
    job = selectors.own_import(user_id, import_id)
    name = {"name": job.file_name or _("Pasted names")}
    if job.started_at:
        ask_first(
            request, _("Stop importing “%(name)s”? What is done stays.") % name, yes=_("Stop here")
        )
    else:
        ask_first(request, _("Discard “%(name)s”?") % name, yes=_("Discard"))
    services.discard(account_id=user_id, import_id=import_id)
    return reverse("imports")
