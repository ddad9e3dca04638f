import pytest

from socialgraph.moderation import services as moderation
from tests.support import stores
from tests.support.people import (
    Api,
    block,
    change,
    follow,
    make_moderator,
    make_user,
    mute,
    signed_in,
)


def quote_of(api, post):
    quote = api.get(f"statuses/{post}")["quote"]
    return quote["state"], quote["quoted_status"] and int(quote["quoted_status"]["id"])


def test_a_quote_is_shown_counted_listed_and_told(alice, bob):
    original = Api(alice).publish("Mine")

    status = Api(bob).post("statuses", quoted_status_id=original)

    quote = int(status["id"])
    assert status["quote"]["quoted_status"]["quotes_count"] == 1
    assert f'RE: <a href="http://testserver/@alice/{original}">' in status["content"]
    assert Api(alice).walk(f"statuses/{original}/quotes") == [quote]
    assert [each["type"] for each in Api(alice).get("notifications")] == ["quote"]
    outer = Api(alice).post("statuses", status="And", quoted_status_id=quote)
    inner = {"state": "accepted", "quoted_status_id": str(original)}
    assert outer["quote"]["quoted_status"]["quote"] == inner
    Api(bob).request("delete", f"statuses/{quote}")
    assert Api().get(f"statuses/{original}")["quotes_count"] == 0
    assert quote_of(Api(), outer["id"]) == ("deleted", None)


@pytest.mark.parametrize(
    ("policy", "visibility", "allowed"),
    [
        ("public", "unlisted", {"alice", "fan", "stranger"}),
        ("followers", "public", {"alice", "fan"}),
        ("nobody", "public", {"alice"}),
        ("public", "private", {"alice"}),
    ],
)
def test_its_author_says_who_may_quote(alice, policy, visibility, allowed):
    follow(fan := make_user("fan"), alice)
    change(alice, quote_policy=policy)
    post = Api(alice).publish(visibility=visibility)

    for user in (alice, fan, make_user("stranger")):
        api, may = Api(user), user.username in allowed
        shown = api.request("get", f"statuses/{post}").json().get("quote_approval", {})
        assert (shown.get("current_user") == "automatic") == may
        assert (f"?quote={post}" in signed_in(user).get("/@alice").text) == may
        assert (
            api.request("post", "statuses", {"quoted_status_id": post}).status_code == 200
        ) == may


def test_a_new_policy_is_no_edit_and_leaves_the_quotes_that_there_are(alice, bob):
    quote = Api(bob).publish(quoted_status_id=(post := Api(alice).publish()))

    path, policy = f"statuses/{post}/interaction_policy", {"quote_approval_policy": "nobody"}
    status = Api(alice).request("put", path, policy).json()

    assert (status["quote_approval"]["automatic"], status["edited_at"]) == ([], None)
    assert Api(bob).refusal("post", "statuses", {"quoted_status_id": post})[0] == 403
    assert quote_of(Api(), quote) == ("accepted", post)


@pytest.mark.parametrize("way", ["revoke", "all", "block"])
def test_its_author_takes_a_quote_back_for_good(alice, bob, way):
    post = Api(alice).publish("Mine")
    quote = Api(bob).publish("Look", quoted_status_id=post)
    path = f"statuses/{post}/quotes/{quote}/revoke"
    assert Api(bob).refusal("post", path)[0] == 404

    if way == "all":
        Api(bob).publish(quoted_status_id=post, visibility="private")
        signed_in(alice).post(f"/posts/{post}/revoke_quotes", {"confirmed": ""})
    else:
        Api(alice).post(path) if way == "revoke" else block(alice, bob)

    Api(bob).request("put", f"statuses/{quote}", {"status": "Again", "quoted_status_id": post})
    assert quote_of(Api(), quote) == ("revoked", None)
    assert "Mine" not in Api().request("get", f"statuses/{quote}/history").text
    assert (Api().get(f"statuses/{post}")["quotes_count"], Api(alice).get("notifications")) == (
        0,
        [],
    )
    stores.run_jobs()
    stores.assert_reconciled()


def test_a_quote_is_judged_for_each_reader(alice, bob):
    quote = Api(bob).publish(quoted_status_id=(post := Api(alice).publish("Hidden words")))
    mute(muter := make_user(), alice), block(alice, foe := make_user())

    assert quote_of(Api(muter), quote) == ("muted_account", post)
    assert quote_of(Api(foe), quote) == ("unauthorized", None)
    assert not any("Hidden words" in signed_in(u).get("/@bob").text for u in (muter, foe))
    moderation.remove(moderator_id=make_moderator().id, post_ids=[post])
    assert quote_of(Api(), quote) == ("deleted", None)
