from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.profiles.selectors import account_by_id
from feeds.posts.selectors import visible_entry
from socialgraph.core.errors import Refused
from socialgraph.core.pages import checked, signed_in_id
from socialgraph.site.models import MAX_COMMENT_LENGTH, Report
from socialgraph.site.moderation import services
from socialgraph.site.moderation.api import Complaint


@never_cache
@login_required
def report(request: HttpRequest, account_id: int = 0, post_id: int | None = None) -> HttpResponse:
    """Of an account, or of one post and its author."""
    reporter_id, error = signed_in_id(request), ""
    entry = None if post_id is None else visible_entry(reporter_id, post_id).shown
    account = entry.author if entry else account_by_id(account_id, with_suspended=True)
    if request.method == "POST":
        try:
            fields = checked(Complaint, request.POST)
            fields["post_ids"] = [entry.post.id] if entry else []
            services.report(reporter_id=reporter_id, target_id=account.id, **fields)
        except Refused as refusal:
            error = str(refusal)
        else:
            messages.success(request, _("Thank you. The moderators have your report."))
            return redirect("profile", account.username)
    context = {
        "account": account,
        "entry": entry,
        "error": error,
        "categories": Report.Category.choices,
        "max_length": MAX_COMMENT_LENGTH,
    }
    return render(request, "site/moderation/report.html", context)
