"""What the ORM's `save` and `delete` do for posts and likes."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from core.db.models import delete_by_service, save_by_service
from core.errors import Refused
from feeds.models import Like, Post
from feeds.posts.selectors.visibility import original_id
from feeds.posts.services import deletion, editing, likes, publishing
from feeds.posts.services.content import CONTENT_FIELDS

_FIXED = ("author", "parent_id", "original_id", "visibility", "created_at")


@save_by_service.register
def save_post(post: Post, *, update_fields: Any = None, **options: Any) -> None:
    content = {name: getattr(post, name) for name in CONTENT_FIELDS}
    origin: dict[str, Any] = {
        name: getattr(post, name) for name in ("author_id", "visibility", "created_at")
    }
    if post.pk is not None:
        stored = Post.objects.filter(parent_id=post.parent_id, original_id=post.original_id)
        if not stored.filter(pk=post.pk, **origin).exists():
            raise Refused(_("A post cannot be moved, revived or shown to others. Write another."))
        post.refuse_changes(allowed=["id", *_FIXED, *content], update_fields=update_fields)
        if update_fields is not None:
            content = {name: value for name, value in content.items() if name in update_fields}
        editing.edit(author_id=post.author_id, post_id=post.pk, **content)
    elif post.original_id is not None:
        post.refuse_changes(allowed=set(_FIXED) - {"parent_id"})
        post.pk = publishing.repost(post_id=post.original_id, **origin)
    else:
        post.refuse_changes(allowed=[*_FIXED, *content, "ref"])
        post.pk = publishing.publish(parent_id=post.parent_id, ref=post.ref, **origin, **content)
    post.refresh_from_db()
    post._state.adding = False


@delete_by_service.register
def delete_post(post: Post) -> bool:
    deleted = deletion.delete_posts(author_id=post.author_id, post_ids=[post.pk])
    post.pk = None
    return bool(deleted)


@save_by_service.register
def save_like(like: Like, **options: Any) -> None:
    like.refuse_changes(allowed=["id", "account", "post_id"])
    like.post_id = original_id(like.account_id, like.post_id)
    stored = Like.objects.filter(account_id=like.account_id, post_id=like.post_id)
    if like.pk is None:
        with transaction.atomic():
            likes.like(account_id=like.account_id, post_id=like.post_id)
            like.pk, like._state.adding = stored.get().pk, False
    elif not stored.filter(pk=like.pk).exists():
        raise Refused(_("This cannot be moved or revived. Delete it and make another."))


@delete_by_service.register
def delete_like(like: Like) -> bool:
    like.pk = None
    return likes.unlike(account_id=like.account_id, post_id=like.post_id)
