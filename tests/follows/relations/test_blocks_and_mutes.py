from datetime import timedelta

import pytest
from django.utils import timezone

from core.errors import Forbidden
from follows.models import Block, Follow, FollowRequest, Mute
from tests.support import stores
from tests.support.people import Api, befriend, block, follow, make_user, mute
from tests.support.races import uncommitted


def test_a_block_ends_both_follows_for_good(alice, bob):
    befriend(alice, bob)
    api = Api(alice)

    def seen():
        return [(Api().counts(user), Api().lists(user)) for user in (alice, bob)]

    seen()
    assert api.act("block", bob)["blocking"]
    assert Api(bob).relationship(alice)["blocked_by"]
    assert (seen(), api.walk("blocks")) == ([((0, 0), ([], []))] * 2, [bob.id])
    assert not api.act("unblock", bob)["blocking"]
    assert (seen(), api.walk("blocks")) == ([((0, 0), ([], []))] * 2, [])


def test_a_block_ends_requests_and_refuses_new_ones_both_ways(locked):
    other = make_user(locked=True)
    befriend(other, locked)
    mute(locked, other)

    block(locked, other)

    assert (FollowRequest.objects.count(), Mute.objects.count()) == (0, 1)
    assert Api(other).refusal("post", f"accounts/{locked.id}/follow") == (
        403,
        "This account blocks you.",
    )
    assert Api(locked).refusal("post", f"accounts/{other.id}/follow")[0] == 403
    with pytest.raises(Forbidden):
        Follow.objects.create(follower=other, followee=locked)


def test_a_follow_cannot_slip_past_a_block_on_its_way(alice, bob):
    with uncommitted(lambda: block(alice, bob)), pytest.raises(Forbidden):
        follow(bob, alice)


def test_a_block_hides_posts_both_ways_and_the_blockers_lists(alice, bob, carol):
    posts = {user: Api(user).publish() for user in (alice, bob)}
    follow(alice, carol)

    block(alice, bob)

    for viewer, author in [(alice, bob), (bob, alice)]:
        assert Api(viewer).refusal("get", f"statuses/{posts[author]}")[0] == 404
        assert Api(viewer).walk(f"accounts/{author.id}/statuses") == []
    assert Api(bob).lists(alice) == ([], [])


def test_a_mute_hides_an_account_from_home_and_keeps_the_follow(alice, bob):
    follow(alice, bob)
    post, api = Api(bob).publish(), Api(alice)

    muted = api.act("mute", bob, notifications=False)

    assert (muted["muting"], muted["muting_notifications"], muted["following"]) == (
        True,
        False,
        True,
    )
    assert (api.walk("timelines/home"), api.walk(f"accounts/{bob.id}/statuses")) == ([], [post])
    assert not Api(bob).relationship(alice)["muting"]
    assert api.act("mute", bob)["muting_notifications"]
    api.act("unmute", bob)
    assert (api.walk("timelines/home"), api.walk("mutes")) == ([post], [])


def test_a_timed_mute_ends_by_itself_and_frees_its_place(alice, bob, carol, settings):
    settings.SOCIALGRAPH_MAX_BLOCKS = 1
    api = Api(alice)

    assert api.act("mute", bob, duration=2)["muting"]
    assert api.get("mutes")[0]["mute_expires_at"]

    stores.eventually(lambda: not api.relationship(bob)["muting"])
    assert api.walk("mutes") == []
    assert api.act("block", carol)["blocking"]
    stores.assert_reconciled()


@pytest.mark.parametrize("verb", ["block", "mute"])
def test_oneself_and_nobody_cannot_be_restricted(alice, verb):
    api = Api(alice)

    api.act(verb, alice)

    assert api.refusal("post", f"accounts/999999/{verb}")[0] == 404
    assert (Block.objects.count(), Mute.objects.count()) == (0, 0)


def test_the_orm_goes_through_the_services(alice, bob):
    follow(bob, alice)
    api = Api(alice)
    api.relationship(bob)

    Block.objects.create(account=alice, target=bob)
    row = Mute.objects.create(account=alice, target=bob)
    assert [api.relationship(bob)[name] for name in ("blocking", "muting", "followed_by")] == [
        True,
        True,
        False,
    ]

    row.expires_at = timezone.now() - timedelta(seconds=1)
    row.save()
    Block.objects.all().delete()
    assert [api.relationship(bob)[name] for name in ("blocking", "muting")] == [False, False]
