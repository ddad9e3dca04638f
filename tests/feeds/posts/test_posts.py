import re
from functools import partial

import pytest

from feeds.models import Post
from socialgraph.core.errors import Refused
from tests.support.people import Api
from tests.support.races import in_parallel


def test_a_post_is_published_read_and_deleted(alice):
    api = Api(alice)

    status = api.post("statuses", status=' <b>"Hi"</b> & bye\r\nsecond\n\nthird ')

    assert (
        status["content"]
        == "<p>&lt;b&gt;&quot;Hi&quot;&lt;/b&gt; &amp; bye<br>second</p><p>third</p>"
    )
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", status["created_at"])
    assert status["account"]["statuses_count"] == 1
    assert status["account"]["last_status_at"] == status["created_at"][:10]
    path = f"statuses/{status['id']}"
    assert Api().get(path) == status
    assert Api().client.get(status["url"]).status_code == 200

    assert api.request("delete", path).json()["text"] == '<b>"Hi"</b> & bye\nsecond\n\nthird'
    assert api.request("get", path).status_code == 404
    assert api.get(f"accounts/{alice.id}")["statuses_count"] == 0


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ({"status": " \n"}, "blank"),
        ({"status": "x" * 501}, "500"),
        ({"visibility": "private"}, "visibility"),
        ({"visibility": "direct"}, "visibility"),
        ({"poll": {"options": ["a"]}}, "poll"),
        ({"scheduled_at": "2040-01-01T00:00:00Z"}, "scheduled_at"),
    ],
)
def test_what_cannot_be_posted_as_asked_is_refused(alice, extra, cause):
    response = Api(alice).request("post", "statuses", {"status": "Hello", **extra})

    assert response.status_code == 422
    assert cause in response.json()["error"]
    assert not Post.objects.exists()


def test_racing_deletes_lower_the_count_once(alice, bob):
    api = Api(alice)
    doomed, kept = api.publish(), api.publish()
    assert Api(bob).request("delete", f"statuses/{kept}").status_code == 404

    responses = in_parallel(
        [partial(Api(alice).request, "delete", f"statuses/{doomed}") for _ in range(8)]
    )

    assert sorted(response.status_code for response in responses) == [200] + [404] * 7
    assert api.get(f"accounts/{alice.id}")["statuses_count"] == 1


def test_the_orm_goes_through_the_services(alice, bob):
    api = Api(alice)
    api.get("timelines/home")

    post = Post.objects.create(author=alice, text="Draft")
    assert [status["content"] for status in api.get("timelines/home")] == ["<p>Draft</p>"]
    post.text = "Final"
    post.save()
    assert [status["content"] for status in api.get("timelines/home")] == ["<p>Final</p>"]
    post.author = bob
    with pytest.raises(Refused, match="cannot be moved"):
        post.save()

    Post.objects.all().delete()
    assert (api.get("timelines/home"), api.get(f"accounts/{alice.id}")["statuses_count"]) == ([], 0)


def test_an_id_asked_for_too_early_is_found_once_it_exists(alice):
    api = Api(alice)
    upcoming = api.publish() + 1
    assert api.request("get", f"statuses/{upcoming}").status_code == 404

    assert api.publish() == upcoming
