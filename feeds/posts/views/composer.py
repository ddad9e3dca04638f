"""The form that writes or edits a post. A refusal gives it back with all that was typed."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from accounts.models import User
from accounts.profiles.cache import Account
from accounts.profiles.selectors import accounts_by_id
from core.errors import Refused
from core.web.actions import Outcome, Parts, answer, to_sign_in, wants_parts
from core.web.pages import for_readers, id_in_query, member_page, signed_in_id
from core.web.templates import local_date
from feeds.media import services as media
from feeds.posts.parameters import NewPost, WholeStatus
from feeds.posts.scheduled.services import schedule
from feeds.posts.selectors.permissions import may_quote
from feeds.posts.selectors.reading import read_post, read_posts
from feeds.posts.selectors.visibility import no_such_post, visible_post, visible_posts
from feeds.posts.services import corrections
from feeds.posts.views.drafts import Draft
from feeds.posts.views.forms import content_of, take_images

form_page = require_http_methods(["GET", "HEAD", "POST"])


@for_readers
@form_page
@never_cache
def compose(request: HttpRequest) -> HttpResponse:
    if not isinstance(user := request.user, User):
        return to_sign_in(request, "" if request.method == "POST" else request.get_full_path())
    if request.method != "POST":
        if (quoted_id := id_in_query(request, "quote")) is None:
            return _show(request, Draft.new(user, reverse("home")))
        quoted = read_post(user.pk, quoted_id).original_or_self
        draft = Draft.quote(user, quoted, reverse("home"))
        draft.error = "" if may_quote(quoted) else _("Its author does not let you quote that post.")
        return _show(request, draft)
    draft = Draft.sent(request, user)
    try:
        take_images(request, draft)
        if "attach" not in request.POST:
            return _publish(request, user, draft)
    except Refused as refusal:
        draft.error = str(refusal)
        draft.is_posted = isinstance(refusal, corrections.AlreadyPosted)
    return _show(request, draft)


@for_readers
@form_page
@never_cache
def edit(request: HttpRequest, post_id: int) -> HttpResponse:
    if not isinstance(user := request.user, User):
        return to_sign_in(request, request.path)
    if request.method != "POST":
        post = read_post(user.pk, post_id)
        if post.author.id != user.pk or post.original:
            raise no_such_post()
        return _show(request, Draft.edit(post))
    draft = Draft.sent(request, user)
    draft.post_id = post_id
    try:
        take_images(request, draft)
        if "attach" not in request.POST:
            changes = content_of(WholeStatus, request, draft)
            corrections.edit_version(
                author_id=user.pk, post_id=post_id, began_with=draft.version, **changes
            )
            return answer(request, visible_post(user.pk, post_id).address)
    except corrections.EditedMeanwhile as refusal:
        draft.error, draft.version = str(refusal), refusal.version
    except Refused as refusal:
        draft.error = str(refusal)
    return _show(request, draft)


@require_POST
@login_required
def images(request: HttpRequest) -> HttpResponse:
    """For `composer.js`: the previews of new uploads."""
    draft = Draft(back="", visibility="")
    try:
        take_images(request, draft)
    except Refused as refusal:
        draft.error = str(refusal)
    return render(request, "feeds/posts/previews.html", {"draft": draft})


@member_page
def thumbnail(request: HttpRequest, image_id: int) -> HttpResponse:
    """For `composer.js`: that of a clip which was being converted."""
    image = media.unused_image(owner_id=signed_in_id(request), image_id=image_id)
    return render(request, "feeds/posts/thumbnail.html", {"image": image})


def _publish(request: HttpRequest, user: User, draft: Draft) -> HttpResponse:
    fields = content_of(NewPost, request, draft)
    fields.pop("audience", None)  # The form's `visibility` is a person's own choice.
    if "due_at" in fields:
        return _schedule(request, user, draft, fields)
    id, note = corrections.publish_or_correct(
        author_id=user.pk, request_key=draft.key, choice=request.POST.get("choice", ""), **fields
    )
    if note:
        messages.success(request, note)
    return answer(request, _outcome(request, user, draft, id))


def _schedule(
    request: HttpRequest, user: User, draft: Draft, terms: dict[str, Any]
) -> HttpResponse:
    media.describe(media.unused(user.pk), terms.pop("image_details"))
    row = schedule(author_id=user.pk, request_key=draft.key_for(terms), **terms)
    when = local_date(row.due_at, "DATETIME_FORMAT")
    messages.success(request, _("It will go out on %(time)s") % {"time": when})
    return answer(request, reverse("scheduled"))


def _outcome(request: HttpRequest, user: User, draft: Draft, post_id: int) -> Outcome:
    post = read_post(user.pk, post_id)
    if not (wants_parts(request) and "stays" in request.POST):
        return post.address if draft.parent_id else draft.back
    parent = read_posts(user.pk, [post.row.parent_id or 0]).get(post.row.parent_id or 0)
    if parent:
        fresh = Draft.reply(user, parent)
    elif topic := _topic_of(draft):
        fresh = Draft.to_topic(user, topic, draft.back)
    else:
        fresh = Draft.new(user, draft.back)
    return Parts("feeds/posts/posted.html", {"post": post, "parent": parent, "draft": fresh})


def _show(request: HttpRequest, draft: Draft) -> HttpResponse:
    if wants_parts(request):
        return answer(request, Parts("feeds/posts/refusal.html", {"draft": draft}))
    if draft.topic_id:
        draft.fit_topic(_topic_of(draft))
    for parent in visible_posts(request.user.pk, _ids(draft.parent_id)).values():
        draft.fit_parent(parent)
    quoted = read_posts(request.user.pk, _ids(draft.quoted_id)).values()
    return render(request, "feeds/posts/compose.html", {"draft": draft, "quoted": quoted})


def _topic_of(draft: Draft) -> Account | None:
    return next(iter(accounts_by_id(_ids(draft.topic_id)).values()), None)


def _ids(typed: str) -> list[int]:
    """The id in a hidden field, if it holds one."""
    return [int(typed[:18])] if typed.isdecimal() else []
