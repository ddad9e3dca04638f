"""The forms that write a post. A refusal gives the form back with all that was typed."""

from contextlib import suppress
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from feeds.media import services as media
from feeds.media.api import Description
from feeds.media.pictures import Picture
from feeds.models import MAX_IMAGES
from feeds.posts import services
from feeds.posts.parameters import MAX_KEY_LENGTH, Attached, NewStatus, StatusChanges
from feeds.posts.selectors import no_such_post, visible_entry
from socialgraph.core.errors import Refused
from socialgraph.core.pages import checked, signed_in_id, to_sign_in, way_back


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def compose(request: HttpRequest) -> HttpResponse:
    if (author_id := request.user.pk) is None:
        return to_sign_in(request, way_back(request))
    context: dict[str, Any] = {"draft": request.POST, "back": way_back(request)}
    if request.method == "POST":
        key, kept = request.POST.get("key", "")[:MAX_KEY_LENGTH], context.setdefault("kept", [])
        try:
            if not (key and services.retried(author_id, key)):
                _upload(request, author_id, kept)
                fields: dict[str, Any] = checked(NewStatus, request.POST) | {
                    "image_ids": [p.id for p in kept]
                }
                services.publish(author_id=author_id, request_key=key, **fields)
            return redirect(context["back"])
        except Refused as refusal:
            context["error"] = str(refusal)
    return render(request, "feeds/posts/compose.html", context)


def _upload(request: HttpRequest, owner_id: int, kept: list[Picture]) -> None:
    """Add to `kept` as it goes: a browser empties its file fields, so the form must hold on."""
    for id in checked(Attached, request.POST).get("image_ids", []):
        with suppress(Refused):
            kept.append(media.unused_picture(owner_id=owner_id, image_id=id))
    for slot in range(MAX_IMAGES):
        if file := request.FILES.get(f"image{slot}"):
            kept.append(_upload_one(owner_id, file, request.POST.get(f"description{slot}", "")))


def _upload_one(owner_id: int, file: Any, description: str) -> Picture:
    try:
        fields = checked(Description, {"description": description})
        return media.upload(owner_id=owner_id, file=file, **fields)
    except Refused as refusal:
        raise Refused(f"{file.name}: {refusal}") from None


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@login_required
def edit(request: HttpRequest, post_id: int) -> HttpResponse:
    author_id = signed_in_id(request)
    entry = visible_entry(author_id, post_id)
    if entry.author.id != author_id or entry.original:
        raise no_such_post()
    draft, error = {"status": entry.post.text, "spoiler_text": entry.post.warning}, ""
    if request.method == "POST":
        try:
            changes: dict[str, Any] = {"image_ids": [], **checked(StatusChanges, request.POST)}
            services.edit(author_id=author_id, post_id=post_id, **changes)
            return redirect("post", entry.author.username, post_id)
        except Refused as refusal:
            draft, error = {name: request.POST.get(name, "") for name in draft}, str(refusal)
    return render(
        request, "feeds/posts/edit.html", {"entry": entry, "draft": draft, "error": error}
    )
