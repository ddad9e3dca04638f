from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import User
from feeds.insights.viewing import record_page_views
from feeds.posts import bookmarks, deletion, likes, services, threads
from feeds.posts.marks import marked_entry
from feeds.posts.selectors import Entry
from follows.relations.selectors import Relationship
from socialgraph.core.errors import NotFound
from socialgraph.core.pages import action, page_cursor
from socialgraph.core.paging import Page


@require_safe
@never_cache
def post_page(request: HttpRequest, username: str, post_id: int) -> HttpResponse:
    entry = marked_entry(request.user.pk, post_id).shown
    if (username, post_id) != (entry.author.username, entry.post.id):
        return redirect("post", entry.author.username, entry.post.id)
    thread = threads.thread(request.user.pk, entry)
    record_page_views(request, filter(None, [*thread.ancestors, entry, *thread.descendants]))
    context = {"entry": entry, "thread": thread, "draft": _reply_draft(request, entry)}
    return render(request, "feeds/posts/post.html", context)


def _reply_draft(request: HttpRequest, entry: Entry) -> dict[str, object]:
    """A reply starts no wider than its parent, and under the same warning."""
    if not isinstance(request.user, User):
        return {}
    post, author, viewer_id = entry.post, entry.author, request.user.pk
    visibility = services.narrower(post.visibility, request.user.default_visibility)
    return {
        "status": "" if author.id == viewer_id else f"@{author.username} ",
        "spoiler_text": post.warning,
        "visibility": visibility,
        "in_reply_to_id": post.id,
    }


@require_safe
@never_cache
def people(
    request: HttpRequest, post_id: int, *, select: Callable[..., Page[Relationship]]
) -> HttpResponse:
    """Who liked a post, or reposted it."""
    page = select(request.user.pk, post_id, page_cursor(request, limit=40))
    return render(request, "feeds/posts/people.html", {"page": page})


@action
def delete(request: HttpRequest, user_id: int, post_id: int) -> None:
    if not deletion.delete_posts(author_id=user_id, post_ids=[post_id]):
        raise NotFound(_("You have no such post."))
    messages.success(request, _("Your post is deleted."))


@action
def like(request: HttpRequest, user_id: int, post_id: int) -> None:
    likes.like(account_id=user_id, post_id=post_id)


@action
def unlike(request: HttpRequest, user_id: int, post_id: int) -> None:
    likes.unlike(account_id=user_id, post_id=post_id)


@action
def repost(request: HttpRequest, user_id: int, post_id: int) -> None:
    services.repost(author_id=user_id, post_id=post_id)


@action
def undo_repost(request: HttpRequest, user_id: int, post_id: int) -> None:
    deletion.undo_repost(author_id=user_id, post_id=post_id)


@action
def bookmark(request: HttpRequest, user_id: int, post_id: int) -> None:
    bookmarks.bookmark(account_id=user_id, post_id=post_id)


@action
def unbookmark(request: HttpRequest, user_id: int, post_id: int) -> None:
    bookmarks.unbookmark(account_id=user_id, post_id=post_id)
