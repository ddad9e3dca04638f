from functools import partial

import pytest

from accounts.models import User
from feeds.posts.services.deletion import take_out
from socialgraph.moderation import appeals
from socialgraph.moderation.models import Decision
from tests.socialgraph.moderation.test_moderation import act
from tests.support import stores
from tests.support.costs import assert_same, at_sizes, measured
from tests.support.keys import Product
from tests.support.people import Api, follow
from tests.support.races import in_parallel

HOME = "timelines/home"


@pytest.fixture
def shop():
    """`fan` follows the author, `member` both topics, and `both` all three."""
    product = Product("author", "fan", "member", "both", is_public=True)
    product.follow(("fan", "author"), ("both", "author"))
    for name in ("p", "q"):
        product.topic(name, "member", "both")
    product.topic("secret", "author", "member", "both", locked=True)
    return product


def send(shop, *topics, text="Hello", **options):
    return shop("author").publish(text, to=[f"ext:{each}" for each in topics], **options)


def readers(shop, id):
    apis = {name: shop(name) for name in ("author", "fan", "member")} | {"visitor": Api()}
    return {
        name
        for name, api in apis.items()
        if api.request("get", f"statuses/{id}").status_code == 200
    }


@pytest.mark.parametrize("hot_from", [1, 1_000])
def test_a_post_is_in_each_topics_feed_and_in_each_home_once(settings, hot_from, request):
    settings.SOCIALGRAPH_HOT_FOLLOWERS = hot_from
    shop = request.getfixturevalue("shop")
    shop("member").post("accounts/ext:p/follow", reblogs=False)
    ids = [send(shop, "p", "q"), send(shop, "p"), send(shop, "q", "p")][::-1]

    for step in (lambda: None, stores.run_jobs, stores.flush):
        step()
        for name in ("author", "fan", "member", "both"):
            assert shop(name).walk(HOME) == shop(name).walk(HOME, limit=1) == ids
        assert Api().walk(f"accounts/{shop.user('p').id}/statuses", exclude_reblogs=True) == ids
    post = shop("member").get(HOME)[0]
    assert [(each["external_id"], each["group"]) for each in post["to"]] == [
        ("q", True),
        ("p", True),
    ]
    assert (
        post["reblog"],
        post["reblogs_count"],
        shop().get(f"statuses/{ids[0]}/reblogged_by"),
    ) == (None, 0, [])
    assert shop("author").get("notifications") == []
    stores.assert_reconciled()


def test_paging_and_polling_by_the_posts_own_ids_repeat_nothing(shop):
    first, second = send(shop, "p", "q"), send(shop, "p", "q")

    for api, path in [(shop("member"), HOME), (shop(), "accounts/ext:q/statuses")]:
        assert api.walk(path, max_id=second) == [first]
        assert [int(each["id"]) for each in api.get(path, min_id=first)] == [second]
        assert api.get(path, min_id=second) == api.get(path, since_id=second) == []


def test_a_stream_carries_it_once_and_its_edit_and_its_end(shop, listen):
    member, both = listen(shop.user("member")), listen(shop.user("both"))
    id = send(shop, "p", "q")
    assert member.ids() == both.ids() == [("user", "update", id)]

    shop("author").request("put", f"statuses/{id}", {"status": "Changed"})
    assert member.ids() == both.ids() == [("user", "status.update", id)]

    shop("author").request("delete", f"statuses/{id}")
    assert set(member.ids()) == {("user", "delete", id)}
    assert shop().get("accounts/ext:p")["statuses_count"] == 0


def test_a_locked_topics_post_and_its_thread_are_for_its_followers(shop):
    id = send(shop, "secret", text="Hush #plans", visibility="public")
    reply = shop("both").publish("Quite", in_reply_to_id=id, visibility="public")
    echo = shop("both").publish("Yes", in_reply_to_id=reply, visibility="private")
    own = shop("secret").publish("From the topic")

    for each in (id, reply, echo, own):
        assert readers(shop, each) == {"author", "member"}
    assert (shop("fan").walk(HOME), shop("member").walk(HOME)) == ([], [own, id])
    assert shop("secret").walk("accounts/ext:secret/statuses") == [own, id]
    assert shop("member").refusal("post", f"statuses/{id}/reblog")[0] == 403
    found = [shop(name).get("/api/v2/search", q="hush")["statuses"] for name in ("member", "fan")]
    assert list(map(len, found)) == [1, 0]

    shop("fan").post("accounts/ext:secret/follow")
    assert "fan" not in readers(shop, id)
    shop("secret").post("follow_requests/ext:fan/authorize")
    shop("secret").post("accounts/ext:member/remove_from_followers")
    assert readers(shop, id) == {"author", "fan"}


