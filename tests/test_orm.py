"""The ORM's `save` stores what the caller has set, or raises."""

import pytest

from accounts.models import User
from core.errors import Refused
from feeds.models import Like, Post
from tests.support.people import Api, suspend


@pytest.mark.parametrize(("field", "value"), [("state", "suspended"), ("avatar", "a.png")])
def test_what_only_a_service_sets_on_an_account_is_refused(alice, field, value):
    alice.bio = "New"
    setattr(alice, field, value)

    with pytest.raises(Refused, match=f"Saving cannot set {field}"):
        alice.save()

    assert User.objects.values_list("state", "avatar", "bio").get() == ("present", "", "")
    alice.save(update_fields=["bio"])
    assert User.objects.get().bio == "New"


def test_an_old_copy_saves_its_changes_and_undoes_no_service(alice, bob):
    post = Post.objects.create(author=alice, text="Old", ref="mine")
    Api(bob).post(f"statuses/{post.pk}/favourite")
    post.text = "New"
    post.save()
    suspend(alice)
    alice.save(update_fields=["locked"])
    alice.bio = "New"
    alice.save()

    assert Post.objects.values_list("text", "like_count", "ref").get() == ("New", 1, "mine")
    assert User.objects.values_list("state", "bio").get(pk=alice.pk) == ("suspended", "New")


@pytest.mark.parametrize(
    ("field", "value"), [("like_count", 5), ("mentions", {"bob": 1}), ("is_counted", False)]
)
def test_what_only_a_service_sets_on_a_post_is_refused(alice, field, value):
    with pytest.raises(Refused, match=f"Saving cannot set {field}"):
        Post.objects.create(author=alice, text="Hello", **{field: value})
    post = Post.objects.create(author=alice, text="Hello")
    setattr(post, field, value)

    with pytest.raises(Refused, match=f"Saving cannot set {field}"):
        post.save()


def test_a_repost_with_text_and_an_uncounted_like_are_refused(alice, bob):
    post = Post.objects.create(author=alice, text="Hello")

    with pytest.raises(Refused, match="Saving cannot set text"):
        Post.objects.create(author=bob, original_id=post.pk, text="Look")
    with pytest.raises(Refused, match="Saving cannot set is_counted"):
        Like.objects.create(account=bob, post_id=post.pk, is_counted=False)

    assert (Post.objects.count(), Like.objects.count()) == (1, 0)
