"""The form that writes or edits a post. A refusal gives it back with all that was typed.

With a script, each image is stored as soon as it is chosen. Without, they come with the form.
"""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST
from msgspec.structs import replace

from accounts.models import User
from core.errors import Refused
from core.web.actions import Outcome, Parts, answer, to_sign_in, wants_parts
from core.web.pages import for_readers, signed_in_id, validated
from feeds.media import services as media
from feeds.media.images import CachedImage
from feeds.models import MAX_IMAGES, Image
from feeds.posts.parameters import Attached, Described, NewStatus, StatusContent
from feeds.posts.selectors.reading import read_post, read_posts
from feeds.posts.selectors.visibility import no_such_post, visible_post
from feeds.posts.services import corrections
from feeds.posts.views.drafts import Draft

form_page = require_http_methods(["GET", "HEAD", "POST"])


@for_readers
@form_page
@never_cache
def compose(request: HttpRequest) -> HttpResponse:
    if not isinstance(user := request.user, User):
        return to_sign_in(request, "" if request.method == "POST" else request.path)
    if request.method != "POST":
        return _show(request, Draft.new(user, reverse("home")))
    draft = Draft.sent(request, user)
    try:
        _take_images(request, draft)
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
        post = visible_post(user.pk, post_id)
        if post.author.id != user.pk or post.original:
            raise no_such_post()
        return _show(request, Draft.edit(post))
    draft = Draft.sent(request, user)
    draft.post_id = post_id
    try:
        _take_images(request, draft)
        if "attach" not in request.POST:
            changes = _content(StatusContent, request, draft)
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
        _take_images(request, draft)
    except Refused as refusal:
        draft.error = str(refusal)
    return render(request, "feeds/posts/previews.html", {"draft": draft})


def _publish(request: HttpRequest, user: User, draft: Draft) -> HttpResponse:
    fields = _content(NewStatus, request, draft)
    fields.pop("audience", None)  # The form's `visibility` is a person's own choice.
    id, note = corrections.publish_or_correct(
        author_id=user.pk, request_key=draft.key, choice=request.POST.get("choice", ""), **fields
    )
    if note:
        messages.success(request, note)
    return answer(request, _outcome(request, user, draft, id))


def _outcome(request: HttpRequest, user: User, draft: Draft, post_id: int) -> Outcome:
    post = read_post(user.pk, post_id)
    if not (wants_parts(request) and "stays" in request.POST):
        return post.address if draft.parent_id else draft.back
    parent = read_posts(user.pk, [post.row.parent_id or 0]).get(post.row.parent_id or 0)
    fresh = Draft.reply(user, parent) if parent else Draft.new(user, draft.back)
    return Parts("feeds/posts/posted.html", {"post": post, "parent": parent, "draft": fresh})


def _content(parameters: type[Attached], request: HttpRequest, draft: Draft) -> dict[str, Any]:
    """The form's fields, as a service takes them. Raises `Refused`."""
    described = validated(Described, request.POST)["image_details"]
    ids = [image.id for image in draft.images]
    return validated(parameters, request.POST) | {"image_ids": ids, "image_details": described}


def _take_images(request: HttpRequest, draft: Draft) -> None:
    """Give the draft the images that the form keeps, and its files. Raises `Refused`."""
    owner_id, form, files = signed_in_id(request), request.POST, request.FILES.getlist("images")
    kept = validated(Attached, form).get("image_ids", [])
    stored = Image.objects.filter(owner_id=owner_id).in_bulk(kept)
    ids, texts = (form.getlist(f"media_attributes[][{name}]") for name in ("id", "description"))
    typed = dict(zip(ids, texts, strict=False))
    draft.images = found = [
        replace(CachedImage.of(stored[id]), description=typed.get(str(id), stored[id].description))
        for id in kept
        if id in stored
    ]
    faults = [_("An image of this draft has expired. Add it again.")] * (len(found) < len(kept))
    for file in files:
        try:
            if len(found) == MAX_IMAGES:
                raise Refused(_("A post can have %(limit)d images at most."), limit=MAX_IMAGES)
            found.append(media.upload(owner_id=owner_id, file=file))
        except Refused as refusal:
            faults.append(f"{file.name}: {refusal}")
    if faults:
        raise Refused(" ".join(faults))


def _show(request: HttpRequest, draft: Draft) -> HttpResponse:
    if wants_parts(request):
        return answer(request, Parts("feeds/posts/refusal.html", {"draft": draft}))
    return render(request, "feeds/posts/compose.html", {"draft": draft})
