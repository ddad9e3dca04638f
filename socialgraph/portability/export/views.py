from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse

from accounts.models import User
from core.web.actions import action
from core.web.pages import attachment, member_page, refusal_past, signed_in_id
from core.web.rates import Rate
from socialgraph.portability.export import jobs
from socialgraph.portability.export.everything import DOCUMENT, everything
from socialgraph.portability.export.tables import FILES, as_csv
from socialgraph.portability.files import ARCHIVE_FILES
from socialgraph.portability.models import Export

ARCHIVE = "archive.zip"
# In a rate limit's window. A file's cost grows with the account's followers.
DOWNLOADS = 15


@member_page
def exports(request: HttpRequest) -> HttpResponse:
    export = Export.objects.filter(account_id=signed_in_id(request)).first()
    return render(request, "portability/export.html", {"export": export})


@action
def make_archive(request: HttpRequest, user_id: int) -> str:
    jobs.start(account_id=user_id)
    return reverse("export")


@member_page
def download(request: HttpRequest, name: str) -> HttpResponseBase:
    user, host = request.user, request.get_host()
    assert isinstance(user, User)
    if refusal := refusal_past(request, Rate(f"export:{user.pk}", DOWNLOADS)):
        return refusal
    if name == DOCUMENT:
        return attachment(name, everything(user, f"{request.scheme}://{host}"))
    if name in FILES:
        return attachment(name, as_csv(FILES[name](user.pk, host)))
    made = Export.objects.filter(account=user, finished_at__isnull=False).first()
    if name != ARCHIVE or made is None:
        raise Http404
    called = f"{user.username}-{made.created_at:%Y-%m-%d}.zip"
    return FileResponse(
        ARCHIVE_FILES.opened(made.stored_as, made.size), as_attachment=True, filename=called
    )
