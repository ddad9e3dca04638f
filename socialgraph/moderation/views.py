from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.models import User
from accounts.profiles.selectors import account_by_id
from core.errors import Refused
from core.web.actions import action, ask_first, way_back
from core.web.pages import signed_in_id, validated
from feeds.posts.selectors.visibility import visible_original
from socialgraph.moderation import reports
from socialgraph.moderation.models import MAX_COMMENT_LENGTH, Report
from socialgraph.moderation.parameters import Complaint
from socialgraph.moderation.services import moderate


@never_cache
@login_required
def report(request: HttpRequest, account_id: int = 0, post_id: int | None = None) -> HttpResponse:
    """The form that reports an account, or one post and its author."""
    reporter_id, error = signed_in_id(request), ""
    post = None if post_id is None else visible_original(reporter_id, post_id)
    account = post.author if post else account_by_id(account_id, with_suspended=True)
    if request.method == "POST":
        try:
            fields = validated(Complaint, request.POST)
            fields["post_ids"] = [post.id] if post else []
            reports.report(reporter_id=reporter_id, target_id=account.id, once=True, **fields)
        except Refused as refusal:
            error = str(refusal)
        else:
            messages.success(request, _("Thank you. The moderators have your report."))
            return redirect("profile", account.username)
    context = {
        "account": account,
        "post": post,
        "error": error,
        "categories": Report.Category.choices,
        "max_length": MAX_COMMENT_LENGTH,
    }
    return render(request, "moderation/report.html", context)


@action
def set_state(request: HttpRequest, user_id: int, account_id: int, state: User.State) -> str:
    if state == User.State.SUSPENDED:
        name = {"name": account_by_id(account_id, with_suspended=True).full_name}
        ask_first(
            request, _("Suspend %(name)s for the whole site?") % name, yes=_("Suspend account")
        )
    moderate(moderator_id=user_id, account_ids=[account_id], state=state)
    return way_back(request)
