from datetime import timedelta

import pytest
from django.utils import timezone
from oauth2_provider.models import AccessToken

from accounts.lifecycle.services import delete_account
from core.models import Outbox
from core.outbox import jobs
from core.web import outgoing
from socialgraph.push.models import PushSubscription
from tests.support import stores
from tests.support.people import Api, block, change, follow, make_user, mute, signed_in, suspend
from tests.support.push_service import Device
from tests.support.races import eventually


def run_due_jobs():
    while jobs.run_next(jobs.due()):
        pass


def subscribe_page(client, device, kinds=("mention",)):
    keys = {f"subscription[keys][{k}]": v for k, v in device.subscription["keys"].items()}
    form = {"subscription[endpoint]": device.endpoint, "kinds[]": kinds, **keys}
    assert (
        client.post("/settings/push/on", form, headers={"Accept-Language": "zh-CN"}).url
        == "/settings/push"
    )


def test_a_worker_sends_both_encodings_signed_with_the_sites_key(
    new_device, start_celery, alice, bob
):
    change(bob, display_name="<b>Bob</b>")
    apps = {standard: (Api(alice), new_device()) for standard in (True, False)}
    for standard, (api, device) in apps.items():
        assert device.subscribe(api, standard)["standard"] == standard
    start_celery(SOCIALGRAPH_OPEN_NETWORKS="127.0.0.1")

    post = Api(bob).publish("@alice " + "👩‍👩‍👧‍👧" * 400)

    for standard, (api, device) in apps.items():
        eventually(lambda: device.requests)  # noqa: B023
        [push], [(headers, _)], (key, claims) = device.pushes(), device.requests, device.signer()
        assert headers["Content-Encoding"] == ("aes128gcm" if standard else "aesgcm")
        assert (push["title"], push["body"][:8]) == ("<b>Bob</b> mentioned you", "@alice 👩")
        assert (push["access_token"], push["notification_type"]) == (api.token, "mention")
        assert api.get(f"notifications/{push['notification_id']}")["status"]["id"] == str(post)
        assert key == api.get("push/subscription")["server_key"]
        assert key == api.get("/api/v2/instance")["configuration"]["vapid"]["public_key"]
        assert claims["sub"].startswith("http")
        assert api.token not in str(list(PushSubscription.objects.values()))


def test_a_token_has_one_subscription_which_it_can_change_and_end(new_device, alice):
    api, first, second = Api(alice), new_device(), new_device()
    assert api.refusal("get", "push/subscription")[0] == 404
    first.subscribe(api)
    second.subscribe(api, alerts={"follow": True, "mention": False, "admin.report": True})

    def wanted(answer):
        return [name for name, is_on in answer["alerts"].items() if is_on], answer["policy"]

    assert PushSubscription.objects.get().endpoint == second.endpoint
    assert wanted(api.get("push/subscription")) == (["follow", "admin.report"], "all")
    changed = api.request("put", "push/subscription?data[alerts][mention]=true&policy=followed")
    assert wanted(changed.json()) == (["mention"], "followed")
    assert wanted(api.request("put", "push/subscription").json()) == (["mention"], "followed")
    assert Api(alice).refusal("get", "push/subscription")[0] == 404
    assert Api(alice, scopes="read write").refusal("get", "push/subscription")[0] == 403
    assert api.request("delete", "push/subscription").json() == {}
    assert not PushSubscription.objects.exists()


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"endpoint": "ftp://push.example/1"}, "endpoint]: Enter a valid URL"),
        ({"endpoint": "https://push.example/" + "a" * 2_000}, "2000 characters"),
        ({"endpoint": "https://me:secret@push.example/1"}, "no password"),
        ({"endpoint": "http://127.0.0.1:1/"}, "public address"),
        ({"endpoint": "https://push.example:99999/"}, "port"),
        ({"endpoint": "http://localhost/"}, "public address"),
        ({"endpoint": "http://[::1]/"}, "public address"),
        ({"keys": {"p256dh": "A" * 87, "auth": "A" * 22}}, "no public key"),
        ({"keys": {"p256dh": "é", "auth": "A" * 22}}, "65 bytes"),
    ],
)
def test_a_bad_subscription_is_refused_with_its_cause(alice, wrong, cause):
    subscription = Device("https://push.example/1").subscription | wrong

    status, error = Api(alice).refusal("post", "push/subscription", {"subscription": subscription})

    assert (status, cause in error) == (422, True), error


