import os
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import F
from django.utils import timezone
from oauth2_provider.models import AccessToken, Application, Grant

from accounts.auth.tokens import issue_token
from feeds.models import DailyFigures, Notification, Post, PostTally
from socialgraph.embedded.images import Folder
from socialgraph.integrations.models import Delivery
from socialgraph.operations import lifetimes, orphans
from socialgraph.operations.models import ReconcileRun
from socialgraph.push.models import PushSubscription
from tests.support import stores
from tests.support.clips import clip
from tests.support.images import picture, upload
from tests.support.people import Api, change, follow, make_users, signed_in
from tests.support.receivers import Receiver


def age(model, column, days):
    model.objects.update(**{column: F(column) - timedelta(days=days)})


def expire():
    lifetimes.start_expiring(timezone.now())
    stores.run_jobs()


def test_a_bells_notifications_last_a_month_and_others_a_year(alice, bob, monkeypatch):
    monkeypatch.setattr(lifetimes, "BATCH", 2)
    for fan in make_users(5):
        follow(fan, alice, notifies=True)
    post = Api(alice).publish("Hello @bob")
    stores.run_jobs()

    left = []
    for days in (29, 2, 333, 2):
        age(Notification, "created_at", days)
        expire()
        left.append(Notification.objects.count())

    assert left == [11, 6, 6, 0]
    Api(alice).request("put", f"statuses/{post}", {"status": "Hello again, @bob"})
    assert (Api(bob).get("notifications"), Post.objects.count()) == ([], 1)


@pytest.mark.parametrize(
    ("model", "column", "days"),
    [
        (PostTally, "day", 200),
        (Session, "expire_date", 14),
        (Delivery, "created_at", 7),
        (ReconcileRun, "finished_at", 90),
    ],
)
def test_a_row_goes_when_its_time_is_up_and_no_sooner(alice, settings, model, column, days):
    settings.SESSION_COOKIE_AGE = 14 * 24 * 60 * 60
    Receiver(["post.created"])
    signed_in(alice), Api(alice).publish()
    Delivery.objects.update(due_at=None)
    ReconcileRun.objects.create(finished_at=timezone.now())

    age(model, column, days - 1)
    expire()
    assert model.objects.exists()
    age(model, column, 2)
    expire()
    assert not model.objects.exists()


def test_a_browsers_pushes_end_with_its_session(alice):
    for key in (signed_in(alice).session.session_key, "gone", None):
        PushSubscription.objects.create(account=alice, session_key=key, is_standard=True, kinds=[])

    expire()

    assert PushSubscription.objects.count() == 2
    assert not PushSubscription.objects.filter(session_key="gone").exists()


def test_old_figures_go_and_insights_stay_the_same(alice):
    today = timezone.now().date()
    for ago, followers in [(300, 1), (200, 5), (100, None), (10, 7)]:
        DailyFigures.objects.create(account=alice, day=today - timedelta(ago), followers=followers)
    before = Api(alice).get("insights")

    expire()

    assert sorted(DailyFigures.objects.values_list("followers", flat=True)) == [5, 7]
    assert Api(alice).get("insights") == before


def test_an_app_goes_a_year_after_its_last_token(alice):
    for name in ("unused", "in use", "signed out of"):
        Api().post("apps", client_name=name, redirect_uris="urn:ietf:wg:oauth:2.0:oob")
    unused, *used = Application.objects.order_by("pk")
    for app in used:
        issue_token(account_id=alice.id, application_id=app.pk)
    Grant.objects.create(user=alice, application=unused, code="c", expires=timezone.now())
    age(Application, "updated", 400)
    AccessToken.objects.get(application=used[1]).delete()

    expire(), expire()

    assert (list(Application.objects.order_by("pk")), Grant.objects.count()) == (used, 0)


def test_an_apps_own_token_lasts_a_year_and_a_persons_for_good(alice):
    app = Api().post("apps", client_name="Some", redirect_uris="urn:ietf:wg:oauth:2.0:oob")
    secrets = {name: app[name] for name in ("client_id", "client_secret")}
    Api().client.post("/oauth/token", secrets | {"grant_type": "client_credentials"})
    issue_token(account_id=alice.id)
    age(AccessToken, "created", 366)
    assert AccessToken.objects.count() == 2

    expire()

    assert AccessToken.objects.get().user == alice


def test_only_old_files_that_no_row_names_are_deleted(alice, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    upload(Api(alice)), upload(Api(alice), clip())
    change(alice, avatar=ContentFile(picture()))
    stores.run_jobs()
    folder = Folder(settings.MEDIA_ROOT)
    named = set(folder.image_names())
    strays = {
        **{f"{kind}/ab/{'ab' * 16}.jpeg": 8 for kind in ("full", "preview", "pictures")},
        **{f"{kind}/ff/{'ff' * 16}_0.part": 8 for kind in ("clips", "archives")},
    }
    kept = {f"full/cd/{'cd' * 16}.png": 6, f"full/ef/{'ef' * 16}.png": 40, "full/ab/notes.txt": 8}
    for name in strays | kept:
        default_storage.save(name, ContentFile(b"x"))
    for name, days in (dict.fromkeys(named, 8) | strays | kept).items():
        os.utime(default_storage.path(name), (0, (timezone.now() - timedelta(days)).timestamp()))
    MigrationRecorder.Migration.objects.update(applied=timezone.now() - timedelta(days=30))

    orphans.start_sweeping(timezone.now())
    stores.run_jobs()

    assert {name.partition("/")[0] for name in named} == {"full", "preview", "clips", "pictures"}
    assert set(folder.image_names()) == named | set(kept)
