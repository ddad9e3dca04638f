from django.core.signing import BadSignature
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from accounts.profiles.services import update_profile
from socialgraph.community.digest.jobs import signer


@csrf_exempt  # A mail program posts here itself, and the signed address is the proof.
@never_cache
def unsubscribe(request: HttpRequest, signed_id: str) -> HttpResponse:
    """Turn the digest off. A GET only asks, since mail scanners open every link."""
    try:
        account_id = int(signer().unsign(signed_id))
    except BadSignature:
        raise Http404 from None
    if request.method == "POST":
        update_profile(account_id=account_id, wants_digest=False)
    return render(request, "community/digest/unsubscribe.html", {"done": request.method == "POST"})