def test_only_the_chosen_kinds_from_the_chosen_people_are_pushed(new_device, alice, bob, carol):
    follow(alice, bob)
    devices = {policy: new_device() for policy in ("all", "followed", "follower", "none")}
    for policy, device in devices.items():
        device.subscribe(Api(alice), alerts={"favourite": True}, policy=policy)
    follow(carol, alice)
    post = Api(alice).publish()

    for verb in ("favourite", "unfavourite", "favourite", "reblog"):
        for user in (bob, carol):
            Api(user).post(f"statuses/{post}/{verb}")
        stores.run_jobs()

    who = {name: [p["title"].split()[0] for p in d.pushes()] for name, d in devices.items()}
    assert who == {"all": ["bob", "carol"], "followed": ["bob"], "follower": ["carol"], "none": []}


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda me, other, post: block(me, other),
        lambda me, other, post: mute(me, other),
        lambda me, other, post: suspend(me),
        lambda me, other, post: suspend(other),
        lambda me, other, post: Api(other).request("delete", f"statuses/{post}"),
        lambda me, other, post: Api(me).post("markers", notifications={"last_read_id": 10**17}),
        lambda me, other, post: AccessToken.objects.filter(user=me).delete(),
        lambda me, other, post: delete_account(account_id=me.id),
    ],
)
def test_a_push_is_judged_as_it_is_sent(new_device, alice, bob, meanwhile):
    (device := new_device()).subscribe(Api(alice))
    post = Api(bob).publish("@alice Hello")
    assert Outbox.objects.filter(queue="push").count() == 1

    meanwhile(alice, bob, post)
    stores.run_jobs()

    assert device.requests == []


@pytest.mark.parametrize(
    ("status", "stays"), [(404, False), (410, False), (413, True), (307, True)]
)
def test_a_gone_subscription_is_dropped_and_no_redirect_followed(
    new_device, alice, bob, status, stays
):
    (device := new_device()).subscribe(Api(alice))
    device.status = status

    follow(bob, alice)
    stores.run_jobs()

    assert (len(device.requests), PushSubscription.objects.exists()) == (1, stays)


def test_a_failing_service_is_left_alone_for_a_while_and_holds_up_no_other(new_device, alice):
    failing, sound = new_device(), new_device()
    failing.subscribe(Api(alice)), sound.subscribe(Api(alice))
    failing.status = 503
    for _ in range(3):
        follow(make_user(), alice)

    run_due_jobs()
    assert (len(failing.requests), len(sound.requests)) == (1, 3)

    failing.status, earlier = 201, timezone.now() - timedelta(seconds=1)
    PushSubscription.objects.update(paused_until=earlier)
    Outbox.objects.update(run_at=earlier)
    run_due_jobs()
    assert len({push["notification_id"] for push in failing.pushes()[1:]}) == 3


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "127.1"])
def test_the_guard_stops_a_call_to_this_machine_however_it_is_spelled(new_device, settings, host):
    device = new_device()
    url = device.endpoint.replace("127.0.0.1", host)
    settings.SOCIALGRAPH_OPEN_NETWORKS = []

    with pytest.raises(outgoing.NotPublic):
        outgoing.post(url, b"a", {}, seconds=5)

    assert device.requests == []
    assert outgoing.post(url, b"a", {}, seconds=5, is_guarded=False).status == 201


def test_an_endpoint_that_turns_out_private_is_sent_nothing_and_dropped(
    new_device, settings, alice, bob
):
    (device := new_device()).subscribe(Api(alice))
    settings.SOCIALGRAPH_OPEN_NETWORKS = []

    follow(bob, alice)
    stores.run_jobs()

    assert (device.requests, PushSubscription.objects.exists()) == ([], False)


def test_an_account_keeps_its_latest_twenty(new_device, alice):
    devices = [new_device() for _ in range(21)]
    for device in devices:
        device.subscribe(Api(alice))

    kept = PushSubscription.objects.order_by("pk").values_list("endpoint", flat=True)
    assert list(kept) == [device.endpoint for device in devices[1:]]


def test_a_browsers_subscription_lasts_as_long_as_its_session(new_device, bob):
    alice = make_user("alice", password="the old one")
    clients, devices = [signed_in(alice) for _ in range(3)], [new_device() for _ in range(3)]
    for client, device in zip(clients, devices, strict=True):
        subscribe_page(client, device)
    changes, _is_shut_out, signs_out = clients

    signs_out.post("/accounts/logout/")
    assert PushSubscription.objects.count() == 2
    new = dict.fromkeys(["password1", "password2"], "another, quite new")
    changes.post("/accounts/password/change/", {"oldpassword": "the old one", **new})
    post = Api(bob).publish("@alice Hello", spoiler_text="A warning")
    stores.run_jobs()

    [push], *others = (device.pushes() for device in devices)
    assert (others, PushSubscription.objects.count()) == ([[], []], 1)
    assert (push["body"], push["preferred_locale"]) == ("A warning", "zh")
    assert "提到" in push["title"]
    assert push["url"].endswith(f"/@bob/{post}")
    assert "access_token" not in push
