from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from feeds.posts.selectors import visible_entry
from feeds.posts.services import delete_posts
from socialgraph.core.errors import NotFound
from socialgraph.core.pages import action


@require_safe
@never_cache
def post_page(request: HttpRequest, username: str, post_id: int) -> HttpResponse:
    entry = visible_entry(request.user.pk, post_id)
    if username != entry.author.username:
        return redirect("post", entry.author.username, post_id)
    return render(request, "feeds/posts/post.html", {"entry": entry})


@action
def delete(request: HttpRequest, user_id: int, post_id: int) -> None:
    if not delete_posts(author_id=user_id, post_ids=[post_id]):
        raise NotFound(_("You have no such post."))
    messages.success(request, _("Your post is deleted."))