def test_locking_closes_earlier_posts_and_unlocking_opens_none_to_all(shop):
    earlier = send(shop, "p", text="Once open #plans")
    shop("fan").post(f"statuses/{earlier}/reblog")

    shop.put("p", locked=True)
    shop.follow(("author", "p"))
    later = send(shop, "p")
    assert readers(shop, earlier) == readers(shop, later) == {"author", "member"}
    assert Api().get("timelines/public") == shop("fan").get(HOME) == []
    assert Api().get("/api/v2/search", q="pla")["hashtags"] == []

    shop.put("p", locked=False)
    assert (len(readers(shop, earlier)), readers(shop, later)) == (4, {"author", "member"})


@pytest.mark.parametrize(
    ("actor", "body", "status", "cause"),
    [
        ("author", {"to": ["ext:fan"]}, 422, "no such topic"),
        ("author", {"to": ["ext:nothing"]}, 422, "no such topic"),
        ("author", {"to": list(range(1, 27))}, 422, "25"),
        ("author", {"to": ["ext:p"], "visibility": "private"}, 422, "visibility"),
        ("author", {"to": ["ext:secret"], "visibility": "mutuals"}, 422, "visibility"),
        ("author", {"to": ["ext:secret"], "visibility": "direct"}, 422, "visibility"),
        ("author", {"visibility": "topics"}, 422, "visibility"),
        ("fan", {"to": ["ext:p", "ext:secret"]}, 403, "members"),
    ],
)
def test_a_post_that_cannot_go_as_asked_goes_nowhere(shop, actor, body, status, cause):
    found, error = shop(actor).refusal("post", "statuses", {"status": "Hi", **body})

    assert (found, cause in error, shop("both").get(HOME)) == (status, True, [])


def test_a_person_must_follow_a_topic_to_post_to_it_and_a_block_ends_that(shop, alice):
    topic = shop.user("p")
    body = {"status": "Hi", "to": [topic.id]}
    assert Api(alice).refusal("post", "statuses", body)[0] == 403

    Api(alice).act("follow", topic)
    id = Api(alice).publish(to=[topic.id])
    shop("p").act("block", alice)

    assert shop("member").walk(HOME) == [id]
    assert Api(alice).refusal("post", "statuses", body)[0] == 403


def test_a_post_that_is_taken_out_stays_its_authors(shop):
    both, hidden = send(shop, "p", "q"), send(shop, "secret")

    for name, id in [("p", both), ("secret", hidden)]:
        assert [take_out(topic_id=shop.user(name).id, post_id=id) for _ in range(2)] == [
            True,
            False,
        ]
        assert shop(name).get(f"accounts/ext:{name}/statuses") == []

    assert [each["external_id"] for each in shop().get(f"statuses/{both}")["to"]] == ["q"]
    assert (shop("member").walk(HOME), readers(shop, hidden)) == ([both], {"author"})
    stores.run_jobs()
    stores.assert_reconciled()


def test_deleting_a_topic_leaves_open_posts_open_and_closed_ones_closed(shop):
    opened, hidden = send(shop, "p"), send(shop, "secret")

    for name in ("p", "secret"):
        shop().request("delete", f"service/accounts/{name}")
    stores.run_jobs()

    assert (len(readers(shop, opened)), readers(shop, hidden)) == (4, {"author"})
    stores.assert_reconciled()


