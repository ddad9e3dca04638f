from datetime import timedelta
from functools import partial

import pytest
from django.db.models import F

from core.errors import Refused
from follows.models import Block, Follow, FollowRequest, FollowTally, Mute
from tests.support.people import Api, block, follow, make_users, mute, suspend, unfollow
from tests.support.races import refusals


def test_the_defaults(settings):
    limits = settings.SOCIALGRAPH_MAX_FOLLOWS, settings.SOCIALGRAPH_MAX_BLOCKS
    assert (*limits, settings.SOCIALGRAPH_DAILY_FOLLOWS) == (10_000, 10_000, 400)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("SOCIALGRAPH_MAX_FOLLOWS", "7 others at most"),
        ("SOCIALGRAPH_DAILY_FOLLOWS", "7 follows a day"),
    ],
)
def test_a_limit_on_follows_is_exact_under_parallel_requests(alice, settings, setting, cause):
    setattr(settings, setting, 7)
    others = make_users(10) + make_users(10, locked=True)

    refused = refusals([partial(follow, alice, other) for other in others])

    assert [cause in message for message in refused] == [True] * 13
    assert Follow.objects.count() + FollowRequest.objects.count() == 7


def test_the_limit_on_blocks_and_mutes_is_exact_under_parallel_requests(alice, settings):
    settings.SOCIALGRAPH_MAX_BLOCKS = 7

    refused = refusals([partial(act, alice, u) for act in (block, mute) for u in make_users(10)])

    assert ["7 blocks and mutes" in message for message in refused] == [True] * 13
    assert Block.objects.count() + Mute.objects.count() == 7


def test_a_dormant_follow_keeps_its_place_under_the_limit(alice, bob, carol, settings):
    settings.SOCIALGRAPH_MAX_FOLLOWS = 1
    follow(alice, bob)
    assert not follow(alice, bob)
    suspend(bob)

    with pytest.raises(Refused, match="1 others at most"):
        Follow.objects.create(follower=alice, followee=carol)
    unfollow(alice, bob)

    assert follow(alice, carol)


def test_the_daily_limit_counts_churn_and_ends_with_the_day(alice, bob, settings):
    settings.SOCIALGRAPH_DAILY_FOLLOWS = 2
    api = Api(alice)
    for verb in ("follow", "follow", "unfollow", "follow", "unfollow"):
        api.act(verb, bob)

    status, message = api.refusal("post", f"accounts/{bob.id}/follow")
    assert (status, "midnight" in message) == (429, True)

    FollowTally.objects.update(day=F("day") - timedelta(days=1))
    assert api.act("follow", bob)["following"]


def test_operators_and_the_switch_lift_the_daily_limit(alice, settings):
    settings.SOCIALGRAPH_DAILY_FOLLOWS = 1
    first, second, third = make_users(3)
    follow(alice, first)

    Follow.objects.create(follower=alice, followee=second)
    settings.SOCIALGRAPH_RATE_LIMITS = False
    follow(alice, third)

    assert Api().counts(alice) == (0, 3)
