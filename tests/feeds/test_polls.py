import json
import re
from datetime import timedelta
from functools import partial
from http.client import HTTPConnection

import pytest
from django.utils import timezone

from accounts.lifecycle.services import delete_account
from feeds.models import Poll, Vote
from feeds.tasks import start_what_is_due
from tests.support import stores
from tests.support.people import Api, make_user, make_users, signed_in
from tests.support.races import in_parallel

OPTIONS = ["Tea", "Coffee", "Water"]


def ask(api, **terms):
    status = api.post(
        "statuses", status="Which?", poll={"options": OPTIONS, "expires_in": 600} | terms
    )
    return int(status["id"]), f"polls/{status['poll']['id']}"


def totals(poll):
    return [option["votes_count"] for option in poll["options"]]


def end_polls():
    Poll.objects.update(ends_at=timezone.now() - timedelta(seconds=1))
    for _twice in range(2):
        start_what_is_due()
        stores.run_jobs()


def test_two_hundred_accounts_vote_twice_each_at_once(site, alice):
    _post, poll = ask(api := Api(alice))

    def vote(token, choice):
        line = HTTPConnection(site.removeprefix("http://"), timeout=120)
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        line.request("POST", f"/api/v1/{poll}/votes", json.dumps({"choices": [choice]}), headers)
        status = line.getresponse().status
        line.close()
        return status, choice

    tokens = [Api(user).token for user in make_users(200)]
    answers = in_parallel(
        [
            partial(vote, token, (n + again) % 3)
            for n, token in enumerate(tokens)
            for again in (0, 1)
        ]
    )

    assert sorted(status for status, _ in answers) == [200] * 200 + [422] * 200
    counted = api.get(poll)
    assert (counted["votes_count"], counted["voters_count"], Vote.objects.count()) == (200,) * 3
    assert totals(counted) == [answers.count((200, choice)) for choice in range(3)]


def test_a_vote_is_counted_at_once_and_evicts_nothing(alice, bob):
    (post, poll), voter = ask(Api(alice), multiple=True), Api(bob)
    voter.get(f"statuses/{post}")
    assert stores.cache.persist(key := stores.key(f"post:{{{post}}}"))  # A new copy would expire.

    voted = voter.post(f"{poll}/votes", choices=["2", 0, 0])

    assert (voted["own_votes"], voted["votes_count"], voted["voters_count"]) == ([0, 2], 2, 1)
    assert voter.get(f"statuses/{post}")["poll"] == voted
    assert totals(Api().get(poll)) == [1, 0, 1]
    assert stores.cache.ttl(key) == -1


def test_a_vote_that_cannot_count_is_refused_with_its_cause(alice, bob):
    _post, poll = ask(Api(alice))

    def cause(user, *choices):
        return Api(user).refusal("post", f"{poll}/votes", {"choices": choices})[1]

    assert "your own poll" in cause(alice, 0)
    assert "only one choice" in cause(bob, 0, 1)
    assert all("Choose among" in cause(bob, *each) for each in ([], [3], [-1]))
    end_polls()
    assert "has ended" in cause(bob, 0)
    assert not Vote.objects.exists()


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"options": ["One", " "]}, "from 2 to 10"),
        ({"options": list("abcdefghijk")}, "10"),
        ({"options": ["Same", " Same"]}, "must differ"),
        ({"options": ["x" * 101, "y"]}, "100 characters"),
        ({"expires_in": 299}, "five minutes"),
        ({"expires_in": 10**20}, "five minutes"),
        ({"expires_in": None}, "how long"),
    ],
)
def test_a_poll_outside_the_limits_is_refused(alice, terms, cause):
    poll = {"options": OPTIONS, "expires_in": 600} | terms

    status, error = Api(alice).refusal("post", "statuses", {"status": "Which?", "poll": poll})

    assert (status, cause in error, Poll.objects.count()) == (422, True, 0)


@pytest.mark.parametrize(
    "unset", [False, "", {"options": ["", ""], "expires_in": 600}, {"multiple": 1}]
)
def test_what_apps_send_for_no_poll_makes_none(alice, unset):
    assert Api(alice).post("statuses", status="Plain", poll=unset)["poll"] is None


def test_hidden_totals_show_at_the_end_of_which_author_and_voters_hear_once(alice, bob, carol):
    post, poll = ask(Api(alice), hide_totals=True)
    assert totals(Api(bob).post(f"{poll}/votes", choices=[1])) == [None] * 3
    assert "<progress" not in signed_in(alice).get(f"/@alice/{post}").text
    assert (
        "[0,1,0]"
        not in signed_in(alice).get("/settings/export/everything.json").getvalue().decode()
    )

    unhidden = {"status": "Which?", "poll": {"options": OPTIONS, "hide_totals": False}}
    assert (
        totals(Api(alice).request("put", f"statuses/{post}", unhidden).json()["poll"]) == [None] * 3
    )
    stamp = re.search('data-stamp="(.*?)"', signed_in(carol).get(f"/@alice/{post}").text)[1]

    end_polls()

    assert (
        "100%" in signed_in(carol).post("/live/changes", {"posts[]": post, "stamps[]": stamp}).text
    )
    assert totals(Api().get(poll)) == [0, 1, 0]
    told = [[each["type"] for each in Api(u).get("notifications")] for u in (alice, bob, carol)]
    assert told == [["poll"], ["poll"], []]
    assert "Your poll has ended" in signed_in(alice).get("/notifications").text


def test_only_other_options_reset_the_votes(alice, bob):
    post, poll = ask(api := Api(alice))
    Api(bob).post(f"{poll}/votes", choices=[1])

    def edited(**poll):
        return api.request("put", f"statuses/{post}", {"status": "Now?", "poll": poll}).json()[
            "poll"
        ]

    assert totals(edited(options=OPTIONS, expires_in=900)) == [0, 1, 0]
    new = edited(options=["Tea", "Cocoa"])
    assert (totals(new), Vote.objects.count()) == ([0, 0], 0)
    assert Api(bob).refusal("post", f"{poll}/votes", {"choices": [1]})[0] == 404
    assert Api(bob).post(f"polls/{new['id']}/votes", choices=[1])["own_votes"] == [1]
    history = [len(each["poll"]["options"]) for each in api.get(f"statuses/{post}/history")]
    assert history == [3, 3, 2]
    assert (edited(), Poll.objects.count()) == (None, 0)


def test_votes_go_with_their_account_and_a_poll_with_its_post(alice, bob):
    post, poll = ask(api := Api(alice))
    for user in (bob, make_user()):
        Api(user).post(f"{poll}/votes", choices=[0])

    delete_account(account_id=bob.id)
    stores.run_jobs()
    assert totals(api.get(poll)) == [1, 0, 0]

    assert totals(api.request("delete", f"statuses/{post}").json()["poll"]) == [1, 0, 0]
    assert (Poll.objects.count(), Vote.objects.count()) == (0, 0)


def test_a_wrong_total_is_found_and_repaired(alice, bob):
    _post, poll = ask(Api(alice))
    Api(bob).post(f"{poll}/votes", choices=[2])
    stores.run_jobs()
    stores.assert_reconciled()
    Poll.objects.update(votes=[5, 0, 0])

    stores.manage("reconcile")

    assert totals(Api().get(poll)) == [0, 0, 1]
