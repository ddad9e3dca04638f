"""A chat's address names the others in it, so it has one before its first message."""

import re
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.models import User, Visibility
from accounts.profiles.selectors import account_by_name
from accounts.states import no_such_account
from core.db.paging import Cursor, Page
from core.errors import NotFound, Refused
from core.web.actions import Parts, action, answer, ask_first, to_sign_in, wants_parts
from core.web.pages import for_readers, member_page, page_cursor, signed_in_id
from core.web.templates import count_label
from feeds.conversations import selectors, services
from feeds.conversations.delivery import refuse_groups
from feeds.media import services as media
from feeds.posts.parameters import StatusContent
from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.selectors.visibility import no_such_post, visible_post
from feeds.posts.text import MAX_MENTIONS
from feeds.posts.views.drafts import Draft
from feeds.posts.views.forms import content_of, take_images
from follows.relations.selectors import relationships_by_id

CHAT_PAGE = 40
MAX_NAMES_LENGTH = 2_000


def unread(request: HttpRequest) -> dict[str, Callable[[], str]]:
    """A context processor. The count is read only by a page that shows it."""

    def label() -> str:
        return count_label(selectors.unread_count(signed_in_id(request)), selectors.COUNTED)

    return {"unread_conversations": label}


@member_page
def inbox(request: HttpRequest, *, requests: bool = False) -> HttpResponse:
    """With `to`, it leads to the chat with those people."""
    me, error = signed_in_id(request), ""
    if "to" in request.GET:
        try:
            return redirect("chat", selectors.others_than(me, _named(request.GET.getlist("to"))))
        except Refused as refusal:
            error = str(refusal)
    context = {
        "page": selectors.conversations(me, page_cursor(request), requests=requests),
        "are_requests": requests,
        "request_count": selectors.request_count(me),
        "counted": selectors.COUNTED,
        "error": error,
    }
    return render(request, "feeds/conversations/inbox.html", context)


@member_page
def chat(request: HttpRequest, other_ids: list[int]) -> HttpResponse:
    if (in_order := selectors.others_than(signed_in_id(request), other_ids)) != other_ids:
        return redirect("chat", in_order)
    return _show(request, other_ids, Draft(request.path, Visibility.DIRECT))


@member_page
def find_message(request: HttpRequest, post_id: int) -> HttpResponse:
    """Leads to its place in its chat."""
    me = signed_in_id(request)
    if not (row := visible_post(me, post_id).row).is_message:
        raise no_such_post()
    other_ids = selectors.others_than(me, {row.author_id, *row.addressee_ids})
    membership = selectors.membership_with(me, other_ids)
    later = membership and selectors.messages_in(membership, Cursor(CHAT_PAGE, since_id=post_id))
    query = {"max_id": post_id + 1} if later and len(later.items) == CHAT_PAGE else {}
    return redirect(reverse("chat", args=[other_ids], query=query, fragment=f"post-{post_id}"))


@for_readers
@require_POST
@never_cache
def send(request: HttpRequest, other_ids: list[int]) -> HttpResponse:
    """Whatever the form holds, this makes a message, and for these accounts alone."""
    address = reverse("chat", args=[other_ids])
    if not isinstance(user := request.user, User):
        return to_sign_in(request, address)
    draft = Draft.sent(request, user)
    try:
        take_images(request, draft)
        if "attach" not in request.POST:
            _send(request, user.pk, other_ids, draft)
            return answer(request, None if wants_parts(request) else address)
    except Refused as refusal:
        draft.error = str(refusal)
    if wants_parts(request):
        return answer(request, Parts("feeds/posts/refusal.html", {"draft": draft}))
    return _show(request, other_ids, draft)


@action
def accept(request: HttpRequest, user_id: int, conversation_id: int) -> str:
    services.accept(account_id=user_id, conversation_id=conversation_id)
    return reverse("chat", args=[selectors.one_conversation(user_id, conversation_id).other_ids])


@action
def clear(request: HttpRequest, user_id: int, conversation_id: int, up_to: int) -> str:
    question = _("Delete this conversation for yourself? The others keep it, and are not told.")
    ask_first(request, question, yes=_("Delete conversation"))
    services.clear(account_id=user_id, conversation_id=conversation_id, up_to=up_to)
    return reverse("messages")


def _send(request: HttpRequest, author_id: int, other_ids: list[int], draft: Draft) -> None:
    content = content_of(StatusContent, request, draft)
    media.describe(media.unused(author_id), content.pop("image_details"))
    key = draft.key_for((other_ids, content))
    services.send(author_id=author_id, to=other_ids, request_key=key, **content)


def _show(request: HttpRequest, other_ids: list[int], draft: Draft) -> HttpResponse:
    """That reads it, unless `messages.js` says that its end is `unseen`."""
    me, cursor = signed_in_id(request), page_cursor(request, limit=CHAT_PAGE)
    membership = selectors.membership_with(me, other_ids)
    others = list(relationships_by_id(me, other_ids, with_suspended=True).values())
    if not (membership or len(others) == len(other_ids)):
        raise no_such_account()
    page = selectors.messages_in(membership, cursor) if membership else Page[LoadedPost]([])
    newest_id = 0 if "unseen" in request.GET else page.previous_id or 0
    if membership and newest_id > membership.read_id:
        id = membership.conversation_id
        services.mark_read(account_id=me, conversation_id=id, up_to=newest_id)
    context = {
        "membership": membership,
        "others": others,
        "other_ids": other_ids,
        "page": page,
        "is_latest": cursor == Cursor(CHAT_PAGE),
        "today": timezone.now(),
        "draft": draft,
    }
    return render(request, "feeds/conversations/chat.html", context)


def _named(typed: list[str]) -> set[int]:
    """The accounts of usernames, as people type them. Raises `Refused`."""
    names = list(
        dict.fromkeys(
            re.findall(r"[^\s,;@\uff0c\u3001\uff20]+", " ".join(typed)[:MAX_NAMES_LENGTH])
        )
    )
    if not 0 < len(names) <= MAX_MENTIONS:
        raise Refused(_("Give from 1 to %(limit)d usernames."), limit=MAX_MENTIONS)
    accounts = []
    for name in names:
        try:
            accounts.append(account_by_name(name))
        except NotFound:
            raise Refused(_("No account is called %(name)s."), name=f"@{name[:50]}") from None
    refuse_groups(accounts)
    return {account.id for account in accounts}
