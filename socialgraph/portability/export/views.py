from django.http import Http404, HttpRequest, HttpResponseBase

from accounts.models import User
from core.web.pages import attachment, member_page, refusal_past
from core.web.rates import Rate
from socialgraph.portability.export.archive import archive
from socialgraph.portability.export.tables import FILES, as_csv

ARCHIVE = "everything.json"
# In a rate limit's window. A file's cost grows with the account's followers.
DOWNLOADS = 15


@member_page
def download(request: HttpRequest, name: str) -> HttpResponseBase:
    user, host = request.user, request.get_host()
    assert isinstance(user, User)
    if refusal := refusal_past(request, Rate(f"export:{user.pk}", DOWNLOADS)):
        return refusal
    if name == ARCHIVE:
        return attachment(name, archive(user, f"{request.scheme}://{host}"))
    if name not in FILES:
        raise Http404
    return attachment(name, as_csv(FILES[name](user.pk, host)))
