"""The benchmark compares answers before it times them, so a new field must reach the peers too."""

from bench.peer_site.serializers import PostSerializer, relationship
from feeds.models import Post
from tests.support.people import Api


def test_the_peers_answer_with_the_same_fields(alice, bob):
    ours = Api(alice).post("statuses", status="Hello")
    theirs = PostSerializer(Post.objects.get()).data

    assert theirs.keys() == ours.keys()
    assert theirs["account"].keys() == ours["account"].keys()
    assert relationship(bob, False, False).keys() == Api(alice).relationship(bob).keys()
