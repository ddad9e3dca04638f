from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import User
from follows.transfer.people.writing import FILES, as_csv
from socialgraph.core.pages import attachment
from socialgraph.site.export.archive import archive

ARCHIVE = "everything.json"


@require_safe
@never_cache
@login_required
def download(request: HttpRequest, name: str) -> StreamingHttpResponse:
    user, host = request.user, request.get_host()
    assert isinstance(user, User)
    if name == ARCHIVE:
        return attachment(name, archive(user, f"{request.scheme}://{host}"))
    if name not in FILES:
        raise Http404
    return attachment(name, as_csv(FILES[name](user.pk, host)))
