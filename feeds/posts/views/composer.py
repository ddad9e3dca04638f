"""The forms that write a post. A refusal gives the form back with all that was typed."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from core.errors import Refused
from core.web.pages import signed_in_id, to_sign_in, validated, way_back
from feeds.media import services as media
from feeds.media.images import CachedImage
from feeds.media.parameters import ImageDetails
from feeds.models import MAX_IMAGES
from feeds.posts.parameters import MAX_KEY_LENGTH, Attached, NewStatus, StatusChanges
from feeds.posts.selectors.visibility import no_such_post, visible_post
from feeds.posts.services import publishing


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def compose(request: HttpRequest) -> HttpResponse:
    if (author_id := request.user.pk) is None:
        return to_sign_in(request, way_back(request))
    kept: list[CachedImage] = []
    error = ""
    if request.method == "POST":
        key = request.POST.get("key", "")[:MAX_KEY_LENGTH]
        try:
            fields = _with_images(request, author_id, NewStatus, kept)
            fields.pop("audience", None)  # The form's `visibility` is a person's own choice.
            publishing.publish(author_id=author_id, request_key=key, **fields)
            return redirect(way_back(request))
        except Refused as refusal:
            error = str(refusal)
    context = {"draft": request.POST, "back": way_back(request), "kept": kept, "error": error}
    return render(request, "feeds/posts/compose.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@login_required
def edit(request: HttpRequest, post_id: int) -> HttpResponse:
    author_id = signed_in_id(request)
    post = visible_post(author_id, post_id)
    if post.author.id != author_id or post.original:
        raise no_such_post()
    draft, error = {"status": post.row.text, "spoiler_text": post.row.warning}, ""
    kept = list(post.row.images)
    if request.method == "POST":
        try:
            changes = _with_images(request, author_id, StatusChanges, kept)
            publishing.edit(author_id=author_id, post_id=post_id, **changes)
            return redirect("post", post.author.username, post_id)
        except Refused as refusal:
            draft, error = {name: request.POST.get(name, "") for name in draft}, str(refusal)
    context = {"post": post, "draft": draft, "kept": kept, "error": error}
    return render(request, "feeds/posts/edit.html", context)


def _with_images(
    request: HttpRequest, owner_id: int, parameters: type[Attached], kept: list[CachedImage]
) -> dict[str, Any]:
    """The form's fields, after storing its files. Raises `Refused`.

    `kept` ends as the images that the form should show again: a browser empties its file fields.
    """
    ticked = validated(Attached, request.POST).get("image_ids", [])
    kept += map(CachedImage.of, media.unused(owner_id).filter(pk__in=ticked))
    kept[:] = [each for id in ticked for each in kept if each.id == id]
    faults = []
    for slot in range(MAX_IMAGES):
        if (file := request.FILES.get(f"image{slot}")) and file.file:
            try:
                fields = validated(
                    ImageDetails, {"description": request.POST.get(f"description{slot}")}
                )
                kept.append(media.upload(owner_id=owner_id, file=file.file, **fields))
            except Refused as refusal:
                faults.append(f"{file.name}: {refusal}")
    if faults:
        raise Refused(" ".join(faults))
    return validated(parameters, request.POST) | {"image_ids": [image.id for image in kept]}