@pytest.mark.parametrize("is_reply", [False, True])
def test_a_removed_post_goes_back_into_its_topics_after_an_appeal(shop, admin, is_reply):
    parent = {"in_reply_to_id": shop("author").publish(visibility="private")} if is_reply else {}
    id = send(shop, "secret", data={"a": 1}, **parent)
    follow(User.objects.get(username="root"), shop.user("secret"), approved=True)
    admin.post(f"/posts/{id}/remove", {"reason": "Spam"})
    assert shop("member").walk(HOME) == []

    decision = Decision.objects.get()
    appeals.appeal(account_id=decision.account_id, decision_id=decision.pk, text="It was none")
    act(admin, "grant", decision)

    assert [(int(each["id"]), each["data"]) for each in shop("member").get(HOME)] == [
        (id, {"a": 1})
    ]
    assert readers(shop, id) == {"author", "member"}
    stores.run_jobs()
    stores.assert_reconciled()


def test_a_bell_on_a_topic_rings_once_for_each_post(shop):
    for name in ("p", "q", "author"):
        shop("both").post(f"accounts/ext:{name}/follow", notify=True)
    shop("member").post("accounts/ext:p/follow", notify=True)

    id = send(shop, "p", "q")
    stores.run_jobs()

    for name in ("both", "member"):
        told = shop(name).get("notifications")
        assert [(each["type"], int(each["status"]["id"])) for each in told] == [("status", id)]


def test_a_topic_is_never_suggested_and_no_path_runs_through_it(shop):
    shop.put("beyond")
    shop.put("newcomer")
    shop.follow(("p", "beyond"), ("newcomer", "both"), ("p", "newcomer"))

    offered = {each["external_id"] for each in shop("newcomer").get("suggestions")}

    assert "author" in offered
    assert offered.isdisjoint({"p", "q", "secret"})
    assert shop("member").get("/api/v2/suggestions", only="friends_of_friends") == []
    assert shop("member").get("accounts/ext:beyond/path")["accounts"] == []
    assert len(shop("newcomer").get("accounts/ext:p/path")["accounts"]) == 3
    assert not any(each["group"] for each in Api().get("directory"))


def test_posts_to_topics_in_either_order_and_follows_do_not_deadlock(shop):
    def post(name, topics):
        for _ in range(8):
            shop(name).publish(to=topics)

    def toggle():
        for verb in ("follow", "unfollow") * 4:
            shop("p").post(f"accounts/ext:fan/{verb}")

    in_parallel(
        [
            partial(post, "fan", ["ext:p", "ext:q"]),
            partial(post, "both", ["ext:q", "ext:p"]),
            toggle,
        ]
    )

    assert len(shop("member").walk(HOME)) == 16


def test_warm_home_costs_the_same_for_any_number_of_topics():
    def scenario(size):
        shop = Product("author", "reader")
        for n in range(size):
            shop.topic(str(n), "reader")
            send(shop, n)
        stores.run_jobs()
        shop("reader").get(HOME)
        with measured() as cost:
            assert len(shop("reader").get(HOME)) == size
        return cost

    assert_same(*at_sizes(scenario, 2, 15), queries=1, round_trips=12)


def test_a_locked_topics_feed_does_not_show_an_outsider_even_what_addresses_them(shop):
    id = shop("secret").publish(f"@{shop.user('fan').username}")
    shop("secret").post(f"statuses/{id}/pin")

    assert "fan" in readers(shop, id)
    for query in ({}, {"pinned": True}):
        assert shop("fan").walk("accounts/ext:secret/statuses", **query) == []
        assert shop("member").walk("accounts/ext:secret/statuses", **query) == [id]


def test_a_topic_has_not_reposted_what_was_sent_to_it(shop):
    id = send(shop, "p")
    shop("fan").post(f"statuses/{id}/reblog")

    assert [shop(name).get(f"statuses/{id}")["reblogged"] for name in ("p", "fan")] == [False, True]


def test_a_topic_brings_no_reply_to_a_muted_account_home(shop):
    reply = send(shop, "p", in_reply_to_id=shop("fan").publish())
    assert shop("member").walk(HOME) == [reply]

    shop("member").post("accounts/ext:fan/mute")

    assert shop("member").walk(HOME) == []


def test_a_stream_withdraws_what_is_taken_out_only_once_no_way_is_left(shop, listen):
    id = send(shop, "p", "q")
    member, both = listen(shop.user("member")), listen(shop.user("both"))

    take_out(topic_id=shop.user("p").id, post_id=id)
    assert member.ids() == both.ids() == []

    take_out(topic_id=shop.user("q").id, post_id=id)
    assert (member.ids(), both.ids()) == ([("user", "delete", id)], [])


