"""The benchmark compares answers before it times them, so a new field must reach the peers too."""

from accounts.models import UserStat
from bench.peer_site.serializers import PostSerializer, relationship
from bench.peers.data import empty_buckets
from feeds.models import Post
from tests.support.people import Api, follow, make_users


def test_the_peers_answer_with_the_same_fields(alice, bob):
    ours = Api(alice).post("statuses", status="Hello")
    theirs = PostSerializer(Post.objects.get()).data

    assert theirs.keys() == ours.keys()
    assert theirs["account"].keys() == ours["account"].keys()
    assert relationship(bob, False, False).keys() == Api(alice).relationship(bob).keys()


def test_the_peers_find_a_hot_accounts_whole_count(alice, settings):
    settings.SOCIALGRAPH_HOT_FOLLOWERS = 2
    for fan in make_users(4):
        follow(fan, alice)
    assert UserStat.objects.get(user=alice).follower_count < 4

    empty_buckets()

    assert UserStat.objects.get(user=alice).follower_count == 4
