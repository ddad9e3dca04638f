from bs4 import BeautifulSoup

from tests.support import stores
from tests.support.people import Api, block, make_user, restore, signed_in, suspend


def context(api, id):
    return [
        [int(each["id"]) for each in side] for side in api.get(f"statuses/{id}/context").values()
    ]


def chain(apis):
    """Each answers the one before."""
    ids = [None]
    for number, api in enumerate(apis):
        ids.append(api.publish(f"Post {number}", in_reply_to_id=ids[-1]))
    return ids[1:]


def page(client, id):
    found = BeautifulSoup(client.get(f"/@anyone/{id}", follow=True).text, "html.parser")
    return [(item.select_one(".text") or item).text for item in found.select("main .item")]


def test_a_thread_runs_depth_first_past_what_is_hidden(alice, bob, carol):
    a, b = Api(alice), Api(bob)
    root = a.publish()
    first = b.publish(in_reply_to_id=root)
    hidden = a.publish(in_reply_to_id=first, visibility="private")
    second = b.publish(in_reply_to_id=root)
    deep = a.publish(in_reply_to_id=hidden, visibility="public")
    own = a.publish(in_reply_to_id=root)

    assert context(Api(carol), root) == [[], [own, first, deep, second]]
    assert context(Api(carol), deep) == [[root, first], []]


def test_deleted_posts_leave_their_places_and_what_was_below_them_stays(client, alice, bob, carol):
    a, b, c = Api(alice), Api(bob), Api(carol)
    root, first, second, last = chain([a, b, b, c])
    leaf = b.publish(in_reply_to_id=root)

    for id in (second, first, leaf):
        b.request("delete", f"statuses/{id}")

    assert (context(Api(), root), context(Api(), last)) == ([[], [last]], [[root], []])
    [reply] = Api().get(f"statuses/{root}/context")["descendants"]
    assert (reply["in_reply_to_id"], reply["in_reply_to_account_id"]) == (str(root), str(alice.id))
    whole = ["Post 0", "This post was deleted.", "This post was deleted.", "Post 3"]
    assert page(client, root) == page(client, last) == whole
    a.request("delete", f"statuses/{root}")
    assert page(client, last) == ["This post was deleted."] * 3 + ["Post 3"]


def test_a_deleted_accounts_replies_leave_places_only_above_what_is_left(client, alice, bob, carol):
    root, *_, last = chain([Api(alice), Api(bob), Api(bob), Api(carol)])

    bob.delete()
    assert context(Api(), root) == [[], [last]]
    carol.delete()

    assert page(client, root) == ["Post 0"]


def test_a_blocked_accounts_reply_leaves_the_thread_and_its_count_for_everyone(alice, bob, carol):
    root, reply, below = chain([Api(alice), Api(bob), Api(bob)])
    other = Api(carol).publish(in_reply_to_id=root)

    def seen():
        stores.assert_reconciled()
        count = Api().get(f"statuses/{root}")["replies_count"]
        return context(Api(), root)[1], Api().walk(f"statuses/{root}/replies"), count

    block(alice, bob)
    assert seen() == ([other], [other], 1)
    assert context(Api(), below) == [[reply], []]
    suspend(bob), restore(bob)
    assert seen() == ([other], [other], 1)
    Api(alice).act("unblock", bob)
    assert seen() == ([reply, below, other], [other, reply], 2)
    block(alice, bob)
    Api(bob).request("delete", f"statuses/{reply}")
    assert seen() == ([other], [other], 1)


def test_whoever_is_answered_reads_the_reply_and_can_answer_it(alice, bob):
    root = Api(alice).publish()

    reply = Api(bob).publish("For you", in_reply_to_id=root, visibility="mutuals")

    assert [each["status"]["id"] for each in Api(alice).get("notifications")] == [str(reply)]
    answer = Api(alice).publish(in_reply_to_id=reply)
    assert context(Api(bob), root) == [[], [reply, answer]]
    assert context(Api(make_user()), root) == [[], []]
    assert "For you" in signed_in(alice).get(f"/@bob/{reply}").text
