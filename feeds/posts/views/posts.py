from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.models import User
from core.db.paging import Page
from core.errors import NotFound
from core.web.pages import action, page_cursor, public_page
from feeds.posts.selectors import threads
from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.selectors.reading import read_post
from feeds.posts.services import bookmarks, deletion, likes, publishing
from feeds.posts.view_counts import record_page_views
from follows.relations.selectors import Relationship

# What each button on a post does, given the viewer's id and the post's.
BUTTONS: dict[str, Callable[[int, int], object]] = {
    "like": lambda me, post: likes.like(account_id=me, post_id=post),
    "unlike": lambda me, post: likes.unlike(account_id=me, post_id=post),
    "repost": lambda me, post: publishing.repost(author_id=me, post_id=post),
    "undo_repost": lambda me, post: deletion.undo_repost(author_id=me, post_id=post),
    "bookmark": lambda me, post: bookmarks.bookmark(account_id=me, post_id=post),
    "unbookmark": lambda me, post: bookmarks.unbookmark(account_id=me, post_id=post),
}


@public_page
def post_page(request: HttpRequest, username: str, post_id: int) -> HttpResponse:
    post = read_post(request.user.pk, post_id).original_or_self
    if (username, post_id) != (post.author.username, post.id):
        return redirect("post", post.author.username, post.id)
    thread = threads.thread(request.user.pk, post)
    record_page_views(request, filter(None, [*thread.ancestors, post, *thread.descendants]))
    context = {"post": post, "thread": thread, "draft": _reply_draft(request, post)}
    return render(request, "feeds/posts/thread.html", context)


def _reply_draft(request: HttpRequest, post: LoadedPost) -> dict[str, object]:
    """A reply starts no wider than its parent, and under the same warning."""
    if not isinstance(request.user, User):
        return {}
    row, author, viewer_id = post.row, post.author, request.user.pk
    visibility = publishing.narrower(row.visibility, request.user.default_visibility)
    return {
        "status": "" if author.id == viewer_id else f"@{author.username} ",
        "spoiler_text": row.warning,
        "visibility": visibility,
        "in_reply_to_id": row.id,
    }


@public_page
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
def press(request: HttpRequest, user_id: int, post_id: int, button: str) -> None:
    BUTTONS[button](user_id, post_id)
