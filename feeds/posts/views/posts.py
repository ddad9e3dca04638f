from collections.abc import Callable
from datetime import timedelta

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from accounts.models import User
from accounts.profiles.selectors import account_by_id
from core.db.paging import Page
from core.errors import NotFound
from core.web.actions import Outcome, Parts, action, ask_first, wants_parts, way_back
from core.web.pages import page_cursor, public_page
from feeds.posts import text
from feeds.posts.selectors import branches
from feeds.posts.selectors.permissions import REPLY_LIMITS, may_reply
from feeds.posts.selectors.reading import read_post, read_posts
from feeds.posts.selectors.versions import versions
from feeds.posts.selectors.visibility import no_such_post, visible_post, visible_posts
from feeds.posts.services import bookmarks, deletion, likes, pins, publishing, quotes, thread_mutes
from feeds.posts.services.ids import first_id_at
from feeds.posts.views.drafts import Draft
from follows.relations.selectors import Relationship

# A reply that took its id this long ago may still be to come, and then joins the open page.
COMMIT_TIME = timedelta(seconds=2)
# What each button on a post does, given the viewer's id and the post's.
BUTTONS: dict[str, Callable[[int, int], object]] = {
    "like": lambda me, post: likes.like(account_id=me, post_id=post),
    "unlike": lambda me, post: likes.unlike(account_id=me, post_id=post),
    "repost": lambda me, post: publishing.repost(author_id=me, post_id=post),
    "undo_repost": lambda me, post: deletion.undo_repost(author_id=me, post_id=post),
    "bookmark": lambda me, post: bookmarks.bookmark(account_id=me, post_id=post),
    "unbookmark": lambda me, post: bookmarks.unbookmark(account_id=me, post_id=post),
}
# The same for those in its menu, each with what it then says.
SWITCHES: dict[str, tuple[Callable[[int, int], None], StrOrPromise]] = {
    "pin": (
        lambda me, id: pins.pin(author_id=me, post_id=id),
        gettext_lazy("It is at the top of your profile."),
    ),
    "unpin": (
        lambda me, id: pins.unpin(author_id=me, post_id=id),
        gettext_lazy("It is no longer pinned."),
    ),
    "mute_thread": (
        lambda me, id: thread_mutes.mute_thread(account_id=me, post_id=id),
        gettext_lazy("Nothing in it will notify you."),
    ),
    "unmute_thread": (
        lambda me, id: thread_mutes.unmute_thread(account_id=me, post_id=id),
        gettext_lazy("It will notify you again."),
    ),
}


@public_page
def post_page(request: HttpRequest, username: str, post_id: int) -> HttpResponse:
    post, user = read_post(request.user.pk, post_id).original_or_self, request.user
    if post.row.is_message:
        return redirect("find_message", post.id)
    if (username, post_id) != (post.author.username, post.id):
        return redirect(post.address)
    after, since = page_cursor(request).min_id or 0, first_id_at(timezone.now() - COMMIT_TIME)
    thread = branches.thread_page(user.pk, post.id, author_id=post.author.id, after=after)
    draft = Draft.reply(user, post) if isinstance(user, User) and may_reply(post) else None
    context = {"post": post, "thread": thread, "draft": draft, "replies_since": since}
    context["reply_limit"] = REPLY_LIMITS.get(post.row.reply_policy)
    return render(request, "feeds/posts/thread.html", context)


@public_page
def replies(request: HttpRequest, post_id: int) -> HttpResponse:
    """What is below a post that is deleted or out of sight, and so has no page of its own."""
    thread = branches.thread_page(request.user.pk, post_id, after=page_cursor(request).min_id or 0)
    if not any(reply.post for reply in thread.replies):
        raise no_such_post()
    return render(request, "feeds/posts/branch.html", {"thread": thread, "replies_since": None})


@public_page
def history(request: HttpRequest, post_id: int) -> HttpResponse:
    context = {"versions": versions(request.user.pk, post_id)}
    return render(request, "feeds/posts/history.html", context)


@public_page
def people(
    request: HttpRequest, post_id: int, *, select: Callable[..., Page[Relationship]]
) -> HttpResponse:
    """Who liked a post, or reposted it."""
    page = select(request.user.pk, post_id, page_cursor(request, limit=40))
    return render(request, "feeds/posts/people.html", {"page": page})


@action
def press(request: HttpRequest, user_id: int, post_id: int, button: str) -> Parts:
    BUTTONS[button](user_id, post_id)
    post = read_post(user_id, post_id).original_or_self
    own = account_by_id(user_id) if "repost" in button else None  # A repost counts as a post.
    return Parts("feeds/posts/parts.html", {"post": post, "deleted_id": None, "own": own})


@action
def switch(request: HttpRequest, user_id: int, post_id: int, button: str) -> Parts:
    change, outcome = SWITCHES[button]
    change(user_id, post_id)
    messages.success(request, str(outcome))
    return Parts(
        "feeds/posts/switches.html", {"post": read_post(user_id, post_id).original_or_self}
    )


@action
def revoke_quote(request: HttpRequest, user_id: int, post_id: int) -> str:
    if quoted_id := visible_post(user_id, post_id).row.quoted_id:
        question = _("Take your post out of this one? That cannot be undone.")
        ask_first(request, question, yes=_("Take my post out"))
        quotes.revoke(account_id=user_id, quote_id=post_id, quoted_id=quoted_id)
    return way_back(request)


@action
def revoke_quotes(request: HttpRequest, user_id: int, post_id: int) -> str:
    question = _("Take this post out of all that quote it, even unseen? That cannot be undone.")
    ask_first(request, question, yes=_("Take my post out"))
    quotes.revoke_all(account_id=user_id, quoted_id=post_id)
    messages.success(request, _("It is taken out."))
    return way_back(request)


@action
def delete(request: HttpRequest, user_id: int, post_id: int) -> Outcome:
    post = visible_posts(user_id, [post_id]).get(post_id)
    if post and post.author.id != user_id:
        raise NotFound(_("You have no such post."))
    if post:
        opening = text.opening(post.row.warning or post.row.text)
        yes = _("Delete for everyone") if post.row.is_message else _("Delete post")
        ask_first(request, _("Delete “%(post)s” for good?") % {"post": opening}, yes=yes)
        deletion.delete_posts(author_id=user_id, post_ids=[post_id])
    own, parent_id = account_by_id(user_id), (post and post.row.parent_id) or 0
    if not wants_parts(request) and way_back(request).partition("?")[0].endswith(f"/{post_id}"):
        return reverse("profile", args=[own.username])
    parent = read_posts(user_id, [parent_id]).get(parent_id)
    return Parts("feeds/posts/parts.html", {"post": parent, "deleted_id": post_id, "own": own})