@pytest.fixture
def reply_for_mutuals(shop):
    """`fan` and `member` are both its author's mutuals."""
    shop.follow(("author", "fan"), ("author", "member"), ("member", "author"))
    parent = shop("both").publish(to=["ext:secret"])
    id = shop("author").publish(in_reply_to_id=parent, visibility="mutuals")
    assert readers(shop, id) == {"author", "member"}
    return id


def test_unlocking_does_not_open_a_reply_for_mutuals_to_outsiders(shop, reply_for_mutuals):
    shop.put("secret", locked=False)

    assert readers(shop, reply_for_mutuals) == {"author", "member"}


def test_taking_a_reply_for_mutuals_out_does_not_open_it_to_outsiders(shop, reply_for_mutuals):
    take_out(topic_id=shop.user("secret").id, post_id=reply_for_mutuals)

    assert readers(shop, reply_for_mutuals) == {"author"}


def test_a_topic_that_reposts_its_post_and_undoes_that_still_has_it(shop):
    id = send(shop, "p")

    answers = [
        shop("p").request("post", f"statuses/{id}/{verb}") for verb in ("reblog", "unreblog")
    ]

    assert [each.status_code for each in answers] == [422, 200]
    assert shop().walk("accounts/ext:p/statuses") == [id]


def test_history_reaches_warm_homes_through_a_topic_that_has_just_turned_hot(settings, shop):
    settings.SOCIALGRAPH_HOT_FOLLOWERS = 3
    assert shop("member").walk(HOME) == []
    shop.follow(("fan", "p"))

    past = {"account": "author", "ref": "1", "status": "Hi", "created_at": "2020-01-01T00:00Z"}
    [loaded] = shop.load(past | {"to": ["p"]})

    assert shop("member").walk(HOME) == [int(loaded["id"])]


def test_a_reply_for_mutuals_to_a_post_that_was_taken_out_stays_closed(shop):
    shop.follow(("author", "fan"), ("author", "member"), ("member", "author"))
    parent = shop("author").publish(to=["ext:secret"])
    take_out(topic_id=shop.user("secret").id, post_id=parent)

    reply = shop("author").publish(in_reply_to_id=parent, visibility="mutuals")

    assert readers(shop, reply) == {"author"}


def test_a_barred_member_cannot_answer_into_the_topic(shop):
    id = send(shop, "secret")
    shop("secret").post("accounts/ext:author/block")

    answer = shop("author").request("post", "statuses", {"status": "Hi", "in_reply_to_id": id})

    assert (answer.status_code, "A block stands" in answer.json()["error"]) == (403, True)


def test_apps_are_told_that_locking_has_closed_a_post_and_can_send_that_back(shop):
    id = send(shop, "p")
    shop.put("p", locked=True)

    post = shop("author").get(f"statuses/{id}")
    edit = {"status": "Hello again", "visibility": post["visibility"]}

    assert (post["visibility"], post["audience"]) == ("private", "topics")
    assert shop("author").request("put", f"statuses/{id}", edit).status_code == 200


def test_an_apps_redraft_does_not_take_a_closed_post_to_its_authors_followers(shop):
    app = Api(shop.user("author"))
    old = app.request("delete", f"statuses/{send(shop, 'secret')}").json()
    redraft = {"status": old["text"], "visibility": old["visibility"]}

    status, error = app.refusal("post", "statuses", redraft)

    assert (status, "a post for a group" in error) == (422, True)
    assert shop("author").post("statuses", **redraft)["audience"] == "private"


@pytest.mark.parametrize("order", [1, -1])
def test_one_deletion_does_not_hide_another_from_a_redraft(shop, order):
    app, redraft = Api(shop.user("author")), {"status": "Again", "visibility": "private"}

    for id in [send(shop, "secret"), app.publish(visibility="mutuals")][::order]:
        app.request("delete", f"statuses/{id}")

    assert app.refusal("post", "statuses", redraft)[0] == 422
    assert shop("author").post("statuses", **redraft)["audience"] == "mutuals"
