from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from accounts.profiles.services import update_profile
from socialgraph.community.mailing import OPTIONAL, subscription


@login_not_required
@csrf_exempt  # A mail program posts here itself, and the signed address is the proof.
@never_cache
def unsubscribe(request: HttpRequest, signed_id: str) -> HttpResponse:
    """Turn a kind of mail off. A GET only asks, since mail scanners open every link."""
    if (found := subscription(signed_id)) is None:
        raise Http404
    column, account_id = found
    if is_done := request.method == "POST":
        update_profile(account_id=account_id, **{column: False})
    context = {"done": is_done, "kind": OPTIONAL[column]}
    return render(request, "community/unread_mail/unsubscribe.html", context)
