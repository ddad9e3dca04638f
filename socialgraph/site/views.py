from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.profiles.selectors import account_by_id
from feeds.models import MAX_POST_LENGTH
from feeds.posts.services import publish
from feeds.timelines.selectors import home_feed, recent_authors
from follows.relations.selectors import request_count
from socialgraph.core.errors import Refused
from socialgraph.core.pages import page_cursor, to_sign_in


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def home(request: HttpRequest) -> HttpResponse:
    if request.user.pk is None:
        return to_sign_in(request, "/") if request.POST else render(request, "site/welcome.html")
    draft, error = request.POST.get("text", ""), ""
    if request.method == "POST":
        try:
            publish(author_id=request.user.pk, text=draft)
            return redirect("home")
        except Refused as refusal:
            error = str(refusal)
    account = account_by_id(request.user.pk)
    context = {
        "account": account,
        # Somewhere to start, for whoever follows nobody.
        "recent_authors": [] if account.counts.following else recent_authors(account.id),
        "page": home_feed(request.user.pk, page_cursor(request)),
        "requests": request_count(account),
        "draft": draft,
        "error": error,
        "max_length": MAX_POST_LENGTH,
    }
    return render(request, "site/home.html", context)
